//! Finds an object's owners by a rule's `owners` entries.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};

use super::graph::{Ownership, owner_query};
use super::linked_owners::LinkedOwners;
use super::world::World;
use crate::object::helm::Status;
use crate::object::{Filter, Kind, Labels, Object, Query, could_be_a_name};
use crate::plan::needs::release_queries;
use crate::policy::{Link, OwnerEntry, Place};
use crate::snapshot::{Cause, Consequence, Doubt, Id, Snapshot, Target};

/// An `owners` entry and a namespace, where `None` is "anywhere".
type Area<'a> = (usize, Option<&'a str>);

pub struct Links<'a> {
    /// Possible owners that are linked by the same values. Each group is sorted.
    groups: Vec<Vec<Id>>,
    group_by_values: HashMap<(Area<'a>, &'a Kind, Vec<&'a str>), usize>,
    /// For the dependents of a large group, which would otherwise each have a copy.
    shared: RefCell<HashMap<Vec<Owners>, LinkedOwners>>,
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
    Owners(Owners),
    Unknown(Doubt),
}

/// [`Links::each`] spells them out.
#[derive(Default, PartialEq, Eq, Hash)]
pub struct Owners {
    single: Vec<Id>,
    groups: Vec<usize>,
    /// The dependent, if it is in one of the groups. Nothing owns itself.
    but: Option<Id>,
}

/// Fewer owners than this are cheaper to copy than to share.
const FEWEST_TO_SHARE: usize = 8;

