//! Gives a restored claim its old volume. Wherever this is cut short, the disk is safe and `restore` can be run again.
//!
//! 1. The claim is created, and names the volume. No run frees a volume that a claim names.
//! 2. The volume is pointed at the new claim.
//! 3. Only once it is Bound does it leave the recycle bin. While it is still Released, `Delete` would free the disk.

use std::time::{Duration, Instant};

use serde_json::{Value as Json, json};

use super::creation::Creator;
use super::restoration::{Refusal, text};
use crate::archive::Record;
use crate::cluster::{ApiError, Patch, Shape, Written};
use crate::object::stamps::{Stamps, StayInTheBin};
use crate::object::storage::{ReclaimPolicy, VolumePhase, VolumeState, binding};
use crate::object::wire::Envelope;
use crate::object::{Kind, Resource, Version, known};

/// The binder looks at everything again every 15 seconds.
const LONGEST_WAIT: Duration = Duration::from_secs(20);
const PAUSE: Duration = Duration::from_millis(100);
const MOST_CONFLICTS: usize = 5;

struct Volume {
    version: Version,
    state: VolumeState,
    is_in_the_bin: bool,
}

pub fn named_by<'m>(record: &Record, manifest: &'m Json) -> Option<&'m str> {
    record.kind().is(known::CLAIM).then(|| text(&manifest["spec"]["volumeName"]))
}

impl Creator<'_> {
    /// The volume must still have the old claim's data, and be nobody else's.
    pub(super) async fn check_volume(&self, claim: &Record, name: &str) -> Result<(), Refusal> {
        self.volume_for(claim, name).await.map(drop)
    }

    /// Whether the claim of that name is one that an earlier restore has made, and not finished with.
    pub(super) async fn is_half_restored(&self, claim: &Record, volume: &str) -> bool {
        let is_new = matches!(self.new_claim(claim, volume).await, Ok(Some(uid)) if uid != claim.uid);
        is_new
            && self
                .volume_for(claim, volume)
                .await
                .is_ok_and(|it| it.is_in_the_bin || it.state.phase != VolumePhase::Bound)
    }

    pub(super) async fn bind(&self, claim: &Record, name: &str) -> Result<(), Refusal> {
        let uid = self.new_claim(claim, name).await?.ok_or(Refusal::NameIsTaken)?;
        for _ in 0..MOST_CONFLICTS {
            let volume = self.volume_for(claim, name).await?;
            let change = json!({"spec": {"claimRef": {"uid": uid, "resourceVersion": null}}});
            if volume.state.claim_ref.uid == uid || self.patch_volume(name, &volume, change).await? == Written::Now {
                return Ok(());
            }
        }
        Err(Refusal::Failed(format!("its volume {name} keeps changing; run restore again")))
    }

    /// If this fails, a later run does it.
    pub(super) async fn take_out_of_the_bin(&self, names: Vec<String>) {
        let began = Instant::now();
        for name in names {
            while let Ok(Some(volume @ Volume { is_in_the_bin: true, .. })) = self.volume(&name).await {
                let is_bound = volume.state.phase == VolumePhase::Bound;
                let has_failed =
                    is_bound && self.patch_volume(&name, &volume, StayInTheBin::patch_to_end()).await.is_err();
                if has_failed || (began.elapsed() > LONGEST_WAIT && !is_bound) || self.stop.is_cancelled() {
                    tracing::warn!(
                        "the volume {} keeps the reclaim policy Retain until a run sees it bound",
                        crate::printable::Printable(&name)
                    );
                    break;
                }
                tokio::time::sleep(PAUSE).await;
            }
        }
    }

    async fn volume_for(&self, claim: &Record, name: &str) -> Result<Volume, Refusal> {
        let volume = self.volume(name).await?.ok_or(Refusal::ClaimHasNoData)?;
        let new_uid = self.new_claim(claim, name).await?;
        let is_for = |uid: &String| volume.state.claim_ref.means(claim.namespace.as_deref(), &claim.name, uid);
        let is_safe = volume.state.reclaim_policy == ReclaimPolicy::Retain
            && [&claim.uid].into_iter().chain(&new_uid).any(is_for);
        is_safe.then_some(volume).ok_or(Refusal::ClaimHasNoData)
    }

    /// `None` also for one that is being deleted.
    async fn volume(&self, name: &str) -> Result<Option<Volume>, Refusal> {
        self.read(known::VOLUME, None, name, |volume| {
            let is_in_the_bin = Stamps::read(&volume.metadata).in_the_bin.is_some();
            Some(Volume {
                version: (*volume.metadata.resource_version).into(),
                state: VolumeState::of(volume).ok()?,
                is_in_the_bin,
            })
        })
        .await
    }

    /// The UID of the claim that has the name now, if it names the volume.
    async fn new_claim(&self, old: &Record, volume: &str) -> Result<Option<String>, Refusal> {
        let uid = |claim: &Envelope| (*binding(claim).ok()?.0? == *volume).then(|| claim.metadata.uid.to_string());
        self.read(known::CLAIM, old.namespace.as_deref(), &old.name, uid).await
    }

    async fn read<T>(
        &self,
        kind: known::Known,
        namespace: Option<&str>,
        name: &str,
        reduce: impl Fn(&Envelope) -> Option<T>,
    ) -> Result<Option<T>, Refusal> {
        let body = self
            .cluster
            .get(&Resource::assumed(&Kind::of(kind)), namespace, name, Shape::Whole)
            .await
            .map_err(cannot)?;
        let object = body.as_ref().and_then(|body| serde_json::from_slice::<Envelope>(body).ok());
        Ok(object.filter(|it| it.metadata.deletion_timestamp.is_none()).and_then(|it| reduce(&it)))
    }

    async fn patch_volume(&self, name: &str, volume: &Volume, change: Json) -> Result<Written, Refusal> {
        let resource = &Resource::assumed(&Kind::of(known::VOLUME));
        self.cluster
            .patch(Patch {
                resource,
                namespace: None,
                name,
                version: &volume.version,
                change,
                is_dry_run: false,
                send_by: None,
            })
            .await
            .map_err(cannot)
    }
}

fn cannot(error: ApiError) -> Refusal {
    Refusal::Failed(format!("cannot give it its volume: {}", super::creation::in_words(&error)))
}
