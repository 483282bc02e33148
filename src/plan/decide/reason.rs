//! The released name of a verdict.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::policy::Guard;

/// Reports list reasons in this order. Where no timer applies, the first reason is the most telling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    TtlAfterFinished,
    TtlAfterOwnerFinished,
    TtlAfterCreation,
    TtlAfter,
    Unused,
    Orphaned,
    ExpiryMark,
    OverThreshold,
    WithOwner,
    Held(Guard),
    NoticePending,
    NotDue,
    NotFinished,
    OwnerExists,
    UnderThreshold,
    NoRule,
}

impl Reason {
    pub fn deletes(self) -> bool {
        match self {
            Self::TtlAfterFinished
            | Self::TtlAfterOwnerFinished
            | Self::TtlAfterCreation
            | Self::TtlAfter
            | Self::Unused
            | Self::Orphaned
            | Self::ExpiryMark
            | Self::OverThreshold
            | Self::WithOwner => true,
            Self::Held(_)
            | Self::NoticePending
            | Self::NotDue
            | Self::NotFinished
            | Self::OwnerExists
            | Self::UnderThreshold
            | Self::NoRule => false,
        }
    }

    /// It goes by a rule of its own.
    #[cfg(test)]
    pub fn is_due(self) -> bool {
        self.deletes() && self != Self::WithOwner
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::TtlAfterFinished => f.pad("TTLAfterFinished"),
            Self::TtlAfterOwnerFinished => f.pad("TTLAfterOwnerFinished"),
            Self::TtlAfterCreation => f.pad("TTLAfterCreation"),
            Self::TtlAfter => f.pad("TTLAfter"),
            Self::Held(guard) => f.pad(&format!("{guard:?}")),
            other => f.pad(&format!("{other:?}")),
        }
    }
}

impl Serialize for Reason {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
