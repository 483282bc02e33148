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
    pub rule: usize,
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

impl Plan<'_> {
    /// Longest overdue first.
    pub fn deletions(&self) -> Vec<Deletion> {
        let due = || self.verdicts().filter(|(_, verdict)| verdict.reason.is_due());
        let with_owners =
            due().filter(|(_, verdict)| !self.policies().collect[verdict.rule].trigger.owners().is_empty());
        let linked: HashMap<_, _> = with_owners.map(|(id, _)| (id, self.linked_owners(id))).collect();
        let above = |id| linked.get(&id).into_iter().flatten().copied().chain(self.world.graph.above(id));
        let waves = self.waves(above);
        let deletions = due().map(|(id, verdict)| Deletion {
            id,
            rule: verdict.rule,
            due: verdict.due,
            propagation: self.world.propagation(id, verdict.rule),
            wave: waves[id.index()],
            family: above(id).next().unwrap_or(id),
        });
        let mut deletions: Vec<_> = deletions.filter(|deletion| !self.is_left_to_its_owner(deletion)).collect();
        deletions.sort_unstable_by_key(|deletion| (deletion.due, deletion.id));
        deletions
    }

    /// A controller may start a missing child again, as a failed TrainJob does its JobSet, so a run
    /// other than a pod is not deleted ahead of an owner that takes it anyway.
    fn is_left_to_its_owner(&self, deletion: &Deletion) -> bool {
        let object = self.world.object(deletion.id);
        let carrier = self.removal.carrier(&self.world.graph, deletion.id);
        object.state != RunState::NotARun
            && !object.kind.is(known::POD)
            && deletion.propagation != Propagation::Orphan
            && deletion.wave != LAST_WAVE
            && carrier.is_some_and(|carrier| !self.world.object(carrier).kind.is(known::NAMESPACE))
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
