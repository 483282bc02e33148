//! What the rules with `notice` would take if their time had come.
//!
//! An object gets its notice when nothing vetoes it. But a veto can be only another object that waits out a notice too,
//! such as the finished pod that mounted a claim. So a first plan is made in which every notice has run out, and what that
//! deletes is warned together.

use crate::object::Time;
use crate::policy::CollectId;
use crate::snapshot::{Doubt, Id, IdMap, IdSet};

/// Empty when no rule with `notice` matches anything.
#[derive(Default)]
pub struct Forecast {
    /// Each is due within its rule's `notice`, or by a date that was announced, and nothing else is in its way.
    pub warned: IdMap<Warned>,
    /// Those of them that go although they have a mark, by `maxDelay`.
    pub overruled: IdSet,
    /// They are due, and their notice has not run out. Each holds what is above it.
    pub pending: IdSet,
    /// The owners that rules link to those, each with one of them.
    pub linked_to_pending: Vec<(Id, Id)>,
    /// They might be pending, if they could be judged.
    pub perhaps_pending: IdMap<Doubt>,
    /// A read that failed or was not made leaves open whether they would go. Their stamps stay as they are.
    pub unsettled: IdSet,
    /// Only a doubt keeps them, which further reads may settle.
    pub waiting_for_reads: Vec<Id>,
}

#[derive(Clone, Copy)]
pub struct Warned {
    pub rule: CollectId,
    /// By that rule's timer alone.
    pub due: Time,
}
