//! The objects below which something that must stay may be hidden.
//!
//! Any object can own one of any kind. So an owner is in doubt until every kind has been listed where its dependents
//! can be. `--tolerate-unread` excuses a kind, except where that kind is seen to own something that must stay.

use std::collections::HashMap;

use super::graph::{Ownership, owner_query};
use super::world::World;
use crate::plan::needs::could_go;
use crate::snapshot::{Consequence, Coverage, Doubt, Id};

/// With `None` for cluster-scoped owners.
type ByNamespace<'a> = HashMap<Option<&'a str>, Doubt>;

pub fn find(world: &World, must_stay: impl Fn(Id) -> bool) -> Vec<(Id, Doubt)> {
    let snapshot = world.snapshot;
    let unexcused = where_a_tolerated_kind_owns(world, must_stay);
    let doubt_in = |namespace| {
        let mut lists = world.look.lists_below(namespace);
        let unread = lists.find_map(|list| world.doubt_left_by_a_look(&list, snapshot.coverage(&list)));
        Some(unread.or_else(|| unexcused.get(&namespace).cloned())?.so(Consequence::DependentsUnknown))
    };
    let mut by_namespace = HashMap::new();
    let spot = |id| {
        let namespace = snapshot.object(id).namespace();
        Some((id, by_namespace.entry(namespace).or_insert_with(|| doubt_in(namespace)).clone()?))
    };
    snapshot.ids().filter(|id| could_go(snapshot, *id)).filter_map(spot).collect()
}

fn where_a_tolerated_kind_owns<'a>(world: &World<'a>, must_stay: impl Fn(Id) -> bool) -> ByNamespace<'a> {
    let snapshot = world.snapshot;
    let mut doubts = ByNamespace::new();
    if snapshot.tolerated_reads().next().is_none() {
        return doubts;
    }
    for id in snapshot.ids() {
        let object = snapshot.object(id);
        let owners = object.owners.iter().zip(world.graph.edges(id));
        for (owner, _) in owners.filter(|(_, edge)| edge.owner().is_none() && **edge != Ownership::Absent) {
            let list = owner_query(snapshot, object, owner);
            // The kinds of a broken API group were asked for as one.
            let of_its_group = || {
                snapshot
                    .tolerated_reads()
                    .find(|(it, _)| it.kind.name() == "*" && it.kind.group() == owner.kind.group())
            };
            let unread = match snapshot.coverage(&list) {
                Coverage::Failed(unread) => Some(unread),
                Coverage::NotRead => of_its_group().map(|(_, unread)| unread),
                Coverage::Complete => None,
            };
            if let Some(unread) = unread.filter(|_| must_stay(id)) {
                let doubt = unread.doubt.so(Consequence::MayOwn { owner: owner.clone(), dependent: id });
                for namespace in [None, object.namespace().filter(|_| list.namespace.is_some())] {
                    doubts.entry(namespace).or_insert_with(|| doubt.clone());
                }
            }
        }
    }
    doubts
}
