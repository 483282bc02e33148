//! The size of a claim or a volume, and whether its disk goes with it.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::quantity::Quantity;
use crate::object::wire::{Envelope, Text, or_default, part};

/// One that has a disk. A claim that still waits for its volume has none.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Claim {
    pub bytes: u64,
    /// The name of its PersistentVolume.
    pub volume: Box<str>,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Volume {
    pub bytes: u64,
    /// Kubernetes deletes a disk only under the reclaim policy Delete, and only once a claim has let go of it.
    pub deletes_its_disk: bool,
    pub is_bound: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Fields<'a> {
    #[serde(deserialize_with = "or_default")]
    capacity: Capacity,
    #[serde(borrow, deserialize_with = "or_default")]
    phase: Text<'a>,
    #[serde(borrow, deserialize_with = "or_default")]
    volume_name: Text<'a>,
    #[serde(borrow, deserialize_with = "or_default")]
    persistent_volume_reclaim_policy: Text<'a>,
    claim_ref: Option<IgnoredAny>,
}

#[derive(Default, Deserialize)]
struct Capacity {
    storage: Option<Quantity>,
}

impl Claim {
    /// By what it got, which can be more than it asked for.
    pub(super) fn of(claim: &Envelope) -> Option<Self> {
        let (spec, status): (Fields, Fields) = (part(claim.spec).ok()?, part(claim.status).ok()?);
        let bytes = status.capacity.storage.filter(|_| &*status.phase != "Lost")?.units();
        Some(Self { bytes, volume: (*spec.volume_name).into() })
    }
}

impl Volume {
    pub(super) fn of(volume: &Envelope) -> Option<Self> {
        let (spec, status): (Fields, Fields) = (part(volume.spec).ok()?, part(volume.status).ok()?);
        Some(Self {
            bytes: spec.capacity.storage?.units(),
            deletes_its_disk: &*spec.persistent_volume_reclaim_policy == "Delete" && spec.claim_ref.is_some(),
            is_bound: &*status.phase == "Bound",
        })
    }
}
