//! A read that planning asks for, and how it can fail.

use super::doubt::{Cause, Doubt};
use super::failure::{Failure, Tolerance};
use crate::object::Query;

#[derive(Clone, Debug, PartialEq)]
pub struct Read {
    pub query: Query,
    /// It is made only because every kind is looked at. Most such lists are empty, and an empty one is not followed.
    pub is_a_look: bool,
    /// Neighbours with one stage may be read side by side. The next stage starts when they have all ended.
    pub stage: u8,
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
    /// As of the last settling.
    pub tolerance: Tolerance,
}

impl Read {
    pub fn of(query: Query) -> Self {
        Self { query, is_a_look: false, stage: 0 }
    }

    pub fn look(query: Query) -> Self {
        Self { is_a_look: true, ..Self::of(query) }
    }
}

impl Unread {
    pub(super) fn new(query: &Query, error: ReadError) -> Self {
        let query = query.clone();
        let is_forbidden = matches!(error, ReadError::Forbidden(_));
        let failure = match error {
            ReadError::Forbidden(error) => Failure::Forbidden { query, error },
            ReadError::Other(error) => Failure::Read { query, error },
            ReadError::OutOfTime => Failure::OutOfTime(query),
        };
        Self { doubt: Cause::Failed(failure).into(), is_forbidden, tolerance: Tolerance::Impossible }
    }

    pub fn is_tolerated(&self) -> bool {
        self.tolerance == Tolerance::Granted
    }
}

impl From<String> for ReadError {
    fn from(cause: String) -> Self {
        Self::Other(cause)
    }
}
