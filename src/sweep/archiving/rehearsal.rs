//! Finds out, without storing or deleting anything, whether a deletion would get through.
//!
//! An object that keeps changing, like a pod that still logs, would get a new copy from each run for as long as its
//! deletion fails. So a further copy is made only after a rehearsal.

use futures::{StreamExt, TryStreamExt, stream};

use super::trouble::Unarchived;
use super::{Archiver, Family, OBJECTS_AT_ONCE};
use crate::cluster::Delete;
use crate::object::known;
use crate::plan::schedule::Planned;
use crate::policy::Propagation;
use crate::sweep::slots::{SLOW, Slot, noting_if_slow};

impl Archiver<'_> {
    /// The server would accept the delete, and the logs of all the dependents can be read.
    pub(super) async fn rehearse(&self, family: &Family<'_, '_>, slot: &Slot) -> Result<(), Unarchived> {
        self.rehearse_delete(family, slot).await?;
        let logs = family.logs.get_or_init(|| self.measure_all_logs(family));
        noting_if_slow(logs, SLOW, || slot.give_up()).await.clone()
    }

    /// A webhook can hold up a dry run as it does a delete.
    pub(super) async fn rehearse_delete(&self, family: &Family<'_, '_>, slot: &Slot) -> Result<(), Unarchived> {
        let step_aside = || [slot, family.step_slot].into_iter().for_each(Slot::give_up);
        noting_if_slow(family.delete.get_or_init(|| self.dry_run(family)), SLOW, step_aside).await.clone()
    }

    async fn dry_run(&self, family: &Family<'_, '_>) -> Result<(), Unarchived> {
        let judged = &*family.target.object().stored();
        let resource = &family.following.mirror().snapshot.resource(&judged.kind);
        let newest = family.following.mirror().current(&judged.kind, judged.namespace(), &judged.name).cloned();
        let object = newest.as_ref().map_or(judged, |it| &it.object);
        let propagation = Propagation::Background;
        match self.cluster.delete(Delete { resource, object, propagation, is_dry_run: true, send_by: None }).await {
            // No reply, or "too many requests", says nothing of this object. The real delete has retries for those.
            Err(error) if error.status().is_some() && error.code() != Some(429) => {
                let kind = resource.kind.resource_name();
                Err(Unarchived::Failed(format!("cannot delete {kind}, as a dry run shows: {error}")))
            }
            _ => Ok(()),
        }
    }

    async fn measure_all_logs(&self, family: &Family<'_, '_>) -> Result<(), Unarchived> {
        let pods = family.dependents.iter().filter(|planned| planned.object().kind.is(known::POD));
        let measure = async |pod: &Planned| match self.manifest(pod, family).await? {
            Some((_, manifest)) => self.measure_logs(pod.object(), &manifest, &[family.step_slot]).await.map(drop),
            None => Ok(()),
        };
        let measure = async |pod: &Planned| measure(pod).await.map_err(|trouble| trouble.explain(pod.object()));
        stream::iter(pods).map(Ok).try_for_each_concurrent(OBJECTS_AT_ONCE, |pod| measure(pod)).await
    }
}
