//! Finds out, without storing or deleting anything, whether a deletion would get through.
//!
//! An object that keeps changing, like a pod that still logs, would get a new copy from each run for as long as its
//! deletion fails. So a further copy is made only after a rehearsal.

use futures::{StreamExt, TryStreamExt, stream};
use tokio::sync::OnceCell;

use super::{Archiver, OBJECTS_AT_ONCE, Unarchived};
use crate::object::known;
use crate::policy::Propagation;
use crate::snapshot::Id;

/// An object that is to be deleted, with the dependents to store. Each part is rehearsed at most once.
pub struct Family {
    pub target: Id,
    pub dependents: Vec<Id>,
    delete: OnceCell<Result<(), Unarchived>>,
    logs: OnceCell<Result<(), Unarchived>>,
}

impl Family {
    pub fn new(target: Id, dependents: Vec<Id>) -> Self {
        Self { target, dependents, delete: OnceCell::new(), logs: OnceCell::new() }
    }

    /// The server would accept the delete, and the logs of all the dependents can be read.
    pub async fn rehearse(&self, archiver: &Archiver<'_>) -> Result<(), Unarchived> {
        self.rehearse_delete(archiver).await?;
        self.logs.get_or_init(|| self.measure_all_logs(archiver)).await.clone()
    }

    pub async fn rehearse_delete(&self, archiver: &Archiver<'_>) -> Result<(), Unarchived> {
        self.delete.get_or_init(|| self.dry_run(archiver)).await.clone()
    }

    async fn dry_run(&self, archiver: &Archiver<'_>) -> Result<(), Unarchived> {
        let (snapshot, is_dry_run) = (archiver.plan.snapshot(), true);
        let object = snapshot.object(self.target);
        let resource = snapshot.resource(&object.kind);
        match archiver.cluster.delete(&resource, object, Propagation::Background, is_dry_run).await {
            // No reply, or "too many requests", says nothing of this object. The real delete has retries for those.
            Err(error) if error.status().is_some() && error.code() != Some(429) => {
                let kind = resource.kind.resource_name();
                Err(Unarchived::Failed(format!("cannot delete {kind}, as a dry run shows: {error}")))
            }
            _ => Ok(()),
        }
    }

    async fn measure_all_logs(&self, archiver: &Archiver<'_>) -> Result<(), Unarchived> {
        let pods =
            self.dependents.iter().copied().filter(|id| archiver.plan.snapshot().object(*id).kind.is(known::POD));
        let measure = async |pod: Id| match archiver.manifest(pod, false).await? {
            Some(manifest) => archiver.measure_logs(pod, &manifest).await.map(drop),
            None => Ok(()),
        };
        let measure = |pod| async move { measure(pod).await.map_err(|trouble| archiver.explain(pod, trouble)) };
        stream::iter(pods).map(Ok).try_for_each_concurrent(OBJECTS_AT_ONCE, measure).await
    }
}
