//! Finds the copies that belong together: those of a Namespace's contents, or of all that a filter finds.

use std::collections::{HashMap, HashSet};

use futures::{StreamExt, stream};
use jiff::{SignedDuration, Timestamp};
use serde_json::Value as Json;

use crate::archive::{Archive, ArchiveError, DeletedObject, Filter, Found, Record, Stored};
use crate::object::{helm, known};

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
    /// The first copy for which no key was given.
    pub locked: Option<String>,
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
        let mut selection = Self { without_a_copy, damaged: found.damaged, ..Self::default() };
        let mut manifests = stream::iter(found.records)
            .map(async |stored| (archive.manifest(&stored).await, stored))
            .buffered(READS_AT_ONCE);
        while let Some((manifest, stored)) = manifests.next().await {
            if let Err(locked @ ArchiveError::Locked { .. }) = &manifest {
                selection.locked.get_or_insert_with(|| locked.to_string());
            }
            selection.copies.extend(ArchivedCopy::checked(stored, manifest).into_records());
        }
        // A Namespace can have a release's older records both by themselves and in the release's copy.
        let mut names = HashSet::new();
        selection.copies.retain(|copy| names.insert((copy.record.kind(), copy.record.object())));
        selection
    }
}

impl ArchivedCopy {
    fn checked(Stored { record, folder }: Stored, manifest: Result<Json, ArchiveError>) -> Self {
        let is_what_it_claims = |manifest: &Json| {
            let metadata = &manifest["metadata"];
            (manifest["apiVersion"] == record.api_version && manifest["kind"] == record.kind)
                && (metadata["name"] == record.name && metadata["namespace"].as_str() == record.namespace.as_deref())
                && folder.is_in(record.namespace.as_deref())
        };
        let manifest = match manifest {
            Ok(manifest) if is_what_it_claims(&manifest) => Ok(manifest),
            Ok(_) => Err(format!("the archive's {folder} holds the manifest of another object")),
            Err(error) => Err(error.to_string()),
        };
        Self { record, manifest }
    }

    /// An encrypted release stands for its records. Any other copy stands for itself.
    fn into_records(self) -> Vec<Self> {
        let records = self
            .manifest
            .as_ref()
            .ok()
            .filter(|_| self.record.kind().is(known::RELEASE))
            .and_then(|it| it["records"].as_array());
        let copy = |manifest: &Json| {
            let [api_version, kind, name, uid] = ["/apiVersion", "/kind", "/metadata/name", "/metadata/uid"]
                .map(|it| manifest.pointer(it).and_then(Json::as_str).unwrap_or_default().to_owned());
            let record = Record { api_version, kind, name, uid, ..self.record.clone() };
            let is_a_record = helm::is_a_store(&record.kind())
                && manifest["metadata"]["namespace"].as_str() == record.namespace.as_deref();
            Self {
                manifest: is_a_record
                    .then(|| manifest.clone())
                    .ok_or("the copy of its release holds something else than Helm's records".into()),
                record,
            }
        };
        match records {
            Some(records) => records.iter().map(copy).collect(),
            None => vec![self],
        }
    }
}

/// The object, and if it is a Namespace or a Helm release, what was in it. `namesakes` are the other records of its name.
pub(crate) async fn with_contents(
    archive: &Archive,
    chosen: Stored,
    namesakes: &[Stored],
) -> Result<Selection, ArchiveError> {
    let mut found = contents(archive, &chosen, namesakes).await?;
    found.records.push(chosen);
    Ok(Selection::load(archive, found, Vec::new()).await)
}

/// All that the filter finds. Labels do not find what was in a Namespace or a release, so with a selector that is added.
pub(crate) async fn of_history(archive: &Archive, filter: &Filter) -> Result<Selection, ArchiveError> {
    let history = archive.history(filter).await?;
    let mut found = Found { records: Vec::new(), damaged: history.damaged };
    let mut without_a_copy = Vec::new();
    let mut last_contents = HashMap::new();
    let copies = history.deletions.iter().filter_map(|deletion| Some(&deletion.copy.as_ref()?.record));
    for namespace in copies.filter(|record| record.kind().is(known::NAMESPACE)).rev() {
        let uids = archive.contents(namespace).await?.map(HashSet::<_>::from_iter);
        last_contents.extend(uids.map(|uids| (namespace.name.clone(), (namespace.verdict.rule.clone(), uids))));
    }
    // A killed run copied it to go with its Namespace, and somebody else removed it before the Namespace went.
    let was_removed_by_others = |record: &Record| {
        let contents = record.namespace.as_ref().and_then(|namespace| last_contents.get(namespace));
        contents.is_some_and(|(rule, uids)| {
            record.verdict.reason == "WithOwner" && record.verdict.rule == *rule && !uids.contains(&record.uid)
        })
    };
    for deletion in history.deletions {
        let Some(copy) = deletion.copy else {
            without_a_copy.push(deletion.object);
            continue;
        };
        if !deletion.is_confirmed && was_removed_by_others(&copy.record) {
            continue;
        }
        if filter.selector.is_some() {
            let inside = contents(archive, &copy, &[]).await?;
            found.records.extend(inside.records);
            found.damaged.extend(inside.damaged);
        }
        found.records.push(copy);
    }
    Ok(Selection::load(archive, found, without_a_copy).await)
}

async fn contents(archive: &Archive, chosen: &Stored, namesakes: &[Stored]) -> Result<Found, ArchiveError> {
    let mut found = Found::default();
    if chosen.record.kind().is(known::NAMESPACE) {
        let namespace = &chosen.record;
        if let Some(uids) = archive.contents(namespace).await?.map(HashSet::<_>::from_iter) {
            return archive.find_in(Some(&namespace.name), |record| uids.contains(&record.uid)).await;
        }
        let is_later =
            |other: &&Stored| other.record.uid != namespace.uid && other.record.archived_at > namespace.archived_at;
        let (from, until) = match namesakes.iter().filter(is_later).min_by_key(|other| other.record.archived_at) {
            Some(next) => (creation(archive, chosen).await?, creation(archive, next).await?),
            None => (creation(archive, chosen).await?, None),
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
    Ok(found)
}

async fn creation(archive: &Archive, stored: &Stored) -> Result<Option<Timestamp>, ArchiveError> {
    let manifest = archive.manifest(stored).await?;
    Ok(manifest["metadata"]["creationTimestamp"].as_str().and_then(|time| time.parse().ok()))
}

/// Where the archive has no list of the contents: it went with the Namespace, or by a rule of its own just before.
fn went_with(record: &Record, namespace: &Record) -> bool {
    let apart = record.archived_at.duration_since(namespace.archived_at).abs();
    let is_of_one_run = record.run == namespace.run && (record.run.is_some() || apart <= LENGTH_OF_A_RUN);
    let is_of_another_cluster =
        record.cluster.as_ref().zip(namespace.cluster.as_ref()).is_some_and(|(a, b)| a.is_surely_not(b));
    let followed_it = record.verdict.reason == "WithOwner" && record.verdict.rule == namespace.verdict.rule;
    is_of_one_run || (followed_it && apart <= OLDEST_REUSED_COPY + LENGTH_OF_A_RUN && !is_of_another_cluster)
}
