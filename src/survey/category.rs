//! The sorts of garbage. An object is of one at most.

use std::fmt;

use serde::{Serialize, Serializer};

/// Reports list them in this order, by these names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Category {
    FinishedPods,
    FinishedRuns,
    RunningUnderFinished,
    StuckPending,
    StuckTerminating,
    BrokenWorkloads,
    UnusedConfig,
    UnusedClaims,
    SurplusClaims,
    UninstalledClaims,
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
        f.pad(match self {
            Self::FinishedPods => "FinishedPods",
            Self::FinishedRuns => "FinishedRuns",
            Self::RunningUnderFinished => "RunningUnderFinished",
            Self::StuckPending => "StuckPending",
            Self::StuckTerminating => "StuckTerminating",
            Self::UnusedConfig => "UnusedConfig",
            Self::UnusedClaims => "UnusedClaims",
            Self::SurplusClaims => "SurplusClaims",
            Self::UninstalledClaims => "UninstalledClaims",
            Self::BrokenWorkloads => "BrokenWorkloads",
            Self::ReleasedVolumes => "ReleasedVolumes",
            Self::OldReplicaSets => "OldReplicaSets",
            Self::HelmHistory => "HelmHistory",
            Self::IdleReleases => "IdleReleases",
            Self::UnknownOwners => "UnknownOwners",
        })
    }
}

impl Serialize for Category {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
