//! Follows Kubernetes' collector: a dependent goes once all its owners have.

use std::collections::VecDeque;

use super::graph::{Graph, Ownership};
use crate::snapshot::Id;

pub struct Removal(Vec<Departure>);

#[derive(Clone, Copy, PartialEq)]
enum Departure {
    Stays,
    /// By a request of its own. Only then does a Helm release take its members.
    Requested,
    Goes,
    /// It goes and leaves its dependents.
    Orphans,
}

/// An object that is deleted by a request of its own.
#[derive(Clone, Copy)]
pub struct Going {
    pub id: Id,
    /// It takes what is below it.
    pub cascades: bool,
}

/// An object that Kubernetes removes after an owner or its Namespace.
pub struct Carried {
    pub id: Id,
    pub by: Id,
}

impl Removal {
    pub fn new(objects: usize) -> Self {
        Self(vec![Departure::Stays; objects])
    }

    pub fn goes(&self, id: Id) -> bool {
        self.0[id.index()] != Departure::Stays
    }

    /// It goes, and takes its dependents.
    pub fn cascades(&self, id: Id) -> bool {
        matches!(self.0[id.index()], Departure::Requested | Departure::Goes)
    }

    /// Takes the objects, and returns what follows them.
    pub fn remove(&mut self, graph: &Graph, going: &[Going]) -> Vec<Carried> {
        for &Going { id, cascades } in going {
            self.0[id.index()] = if cascades { Departure::Requested } else { Departure::Orphans };
        }
        let mut followers = Vec::new();
        let mut queue = going.iter().map(|going| going.id).collect::<VecDeque<_>>();
        while let Some(owner) = queue.pop_front() {
            for id in graph.below(owner) {
                if let Some(carrier) = self.carrier(graph, id).filter(|_| !self.goes(id)) {
                    self.0[id.index()] =
                        if graph.has_orphan_finalizer(id) { Departure::Orphans } else { Departure::Goes };
                    followers.push(Carried { id, by: carrier });
                    queue.push_back(id);
                }
            }
        }
        followers
    }

    /// What takes the object along: its Helm release, or one of its owners when all of them go, or else its Namespace.
    pub fn carrier(&self, graph: &Graph, id: Id) -> Option<Id> {
        let existing = || graph.edges(id).iter().filter(|edge| **edge != Ownership::Absent).map(|edge| edge.owner());
        let all_go = existing().all(|owner| owner.is_some_and(|owner| self.cascades(owner)));
        let owner = existing().next().flatten().filter(|_| all_go);
        let release = graph.release(id).filter(|release| self.0[release.index()] == Departure::Requested);
        release.or(owner).or(graph.container(id).filter(|namespace| self.goes(*namespace)))
    }
}
