//! The facts and rule matches of all that was read, and how sure each read is.

mod by_uid;
mod entry;
mod interner;
mod read;
mod reduce;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

pub use by_uid::ByUid;
pub use entry::{Entry, Match, Target};
pub use interner::Interner;
pub use read::{Need, Read, ReadError, Unread};
pub use reduce::{Focus, Reducer};

use crate::object::{Catalog, Filter, Kind, Labels, Object, Presence, Query, Resource, Time, known};
use crate::policy::{PolicySet, Scope};

/// An object's place in a settled snapshot. Ids follow namespace, kind and name, not the order of reading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Id(u32);

impl Id {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Why something cannot be told, as a clause for a person.
pub type Doubt = Arc<str>;

/// A copy shares its entries with the original, so it costs little.
#[derive(Clone)]
pub struct Snapshot {
    pub now: Time,
    pub catalog: Catalog,
    /// From `-n`, sorted. Empty is the whole cluster.
    pub namespaces: Vec<String>,
    entries: Vec<Arc<Entry>>,
    reads: BTreeMap<Query, Result<(), Unread>>,
    rounds: u32,
}

pub enum Coverage<'a> {
    /// What the snapshot lacks does not exist.
    Complete,
    Failed(&'a Unread),
    NotRead,
}

impl Snapshot {
    pub fn new(now: Time, catalog: Catalog, namespaces: &[String]) -> Self {
        let mut namespaces = namespaces.to_vec();
        namespaces.sort();
        namespaces.dedup();
        Self { now, catalog, namespaces, entries: Vec::new(), reads: BTreeMap::new(), rounds: 0 }
    }

    /// Takes the whole result of a read. Call [`Self::settle`] before using any [`Id`].
    pub fn record(&mut self, read: Read, result: Result<Vec<Arc<Entry>>, ReadError>) {
        self.rounds += 1;
        let outcome = result.map(|mut entries| {
            entries.iter_mut().for_each(|entry| Arc::make_mut(entry).round = self.rounds);
            self.entries.append(&mut entries);
        });
        let outcome = outcome.map_err(|error| read.failed(error));
        self.reads.insert(read.query, outcome);
    }

    /// Sorts, keeps the latest read of each object, and applies what had to wait for the Namespaces.
    pub fn settle(&mut self, policies: &PolicySet) {
        self.entries.sort_unstable_by(|a, b| a.key().cmp(&b.key()).then(b.round.cmp(&a.round)));
        self.entries.dedup_by(|later, first| later.key() == first.key());
        for index in 0..self.entries.len() {
            let state = self.entries[index].state_by_main_containers(self, policies);
            if let Some(state) = state.filter(|state| *state != self.entries[index].object.state) {
                Arc::make_mut(&mut self.entries[index]).object.state = state;
            }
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
            *outcome = Err(Read::granted(query.clone()).failed(error.clone()));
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

    pub fn find(&self, kind: &Kind, namespace: Option<&str>, name: &str) -> Option<Id> {
        let index = self.entries.binary_search_by(|entry| entry.key().cmp(&(namespace, kind, name))).ok()?;
        ids(index..index + 1).next()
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
            (Filter::Name(name), namespace) if namespace.is_some() || !self.catalog.is_namespaced(&query.kind) => {
                self.find(&query.kind, namespace, name).map_or(0..0, |id| id.index()..id.index() + 1)
            }
            (_, Some(namespace)) => first..first + self.inside(namespace).count(),
            (_, None) => 0..self.len(),
        };
        self.entries[range].iter().filter(|entry| query.finds(&entry.object))
    }

    /// With `-n`, objects elsewhere are read only as possible owners.
    pub fn in_scope(&self, object: &Object) -> bool {
        let listed = |home: &str| self.namespaces.binary_search_by(|namespace| namespace.as_str().cmp(home)).is_ok();
        self.namespaces.is_empty() || object.home().is_some_and(listed)
    }

    /// Whether the query, or a wider one, was answered.
    pub fn coverage(&self, query: &Query) -> Coverage<'_> {
        let wider = |namespace| self.reads.get(&Query::new(&query.kind, namespace, Filter::All));
        let mut coverage = Coverage::NotRead;
        for outcome in [self.reads.get(query), wider(query.namespace.as_deref()), wider(None)].into_iter().flatten() {
            match outcome {
                Ok(()) => return Coverage::Complete,
                Err(unread) if unread.is_skipped && matches!(coverage, Coverage::Failed(_)) => {}
                Err(unread) => coverage = Coverage::Failed(unread),
            }
        }
        match coverage {
            Coverage::NotRead if !self.serves(&query.kind) => Coverage::Complete,
            coverage => coverage,
        }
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
        !matches!(self.catalog.presence(kind), Presence::NotServed)
    }

    /// `Ok` when the absence of a match proves that there is none.
    pub fn certain_of(&self, query: &Query) -> Result<(), Doubt> {
        match self.coverage(query) {
            Coverage::Complete => Ok(()),
            Coverage::Failed(unread) => Err(unread.doubt.clone()),
            Coverage::NotRead if self.namespaces.is_empty() => Err(format!("did not {query}").into()),
            Coverage::NotRead => Err(format!("did not {query}, which is outside -n").into()),
        }
    }

    pub fn reads(&self) -> impl Iterator<Item = (&Query, &Result<(), Unread>)> {
        self.reads.iter()
    }

    /// The reads that make the run partial. A check that was skipped is not among them.
    pub fn failed_reads(&self) -> impl Iterator<Item = (&Query, &Unread)> {
        let failed = self.reads().filter_map(|(query, outcome)| Some((query, outcome.as_ref().err()?)));
        failed.filter(|(_, unread)| !unread.is_skipped)
    }

    /// Each read that failed and each item that was malformed, in words.
    pub fn failures(&self) -> impl Iterator<Item = String> {
        let reads = self.failed_reads().map(|(_, unread)| unread.doubt.to_string());
        reads.chain(self.entries.iter().filter_map(|e| Some(format!("cannot read {}: {}", e.object, e.damage()?))))
    }

    /// The Namespace object. One that is proved absent has no labels or marks.
    pub fn namespace(&self, name: &str) -> Result<Option<Id>, Doubt> {
        let kind = Kind::of(known::NAMESPACE);
        match self.find(&kind, None, name).map(|id| (id, self.entry(id).damage())) {
            Some((id, None)) => Ok(Some(id)),
            Some((_, Some(cause))) => Err(format!("cannot read Namespace/{name}: {cause}").into()),
            None => self.certain_of(&Query::new(&kind, None, Filter::Name(name.to_owned()))).map(|()| None),
        }
    }

    /// Whether a Namespace, as [`Self::namespace`] gave it, passes a policy's `namespaces.selector`.
    pub fn selected(&self, scope: &Scope, namespace: &Result<Option<Id>, Doubt>) -> Result<bool, Doubt> {
        let Some(selector) = &scope.selector else { return Ok(true) };
        Ok(match namespace.clone()? {
            Some(id) => selector.matches(&self.object(id).labels),
            None => selector.matches(&Labels::default()),
        })
    }
}

fn ids(range: Range<usize>) -> impl Iterator<Item = Id> {
    range.map_while(|index| u32::try_from(index).ok().map(Id))
}
