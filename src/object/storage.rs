//! What Kubernetes records of an idle claim or volume.

use serde::Deserialize;
use serde_json::Value as Json;

use super::wire::{Conditions, Envelope, Text, UsableTime, or_default, part};
use super::{Kind, Time, known};

/// Where the usual kinds of volume name their disk, as JSON pointers into the spec.
const DISK_NAMES: [&str; 7] = [
    "/csi/volumeHandle",
    "/awsElasticBlockStore/volumeID",
    "/gcePersistentDisk/pdName",
    "/azureDisk/diskName",
    "/nfs/path",
    "/local/path",
    "/hostPath/path",
];

/// Kubernetes' own word on whether an object is used.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RecordedUse {
    InUse,
    UnusedSince(Time),
}

/// The disk behind a volume with the reclaim policy `Retain`. It outlives the volume.
#[derive(Clone, Debug, PartialEq)]
pub struct RetainedDisk {
    pub name: Option<String>,
    /// As the volume writes it: `100Gi`.
    pub size: Option<String>,
}

/// What `keepVolumeFor` and `restore` must know of a volume.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct VolumeState {
    #[serde(rename = "persistentVolumeReclaimPolicy")]
    pub reclaim_policy: ReclaimPolicy,
    #[serde(deserialize_with = "or_default")]
    pub claim_ref: ClaimRef,
    #[serde(skip)]
    pub phase: VolumePhase,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
pub enum ReclaimPolicy {
    Delete,
    #[default]
    Retain,
    #[serde(other)]
    Other,
}

/// All empty if the volume has none.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct ClaimRef {
    pub namespace: String,
    pub name: String,
    pub uid: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum VolumePhase {
    Bound,
    /// Since when, if the server records that.
    Released(Option<Time>),
    #[default]
    Other,
}

impl VolumeState {
    pub fn of(volume: &Envelope) -> serde_json::Result<Self> {
        let status: VolumeStatus = part(volume.status)?;
        let phase = match &*status.phase {
            "Bound" => VolumePhase::Bound,
            "Released" => VolumePhase::Released(status.last_phase_transition_time.0),
            _ => VolumePhase::Other,
        };
        Ok(Self { phase, ..part(volume.spec)? })
    }
}

impl ClaimRef {
    /// Plain manifests have no UIDs, and nor has a volume that is only reserved.
    pub fn means(&self, namespace: Option<&str>, name: &str, uid: &str) -> bool {
        (Some(&*self.namespace), &*self.name) == (namespace, name)
            && (self.uid == uid || self.uid.is_empty() || uid.is_empty())
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct VolumeStatus<'a> {
    #[serde(borrow, deserialize_with = "or_default")]
    phase: Text<'a>,
    last_phase_transition_time: UsableTime,
}

pub fn is_storage(kind: &Kind) -> bool {
    kind.is(known::CLAIM) || kind.is(known::VOLUME)
}

/// `None` where the server records nothing, as older ones do not.
pub fn recorded_use(kind: &Kind, object: &Envelope) -> serde_json::Result<Option<RecordedUse>> {
    if kind.is(known::CLAIM) {
        let status: Conditions = part(object.status)?;
        return Ok(status.current("Unused").and_then(|condition| match &*condition.status {
            "True" => condition.last_transition_time.0.map(RecordedUse::UnusedSince),
            _ => Some(RecordedUse::InUse),
        }));
    }
    let status: VolumeStatus = if kind.is(known::VOLUME) { part(object.status)? } else { VolumeStatus::default() };
    Ok(status.last_phase_transition_time.0.filter(|_| &*status.phase == "Released").map(RecordedUse::UnusedSince))
}

/// The volume that a claim names, and whether the claim is bound. A manifest that was written by hand may give only one.
pub fn binding(claim: &Envelope) -> serde_json::Result<(Option<Box<str>>, bool)> {
    #[derive(Default, Deserialize)]
    #[serde(default, rename_all = "camelCase")]
    struct Spec {
        volume_name: Option<Box<str>>,
    }
    let volume = part::<Spec>(claim.spec)?.volume_name.filter(|name| !name.is_empty());
    let is_bound = volume.is_some() || &*part::<VolumeStatus>(claim.status)?.phase == "Bound";
    Ok((volume, is_bound))
}

pub fn retained_disk(volume: &Envelope) -> serde_json::Result<Option<RetainedDisk>> {
    let spec: Json = part(volume.spec)?;
    let text = |pointer| spec.pointer(pointer)?.as_str().map(str::to_owned);
    let disk = || RetainedDisk { name: DISK_NAMES.into_iter().find_map(text), size: text("/capacity/storage") };
    Ok((spec["persistentVolumeReclaimPolicy"] == "Retain").then(disk))
}
