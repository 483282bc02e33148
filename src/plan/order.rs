//! The requests that carry a plan out, their order, and what follows from each.

use std::collections::HashMap;

use super::Plan;
use super::graph::closure;
use super::layers::{Layer, layers};
use super::removal::Removal;
use crate::object::{RunState, Time, known};
use crate::policy::Propagation;
use crate::snapshot::{Id, Match, Target};

/// One DELETE request.
#[derive(Clone, Copy, Debug)]
pub struct Deletion {
    pub id: Id,
    pub due: Option<Time>,
    pub propagation: Propagation,
    /// Higher than that of everything below it. Dependents go first: their owners can then still be
    /// read, and a dependent that turns out to have changed can still stop its owner.
    pub wave: Wave,
    /// Names the cycle of owners and links that it is in. One that is left behind could lose its link for good.
    pub cycle: Option<Id>,
    /// An owner that it shares with its siblings, so that one re-read can serve them all.
    pub family: Id,
}

/// The layer by ownerReferences, links and uses. Inside a cycle, the layer without links, and then without uses too.
type Wave = (u32, (u32, u32, bool));

impl Plan<'_> {
    /// Longest overdue first, each behind the requests below it, and each cycle in one piece.
    pub fn deletions(&self) -> Vec<Deletion> {
        let (graph, ids) = (&self.world.graph, self.snapshot().ids().collect::<Vec<_>>());
        let due = || self.verdicts().filter(|(_, verdict)| verdict.reason.is_due());
        let awaiting = |id| self.awaiting_links(id).into_iter().chain(self.used_by(id)).collect::<Vec<_>>();
        let linked: HashMap<_, _> =
            due().map(|(id, _)| (id, awaiting(id))).filter(|(_, ids)| !ids.is_empty()).collect();
        let above = |id| linked.get(&id).into_iter().flatten().copied().chain(graph.above(id));
        let linking = layers(&ids, above, |id| self.is_due(id));
        let owning = layers(&ids, |id| graph.above(id), |id| self.is_due(id));
        // A claim can wait for its pod as a user while the pod waits for it as a linked owner. The user goes first.
        let using = (!self.used.is_empty())
            .then(|| layers(&ids, |id| graph.above(id).chain(self.used_by(id)), |id| self.is_due(id)));
        // An account and its token hold each other. The account goes first, so that it is never left without its token.
        let in_a_cycle = |id: Id| {
            (using.as_ref().unwrap_or(&owning)[id.index()].height, owning[id.index()].height, self.names_its_user(id))
        };
        // Where objects own each other, none could be left to the others.
        let requested = due().filter(|(id, _)| owning[id.index()].cycle.is_some() || !self.is_left_to_its_owner(*id));
        let deletions = requested.map(|(id, verdict)| {
            let Layer { height, cycle } = linking[id.index()];
            Deletion {
                id,
                due: verdict.due,
                propagation: self.world.propagation(id, verdict.rule),
                wave: (height, cycle.map_or((0, 0, false), |_| in_a_cycle(id))),
                cycle,
                family: above(id).next().unwrap_or(id),
            }
        });
        let mut deletions: Vec<_> = deletions.collect();
        deletions.sort_unstable_by_key(|deletion| (deletion.due, deletion.id));
        let turns = self.turns(&deletions, &linked);
        deletions.sort_by_key(|it| (turns[it.id.index()], it.wave.0, it.cycle, it.wave.1));
        deletions
    }

    fn names_its_user(&self, id: Id) -> bool {
        self.world.object(id).usage.uses.iter().any(|used| self.policies().references.all[used.reference].is_reversed)
    }

    pub(super) fn is_due(&self, id: Id) -> bool {
        self.verdict(id).is_some_and(|verdict| verdict.reason.is_due())
    }

    /// For each object, the place of the first of these deletions that is at or above it.
    fn turns(&self, deletions: &[Deletion], linked: &HashMap<Id, Vec<Id>>) -> Vec<Option<u32>> {
        let mut linked_below = HashMap::<_, Vec<_>>::new();
        for (id, owners) in linked {
            owners.iter().for_each(|owner| linked_below.entry(*owner).or_default().push(*id));
        }
        let (mut turns, mut pending) = (vec![None; self.snapshot().len()], Vec::new());
        for (deletion, turn) in deletions.iter().zip(0..) {
            pending.push(deletion.id);
            while let Some(id) = pending.pop() {
                if turns[id.index()].is_none() {
                    turns[id.index()] = Some(turn);
                    pending.extend(self.world.graph.below(id).chain(linked_below.remove(&id).into_iter().flatten()));
                }
            }
        }
        turns
    }

    /// A controller may start a missing child again, as a failed TrainJob does its JobSet, so a due run
    /// other than a pod is not deleted ahead of an owner that takes it anyway.
    pub(super) fn is_left_to_its_owner(&self, id: Id) -> bool {
        let object = self.world.object(id);
        let carrier = || self.removal.carrier(&self.world.graph, id);
        object.state != RunState::NotARun
            && !object.kind.is(known::POD)
            && self.is_due(id)
            && self.takes_dependents(id)
            && carrier().is_some_and(|carrier| !self.world.object(carrier).kind.is(known::NAMESPACE))
    }

    /// Whether the same would go if the object had no request of its own.
    pub fn would_follow_an_owner(&self, id: Id) -> bool {
        self.takes_dependents(id) && self.removal.carrier(&self.world.graph, id).is_some()
    }

    /// What must stay while this object does: an owner would take it along, or leave it with no link to be
    /// found by, and it would be left without something that it uses.
    pub fn waiting_for(&self, id: Id) -> impl Iterator<Item = Id> {
        self.awaiting_links(id).into_iter().chain(self.world.graph.above(id)).chain(self.used_by(id))
    }

    /// The due objects that were in use by this one, or by something that goes with it.
    pub fn used_by(&self, id: Id) -> impl Iterator<Item = Id> {
        self.used.get(&id).into_iter().flatten().copied()
    }

    fn awaiting_links(&self, id: Id) -> Vec<Id> {
        let has_owners = |found: &Match| match found.target {
            Target::Collect(rule) => !self.policies().collect[rule].trigger.owners().is_empty(),
            _ => false,
        };
        let may_be_linked = self.is_due(id) && self.snapshot().entry(id).matches.iter().any(has_owners);
        if may_be_linked { self.linked_owners(id) } else { Vec::new() }
    }

    /// The owners that the object's timers found.
    pub fn linked_owners(&self, id: Id) -> Vec<Id> {
        self.timings(id).into_iter().flat_map(|(_, timing)| timing.into_owners()).collect()
    }

    /// All that was read and goes when this object of the plan does, itself left out.
    pub fn goes_with(&self, id: Id) -> Vec<Id> {
        let (graph, removal) = (&self.world.graph, &self.removal);
        if graph.below(id).next().is_none() {
            return Vec::new();
        }
        let follows = |dependent: &Id| removal.carrier(graph, *dependent).is_some();
        let mut ids =
            closure([id], |owner| graph.below(owner).filter(move |_| removal.cascades(owner)).filter(follows));
        ids.retain(|other| *other != id);
        ids
    }

    /// What Kubernetes removes after these objects are deleted, each by its verdict's rule.
    pub fn followers(&self, deleted: impl IntoIterator<Item = Id>) -> Vec<Id> {
        let cascades = |id| self.verdict(id).is_none_or(|verdict| self.world.cascades(id, verdict.rule));
        let going: Vec<_> = deleted.into_iter().map(|id| (id, cascades(id))).collect();
        Removal::new(self.snapshot().len()).remove(&self.world.graph, &going).into_iter().map(|(id, _)| id).collect()
    }

    /// The owner that takes the object along, the one that takes that, and so on.
    pub fn carriers(&self, id: Id) -> impl Iterator<Item = Id> {
        let ids = closure([id], |id| self.removal.carrier(&self.world.graph, id).into_iter());
        ids.into_iter().filter(move |other| *other != id)
    }

    /// The object, and all whose deletion could take it along.
    pub fn with_all_above(&self, id: Id) -> Vec<Id> {
        closure([id], |id| self.world.graph.above(id))
    }
}
