//! Follows Kubernetes' collector: a dependent goes once all its owners have.

use std::collections::VecDeque;

use super::graph::{Graph, Ownership};
use crate::snapshot::Id;

pub struct Removal(Vec<Fate>);

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Stays,
    Goes,
    /// It goes and leaves its dependents.
    Orphans,
}

impl Removal {
    pub fn new(objects: usize) -> Self {
        Self(vec![Fate::Stays; objects])
    }

    pub fn goes(&self, id: Id) -> bool {
        self.0[id.index()] != Fate::Stays
    }

    /// It goes, and takes its dependents.
    pub fn cascades(&self, id: Id) -> bool {
        self.0[id.index()] == Fate::Goes
    }

    /// Takes each object, with whether it cascades. Returns what follows, each with the owner that took it.
    pub fn remove(&mut self, graph: &Graph, going: &[(Id, bool)]) -> Vec<(Id, Id)> {
        for &(id, cascades) in going {
            self.0[id.index()] = if cascades { Fate::Goes } else { Fate::Orphans };
        }
        let (mut followers, mut queue) = (Vec::new(), going.iter().map(|(id, _)| *id).collect::<VecDeque<_>>());
        while let Some(owner) = queue.pop_front() {
            for id in graph.below(owner) {
                if let Some(carrier) = self.carrier(graph, id).filter(|_| !self.goes(id)) {
                    self.0[id.index()] = if graph.has_orphan_finalizer(id) { Fate::Orphans } else { Fate::Goes };
                    followers.push((id, carrier));
                    queue.push_back(id);
                }
            }
        }
        followers
    }

    /// What takes the object along: one of its owners when all of them go, or else its Namespace.
    pub fn carrier(&self, graph: &Graph, id: Id) -> Option<Id> {
        let existing = || graph.edges(id).iter().filter(|edge| **edge != Ownership::Absent).map(|edge| edge.owner());
        let all_go = existing().all(|owner| owner.is_some_and(|owner| self.cascades(owner)));
        let owner = existing().next().flatten().filter(|_| all_go);
        owner.or(graph.container(id).filter(|namespace| self.goes(*namespace)))
    }
}