impl<'a> Links<'a> {
    pub fn new(world: &World<'a>) -> Self {
        let snapshot = world.snapshot;
        let entries = world.policies.owner_entries().collect::<Vec<_>>();
        let mut groups = Vec::new();
        let mut group_by_values = HashMap::new();
        let mut doubts = HashMap::new();
        for id in snapshot.ids() {
            let object = snapshot.object(id);
            for found in snapshot.entry(id).matches.iter() {
                let Target::Owner(entry) = found.target else { continue };
                for namespace in [None].into_iter().chain(object.namespace().map(Some)) {
                    if let Some(doubt) = &found.doubt {
                        doubts.insert((entry, namespace), doubt.so(Consequence::MayBeOwnedBy(id)));
                    } else if let Some(values) = owner_values(&entries[entry].link, object) {
                        let key = ((entry, namespace), &object.kind, values);
                        let group = *group_by_values.entry(key).or_insert(groups.len());
                        groups.resize_with(groups.len().max(group + 1), Vec::new);
                        groups[group].push(id);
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
        let kinds = kinds.collect();
        let releases = releases.collect();
        Self { groups, group_by_values, shared: RefCell::default(), doubts, kinds, releases }
    }

    /// The reads that find the entry's owners. `None` when the object does not carry the link.
    pub fn queries(&self, world: &World, object: &Object, entry: &OwnerEntry) -> Option<Vec<Query>> {
        let (namespace, filter) = match &entry.link {
            Link::References => return None,
            Link::HelmRelease(place) => return Some(release_queries(place).into()),
            Link::Named(place) => (place.namespace.as_deref(), Filter::Name(place.name.clone())),
            // A value such as `NAMESPACE/NAME` or `Nightly_Build` would find no owner, and the object would look orphaned.
            Link::NameInLabel(key) => (
                object.namespace(),
                Filter::Name(object.labels.get(key).filter(|name| could_be_a_name(name))?.to_owned()),
            ),
            Link::NameInAnnotation(key) => {
                let name = object.labels.get(&Labels::key_for_annotation(key)).filter(|name| could_be_a_name(name))?;
                (object.namespace(), Filter::Name(name.to_owned()))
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
        let single = |single| Owners { single, ..Owners::default() };
        let found = match (&entry.link, self.queries(world, world.object(id), entry)) {
            (Link::References, _) => {
                are_references_read(world, id, entry).map(|()| single(by_reference(world, id, entry).collect()))
            }
            (_, None) => return Linked::NoLink,
            (Link::HelmRelease(_), _) => self.releases[&entry.id].clone().map(Vec::from_iter).map(single),
            (_, Some(queries)) => {
                let certainty = queries.iter().try_for_each(|query| self.certain_of(world, entry, query));
                certainty.map(|()| self.by_queries(id, entry, &queries))
            }
        };
        found.map_or_else(Linked::Unknown, Linked::Owners)
    }

    pub fn each<'s>(&'s self, owners: &'s Owners) -> impl Iterator<Item = Id> + 's {
        let grouped = owners.groups.iter().flat_map(|group| &self.groups[*group]);
        owners.single.iter().chain(grouped).copied().filter(|owner| Some(*owner) != owners.but)
    }

    /// The owners that these entries of one rule find between them.
    pub fn of_all_entries(&self, world: &World, id: Id, entries: &[OwnerEntry]) -> Result<LinkedOwners, Doubt> {
        let mut found = Vec::new();
        for entry in entries {
            match self.find(world, id, entry) {
                Linked::Owners(owners) => found.push(owners),
                Linked::Unknown(doubt) => return Err(doubt),
                Linked::NoLink => {}
            }
        }
        let all = |found: &Vec<Owners>| LinkedOwners::new(found.iter().flat_map(|it| self.each(it)).collect());
        let grouped: usize = found.iter().flat_map(|it| &it.groups).map(|group| self.groups[*group].len()).sum();
        // A group belongs to one entry, so two rules never share their owners.
        Ok(match grouped >= FEWEST_TO_SHARE && found.iter().all(|it| it.but.is_none()) {
            true => self.shared.borrow_mut().entry(found).or_insert_with_key(all).clone(),
            false => all(&found),
        })
    }

    /// Whether an owner among those that were read passes the test. There may be others.
    pub fn any_seen(&self, world: &World, id: Id, entry: &OwnerEntry, test: impl Fn(Id) -> bool) -> bool {
        match self.queries(world, world.object(id), entry) {
            Some(queries) => self.each(&self.by_queries(id, entry, &queries)).any(test),
            None => matches!(entry.link, Link::References) && by_reference(world, id, entry).any(test),
        }
    }

    /// `Ok` when the query's owners are all known.
    fn certain_of(&self, world: &World, entry: &OwnerEntry, query: &Query) -> Result<(), Doubt> {
        world.snapshot.certain_of(query)?;
        self.doubts.get(&(entry.id, query.namespace.as_deref())).cloned().map_or(Ok(()), Err)
    }

    fn by_queries(&self, id: Id, entry: &OwnerEntry, queries: &[Query]) -> Owners {
        let group = |query: &Query| {
            let values = match &query.filter {
                Filter::Labels(labels) => labels.iter().map(|(_, value)| value.as_str()).collect(),
                Filter::Name(name) => vec![name.as_str()],
                _ => Vec::new(),
            };
            self.group_by_values.get(&((entry.id, query.namespace.as_deref()), &query.kind, values)).copied()
        };
        let groups: Vec<_> = queries.iter().filter_map(group).collect();
        let is_among_them = groups.iter().any(|group| self.groups[*group].binary_search(&id).is_ok());
        Owners { single: Vec::new(), groups, but: is_among_them.then_some(id) }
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
        Link::NameInLabel(_) | Link::NameInAnnotation(_) | Link::Named(_) => Some(vec![&owner.name]),
        Link::References | Link::HelmRelease(_) => None,
    }
}

fn by_reference(world: &World, id: Id, entry: &OwnerEntry) -> impl Iterator<Item = Id> {
    world.graph.runs_above(id).filter(move |run| *run != id && world.snapshot.entry(*run).may_own(entry.id))
}

fn are_references_read(world: &World, id: Id, entry: &OwnerEntry) -> Result<(), Doubt> {
    let object = world.object(id);
    let snapshot = world.snapshot;
    let owners = object.owners.iter().zip(world.graph.edges(id));
    let mut unread = owners.filter(|(owner, edge)| **edge == Ownership::Unread && entry.takes_kind(&owner.kind));
    unread.try_for_each(|(owner, _)| snapshot.certain_of(&owner_query(snapshot, object, owner)))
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
        let is_live = record.status != Status::Uninstalled;
        let rank = Rank { revision: record.revision.unwrap_or(if is_live { u64::MAX } else { 0 }), is_live };
        if highest.get(&object.namespace()).is_none_or(|(best, _)| rank > *best) {
            highest.insert(object.namespace(), (rank, tag));
        }
    }
    highest.into_values().find(|(rank, _)| rank.is_live).map(|(_, tag)| tag)
}
