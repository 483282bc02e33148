//! Who owns whom, as the schedule and the report may ask it of a plan.

use super::graph::{Ownership, closure, owner_query};
use super::links::Linked;
use super::plan::Plan;
use super::timing::Timing;
use crate::object::Query;
use crate::policy::Link;
use crate::snapshot::Id;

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
    pub fn reads_of_owners(&self, id: Id) -> Vec<Query> {
        let (world, mut queries, mut lineage) = (&self.world, Vec::new(), vec![id]);
        let timers = self.timings(id).into_iter().filter(|(_, timing)| matches!(timing, Timing::Applies(_)));
        for entry in timers.flat_map(|(rule, _)| self.policies().collect[rule].trigger.owners()) {
            let Some(searches) = self.links.queries(world, world.object(id), entry) else { continue };
            queries.extend(searches);
            if !matches!(entry.link, Link::HelmRelease(_))
                && let Linked::Owners(owners) = self.links.find(world, id, entry)
            {
                lineage.extend(owners);
            }
        }
        for member in closure(lineage, |id| world.graph.runs_above(id)) {
            let object = world.object(member);
            for (owner, edge) in object.owners.iter().zip(world.graph.edges(member)) {
                queries.extend(match *edge {
                    Ownership::Run(run) => Some(world.object(run).query()),
                    Ownership::Absent => Some(owner_query(world.snapshot, object, owner)),
                    _ => None,
                });
            }
        }
        queries
    }
}
