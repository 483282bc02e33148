//! The processors, memory, GPUs and storage that an object holds. No verdict rests on them.

mod pod_requests;
mod quantity;
mod storage;

use std::ops::{Add, AddAssign};

use serde::Serialize;
pub use storage::{Claim, Volume};

use super::wire::Envelope;
use super::{Kind, RunState, known};

/// Sums stop at the largest number, and do not wrap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Amounts {
    pub cpu_millis: u64,
    pub memory_bytes: u64,
    pub gpus: u64,
    pub storage_bytes: u64,
}

/// What one object holds. Pods of one size share one of these.
#[derive(Debug, PartialEq, Eq, Hash)]
pub enum Holding {
    /// What a node has set aside for a pod.
    Pod(Amounts),
    Claim(Claim),
    Volume(Volume),
}

impl Holding {
    /// `None` when it holds nothing, or its figures cannot be read. Those do not make an object malformed.
    ///
    /// `state` is by a pod's phase: a sidecar keeps the whole pod's place on its node.
    pub fn of(kind: &Kind, object: &Envelope, state: &RunState) -> Option<Self> {
        if kind.is(known::POD) && state.outcome().is_none() {
            pod_requests::on_its_node(object).filter(|amounts| !amounts.is_zero()).map(Self::Pod)
        } else if kind.is(known::CLAIM) {
            Claim::of(object).map(Self::Claim)
        } else if kind.is(known::VOLUME) {
            Volume::of(object).map(Self::Volume)
        } else {
            None
        }
    }

    pub fn amounts(&self) -> Amounts {
        match self {
            Self::Pod(amounts) => *amounts,
            Self::Claim(Claim { bytes, .. }) | Self::Volume(Volume { bytes, .. }) => Amounts::of_storage(*bytes),
        }
    }
}

impl Amounts {
    pub fn of_storage(storage_bytes: u64) -> Self {
        Self { storage_bytes, ..Self::default() }
    }

    pub fn is_zero(&self) -> bool {
        *self == Self::default()
    }
}

impl Add for Amounts {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            cpu_millis: self.cpu_millis.saturating_add(other.cpu_millis),
            memory_bytes: self.memory_bytes.saturating_add(other.memory_bytes),
            gpus: self.gpus.saturating_add(other.gpus),
            storage_bytes: self.storage_bytes.saturating_add(other.storage_bytes),
        }
    }
}

impl AddAssign for Amounts {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}
