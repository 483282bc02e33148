//! The objects below which something that must stay may be hidden.
//!
//! Any object can own one of any kind. So an owner is in doubt until every kind has been listed where its dependents
//! can be. `--tolerate-unread` excuses a kind, except where that kind is seen to own something that must stay.

use std::collections::HashMap;

use super::Pins;
use crate::object::{RunState, Shared};
use crate::plan::facts::{Facts, Ownership, owner_query, spread};
use crate::plan::needs::could_go;
use crate::snapshot::{Consequence, Coverage, Doubt, Id, IdMap};

/// With `None` for cluster-scoped owners.
type ByNamespace = HashMap<Option<Shared<str>>, Doubt>;

pub struct BlindSpots {
    /// For all that could go there. Before the look, that is every object that is due, so they share one doubt.
    by_namespace: ByNamespace,
    /// For the few owners that are above such an object, and are none themselves.
    inherited: IdMap<Doubt>,
}

impl BlindSpots {
    pub fn new(facts: &Facts, pins: &Pins) -> Self {
        let snapshot = facts.snapshot;
        let unexcused = where_a_tolerated_kind_owns(facts, pins);
        let doubt_in = |namespace: Option<Shared<str>>| {
            let mut lists = facts.look.lists_below(namespace.as_deref());
            let unread = lists.find_map(|list| facts.doubt_left_by_a_look(&list, snapshot.coverage(&list)));
            let doubt = unread.or_else(|| unexcused.get(&namespace).cloned())?;
            Some((namespace.clone(), doubt.so(Consequence::DependentsUnknown)))
        };
        // Ids follow namespaces.
        let mut namespaces = Vec::from_iter(
            snapshot.ids().filter(|id| could_go(snapshot, *id)).map(|id| &snapshot.object(id).namespace),
        );
        namespaces.dedup();
        let own = Self {
            by_namespace: namespaces.into_iter().cloned().filter_map(doubt_in).collect(),
            inherited: IdMap::default(),
        };
        let up = |id| facts.graph.above(id).filter(|owner| own.below(facts, *owner).is_none());
        let blind = facts.graph.dependents().filter_map(|id| Some((id, own.below(facts, id)?)));
        let inherited = spread(blind.flat_map(|(id, doubt)| up(id).map(move |owner| (owner, doubt.clone()))), up);
        Self { inherited, ..own }
    }

    pub fn below(&self, facts: &Facts, id: Id) -> Option<&Doubt> {
        let own = self.by_namespace.get(&facts.object(id).namespace).filter(|_| could_go(facts.snapshot, id));
        own.or_else(|| self.inherited.get(&id))
    }
}

/// Whether the object, or something below it, would hold an owner, or has a flaw that leaves this open.
fn may_have_to_stay(facts: &Facts, pins: &Pins, id: Id) -> bool {
    pins.is_any_on_or_below(facts, id)
        || matches!(facts.object(id).state, RunState::Unknown(_))
        || facts.preserved.doubts.contains_key(&id)
}

fn where_a_tolerated_kind_owns(facts: &Facts, pins: &Pins) -> ByNamespace {
    let snapshot = facts.snapshot;
    let mut doubts = ByNamespace::new();
    if snapshot.tolerated_reads().next().is_none() {
        return doubts;
    }
    for id in snapshot.ids() {
        let object = snapshot.object(id);
        let owners = object.owners.iter().zip(facts.graph.edges(id));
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
            if let Some(unread) = unread.filter(|_| may_have_to_stay(facts, pins, id)) {
                let doubt = unread.doubt.so(Consequence::MayOwn { owner: owner.clone(), dependent: id });
                for namespace in [None, object.namespace.clone().filter(|_| list.namespace.is_some())] {
                    doubts.entry(namespace).or_insert_with(|| doubt.clone());
                }
            }
        }
    }
    doubts
}
