//! Finds the copies that belong together: those of a Namespace's contents, or of all that a run deleted.

use std::collections::HashSet;

use futures::{StreamExt, TryStreamExt, stream};
use jiff::{SignedDuration, Timestamp};
use serde_json::Value as Json;

use crate::archive::{Address, Archive, ArchiveError, DeletedObject, Found, Record, Stored};
use crate::object::known;

const READS_AT_ONCE: usize = 16;
/// A run uses an earlier copy of up to this age in place of a new one.
const OLDEST_REUSED_COPY: SignedDuration = SignedDuration::from_hours(6);
/// Records with no run's id that are this close count as one run's. No plan is acted on for longer.
const LENGTH_OF_A_RUN: SignedDuration = SignedDuration::from_mins(10);

#[derive(Default)]
pub struct Selection {
    /// At most one for each name.
    pub copies: Vec<ArchivedCopy>,
    /// The run deleted them, and the archive has no copy.
    pub without_a_copy: Vec<DeletedObject>,
    /// Any of these may be of something that was asked for.
    pub damaged: Vec<ArchiveError>,
}

pub struct ArchivedCopy {
    pub record: Record,
    /// `Err` says why it cannot be used.
    pub manifest: Result<Json, String>,
}

impl Selection {
    /// Of several copies with one name, the newest counts.
    async fn load(archive: &Archive, mut found: Found, without_a_copy: Vec<DeletedObject>) -> Self {
        let mut names = HashSet::new();
        found.records.sort_by_key(|stored| std::cmp::Reverse(stored.record.archived_at));
        found.records.retain(|Stored { record, .. }| names.insert((record.kind(), record.object())));
        let copies = stream::iter(found.records).map(|stored| ArchivedCopy::load(archive, stored));
        Self { copies: copies.buffered(READS_AT_ONCE).collect().await, without_a_copy, damaged: found.damaged }
    }
}

impl ArchivedCopy {
    async fn load(archive: &Archive, Stored { record, folder }: Stored) -> Self {
        let is_what_it_claims = |manifest: &Json| {
            let metadata = &manifest["metadata"];
            (manifest["apiVersion"] == record.api_version && manifest["kind"] == record.kind)
                && (metadata["name"] == record.name && metadata["namespace"].as_str() == record.namespace.as_deref())
                && folder.is_in(record.namespace.as_deref())
        };
        let manifest = match archive.manifest(&folder).await {
            Ok(manifest) if is_what_it_claims(&manifest) => Ok(manifest),
            Ok(_) => Err(format!("the archive's {folder} holds the manifest of another object")),
            Err(error) => Err(error.to_string()),
        };
        Self { record, manifest }
    }
}

/// The object, and if it is a Namespace or a Helm release, what was in it. `namesakes` are the other records of its name.
pub async fn with_contents(archive: &Archive, chosen: Stored, namesakes: &[Stored]) -> Result<Selection, ArchiveError> {
    let mut found = Found::default();
    if chosen.record.kind().is(known::NAMESPACE) {
        let namespace = &chosen.record;
        let is_later =
            |other: &&Stored| other.record.uid != namespace.uid && other.record.archived_at > namespace.archived_at;
        let (from, until) = match namesakes.iter().filter(is_later).min_by_key(|other| other.record.archived_at) {
            Some(next) => (creation(archive, &chosen).await?, creation(archive, next).await?),
            None => (creation(archive, &chosen).await?, None),
        };
        let is_in_its_lifetime = |time| Some(time) >= from && until.is_none_or(|until| time < until);
        let wanted = |record: &Record| is_in_its_lifetime(record.archived_at) && went_with(record, namespace);
        found = archive.find_in(Some(&namespace.name), wanted).await?;
    }
    if chosen.record.kind().is(known::RELEASE) {
        let is_a_member = |record: &Record| record.release.as_ref() == Some(&chosen.record.uid);
        found = archive.find_in(chosen.record.namespace.as_deref(), is_a_member).await?;
        // A tenant may be allowed to read only the folder of its namespace.
        match archive.find_in(None, is_a_member).await {
            Ok(cluster_scoped) => found.records.extend(cluster_scoped.records),
            Err(error) => found.damaged.push(error),
        }
    }
    found.records.push(chosen);
    Ok(Selection::load(archive, found, Vec::new()).await)
}

async fn creation(archive: &Archive, stored: &Stored) -> Result<Option<Timestamp>, ArchiveError> {
    let manifest = archive.manifest(&stored.folder).await?;
    Ok(manifest["metadata"]["creationTimestamp"].as_str().and_then(|time| time.parse().ok()))
}

/// It went with the Namespace, or by a rule of its own just before.
fn went_with(record: &Record, namespace: &Record) -> bool {
    let apart = record.archived_at.duration_since(namespace.archived_at).abs();
    let is_of_one_run = record.run == namespace.run && (record.run.is_some() || apart <= LENGTH_OF_A_RUN);
    let is_of_another_cluster =
        record.cluster.as_ref().zip(namespace.cluster.as_ref()).is_some_and(|(a, b)| a.is_surely_not(b));
    let followed_it = record.verdict.reason == "WithOwner" && record.verdict.rule == namespace.verdict.rule;
    is_of_one_run || (followed_it && apart <= OLDEST_REUSED_COPY + LENGTH_OF_A_RUN && !is_of_another_cluster)
}

/// `namespaces` narrows it, unless it is empty. A Namespace is inside itself.
pub async fn of_run(archive: &Archive, id: &str, namespaces: &[String]) -> Result<Selection, ArchiveError> {
    let is_wanted = |kind: &str, namespace: Option<&String>, name: &String| {
        let home = if kind == known::NAMESPACE.1 { Some(name) } else { namespace };
        namespaces.is_empty() || home.is_some_and(|home| namespaces.contains(home))
    };
    let mut found = Found::default();
    let mut without_a_copy = Vec::new();
    let mut add = |here: Found| {
        found.records.extend(here.records);
        found.damaged.extend(here.damaged);
    };
    if let Some(run) = archive.run(id).await? {
        let objects = run.objects.into_iter().filter(|it| is_wanted(&it.kind, it.namespace.as_ref(), &it.name));
        let mut searches = stream::iter(objects).map(|object| copies_of(archive, object)).buffered(READS_AT_ONCE);
        while let Some((object, here)) = searches.try_next().await? {
            without_a_copy.extend((here.records.is_empty() && here.damaged.is_empty()).then_some(object));
            add(here);
        }
    } else {
        let places = if namespaces.is_empty() { archive.namespaces().await? } else { namespaces.to_vec() };
        let wanted =
            |it: &Record| it.run.as_deref() == Some(id) && is_wanted(&it.kind, it.namespace.as_ref(), &it.name);
        for place in places.iter().map(|name| Some(name.as_str())).chain(namespaces.is_empty().then_some(None)) {
            add(archive.find_in(place, wanted).await?);
        }
    }
    Ok(Selection::load(archive, found, without_a_copy).await)
}

async fn copies_of(archive: &Archive, object: DeletedObject) -> Result<(DeletedObject, Found), ArchiveError> {
    let address = Address { namespace: object.namespace.as_deref(), kind: &object.kind(), name: Some(&object.name) };
    let found = archive.find(&address, |record| record.uid == object.uid).await?;
    Ok((object, found))
}
