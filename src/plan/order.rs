//! The requests that carry a plan out, their order, and what follows from each.

use std::collections::HashMap;

use super::Plan;
use super::graph::closure;
use super::removal::Removal;
use crate::object::{RunState, Time, known};
use crate::policy::Propagation;
use crate::snapshot::Id;

/// One DELETE request.
#[derive(Clone, Copy, Debug)]
pub struct Deletion {
    pub id: Id,
    pub due: Option<Time>,
    pub propagation: Propagation,
    /// Higher than that of everything below it. Dependents go first: their owners can then still be
    /// read, and a dependent that turns out to have changed can still stop its owner.
    pub wave: u32,
    /// An owner that it shares with its siblings, so that one re-read can serve them all.
    pub family: Id,
}

/// For what is in, or above, a cycle of owners.
const LAST_WAVE: u32 = u32::MAX;

impl Deletion {
    /// Or above one. These have no order among themselves.
    pub fn is_in_a_cycle(&self) -> bool {
        self.wave == LAST_WAVE
    }
}

impl Plan<'_> {
    /// Longest overdue first, each behind the requests below it, so that the list can be cut anywhere.
    pub fn deletions(&self) -> Vec<Deletion> {
        let due = || self.verdicts().filter(|(_, verdict)| verdict.reason.is_due());
        let linked: HashMap<_, _> =
            due().map(|(id, _)| (id, self.awaiting_links(id))).filter(|(_, owners)| !owners.is_empty()).collect();
        let above = |id| linked.get(&id).into_iter().flatten().copied().chain(self.world.graph.above(id));
        let waves = self.waves(above);
        let deletions = due().map(|(id, verdict)| Deletion {
            id,
            due: verdict.due,
            propagation: self.world.propagation(id, verdict.rule),
            wave: waves[id.index()],
            family: above(id).next().unwrap_or(id),
        });
        let mut deletions: Vec<_> =
            deletions.filter(|deletion| deletion.is_in_a_cycle() || !self.is_left_to_its_owner(deletion.id)).collect();
        deletions.sort_unstable_by_key(|deletion| (deletion.due, deletion.id));
        let turns = self.turns(&deletions, &linked);
        deletions.sort_by_key(|deletion| (turns[deletion.id.index()], deletion.wave));
        deletions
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
    pub fn is_left_to_its_owner(&self, id: Id) -> bool {
        let object = self.world.object(id);
        let carrier = || self.removal.carrier(&self.world.graph, id);
        object.state != RunState::NotARun
            && !object.kind.is(known::POD)
            && self.verdict(id).is_some_and(|verdict| verdict.reason.is_due())
            && self.takes_dependents(id)
            && carrier().is_some_and(|carrier| !self.world.object(carrier).kind.is(known::NAMESPACE))
    }

    /// Whether the same would go if the object had no request of its own.
    pub fn would_follow_an_owner(&self, id: Id) -> bool {
        self.takes_dependents(id) && self.removal.carrier(&self.world.graph, id).is_some()
    }

    /// What must stay while this object does: an owner would take it along, or leave it with no link to be found by.
    pub fn waiting_for(&self, id: Id) -> impl Iterator<Item = Id> {
        self.awaiting_links(id).into_iter().chain(self.world.graph.above(id))
    }

    fn awaiting_links(&self, id: Id) -> Vec<Id> {
        let has_owners = |rule: usize| !self.policies().collect[rule].trigger.owners().is_empty();
        match self.verdict(id) {
            Some(verdict) if verdict.reason.is_due() && has_owners(verdict.rule) => self.linked_owners(id),
            _ => Vec::new(),
        }
    }

    /// The owners that the object's timers found.
    pub fn linked_owners(&self, id: Id) -> Vec<Id> {
        self.timings(id).into_iter().flat_map(|(_, timing)| timing.into_owners()).collect()
    }

    fn waves<I: Iterator<Item = Id>>(&self, above: impl Fn(Id) -> I) -> Vec<u32> {
        let ids = || self.snapshot().ids();
        let (mut waiting, mut heights) = (vec![0_u32; self.snapshot().len()], vec![0; self.snapshot().len()]);
        ids().flat_map(&above).for_each(|owner| waiting[owner.index()] += 1);
        let mut ready: Vec<_> = ids().filter(|id| waiting[id.index()] == 0).collect();
        while let Some(id) = ready.pop() {
            let has_request = self.verdict(id).is_some_and(|verdict| verdict.reason.is_due());
            for owner in above(id) {
                heights[owner.index()] = heights[owner.index()].max(heights[id.index()] + u32::from(has_request));
                waiting[owner.index()] -= 1;
                ready.extend((waiting[owner.index()] == 0).then_some(owner));
            }
        }
        heights
            .into_iter()
            .zip(waiting)
            .map(|(height, waiting)| if waiting == 0 { height } else { LAST_WAVE })
            .collect()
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

    /// The object, and all whose deletion could take it along.
    pub fn with_all_above(&self, id: Id) -> Vec<Id> {
        closure([id], |id| self.world.graph.above(id))
    }
}
