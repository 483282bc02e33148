//! `_runs/ID.json`: the list of what one run deleted. Before its first delete, it lists what it plans in `_runs/ID.begun.json`.
//!
//! The records alone cannot give these. A record is written before its delete, which may then fail, and a later run may use
//! the same copy.

use futures::TryStreamExt;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::record::Format;
use super::{Archive, ArchiveError, Record, VerdictRecord, layout};
use crate::object::{Kind, Object, Origin, known};

/// One execution of `kube-gc run`.
pub struct RunIdentity {
    /// Ids sort by the time at which their runs began.
    pub id: String,
    pub cluster: Origin,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RunRecord {
    format: Format,
    pub run: String,
    pub cluster: Origin,
    pub ended_at: Timestamp,
    pub objects: Vec<DeletedObject>,
    /// The run was killed, or is still going. `objects` are those that it planned to delete, and `ended_at` is when it began to.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unfinished: bool,
}

#[derive(Serialize, Deserialize)]
pub struct DeletedObject {
    group: String,
    pub kind: String,
    resource: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
    pub name: String,
    pub uid: String,
    /// Only where its rule has `archive: false`, as otherwise its record has this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<VerdictRecord>,
}

impl RunIdentity {
    pub fn new(cluster: Origin) -> Self {
        Self {
            id: format!("{}-{:06x}", Timestamp::now().strftime("%Y%m%dT%H%M%SZ"), fastrand::u32(..1 << 24)),
            cluster,
        }
    }
}

impl DeletedObject {
    pub fn of(object: &Object, verdict: Option<VerdictRecord>) -> Self {
        Self {
            group: object.kind.group().to_owned(),
            kind: object.kind.name().to_owned(),
            resource: object.kind.plural().to_owned(),
            namespace: object.namespace().map(str::to_owned),
            name: object.name.to_string(),
            uid: object.uid.to_string(),
            verdict,
        }
    }

    pub(super) fn of_record(record: &Record) -> Self {
        let kind = record.kind();
        Self {
            group: kind.group().to_owned(),
            kind: record.kind.clone(),
            resource: kind.plural().to_owned(),
            namespace: record.namespace.clone(),
            name: record.name.clone(),
            uid: record.uid.clone(),
            verdict: None,
        }
    }

    /// A Namespace is inside itself.
    pub fn home(&self) -> Option<&String> {
        if self.kind().is(known::NAMESPACE) { Some(&self.name) } else { self.namespace.as_ref() }
    }

    pub fn kind(&self) -> Kind {
        Kind::with_plural(&self.group, &self.kind, &self.resource)
    }
}

/// When the run began, by its id.
pub(super) fn began_at(id: &str) -> Option<Timestamp> {
    let time = jiff::civil::DateTime::strptime("%Y%m%dT%H%M%SZ", id.split('-').next()?).ok()?;
    jiff::tz::Offset::UTC.to_timestamp(time).ok()
}

impl Archive {
    pub async fn record_run(
        &self,
        run: &RunIdentity,
        objects: Vec<DeletedObject>,
        has_ended: bool,
    ) -> Result<(), ArchiveError> {
        let record = RunRecord {
            format: Format::V1,
            run: run.id.clone(),
            cluster: run.cluster.clone(),
            ended_at: Timestamp::now(),
            objects,
            unfinished: !has_ended,
        };
        self.write_json(&layout::run_file(&run.id, has_ended), &record).await
    }

    /// Newest first. There are none for a reader who may see only some namespaces.
    pub async fn run_ids(&self) -> Result<Vec<String>, ArchiveError> {
        let files = match self.store.list(Some(&layout::runs_folder())).try_collect::<Vec<_>>().await {
            Err(object_store::Error::PermissionDenied { .. }) => Vec::new(),
            files => files?,
        };
        // An id tells only the second.
        let runs = files
            .iter()
            .filter_map(|file| layout::run_of(&file.location).map(|id| (began_at(&id), file.last_modified, id)));
        let mut seen = std::collections::HashSet::new();
        let mut runs = Vec::from_iter(runs);
        runs.sort_unstable_by(|a, b| b.cmp(a));
        Ok(runs.into_iter().map(|(.., id)| id).filter(|id| seen.insert(id.clone())).collect())
    }

    /// `None` if the run left no list, or the reader may see only some namespaces.
    pub async fn run(&self, id: &str) -> Result<Option<RunRecord>, ArchiveError> {
        use object_store::Error::{NotFound, PermissionDenied};
        for has_ended in [true, false] {
            match self.read_json(&layout::run_file(id, has_ended)).await {
                Err(ArchiveError::Store(NotFound { .. } | PermissionDenied { .. })) => {}
                read => return read.map(Some),
            }
        }
        Ok(None)
    }
}
