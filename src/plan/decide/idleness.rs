//! Whether an object that a rule with `unusedFor` matches is used, and if not, since when.

use super::hold::Hold;
use crate::object::Time;
use crate::snapshot::{Doubt, Id};

pub enum Idleness {
    Used(Hold),
    Unused(Unused),
    Unknown(Doubt),
}

#[derive(Clone, Copy, Debug)]
pub struct Unused {
    pub since: Time,
    pub evidence: Evidence,
}

/// What shows that the object has been unused for no longer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Evidence {
    /// It has no stamp yet, so the time is now.
    FirstSeen,
    Stamp,
    /// Kubernetes' own record, or the object's creation if that is later.
    Recorded,
    /// The finish of this run, which used it.
    Finish(Id),
}
