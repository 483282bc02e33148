//! The objects under which a failed read may hide something that must stay.
//!
//! Anything may own one of Kubernetes' own kinds, so failing to read one holds all in that scope.
//! Custom resources are owned by other custom resources, so failing to read a custom kind holds
//! those. It holds the rest only on evidence: a rule names their kind as an owner of custom
//! resources, or something that must stay hangs under an unread owner in their namespace.

use std::collections::{BTreeSet, HashMap};

use super::graph::{Ownership, could_go, owner_query};
use super::reads;
use super::world::World;
use crate::object::{Filter, Kind, KindName, Query, known};
use crate::policy::{Matcher, PolicySet};
use crate::snapshot::{Coverage, Doubt, Id};

pub fn blind_spots(world: &World, must_stay: impl Fn(Id) -> bool) -> Vec<(Id, Doubt)> {
    let snapshot = world.snapshot;
    let seen: BTreeSet<_> = reads::seen_kinds(snapshot, world.policies).into_iter().collect();
    let (stranded, owners_of_custom) = (stranded(world, must_stay), owners_of_custom_kinds(world.policies));
    let in_scope = |namespace: Option<&str>, kind: &Kind| {
        let owns_custom =
            kind.is_custom() || namespace.is_none() || owners_of_custom.iter().any(|name| name.names(kind));
        let fits = |below: &&Kind| {
            (owns_custom || !below.is_custom()) && (namespace.is_none() || snapshot.catalog.is_namespaced(below))
        };
        let unread = |below| snapshot.certain_of(&Query::new(below, namespace, Filter::All)).err();
        seen.iter().filter(fits).find_map(unread).or_else(|| stranded.get(&namespace).cloned()).map(cannot_see)
    };
    let mut by_scope = HashMap::new();
    let spot = |id| {
        let object = snapshot.object(id);
        let doubt = if object.kind.is(known::NAMESPACE) {
            let unread =
                reads::contents(snapshot, &object.name).iter().find_map(|query| snapshot.certain_of(query).err());
            snapshot.catalog.first_broken_group().map(Doubt::from).or(unread).map(cannot_see)
        } else {
            let key = (object.namespace(), &object.kind);
            by_scope.entry(key).or_insert_with(|| in_scope(key.0, key.1)).clone()
        };
        Some((id, doubt?))
    };
    snapshot.ids().filter(|id| could_go(snapshot, *id)).filter_map(spot).collect()
}

/// The namespaces, and `None` if there is any, where something must stay under an owner that could not be read.
fn stranded<'a>(world: &World<'a>, must_stay: impl Fn(Id) -> bool) -> HashMap<Option<&'a str>, Doubt> {
    let (snapshot, mut stranded) = (world.snapshot, HashMap::new());
    if snapshot.reads().all(|(_, outcome)| outcome.is_ok()) {
        return stranded;
    }
    for id in snapshot.ids() {
        let object = snapshot.object(id);
        for (owner, edge) in object.owners.iter().zip(world.graph.edges(id)) {
            if edge.owner().is_none()
                && *edge != Ownership::Absent
                && !stranded.contains_key(&object.namespace())
                && let Coverage::Failed(cause) = snapshot.coverage(&owner_query(snapshot, object, owner))
                && must_stay(id)
            {
                let doubt =
                    Doubt::from(format!("it may own {owner}, under which {} must stay, and {cause}", object.short()));
                stranded.entry(None).or_insert(doubt.clone());
                stranded.insert(object.namespace(), doubt);
            }
        }
    }
    stranded
}

fn owners_of_custom_kinds(policies: &PolicySet) -> Vec<&KindName> {
    let custom = |matcher: &Matcher| matcher.kinds.iter().any(|kind| kind.guess().is_custom());
    let entries = policies.collect.iter().filter(|rule| custom(&rule.matcher)).flat_map(|rule| rule.trigger.owners());
    let by_match = policies.matchers().filter(|matcher| custom(matcher)).flat_map(Matcher::owner_kinds);
    entries.flat_map(|entry| &entry.kinds).chain(by_match).collect()
}

fn cannot_see(cause: Doubt) -> Doubt {
    format!("what would go with it is unknown: {cause}").into()
}
