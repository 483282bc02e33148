//! Who owns whom, by ownerReferences, and which Namespace or Helm release holds what.

use std::collections::hash_map::Entry as Slot;
use std::collections::{HashMap, HashSet, VecDeque};

use crate::object::{Filter, Object, OwnerRef, Query, known};
use crate::plan::needs::could_go;
use crate::policy::{Nature, PolicySet};
use crate::snapshot::{Id, Role, Snapshot};

pub struct Graph {
    /// One for each ownerReference, in its order.
    edges: Vec<Box<[Ownership]>>,
    /// Set only for a Namespace that could go.
    containers: Vec<Option<Id>>,
    /// For the records and the members of Helm releases.
    releases: HashMap<Id, Id>,
    dependents: HashMap<Id, Vec<Id>>,
    orphaning: HashSet<Id>,
}

/// What one ownerReference points at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ownership {
    Run(Id),
    /// Proved not to exist.
    Absent,
    /// A run that could not be read.
    Unread,
    /// Taken to exist, whether or not it was read.
    Standing(Option<Id>),
    /// Of a kind that is neither a run nor standing. Taken to exist too.
    Unknown(Option<Id>),
}

impl Ownership {
    pub fn owner(self) -> Option<Id> {
        match self {
            Self::Run(id) => Some(id),
            Self::Standing(id) | Self::Unknown(id) => id,
            Self::Absent | Self::Unread => None,
        }
    }
}

fn owner_namespace<'a>(snapshot: &Snapshot, object: &'a Object, owner: &OwnerRef) -> Option<&'a str> {
    object.namespace().filter(|_| snapshot.catalog.is_namespaced(&owner.kind))
}

/// The read that would find the owner.
pub fn owner_query(snapshot: &Snapshot, object: &Object, owner: &OwnerRef) -> Query {
    Query::new(&owner.kind, owner_namespace(snapshot, object, owner), Filter::Name(owner.name.to_string()))
}

impl Graph {
    pub(super) fn new(snapshot: &Snapshot, policies: &PolicySet) -> Self {
        let mut graph = Self {
            edges: edges(snapshot, policies),
            containers: vec![None; snapshot.len()],
            releases: snapshot
                .ids()
                .filter_map(|id| Some((id, snapshot.part(id).filter(|it| it.role != Role::Bystander)?.release)))
                .collect(),
            dependents: HashMap::new(),
            orphaning: snapshot.ids().filter(|id| snapshot.object(*id).has_orphan_finalizer).collect(),
        };
        for namespace in
            snapshot.ids().filter(|id| snapshot.object(*id).kind.is(known::NAMESPACE) && could_go(snapshot, *id))
        {
            snapshot
                .inside(&snapshot.object(namespace).name)
                .for_each(|id| graph.containers[id.index()] = Some(namespace));
        }
        let mut dependents = HashMap::<_, Vec<_>>::new();
        for id in snapshot.ids() {
            graph.above(id).for_each(|owner| dependents.entry(owner).or_insert_with(|| Vec::with_capacity(1)).push(id));
        }
        Self { dependents, ..graph }
    }

    pub fn edges(&self, id: Id) -> &[Ownership] {
        &self.edges[id.index()]
    }

    pub fn container(&self, id: Id) -> Option<Id> {
        self.containers[id.index()]
    }

    pub fn release(&self, id: Id) -> Option<Id> {
        self.releases.get(&id).copied()
    }

    pub fn has_orphan_finalizer(&self, id: Id) -> bool {
        self.orphaning.contains(&id)
    }

    /// What would take the object along: its owners that were read, its Helm release and its Namespace.
    pub fn above(&self, id: Id) -> impl Iterator<Item = Id> {
        self.owners(id).chain(self.release(id)).chain(self.container(id))
    }

    /// Those that were read.
    pub fn owners(&self, id: Id) -> impl Iterator<Item = Id> {
        self.edges(id).iter().filter_map(|edge| edge.owner())
    }

