//! One thing to change in a second plan, to see what that would do.

use crate::object::Time;
use crate::policy::Ignorable;
use crate::snapshot::Id;

/// A change that a user could make. Each `rule` is the index of a collect rule.
pub enum Amendment {
    /// The guard is added to the rule's `ignoreGuards`.
    Ignore { rule: usize, guard: Ignorable },
    /// The rule's policy names the system namespace in `namespaces.include`.
    Include { rule: usize, namespace: String },
    /// The rule's TTLs are cut, so that what it would make due by this time is due now.
    Shorten { rule: usize, due_by: Time },
    /// The preserve rule with this index is removed.
    DropPreserve(usize),
    /// These objects lose their keep marks.
    Unmark(Vec<Id>),
}
