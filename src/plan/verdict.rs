//! What happens to an object, and why.

use std::fmt;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use crate::object::Time;
use crate::policy::Guard;

#[derive(Clone, Debug)]
pub struct Verdict {
    pub reason: Reason,
    /// The collect rule that decided: for `WithOwner`, the owner's.
    pub rule: usize,
    pub due: Option<Time>,
    pub message: Arc<str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    TtlAfterFinished,
    TtlAfterOwnerFinished,
    TtlAfterCreation,
    Orphaned,
    ExpiryMark,
    OverThreshold,
    WithOwner,
    Held(Guard),
    NotDue,
    NotFinished,
    OwnerExists,
    UnderThreshold,
    NoRule,
}

impl Verdict {
    pub(super) fn new(reason: Reason, rule: usize, due: Option<Time>, message: String) -> Self {
        Self { reason, rule, due, message: message.into() }
    }

    pub(super) fn undetermined(rule: usize, cause: &str) -> Self {
        Self::new(Reason::Held(Guard::Undetermined), rule, None, cause.to_owned())
    }
}

impl Reason {
    pub fn deletes(self) -> bool {
        self <= Self::WithOwner
    }

    /// It goes by a rule of its own.
    pub fn is_due(self) -> bool {
        self < Self::WithOwner
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::TtlAfterFinished => f.pad("TTLAfterFinished"),
            Self::TtlAfterOwnerFinished => f.pad("TTLAfterOwnerFinished"),
            Self::TtlAfterCreation => f.pad("TTLAfterCreation"),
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
