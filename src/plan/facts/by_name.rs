//! Finds some of a snapshot's objects by their name, or by a part of it.

use std::hash::{BuildHasher, RandomState};

use crate::object::Object;
use crate::snapshot::{Id, Snapshot};

/// What an object is found by, if anything.
type NameOf = fn(&Object) -> Option<&str>;

/// It keeps only a hash of each name. A map with the names themselves would be among the largest things in a plan.
pub struct ByName<'a> {
    snapshot: &'a Snapshot,
    name_of: NameOf,
    hasher: RandomState,
    /// Sorted. Each object is here by its namespace and name, and by its name alone.
    hashes: Vec<(u32, Id)>,
}

impl<'a> ByName<'a> {
    pub fn new(snapshot: &'a Snapshot, ids: &[Id], name_of: NameOf) -> Self {
        let mut index = Self { snapshot, name_of, hasher: RandomState::new(), hashes: Vec::new() };
        for &id in ids {
            let object = snapshot.object(id);
            let Some(name) = name_of(object) else { continue };
            index.hashes.extend([None, object.namespace()].map(|namespace| (index.hash(namespace, name), id)));
        }
        index.hashes.sort_unstable();
        index.hashes.dedup();
        index
    }

    /// In the order of their ids. `None` is any namespace.
    pub fn find(&self, namespace: Option<&str>, name: &str) -> impl Iterator<Item = Id> {
        let hash = self.hash(namespace, name);
        let from_the_first = &self.hashes[self.hashes.partition_point(|(other, _)| *other < hash)..];
        let candidates = from_the_first.iter().take_while(move |(other, _)| *other == hash).map(|(_, id)| *id);
        candidates.filter(move |id| {
            let object = self.snapshot.object(*id);
            (self.name_of)(object) == Some(name) && (namespace.is_none() || namespace == object.namespace())
        })
    }

    fn hash(&self, namespace: Option<&str>, name: &str) -> u32 {
        self.hasher.hash_one((namespace, name)) as u32
    }
}

pub fn whole_name(object: &Object) -> Option<&str> {
    Some(&object.name)
}
