//! A read that planning asks for, and how it can fail.

use super::doubt::{Cause, Doubt};
use super::failure::Failure;
use crate::object::Query;

#[derive(Clone, Debug, PartialEq)]
pub struct Read {
    pub query: Query,
    pub need: Need,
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
}

/// Why a read gave no objects.
#[derive(Clone)]
pub struct ReadError {
    pub cause: String,
    pub is_forbidden: bool,
}

/// A read that failed, as the snapshot keeps it.
#[derive(Clone)]
pub struct Unread {
    /// Names the read and the cause.
    pub doubt: Doubt,
    pub is_forbidden: bool,
    /// It was forbidden, and was wanted only if allowed.
    pub is_skipped: bool,
}

impl Read {
    pub fn granted(query: Query) -> Self {
        Self { query, need: Need::Granted }
    }

    pub(super) fn failed(&self, ReadError { cause, is_forbidden }: ReadError) -> Unread {
        let query = self.query.clone();
        let failure = match (is_forbidden, self.need) {
            (true, Need::Unforeseen | Need::IfAllowed) => Failure::NotGranted(query),
            _ => Failure::Read { query, error: cause },
        };
        Unread {
            doubt: Cause::Failed(failure).into(),
            is_forbidden,
            is_skipped: is_forbidden && self.need == Need::IfAllowed,
        }
    }
}

impl From<String> for ReadError {
    fn from(cause: String) -> Self {
        Self { cause, is_forbidden: false }
    }
}
