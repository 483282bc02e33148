//! Who owns whom, as the schedule and the report may ask it of a plan.

use std::collections::HashSet;

use super::graph::{Ownership, owner_query};
use super::linked_owners::Question;
use super::plan::Plan;
use super::timing::Timing;
use crate::object::Query;
use crate::snapshot::Id;

pub struct OwnerReads {
    pub queries: Vec<Query>,
    /// There are more generations of runs above.
    pub is_cut_short: bool,
}

impl Plan<'_> {
    /// What each of the object's ownerReferences points at, in their order.
    pub fn ownerships(&self, id: Id) -> &[Ownership] {
        self.world.graph.edges(id)
    }

    /// Its owners by reference that were read.
    pub fn owners(&self, id: Id) -> impl Iterator<Item = Id> {
        self.world.graph.owners(id)
    }

    /// Its Namespace, if that could go.
    pub fn container(&self, id: Id) -> Option<Id> {
        self.world.graph.container(id)
    }

    /// Its owners and its container.
    pub fn above(&self, id: Id) -> impl Iterator<Item = Id> {
        self.world.graph.above(id)
    }

    /// What it is directly above.
    pub fn below(&self, id: Id) -> impl Iterator<Item = Id> {
        self.world.graph.below(id)
    }

    /// The reads that find the owners on which its verdict rests, or show that they are gone. Some come twice.
    /// Runs are followed upwards for at most `most_generations`.
    pub fn reads_of_owners(&self, id: Id, most_generations: usize) -> OwnerReads {
        let world = &self.world;
        let mut queries = Vec::new();
        let mut lineage = vec![id];
        // Owners with the same ownerReferences lead to the same reads.
        let with_other_owners = |all: &[Id]| {
            let mut seen = HashSet::new();
            all.iter()
                .copied()
                .filter(|owner| seen.insert((world.object(*owner).namespace(), &world.object(*owner).owners)))
                .collect()
        };
        for (rule, timing) in self.timings(id) {
            let Timing::Applies(timer) = timing else { continue };
            let entries = self.policies().collect[rule].trigger.owners().iter();
            queries.extend(entries.filter_map(|entry| self.links.queries(world, world.object(id), entry)).flatten());
            lineage.extend(timer.owners.witnesses(Question::TheirOwners, with_other_owners));
        }
        let mut seen: HashSet<_> = lineage.iter().copied().collect();
        for _ in 0..most_generations {
            queries.extend(lineage.iter().flat_map(|member| self.reads_of_runs_above(*member)));
            lineage = lineage.iter().flat_map(|id| world.graph.runs_above(*id)).filter(|id| seen.insert(*id)).collect();
        }
        OwnerReads { queries, is_cut_short: !lineage.is_empty() }
    }

    /// One for each of its ownerReferences that is to a run, or to an owner that is gone.
    pub fn reads_of_runs_above(&self, id: Id) -> impl Iterator<Item = Query> {
        let world = &self.world;
        let object = self.world.object(id);
        object.owners.iter().zip(world.graph.edges(id)).filter_map(move |(owner, edge)| match *edge {
            Ownership::Run(run) => Some(world.object(run).query()),
            Ownership::Absent => Some(owner_query(world.snapshot, object, owner)),
            _ => None,
        })
    }
}
