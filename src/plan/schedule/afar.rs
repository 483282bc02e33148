//! The kinds that a step must follow across the cluster, and not only in its own namespace.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::step::Follower;
use crate::object::Kind;
use crate::plan::Plan;
use crate::snapshot::Id;

/// Most steps are alike, and share one set.
#[derive(Default)]
pub struct KindsAfar(HashMap<Likeness, Arc<BTreeSet<Kind>>>);

/// The kinds that go, each with whether it has an owner, and the kinds that matter whatever uses those.
type Likeness = (BTreeSet<(Kind, bool)>, BTreeSet<Kind>);

impl KindsAfar {
    pub fn of(&mut self, plan: &Plan, target: Id, takes_along: &[Follower]) -> Arc<BTreeSet<Kind>> {
        let snapshot = plan.snapshot();
        let followers = takes_along.iter().filter_map(|follower| snapshot.counterpart(follower.planned.object()));
        let mut examples = HashMap::new();
        let mut kinds = BTreeSet::new();
        for id in followers.chain([target]) {
            let object = snapshot.object(id);
            examples.insert((object.kind.clone(), object.owners.is_empty()), id);
            kinds.extend(plan.kinds_counted_with(id));
            kinds.extend((object.home() != snapshot.object(target).home()).then(|| object.kind.clone()));
        }
        let all = |(_, kinds): &Likeness| {
            let users = examples.values().flat_map(|id| plan.kinds_using_from_afar(*id));
            Arc::new(users.chain(kinds.iter().cloned()).collect())
        };
        self.0.entry((examples.keys().cloned().collect(), kinds)).or_insert_with_key(all).clone()
    }
}
