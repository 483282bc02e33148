//! `_runs/ID.json`: the list of what one run deleted.
//!
//! The records alone cannot give it. A record is written before its delete, which may then fail, and a later run may use
//! the same copy.

use futures::TryStreamExt;
use jiff::Timestamp;
use object_store::ObjectStoreExt;
use serde::{Deserialize, Serialize};

use super::record::Format;
use super::{Archive, ArchiveError, damaged, layout};
use crate::object::{Kind, Object, Origin};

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
    fn of(object: &Object) -> Self {
        Self {
            group: object.kind.group().to_owned(),
            kind: object.kind.name().to_owned(),
            resource: object.kind.plural().to_owned(),
            namespace: object.namespace().map(str::to_owned),
            name: object.name.to_string(),
            uid: object.uid.to_string(),
        }
    }

    pub fn kind(&self) -> Kind {
        Kind::with_plural(&self.group, &self.kind, &self.resource)
    }
}

impl Archive {
    /// A run that deleted nothing leaves no file.
    pub async fn record_run(
        &self,
        run: &RunIdentity,
        deleted: impl Iterator<Item = &Object>,
    ) -> Result<(), ArchiveError> {
        let objects: Vec<_> = deleted.map(DeletedObject::of).collect();
        if objects.is_empty() {
            return Ok(());
        }
        let path = layout::run_file(&run.id);
        let cluster = run.cluster.clone();
        let record =
            RunRecord { format: Format::V1, run: run.id.clone(), cluster, ended_at: Timestamp::now(), objects };
        let json = serde_json::to_vec(&record).map_err(|error| damaged(&path, error))?;
        Ok(self.store.put(&path, json.into()).await.map(drop)?)
    }

    /// Newest first.
    pub async fn run_ids(&self) -> Result<Vec<String>, ArchiveError> {
        let files = self.store.list(Some(&layout::runs_folder()));
        let mut ids: Vec<_> =
            files.try_filter_map(async |file| Ok(layout::run_of(&file.location))).try_collect().await?;
        ids.sort_unstable_by(|a, b| b.cmp(a));
        Ok(ids)
    }

    /// `None` if the run left no list, as when it was killed, or if the reader may see only some namespaces.
    pub async fn run(&self, id: &str) -> Result<Option<RunRecord>, ArchiveError> {
        use object_store::Error::{NotFound, PermissionDenied};
        match self.read_json(&layout::run_file(id)).await {
            Err(ArchiveError::Store(NotFound { .. } | PermissionDenied { .. })) => Ok(None),
            read => read.map(Some),
        }
    }
}
