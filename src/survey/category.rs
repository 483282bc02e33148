//! The sorts of garbage. An object is of one at most.

use std::fmt;

use serde::Serialize;

/// Reports list them in this order, by these names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub enum Category {
    FinishedPods,
    FinishedRuns,
    RunningUnderFinished,
    StuckPending,
    StuckTerminating,
    UnusedConfig,
    UnusedClaims,
    ReleasedVolumes,
    OldReplicaSets,
    HelmHistory,
    IdleReleases,
    UnknownOwners,
}

impl Category {
    /// The default set has rules for such objects too, and preserves some. So no other policy should take them without it.
    pub(super) fn is_of_runs(self) -> bool {
        matches!(self, Self::FinishedPods | Self::FinishedRuns | Self::RunningUnderFinished | Self::StuckPending)
    }
}

impl fmt::Display for Category {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&format!("{self:?}"))
    }
}
