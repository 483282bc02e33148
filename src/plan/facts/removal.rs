//! What goes along. This is the only place that says so: it follows Kubernetes' collector, and `helm uninstall`.

use std::collections::VecDeque;

use super::{Graph, Ownership};
use crate::snapshot::{Id, IdMap};

/// Some deletes, and all that follows from them.
#[derive(Default)]
pub struct Removal(IdMap<Departure>);

#[derive(Clone, Copy, PartialEq)]
enum Departure {
    /// By a request of its own. Only then does a Helm release take its members.
    Requested,
    Follows,
    /// Either way, it leaves its dependents.
    Orphans,
}

/// An object that is deleted by a request of its own.
#[derive(Clone, Copy)]
pub struct Going {
    pub id: Id,
    /// It takes what is below it.
    pub cascades: bool,
}

/// An object that goes along, and what takes it.
pub struct Carried {
    pub id: Id,
    pub by: Id,
}

impl Removal {
    pub fn goes(&self, id: Id) -> bool {
        self.0.contains_key(&id)
    }

    /// It goes, and takes its dependents.
    pub fn cascades(&self, id: Id) -> bool {
        self.0.get(&id).is_some_and(|departure| *departure != Departure::Orphans)
    }

    /// Takes the objects, and returns what follows them.
    pub fn remove(&mut self, graph: &Graph, going: impl IntoIterator<Item = Going>) -> Vec<Carried> {
        let mut queue = VecDeque::new();
        for Going { id, cascades } in going {
            self.0.insert(id, if cascades { Departure::Requested } else { Departure::Orphans });
            queue.push_back(id);
        }
        let mut followers = Vec::new();
        while let Some(unit) = queue.pop_front() {
            for id in graph.below(unit) {
                if let Some(by) = self.carrier(graph, id).filter(|_| !self.goes(id)) {
                    let orphans = graph.snapshot.object(id).has_orphan_finalizer;
                    self.0.insert(id, if orphans { Departure::Orphans } else { Departure::Follows });
                    followers.push(Carried { id, by });
                    queue.push_back(id);
                }
            }
        }
        followers
    }

    /// What takes the object along: its Helm release, or else its owners, or else its Namespace.
    pub fn carrier(&self, graph: &Graph, id: Id) -> Option<Id> {
        let release = graph.members.release_of(id).filter(|it| self.0.get(it) == Some(&Departure::Requested));
        let existing = graph.edges(id).iter().filter(|edge| **edge != Ownership::Absent);
        let namespace = || graph.members.namespace_of(id).filter(|namespace| self.goes(*namespace));
        release.or_else(|| self.first_if_all_cascade(existing.map(|edge| edge.owner()))).or_else(namespace)
    }

    /// A dependent goes once all its owners have. `None` stands for an owner that was not read, which is taken to stay.
    pub fn first_if_all_cascade(&self, owners: impl Iterator<Item = Option<Id>>) -> Option<Id> {
        let mut going = owners.map(|owner| owner.filter(|owner| self.cascades(*owner)));
        let first = going.next()?;
        first.filter(|_| going.all(|owner| owner.is_some()))
    }
}
