//! Finds out, without storing or deleting anything, whether a deletion would get through.
//!
//! An object that keeps changing, like a pod that still logs, would get a new copy from each run for as long as its
//! deletion fails. So a further copy is made only after a rehearsal.

use futures::{StreamExt, TryStreamExt, stream};
use tokio::sync::OnceCell;

use super::{Archiver, OBJECTS_AT_ONCE, Unarchived};
use crate::cluster::Delete;
use crate::object::known;
use crate::observe::Following;
use crate::plan::schedule::Planned;
use crate::policy::Propagation;
use crate::sweep::slots::{SLOW, Slot, noting_if_slow};

/// An object that is to be deleted, with the dependents to store. Each part is rehearsed at most once.
pub struct Family<'a, 'sweep> {
    pub target: &'a Planned,
    pub dependents: Vec<&'a Planned>,
    pub following: &'a Following<'sweep>,
    pub step_slot: &'a Slot,
    delete: OnceCell<Result<(), Unarchived>>,
    logs: OnceCell<Result<(), Unarchived>>,
}

impl<'a, 'sweep> Family<'a, 'sweep> {
    pub fn new(
        target: &'a Planned,
        dependents: Vec<&'a Planned>,
        following: &'a Following<'sweep>,
        step_slot: &'a Slot,
    ) -> Self {
        Self { target, dependents, following, step_slot, delete: OnceCell::new(), logs: OnceCell::new() }
    }

    /// The server would accept the delete, and the logs of all the dependents can be read.
    pub async fn rehearse(&self, archiver: &Archiver<'_>, slot: &Slot) -> Result<(), Unarchived> {
        self.rehearse_delete(archiver, slot).await?;
        let logs = self.logs.get_or_init(|| self.measure_all_logs(archiver));
        noting_if_slow(logs, SLOW, || slot.give_up()).await.clone()
    }

    /// A webhook can hold up a dry run as it does a delete.
    pub async fn rehearse_delete(&self, archiver: &Archiver<'_>, slot: &Slot) -> Result<(), Unarchived> {
        let step_aside = || [slot, self.step_slot].into_iter().for_each(Slot::give_up);
        noting_if_slow(self.delete.get_or_init(|| self.dry_run(archiver)), SLOW, step_aside).await.clone()
    }

    async fn dry_run(&self, archiver: &Archiver<'_>) -> Result<(), Unarchived> {
        let judged = self.target.object();
        let resource = &self.following.mirror().snapshot.resource(&judged.kind);
        let newest = self.following.mirror().current(&judged.kind, judged.namespace(), &judged.name).cloned();
        let (object, propagation) = (newest.as_ref().map_or(judged, |it| &it.object), Propagation::Background);
        match archiver.cluster.delete(Delete { resource, object, propagation, is_dry_run: true, send_by: None }).await {
            // No reply, or "too many requests", says nothing of this object. The real delete has retries for those.
            Err(error) if error.status().is_some() && error.code() != Some(429) => {
                let kind = resource.kind.resource_name();
                Err(Unarchived::Failed(format!("cannot delete {kind}, as a dry run shows: {error}")))
            }
            _ => Ok(()),
        }
    }

    async fn measure_all_logs(&self, archiver: &Archiver<'_>) -> Result<(), Unarchived> {
        let pods = self.dependents.iter().filter(|planned| planned.object().kind.is(known::POD));
        let measure = async |pod: &Planned| match archiver.manifest(pod, self).await? {
            Some((_, manifest)) => archiver.measure_logs(pod.object(), &manifest, &[self.step_slot]).await.map(drop),
            None => Ok(()),
        };
        let measure = async |pod: &Planned| measure(pod).await.map_err(|trouble| trouble.explain(pod.object()));
        stream::iter(pods).map(Ok).try_for_each_concurrent(OBJECTS_AT_ONCE, |pod| measure(pod)).await
    }
}
