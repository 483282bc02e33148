//! Finds an object's owners by a rule's `owners` entries.

use std::collections::{BTreeMap, HashMap};

use super::graph::{Ownership, owner_query};
use super::world::World;
use crate::object::{Filter, Kind, Object, Query};
use crate::plan::needs::release_queries;
use crate::policy::{Link, OwnerEntry, Place};
use crate::snapshot::{Cause, Consequence, Doubt, Id, Snapshot, Target};

/// An `owners` entry and a namespace, where `None` is "anywhere".
type Area<'a> = (usize, Option<&'a str>);

pub struct Links<'a> {
    /// Possible owners, by the values that link them.
    owners: HashMap<(Area<'a>, Vec<&'a str>), Vec<Id>>,
    /// Where an entry's owner may hide in an object that could not be parsed.
    doubts: HashMap<Area<'a>, Doubt>,
    /// By entry: its kinds as the cluster has them.
    kinds: Vec<Vec<Kind>>,
    /// By entry: the record that shows its release to exist.
    releases: HashMap<usize, Result<Option<Id>, Doubt>>,
}

/// What one `owners` entry finds for an object.
pub enum Linked {
    /// The object does not carry the link.
    NoLink,
    Owners(Vec<Id>),
    Unknown(Doubt),
}

impl<'a> Links<'a> {
    pub fn new(world: &World<'a>) -> Self {
        let (snapshot, entries) = (world.snapshot, world.policies.owner_entries().collect::<Vec<_>>());
        let (mut owners, mut doubts) = (HashMap::<_, Vec<_>>::new(), HashMap::new());
        for id in snapshot.ids() {
            let object = snapshot.object(id);
            for found in snapshot.entry(id).matches.iter() {
                let Target::Owner(entry) = found.target else { continue };
                for namespace in [None].into_iter().chain(object.namespace().map(Some)) {
                    if let Some(doubt) = &found.doubt {
                        doubts.insert((entry, namespace), doubt.so(Consequence::MayBeOwnedBy(id)));
                    } else if let Some(values) = owner_values(&entries[entry].link, object) {
                        owners.entry(((entry, namespace), values)).or_default().push(id);
                    }
                }
            }
        }
        let kinds =
            entries.iter().map(|entry| entry.kinds.iter().map(|name| snapshot.catalog.kind_named(name)).collect());
        let releases = entries.iter().filter_map(|entry| match &entry.link {
            Link::HelmRelease(place) => Some((entry.id, release(snapshot, place))),
            _ => None,
        });
        Self { owners, doubts, kinds: kinds.collect(), releases: releases.collect() }
    }

    /// The reads that find the entry's owners. `None` when the object does not carry the link.
    pub fn queries(&self, world: &World, object: &Object, entry: &OwnerEntry) -> Option<Vec<Query>> {
        let (namespace, filter) = match &entry.link {
            Link::References => return None,
            Link::HelmRelease(place) => return Some(release_queries(place).into()),
            Link::Named(place) => (place.namespace.as_deref(), Filter::Name(place.name.clone())),
            Link::NameInLabel(key) => {
                (object.namespace(), Filter::Name(object.labels.get(key).filter(|name| !name.is_empty())?.to_owned()))
            }
            Link::SameLabels(keys) => {
                let labels = keys.iter().map(|key| Some((key.clone(), object.labels.get(key)?.to_owned())));
                (object.namespace(), Filter::Labels(labels.collect::<Option<_>>()?))
            }
        };
        // A cluster-scoped owner is in no namespace, and must still be found.
        let query =
            |kind| Query::new(kind, namespace.filter(|_| world.snapshot.catalog.is_namespaced(kind)), filter.clone());
        Some(self.kinds[entry.id].iter().map(query).collect())
    }

    pub fn find(&self, world: &World, id: Id, entry: &OwnerEntry) -> Linked {
        let found = match (&entry.link, self.queries(world, world.object(id), entry)) {
            (Link::References, _) => by_reference(world, id, entry),
            (_, None) => return Linked::NoLink,
            (Link::HelmRelease(_), _) => self.releases[&entry.id].clone().map(Vec::from_iter),
            (_, Some(queries)) => self.by_queries(world, id, entry, &queries),
        };
        found.map_or_else(Linked::Unknown, Linked::Owners)
    }

