//! The entries of a snapshot, and how to find them.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use super::by_uid::ByUid;
use super::entry::Entry;
use super::id::{Id, OwnerId, ids};
use super::narrowing::Narrowing;
use super::read::{Read, ReadError, Unread};
use super::releases::Releases;
use super::searches::Searches;
use crate::object::{Catalog, Filter, Kind, Mentions, Object, OwnerRef, Presence, Query, Resource, Span, Time, known};

/// A copy shares its entries with the original, so it costs little.
#[derive(Clone)]
pub struct Snapshot {
    pub now: Time,
    /// By how much a stamp that is written now is later than `now`, as the two clocks differ.
    pub lead_of_stamps: Span,
    pub catalog: Catalog,
    /// From `-n`, sorted. Empty is the whole cluster.
    pub namespaces: Vec<String>,
    /// From `--lean`. Its namespaces are among those of `-n`.
    pub narrowing: Option<Arc<Narrowing>>,
    /// What this run has asked to have deleted, and what goes with that. Each stays in the snapshot as it was: the plan
    /// has reckoned with its going, and a verdict that rests on it, such as "its owner has finished", still stands.
    pub taken: HashSet<ByUid>,
    /// The name of the object that `why` asks about. All that could keep it is read, even if it is not due.
    pub focus: Option<String>,
    pub searches: Searches,
    pub(super) entries: Vec<Arc<Entry>>,
    pub(super) reads: BTreeMap<Query, Result<(), Unread>>,
    pub(super) releases: Releases,
}

impl Snapshot {
    pub fn new(now: Time, catalog: Catalog, namespaces: &[String]) -> Self {
        let mut namespaces = namespaces.to_vec();
        namespaces.sort();
        namespaces.dedup();
        let narrowing = None;
        let taken = HashSet::new();
        Self {
            now,
            lead_of_stamps: Span::ZERO,
            catalog,
            namespaces,
            narrowing,
            taken,
            focus: None,
            searches: Searches::default(),
            entries: Vec::new(),
            reads: BTreeMap::new(),
            releases: Releases::default(),
        }
    }

    /// Takes the whole result of a read. Call [`Self::settle`] before using any [`Id`].
    pub fn record(&mut self, read: Read, result: Result<Vec<Arc<Entry>>, ReadError>) {
        let query = read.query;
        let whole_list = Query { filter: Filter::All, ..query.clone() };
        match (&query.filter, result) {
            (Filter::Body(_), Ok(entries)) => {
                self.releases.record_bodies(&entries);
                self.reads.insert(query, Ok(()));
            }
            (Filter::First, Ok(entries)) if !entries.is_empty() => _ = self.reads.insert(query, Ok(())),
            // A kind that has no first object is empty, and one whose first cannot be read is unread.
            (Filter::First, result) => self.record_list(whole_list, result),
            (Filter::Mentions(sought), mut result) => {
                if !self.searches.made.contains(sought) {
                    self.searches.made.push(sought.clone());
                }
                for entry in result.iter_mut().flatten().filter(|entry| entry.has_mentions()) {
                    let mentions = Arc::make_mut(entry).take_mentions().unwrap_or_default();
                    self.searches.add(&entry.object, *mentions);
                }
                let outcome = result.as_ref().map(drop).map_err(|error| Unread::new(&query, error.clone()));
                self.reads.insert(query, outcome);
                // A search is a whole list too, but an earlier list stands.
                let everywhere = Query { namespace: None, ..whole_list.clone() };
                let was_listed =
                    [&whole_list, &everywhere].iter().any(|list| matches!(self.reads.get(list), Some(Ok(()))));
                if !was_listed {
                    self.record_list(whole_list, result);
                }
            }
            (_, result) => self.record_list(query, result),
        }
    }

    fn record_list(&mut self, query: Query, result: Result<Vec<Arc<Entry>>, ReadError>) {
        let outcome = result.map(|mut entries| {
            self.drop_those_listed_in_their_turn(&query, &mut entries);
            self.entries.append(&mut entries);
        });
        let outcome = outcome.map_err(|error| Unread::new(&query, error));
        self.reads.insert(query, outcome);
    }

    /// A list of the cluster can come after those of some namespaces, and out of the order that rules out races. What
    /// is new in those namespaces would lack its user or its owner, so the earlier lists stand.
    fn drop_those_listed_in_their_turn(&self, list: &Query, entries: &mut Vec<Arc<Entry>>) {
        if list.namespace.is_none() && list.filter == Filter::All && !entries.is_empty() {
            let done = self
                .reads
                .iter()
                .filter(|(it, outcome)| it.kind == list.kind && it.filter == Filter::All && outcome.is_ok());
            let done: HashSet<_> = done.filter_map(|(query, _)| query.namespace.as_deref()).collect();
            entries.retain(|entry| entry.object.namespace().is_none_or(|namespace| !done.contains(namespace)));
        }
    }

    /// Puts a newer copy of an object into a settled snapshot. Like the next two, it moves the ids.
    pub fn replace(&mut self, entry: Arc<Entry>) {
        match self.entries.binary_search_by(|other| other.key().cmp(&entry.key())) {
            Ok(index) => self.entries[index] = entry,
            Err(index) => self.entries.insert(index, entry),
        }
    }

    pub fn remove(&mut self, id: Id) {
        self.entries.remove(id.index());
    }