    /// The owners whose references are followed.
    pub fn runs_above(&self, id: Id) -> impl Iterator<Item = Id> {
        self.edges(id).iter().filter(|edge| matches!(edge, Ownership::Run(_))).filter_map(|edge| edge.owner())
    }

    pub fn below(&self, id: Id) -> impl Iterator<Item = Id> {
        self.dependents.get(&id).into_iter().flatten().copied()
    }

    /// The dependents that follow their reference to this owner, which must be a run for that.
    pub fn below_run(&self, id: Id) -> impl Iterator<Item = Id> {
        self.below(id).filter(move |dependent| self.edges(*dependent).contains(&Ownership::Run(id)))
    }
}

fn edges(snapshot: &Snapshot, policies: &PolicySet) -> Vec<Box<[Ownership]>> {
    let by_name = |object: &Object, owner: &OwnerRef| {
        let found = snapshot.find(&owner.kind, owner_namespace(snapshot, object, owner), &owner.name);
        found.filter(|id| owner.means(snapshot.object(*id)))
    };
    // An owner with the right UID counts even when the reference has the wrong name or kind.
    let objects = || snapshot.ids().map(|id| snapshot.object(id));
    let unfound =
        objects().flat_map(|object| object.owners.iter().filter(move |owner| by_name(object, owner).is_none()));
    let wanted: HashSet<&str> = unfound.map(|owner| &*owner.uid).filter(|uid| !uid.is_empty()).collect();
    let uids = snapshot.ids().map(|id| (&*snapshot.object(id).uid, id));
    let by_uid: HashMap<_, _> = uids.filter(|(uid, _)| wanted.contains(uid)).collect();

    let mut natures = HashMap::new();
    let mut resolve = |object: &Object, owner: &OwnerRef| {
        let found = by_name(object, owner).or_else(|| by_uid.get(&*owner.uid).copied());
        let kind = found.map_or(&owner.kind, |id| &snapshot.object(id).kind);
        let (nature, served) =
            *natures.entry(kind.clone()).or_insert_with(|| (policies.lifecycles.nature(kind), snapshot.serves(kind)));
        match (nature, found) {
            (_, None) if !served => Ownership::Absent,
            (Nature::Run, Some(id)) => Ownership::Run(id),
            (Nature::Run, None) if snapshot.certain_of(&owner_query(snapshot, object, owner)).is_ok() => {
                Ownership::Absent
            }
            (Nature::Run, None) => Ownership::Unread,
            (Nature::Standing, found) => Ownership::Standing(found),
            (Nature::Other, found) => Ownership::Unknown(found),
        }
    };
    objects().map(|object| object.owners.iter().map(|owner| resolve(object, owner)).collect()).collect()
}

/// Carries each seed's witness to all that `next` leads to. An object is visited once, so cycles
/// end, chains of any depth use no stack, and the cost is linear.
pub fn spread<W: Clone, I: Iterator<Item = Id>>(
    seeds: impl IntoIterator<Item = (Id, W)>,
    next: impl Fn(Id) -> I,
) -> HashMap<Id, W> {
    let mut reached = HashMap::new();
    let mut queue = seeds.into_iter().collect::<VecDeque<_>>();
    while let Some((id, witness)) = queue.pop_front() {
        if let Slot::Vacant(slot) = reached.entry(id) {
            queue.extend(next(id).map(|other| (other, witness.clone())));
            slot.insert(witness);
        }
    }
    reached
}

/// The objects, and all that `next` leads to from them, sorted.
pub fn closure<I: Iterator<Item = Id>>(start: impl IntoIterator<Item = Id>, next: impl Fn(Id) -> I) -> Vec<Id> {
    let mut ids: Vec<_> = spread(start.into_iter().map(|id| (id, ())), next).into_keys().collect();
    ids.sort_unstable();
    ids
}