    fn by_queries(&self, world: &World, id: Id, entry: &OwnerEntry, queries: &[Query]) -> Result<Vec<Id>, Doubt> {
        let mut found = Vec::new();
        for query in queries {
            world.snapshot.certain_of(query)?;
            let area = (entry.id, query.namespace.as_deref());
            if let Some(doubt) = self.doubts.get(&area) {
                return Err(doubt.clone());
            }
            let values = match &query.filter {
                Filter::Labels(labels) => labels.iter().map(|(_, value)| value.as_str()).collect(),
                Filter::Name(name) => vec![name.as_str()],
                _ => Vec::new(),
            };
            let owners = self.owners.get(&(area, values)).into_iter().flatten();
            found.extend(owners.filter(|owner| **owner != id && world.object(**owner).kind == query.kind));
        }
        Ok(found)
    }

    /// An owner kind that the cluster lacks, and that may be a typo rather than an uninstalled operator.
    pub fn suspect_kind(&self, world: &World, entry: &OwnerEntry) -> Option<&Kind> {
        let mut unserved = self.kinds[entry.id].iter().filter(|kind| !world.snapshot.serves(kind));
        unserved.find(|kind| world.policies.lifecycles.builtin_name(kind).is_none())
    }
}

fn owner_values<'a>(link: &Link, owner: &'a Object) -> Option<Vec<&'a str>> {
    match link {
        Link::SameLabels(keys) => keys.iter().map(|key| owner.labels.get(key)).collect(),
        Link::NameInLabel(_) | Link::Named(_) => Some(vec![&owner.name]),
        Link::References | Link::HelmRelease(_) => None,
    }
}

fn by_reference(world: &World, id: Id, entry: &OwnerEntry) -> Result<Vec<Id>, Doubt> {
    let (object, mut found) = (world.object(id), Vec::new());
    for (owner, edge) in object.owners.iter().zip(world.graph.edges(id)) {
        match *edge {
            Ownership::Run(run) if run != id && world.snapshot.entry(run).may_own(entry.id) => found.push(run),
            Ownership::Unread if entry.takes_kind(&owner.kind) => {
                world.snapshot.certain_of(&owner_query(world.snapshot, object, owner))?;
            }
            _ => {}
        }
    }
    Ok(found)
}

fn release(snapshot: &Snapshot, place: &Place) -> Result<Option<Id>, Doubt> {
    let queries = release_queries(place);
    let mut records = Vec::new();
    for id in snapshot.ids().filter(|id| queries.iter().any(|query| query.kind == snapshot.object(*id).kind)) {
        if snapshot.entry(id).is_malformed() {
            return Err(Doubt::from(Cause::Malformed).so(Consequence::MayBeAHelmRecord(id)));
        }
        records.extend(queries.iter().any(|query| query.finds(snapshot.object(id))).then(|| (id, snapshot.object(id))));
    }
    queries.iter().try_for_each(|query| snapshot.certain_of(query)).map(|()| live_record(records))
}

/// Of one release's records, one that shows it to exist: in some namespace, the highest revision
/// is not `uninstalled`. A revision that is no number may be the highest.
pub fn live_record<'a, T>(records: impl IntoIterator<Item = (T, &'a Object)>) -> Option<T> {
    #[derive(Clone, Copy, PartialEq, PartialOrd)]
    struct Rank {
        revision: u64,
        is_live: bool,
    }
    let mut highest = BTreeMap::new();
    for (tag, object) in records {
        let Some(record) = &object.marks().helm_record else { continue };
        let is_live = !record.uninstalled;
        let rank = Rank { revision: record.revision.unwrap_or(if is_live { u64::MAX } else { 0 }), is_live };
        if highest.get(&object.namespace()).is_none_or(|(best, _)| rank > *best) {
            highest.insert(object.namespace(), (rank, tag));
        }
    }
    highest.into_values().find(|(rank, _)| rank.is_live).map(|(_, tag)| tag)
}
