//! Makes one entry for each Helm release out of its records, and finds the objects that belong to it.
//!
//! A manifest alone proves nothing, as whoever can write a Secret can write one. Nor do an object's own annotations,
//! which controllers copy. A member is in the manifest *and* says that it is this release's.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use super::contents::Snapshot;
use super::doubt::{Cause, Doubt};
use super::entry::{Body, Entry};
use super::id::{Id, IdMap};
use crate::object::helm::{self, HelmRecord, Listed, Release, ReleaseBody, Status};
use crate::object::{Filter, Kind, Marks, Object, Query, RunState, Shared, Span, Time, known};
use crate::policy::{Collect, PolicySet};

/// A `helm` that is killed leaves its release pending for good.
const LONGEST_UPGRADE: Span = Span::days(1);

#[derive(Clone, Default)]
pub struct Releases {
    /// By the record's namespace, name and UID. Helm never changes the manifest of a revision.
    bodies: HashMap<RecordKey, Arc<Result<ReleaseBody, &'static str>>>,
    /// As of the last settling.
    parts: IdMap<Part>,
}

type RecordKey = (Option<Shared<str>>, Box<str>, Box<str>);

fn key_of(record: &Object) -> RecordKey {
    (record.namespace.clone(), record.name.clone(), record.uid.clone())
}

/// What an object is to a release.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Part {
    pub release: Id,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// The release's own entry stands for it, and has its UID.
    NewestRecord,
    OlderRecord,
    Member,
    /// It does not go with the release. It is a member that Helm keeps, or what is left of a member that has been deleted.
    Bystander,
}

impl Role {
    pub fn is_a_record(self) -> bool {
        matches!(self, Self::NewestRecord | Self::OlderRecord)
    }
}

impl Releases {
    /// Takes the answer to a [`Filter::Body`].
    pub(super) fn record_bodies(&mut self, entries: &[Arc<Entry>]) {
        for entry in entries {
            let body = match entry.body() {
                Some(Body::Decoded(body)) => body.clone(),
                Some(Body::Packed(packed)) => Arc::new(packed.decode()),
                None => continue,
            };
            self.bodies.insert(key_of(&entry.object), body);
        }
    }
}

impl Snapshot {
    /// In no order.
    pub fn parts(&self) -> impl Iterator<Item = (Id, Part)> {
        self.releases.parts.iter().map(|(id, part)| (*id, *part))
    }

    pub fn part(&self, id: Id) -> Option<Part> {
        self.releases.parts.get(&id).copied()
    }

    pub fn has_role(&self, id: Id, role: Role) -> bool {
        self.part(id).is_some_and(|part| part.role == role)
    }

    /// The read that gives the body of the release's newest record. `None` for any other object.
    pub fn read_of_the_body(release: &Object) -> Option<Query> {
        let newest = release.release()?;
        Some(Query::new(&newest.store, release.namespace(), Filter::Body(newest.record.to_string())))
    }

    /// `None` for a release that has only its records left. The body must agree with the labels even on that.
    pub fn body_of(&self, release: &Object) -> Result<Option<&ReleaseBody>, Doubt> {
        let (Some(query), Some(newest)) = (Self::read_of_the_body(release), release.release()) else { return Ok(None) };
        self.certain_of(&query)?;
        let is_of_its_record = |body: &ReleaseBody| {
            (&*body.name, Some(&*body.namespace), body.revision)
                == (&*release.name, release.namespace(), newest.revision)
                && [Status::Pending, Status::Uninstalling, Status::Uninstalled]
                    .iter()
                    .all(|it| (body.status == *it) == (newest.status == *it))
        };
        let flaw = match self.releases.bodies.get(&key_of(&release.stored())).map(|body| &**body) {
            Some(Ok(body)) if is_of_its_record(body) => return Ok((body.status != Status::Uninstalled).then_some(body)),
            Some(Ok(_)) => "does not agree with the record's labels",
            Some(Err(flaw)) => flaw,
            None => "was gone when it was asked for",
        };
        Err(Cause::UnreadableRelease { record: newest.record.clone(), flaw }.into())
    }

    /// The read that finds an object of the release's manifest.
    pub fn place_of(&self, listed: &Listed, release: &Object) -> Query {
        let namespace = listed.namespace.as_deref().or(release.namespace());
        let namespace = namespace.filter(|_| self.catalog.is_namespaced(&listed.kind));
        Query::new(&self.resource(&listed.kind).kind, namespace, Filter::Name(listed.name.clone()))
    }

    pub fn find_listed(&self, listed: &Listed, release: &Object) -> Option<Id> {
        let place = self.place_of(listed, release);
        self.find(&place.kind, place.namespace.as_deref(), &listed.name)
    }

