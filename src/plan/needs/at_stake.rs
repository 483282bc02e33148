//! Which objects are worth further reads, as far as can be told without a plan.

use crate::snapshot::{Id, Role, Snapshot, Target};

/// A collect rule may match it, or it may go with an owner or a Helm release.
pub fn could_go(snapshot: &Snapshot, id: Id) -> bool {
    is_candidate(snapshot, id)
        || snapshot.has_role(id, Role::Member)
        || (!snapshot.object(id).owners.is_empty() && snapshot.in_scope(snapshot.object(id)))
}

/// A collect rule may match it, and `-n` does not leave it out.
pub fn is_candidate(snapshot: &Snapshot, id: Id) -> bool {
    let entry = snapshot.entry(id);
    entry.matches.iter().any(|found| matches!(found.target, Target::Collect(_))) && snapshot.in_scope(&entry.object)
}
