//! The kinds that a step must follow across the cluster, and not only in its own namespace.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::step::Follower;
use crate::object::{Kind, is_mentionable};
use crate::plan::{Plan, Reason};
use crate::snapshot::{Id, Target};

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
            kinds.extend(kinds_counted_with(plan, id));
            kinds.extend((object.home() != snapshot.object(target).home()).then(|| object.kind.clone()));
        }
        let all = |(_, kinds): &Likeness| {
            let users = examples.values().flat_map(|id| kinds_using_from_afar(plan, *id));
            Arc::new(users.chain(kinds.iter().cloned()).collect())
        };
        self.0.entry((examples.keys().cloned().collect(), kinds)).or_insert_with_key(all).clone()
    }
}

/// The kinds that count it in a threshold or rank it for a preserve rule's `last`.
fn kinds_counted_with(plan: &Plan, id: Id) -> BTreeSet<Kind> {
    let policies = plan.policies();
    let by_a_threshold = plan.verdict(id).filter(|verdict| verdict.reason() == Reason::OverThreshold);
    let ranking = plan.snapshot().entry(id).matches.iter().filter_map(|found| match found.target {
        Target::Preserve(rule) if policies.preserve[rule].last.is_some() => Some(&policies.preserve[rule].matcher),
        _ => None,
    });
    let matchers = by_a_threshold.map(|verdict| &policies.collect[verdict.rule()].matcher).into_iter().chain(ranking);
    matchers.flat_map(|matcher| &matcher.kinds).map(|name| plan.snapshot().catalog.kind_named(name)).collect()
}

/// The kinds that can use or mention it from anywhere. It is the same for each object of its kind that has an owner,
/// and for each that has none.
fn kinds_using_from_afar(plan: &Plan, id: Id) -> BTreeSet<Kind> {
    let object = plan.facts.object(id);
    let mentioners = plan.facts.look.lists_of_mentioners(object).filter(|_| is_mentionable(&object.kind));
    let lists = plan.facts.needs.lists_of_users(plan.snapshot(), object).into_iter().chain(mentioners);
    lists.filter(|list| list.namespace.is_none()).map(|list| list.kind).collect()
}