    /// The entries must be sorted, and are sorted again afterwards.
    pub(super) fn derive_releases(&mut self, policies: &PolicySet) {
        if !policies.names(known::RELEASE) {
            return;
        }
        self.entries.retain(|entry| !entry.object.kind.is(known::RELEASE));
        let mut records = BTreeMap::<_, Vec<_>>::new();
        let mut unsound = HashSet::new();
        for entry in self.entries.iter().filter(|entry| helm::is_a_store(&entry.object.kind)) {
            unsound.extend(entry.is_malformed().then(|| entry.object.namespace()));
            if let Some(record) = entry.object.marks().helm_record.as_deref() {
                records.entry((entry.object.namespace(), &record.release)).or_default().push((record, &**entry));
            }
        }
        let release_kind = Kind::of(known::RELEASE);
        let limits = Vec::from_iter(policies.limits_naming(&release_kind));
        records.retain(|(namespace, _), _| limits.iter().any(|limit| limit.admits(*namespace)));
        let derived =
            records.iter().filter_map(|((namespace, _), all)| release_of(all, unsound.contains(namespace), self.now));
        let derived: Vec<_> = derived.map(Arc::new).collect();
        self.entries.extend(derived);
        self.entries.sort_by(|a, b| a.key().cmp(&b.key()));
        self.releases.parts = self.parts_of_releases(policies);
    }

    fn parts_of_releases(&self, policies: &PolicySet) -> IdMap<Part> {
        let mut parts = IdMap::default();
        let mut gone = HashMap::new();
        for release in self.ids().filter(|id| self.object(*id).release().is_some()) {
            let object = self.object(release);
            for listed in self.body_of(object).ok().flatten().iter().flat_map(|body| &body.listed) {
                match self.find_listed(listed, object) {
                    Some(id) => parts.extend(
                        role_of(self.object(id), listed, object, policies).map(|role| (id, Part { release, role })),
                    ),
                    None if !listed.is_kept => {
                        _ = gone.insert((object.namespace(), &listed.kind, &*listed.name), release)
                    }
                    None => {}
                }
            }
        }
        let release_kind = Kind::of(known::RELEASE);
        for id in self.ids() {
            let object = self.object(id);
            let record = object.marks().helm_record.as_ref();
            if let Some(release) = record.and_then(|it| self.find(&release_kind, object.namespace(), &it.release)) {
                let is_newest = self
                    .object(release)
                    .release()
                    .is_some_and(|it| (&it.store, &it.record) == (&object.kind, &object.name));
                parts
                    .insert(id, Part { release, role: if is_newest { Role::NewestRecord } else { Role::OlderRecord } });
            } else if let [owner] = &object.owners[..]
                && let Some(&release) = gone.get(&(object.namespace(), &owner.kind, &*owner.name))
            {
                parts.entry(id).or_insert(Part { release, role: Role::Bystander });
            }
        }
        parts
    }
}

/// `None` for an object that is not the release's, or that no rule would let go with it.
fn role_of(object: &Object, listed: &Listed, release: &Object, policies: &PolicySet) -> Option<Role> {
    if !helm::is_marked_as_part_of(object, release) {
        return None;
    }
    if listed.is_kept || object.marks().is_kept_by_helm() {
        return Some(Role::Bystander);
    }
    let is_beside_it = object.namespace().is_none_or(|namespace| Some(namespace) == release.namespace());
    let takes_it = |rule: &Collect| rule.takes_as_a_member(&object.kind) && rule.scope.limit.admits(object.namespace());
    (is_beside_it && policies.collect.iter().any(takes_it)).then_some(Role::Member)
}

/// `may_lack_a_record` is set where a malformed object might be one.
fn release_of(records: &[(&HelmRecord, &Entry)], may_lack_a_record: bool, now: Time) -> Option<Entry> {
    let (record, newest) = records.iter().max_by_key(|(record, _)| record.revision)?;
    let created = || records.iter().map(|(_, entry)| entry.object.created);
    let unknown = |flaw: String| RunState::unknown(flaw);
    let state = match records.iter().find(|(record, entry)| !record.fits_its_name(&entry.object.name)) {
        _ if may_lack_a_record => unknown("a malformed object beside it may be one of its records".into()),
        Some((_, odd)) => {
            unknown(format!("the labels of its record {} do not agree with that name", odd.object.short()))
        }
        None if records.iter().any(|(_, entry)| entry.object.kind != newest.object.kind) => {
            unknown("it has records both in Secrets and in ConfigMaps".into())
        }
        None => match record.status {
            Status::Pending if newest.object.created.is_some_and(|it| now.since(it) > LONGEST_UPGRADE) => {
                RunState::NotARun
            }
            Status::Pending | Status::Uninstalling => RunState::Unfinished,
            Status::Unknown => unknown(format!("its record {} has no status that Helm writes", newest.object.short())),
            Status::Deployed | Status::Settled | Status::Uninstalled => RunState::NotARun,
        },
    };
    let mut release = newest.as_a_release()?.clone();
    let facts = Release {
        store: newest.object.kind.clone(),
        record: newest.object.name.clone(),
        revision: record.revision.unwrap_or_default(),
        status: record.status,
        last_deploy: created().max()?,
    };
    let object = &mut release.object;
    object.marks.get_or_insert_with(|| Box::new(Marks::NONE)).release = Some(Box::new(facts));
    object.state = state;
    object.created = created().min()?;
    object.resource_version = newest.object.resource_version.clone();
    object.has_orphan_finalizer = false;
    Some(release)
}
