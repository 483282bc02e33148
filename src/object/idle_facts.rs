//! The facts behind `ttlAfter`, `unusedFor` and `keepVolumeFor`. Each is read only when some rule asks for it.

use super::Time;
use super::storage::{RecordedUse, RetainedDisk, VolumeState};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct IdleFacts {
    /// What the sources of each `ttlAfter` rule hold, apart from `creation` and `lastDeploy`.
    pub times: Vec<SourcedTime>,
    pub last_rollout: Option<Time>,
    /// The tool that would miss the object, though nothing refers to it.
    pub managed_by: Option<String>,
    /// The label by which some other program says that the object is its own, as `KEY=VALUE`.
    pub claimed_by: Option<String>,
    pub recorded_use: Option<RecordedUse>,
    pub retained_disk: Option<RetainedDisk>,
    pub volume: Option<VolumeState>,
    /// Only for a survey, and a pod that has not finished.
    pub unready_since: Option<Time>,
}

/// A source that is present.
#[derive(Clone, Debug, PartialEq)]
pub struct SourcedTime {
    /// The index of the collect rule.
    pub rule: usize,
    /// The index into its `latestOf`.
    pub source: usize,
    /// `None` when what is there is no time.
    pub time: Option<Time>,
}

impl IdleFacts {
    pub const NONE: Self = Self {
        times: Vec::new(),
        last_rollout: None,
        managed_by: None,
        claimed_by: None,
        recorded_use: None,
        retained_disk: None,
        volume: None,
        unready_since: None,
    };
}
