//! What a rule can take, and the members that go with it.

use crate::object::{Object, known};
use crate::plan::needs::could_go;
use crate::snapshot::{Id, IdMap, Role, Snapshot};

/// The planner treats all three alike: the members are below the unit in the graph, and each can hold it. This file
/// has the ways in which they differ, and `helm.rs` what only a release has.
#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    /// Its members are its dependents, by their ownerReferences. Each goes once all its owners have.
    Object,
    /// Its members are in its manifest. Its *parts* are the records in which Helm stores it.
    Release,
    /// Its members are all that is in it.
    Namespace,
}

/// Which release and which Namespace each object is a member of.
pub struct Members<'a> {
    snapshot: &'a Snapshot,
    /// By id. Set only for a Namespace that could go, and empty if none could.
    namespaces: Vec<Option<Id>>,
    bystanders: IdMap<Vec<Id>>,
}

impl Unit {
    pub fn of(object: &Object) -> Self {
        match object.release() {
            Some(_) => Self::Release,
            None if object.kind.is(known::NAMESPACE) => Self::Namespace,
            None => Self::Object,
        }
    }

    /// A Namespace is emptied whatever the propagation policy.
    pub fn can_leave_its_members(self) -> bool {
        self != Self::Namespace
    }

    /// Kubernetes knows nothing of a release. So it needs a request of its own, and so does each of its members.
    pub fn is_known_to_kubernetes(self) -> bool {
        self != Self::Release
    }

    /// A release's own pods are expected to be running.
    pub fn is_held_by_unfinished_members(self) -> bool {
        self != Self::Release
    }
}

impl<'a> Members<'a> {
    pub(super) fn new(snapshot: &'a Snapshot) -> Self {
        let mut members = Self { snapshot, namespaces: Vec::new(), bystanders: IdMap::default() };
        let is_a_namespace = |id| Unit::of(snapshot.object(id)) == Unit::Namespace;
        for namespace in snapshot.ids().filter(|id| is_a_namespace(*id) && could_go(snapshot, *id)) {
            members.namespaces.resize(snapshot.len(), None);
            let inside = snapshot.inside(&snapshot.object(namespace).name);
            inside.for_each(|id| members.namespaces[id.index()] = Some(namespace));
        }
        for (id, part) in snapshot.parts().filter(|(_, part)| part.role == Role::Bystander) {
            members.bystanders.entry(part.release).or_default().push(id);
        }
        members
    }

    /// Only if that could go.
    pub fn namespace_of(&self, id: Id) -> Option<Id> {
        *self.namespaces.get(id.index())?
    }

    /// For a member or a part.
    pub fn release_of(&self, id: Id) -> Option<Id> {
        self.snapshot.part(id).filter(|part| part.role != Role::Bystander).map(|part| part.release)
    }

    /// What belongs to the unit and does not go with it, in no order.
    pub fn bystanders_of(&self, unit: Id) -> impl Iterator<Item = Id> {
        self.bystanders.get(&unit).into_iter().flatten().copied()
    }

    /// A part is deleted by its unit's own step, and gets no verdict for that.
    pub fn is_a_part(&self, id: Id) -> bool {
        self.snapshot.part(id).is_some_and(|part| part.role.is_a_record())
    }

    /// The one part that has its unit's UID, marks and stamps. The unit is judged in its place.
    pub fn stands_for_its_unit(&self, id: Id) -> bool {
        self.snapshot.has_role(id, Role::NewestRecord)
    }
}
