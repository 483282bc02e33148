//! The one graph of what could take what along: ownerReferences, and the members of each unit.

use std::collections::hash_map::Entry as Slot;
use std::collections::{HashMap, HashSet, VecDeque};
use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::id_lists::IdLists;
use super::units::Members;
use crate::object::{Filter, Object, OwnerRef, Query};
use crate::policy::{Nature, PolicySet};
use crate::snapshot::{Id, Snapshot};

pub struct Graph<'a> {
    pub snapshot: &'a Snapshot,
    pub members: Members<'a>,
    /// One for each ownerReference, in the order of the objects and then of their references.
    edges: Vec<Ownership>,
    /// By id: where the object's edges begin. One more says where the last object's end.
    first_edges: Vec<u32>,
    dependents: IdLists,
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

impl<'a> Graph<'a> {
    pub(super) fn new(snapshot: &'a Snapshot, policies: &PolicySet) -> Self {
        let members = Members::new(snapshot);
        let (edges, first_edges) = edges(snapshot, policies);
        let graph = Self { snapshot, members, edges, first_edges, dependents: IdLists::default() };
        let dependents = Vec::from_iter(snapshot.ids().flat_map(|id| graph.above(id).map(move |owner| (owner, id))));
        Self { dependents: dependents.into(), ..graph }
    }

    pub fn edges(&self, id: Id) -> &[Ownership] {
        &self.edges[self.first_edges[id.index()] as usize..self.first_edges[id.index() + 1] as usize]
    }

    /// What would take the object along: its owners that were read, its Helm release and its Namespace.
    pub fn above(&self, id: Id) -> impl Iterator<Item = Id> {
        self.owners(id).chain(self.members.release_of(id)).chain(self.members.namespace_of(id))
    }

    /// The objects that have anything above them.
    pub fn dependents(&self) -> impl Iterator<Item = Id> {
        self.snapshot.ids().filter(|id| self.above(*id).next().is_some())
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
        self.dependents.of(id).iter().copied()
    }

    /// The dependents that follow their reference to this owner, which must be a run for that.
    pub fn below_run(&self, id: Id) -> impl Iterator<Item = Id> {
        self.below(id).filter(move |dependent| self.edges(*dependent).contains(&Ownership::Run(id)))
    }
}

/// [`Graph::edges`] and [`Graph::first_edges`].
fn edges(snapshot: &Snapshot, policies: &PolicySet) -> (Vec<Ownership>, Vec<u32>) {
    let by_name = |object: &Object, owner: &OwnerRef| {
        let found = snapshot.find(&owner.kind, owner_namespace(snapshot, object, owner), &owner.name);
        found.filter(|id| owner.means(snapshot.object(*id)))
    };
    let ids = Vec::from_iter(snapshot.ids());
    let siblings = Vec::from_iter(snapshot.neighbours_alike(&ids, |a, b| a.owners == b.owners));
    // An owner with the right UID counts even when the reference has the wrong name or kind.
    let unfound = siblings
        .iter()
        .flat_map(|&(first, _)| first.owners.iter().filter(move |owner| by_name(first, owner).is_none()));
    let wanted: HashSet<&str> = unfound.map(|owner| &*owner.uid).filter(|uid| !uid.is_empty()).collect();
    let uids = snapshot.ids().map(|id| (&*snapshot.object(id).uid, id));
    let by_uid: HashMap<_, _> = uids.filter(|(uid, _)| wanted.contains(uid)).collect();

    let mut natures = FxHashMap::default();
    let mut resolve = |object: &Object, owner: &OwnerRef| {
        let found = by_name(object, owner).or_else(|| by_uid.get(&*owner.uid).copied());
        let kind = found.map_or(&owner.kind, |id| &snapshot.object(id).kind);
        let (nature, served) = *natures.entry((kind.clone(), object.namespace.clone())).or_insert_with(|| {
            (policies.lifecycles.nature_in(kind, owner_namespace(snapshot, object, owner)), snapshot.serves(kind))
        });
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
    let mut edges = Vec::with_capacity(siblings.iter().map(|(first, all)| first.owners.len() * all.len()).sum());
    let mut first_edges = Vec::with_capacity(snapshot.len() + 1);
    first_edges.push(0);
    for (first, all) in siblings {
        let of_each = Vec::from_iter(first.owners.iter().map(|owner| resolve(first, owner)));
        for _ in all {
            edges.extend(&of_each);
            first_edges.push(edges.len() as u32);
        }
    }
    (edges, first_edges)
}

/// Carries each seed's witness to all that `next` leads to. An object is visited once, so cycles
/// end, chains of any depth use no stack, and the cost is linear.
pub fn spread<N: Copy + Eq + Hash, W: Clone, I: Iterator<Item = N>>(
    seeds: impl IntoIterator<Item = (N, W)>,
    next: impl Fn(N) -> I,
) -> FxHashMap<N, W> {
    let mut reached = FxHashMap::default();
    let mut seeds = seeds.into_iter().fuse();
    let mut queue = VecDeque::new();
    while let Some((id, witness)) = seeds.next().or_else(|| queue.pop_front()) {
        if let Slot::Vacant(slot) = reached.entry(id) {
            queue.extend(next(id).map(|other| (other, witness.clone())));
            slot.insert(witness);
        }
    }
    reached
}

/// The objects, and all that `next` leads to from them, sorted.
pub fn closure<N: Copy + Ord + Hash, I: Iterator<Item = N>>(
    start: impl IntoIterator<Item = N>,
    next: impl Fn(N) -> I,
) -> Vec<N> {
    let mut ids: Vec<_> = spread(start.into_iter().map(|id| (id, ())), next).into_keys().collect();
    ids.sort_unstable();
    ids
}
