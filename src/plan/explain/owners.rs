//! What is above an object.

use crate::object::{Object, OwnerRef};
use crate::plan::facts::{closure, owner_query};
use crate::plan::{Ownership, Plan};
use crate::snapshot::{Coverage, Doubt, Id};

/// What the reads show of an owner.
pub enum Whereabouts {
    Found(Id),
    Gone,
    Failed(Doubt),
    NotRead,
}

impl<'a> Plan<'a> {
    /// Whose the object is: its own label, or else that of an owner, or else that of its Namespace.
    pub fn inherited_label(&self, id: Id, key: &str) -> Option<&'a str> {
        let snapshot = self.snapshot();
        let label = |id| snapshot.object(id).labels.get(key).filter(|value| !value.is_empty());
        let of_an_owner = || self.owners(id).chain(self.with_all_above(id)).find_map(label);
        let of_its_namespace = || label(snapshot.namespace(snapshot.object(id).home()?).ok()??);
        label(id).or_else(of_an_owner).or_else(of_its_namespace)
    }

    /// What each of the object's ownerReferences points at, in their order.
    pub fn ownerships(&self, id: Id) -> &[Ownership] {
        self.facts.graph.edges(id)
    }

    /// Its owners by reference that were read.
    pub fn owners(&self, id: Id) -> impl Iterator<Item = Id> {
        self.facts.graph.owners(id)
    }

    /// The owners that the object's timers found.
    pub fn linked_owners(&self, id: Id) -> Vec<Id> {
        self.timings(id).into_iter().flat_map(|(_, timing)| Vec::from_iter(timing.into_owners().all())).collect()
    }

    /// The object, and all whose deletion could take it along.
    pub fn with_all_above(&self, id: Id) -> Vec<Id> {
        closure([id], |id| self.facts.graph.above(id))
    }

    /// The dependent need not be in the snapshot.
    pub fn whereabouts(&self, dependent: &Object, owner: &OwnerRef) -> Whereabouts {
        let snapshot = self.snapshot();
        let query = owner_query(self.snapshot(), dependent, owner);
        let found = snapshot.find(&owner.kind, query.namespace.as_deref(), &owner.name);
        match (found.filter(|id| owner.means(snapshot.object(*id))), snapshot.coverage(&query)) {
            (Some(id), _) => Whereabouts::Found(id),
            (None, Coverage::Complete) => Whereabouts::Gone,
            (None, Coverage::Failed(unread)) => Whereabouts::Failed(unread.doubt.clone()),
            (None, Coverage::NotRead) => Whereabouts::NotRead,
        }
    }
}