    /// Makes it as if this list had failed in the first place, along with every read that overlaps it.
    pub fn forget(&mut self, list: &Query, error: &ReadError) {
        self.entries.retain(|entry| !list.finds(&entry.object));
        let is_apart =
            |other: &Query| other.namespace.is_some() && list.namespace.is_some() && other.namespace != list.namespace;
        for (query, outcome) in self.reads.iter_mut().filter(|(query, _)| query.kind == list.kind && !is_apart(query)) {
            *outcome = Err(Unread::new(query, error.clone()));
        }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn ids(&self) -> impl Iterator<Item = Id> + use<> {
        ids(0..self.len())
    }

    pub fn entry(&self, id: Id) -> &Arc<Entry> {
        &self.entries[id.index()]
    }

    pub fn object(&self, id: Id) -> &Object {
        &self.entry(id).object
    }

    /// Splits the ids into stretches of neighbours that share a namespace and pass the test, each with its first object.
    /// The pods of one workload are such neighbours, so what they have in common need be looked up only once.
    pub fn neighbours_alike<'s>(
        &'s self,
        ids: &'s [Id],
        are_alike: impl Fn(&Object, &Object) -> bool,
    ) -> impl Iterator<Item = (&'s Object, &'s [Id])> {
        let stretches = ids.chunk_by(move |a, b| {
            let (a, b) = (self.object(*a), self.object(*b));
            a.namespace == b.namespace && are_alike(a, b)
        });
        stretches.filter_map(|stretch| Some((self.object(*stretch.first()?), stretch)))
    }

    pub fn owner_ref(&self, id: OwnerId) -> &OwnerRef {
        &self.object(id.dependent).owners[id.position as usize]
    }

    /// The object's ownerReferences, in their order.
    pub fn owner_ids(&self, dependent: Id) -> impl Iterator<Item = OwnerId> {
        (0..).zip(self.object(dependent).owners.iter()).map(move |(position, _)| OwnerId { dependent, position })
    }

    pub fn find(&self, kind: &Kind, namespace: Option<&str>, name: &str) -> Option<Id> {
        let index = self.entries.binary_search_by(|entry| entry.key().cmp(&(namespace, kind, name))).ok()?;
        ids(index..index + 1).next()
    }

    /// Each object that mentions one of the names that were sought.
    pub fn mentioners(&self) -> impl Iterator<Item = (Id, &Mentions)> {
        let found = self.searches.found.iter();
        found.filter_map(|((namespace, kind, name), it)| Some((self.find(kind, namespace.as_deref(), name)?, &**it)))
    }

    /// The same object, by its UID, as another snapshot has it.
    pub fn counterpart(&self, object: &Object) -> Option<Id> {
        self.find(&object.kind, object.namespace(), &object.name).filter(|id| self.object(*id).uid == object.uid)
    }

    pub fn inside(&self, namespace: &str) -> impl Iterator<Item = Id> + use<> {
        let start = self.entries.partition_point(|entry| entry.object.namespace() < Some(namespace));
        ids(start..self.entries.partition_point(|entry| entry.object.namespace() <= Some(namespace)))
    }

    /// The entries that a server would have answered the query with.
    pub fn found_by<'s>(&'s self, query: &'s Query) -> impl Iterator<Item = &'s Arc<Entry>> {
        let first = self.entries.partition_point(|entry| entry.object.namespace() < query.namespace.as_deref());
        let range = match (&query.filter, query.namespace.as_deref()) {
            (Filter::Name(name) | Filter::Body(name), namespace)
                if namespace.is_some() || !self.catalog.is_namespaced(&query.kind) =>
            {
                self.find(&query.kind, namespace, name).map_or(0..0, |id| id.index()..id.index() + 1)
            }
            (_, Some(namespace)) => first..first + self.inside(namespace).count(),
            (_, None) => 0..self.len(),
        };
        self.entries[range].iter().filter(|entry| query.finds(&entry.object))
    }

    /// With `-n` or `--lean`, objects elsewhere are read only as possible owners and users.
    pub fn in_scope(&self, object: &Object) -> bool {
        self.namespaces_in_scope().is_none_or(|namespaces| {
            let home = if self.narrowing.is_some() { object.namespace() } else { object.home() };
            home.is_some_and(|home| namespaces.binary_search_by(|namespace| namespace.as_str().cmp(home)).is_ok())
        })
    }

    /// Sorted. `None` is the whole cluster.
    pub fn namespaces_in_scope(&self) -> Option<&[String]> {
        match &self.narrowing {
            Some(narrowing) => Some(&narrowing.namespaces),
            None => Some(&self.namespaces[..]).filter(|namespaces| !namespaces.is_empty()),
        }
    }

    /// How many Namespace objects were read.
    pub fn namespaces_read(&self) -> usize {
        self.entries.iter().filter(|entry| entry.object.kind.is(known::NAMESPACE)).count()
    }

    /// `--lean` has left out namespaces that a full reading would list.
    pub fn is_narrowed_from_the_cluster(&self) -> bool {
        self.narrowing.is_some() && self.namespaces.is_empty()
    }

    pub fn resource(&self, kind: &Kind) -> Resource {
        self.catalog.get(kind).cloned().unwrap_or_else(|| Resource::assumed(kind))
    }

    /// The UID of `kube-system`, if that was read.
    pub fn cluster_id(&self) -> Option<String> {
        let id = self.find(&Kind::of(known::NAMESPACE), None, "kube-system")?;
        Some(self.object(id).uid.to_string()).filter(|uid| !uid.is_empty())
    }

    /// False only when sound discovery shows that there is no such kind.
    pub fn serves(&self, kind: &Kind) -> bool {
        kind.is(known::RELEASE) || !matches!(self.catalog.presence(kind), Presence::NotServed)
    }
}
