//! A read that planning asks for, and how it can fail.

use super::doubt::{Cause, Doubt};
use super::failure::Failure;
use crate::object::Query;

#[derive(Clone, Debug, PartialEq)]
pub struct Read {
    pub query: Query,
    pub need: Need,
    /// Neighbours with one stage may be read side by side. The next stage starts when they have all ended.
    pub stage: u8,
}

/// What it means when the read is forbidden. Any other failure always makes the run partial.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Need {
    /// `kube-gc rbac` grants it. Without it the run is partial.
    Granted,
    /// A kind between an owner and something that must stay, which no printed role can foresee.
    /// Some object is waiting for it, so without it the run is partial.
    Unforeseen,
    /// The same, but all that it bears on may go unchecked. Without it there is only a notice.
    IfAllowed,
    /// `--lean` reads it because a full plan might have, for the sake of another namespace. Without it nothing is said.
    Precaution,
}

/// Why a read gave no objects.
#[derive(Clone)]
pub enum ReadError {
    Forbidden(String),
    /// Reading was cut off, to leave time for deleting.
    OutOfTime,
    Other(String),
}

/// A read that failed, as the snapshot keeps it.
#[derive(Clone)]
pub struct Unread {
    /// Names the read and the cause.
    pub doubt: Doubt,
    pub is_forbidden: bool,
    pub need: Need,
}

impl Need {
    pub fn may_be_skipped(self) -> bool {
        matches!(self, Self::IfAllowed | Self::Precaution)
    }
}

impl Unread {
    /// It was forbidden, and was wanted only if allowed.
    pub fn is_skipped(&self) -> bool {
        self.is_forbidden && self.need.may_be_skipped()
    }
}

impl Read {
    pub fn granted(query: Query) -> Self {
        Self { query, need: Need::Granted, stage: 0 }
    }

    pub(super) fn failed(&self, error: ReadError) -> Unread {
        let (query, is_forbidden) = (self.query.clone(), matches!(error, ReadError::Forbidden(_)));
        let failure = match error {
            ReadError::Forbidden(_) if self.need != Need::Granted => Failure::NotGranted(query),
            ReadError::Forbidden(error) | ReadError::Other(error) => Failure::Read { query, error },
            ReadError::OutOfTime => Failure::OutOfTime(query),
        };
        Unread { doubt: Cause::Failed(failure).into(), is_forbidden, need: self.need }
    }
}

impl From<String> for ReadError {
    fn from(cause: String) -> Self {
        Self::Other(cause)
    }
}
