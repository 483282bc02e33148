//! Applies `--only` and `--max-deletions` to a plan's deletions.

use std::collections::HashSet;

use super::{Fate, Ledger};
use crate::plan::{Deletion, Plan};
use crate::snapshot::Id;

/// The deletions that a run will attempt, and the ledger with the others deferred.
pub fn select(
    plan: &Plan,
    reviewed: Option<&HashSet<String>>,
    max_deletions: Option<usize>,
) -> (Vec<Deletion>, Ledger) {
    let (mut deletions, mut ledger) = (plan.deletions(), Ledger::new(plan));
    if let Some(uids) = reviewed {
        for deletion in &deletions {
            let why = match beyond(plan, deletion.id, |id| uids.contains(&*plan.snapshot().object(id).uid)) {
                None => continue,
                Some(id) if id == deletion.id => "it is not in the saved plan".to_owned(),
                Some(id) => {
                    let name = plan.snapshot().object(id).short();
                    format!("{name}, which would go with it, is not in the saved plan")
                }
            };
            ledger.block_owners(plan, plan, deletion.id, Fate::Deferred, &why);
            ledger.set(deletion.id, Fate::Deferred, why);
        }
        drop_deferred(&mut deletions, &mut ledger);
    }
    for deletion in deletions.split_off(max_deletions.unwrap_or(usize::MAX).min(deletions.len())) {
        let why = "--max-deletions was reached";
        // The order puts every other owner behind the cut too. A cycle that the cut splits must still make progress.
        if deletion.is_in_a_cycle() && !plan.takes_dependents(deletion.id) {
            ledger.block_owners(plan, plan, deletion.id, Fate::Deferred, why);
        }
        ledger.set(deletion.id, Fate::Deferred, why);
    }
    drop_deferred(&mut deletions, &mut ledger);
    (deletions, ledger)
}

fn drop_deferred(deletions: &mut Vec<Deletion>, ledger: &mut Ledger) {
    deletions.retain(|deletion| {
        if let (None, Some((fate, why))) = (ledger.fate(deletion.id), ledger.blocked(deletion.id)) {
            ledger.set(deletion.id, fate, why);
        }
        ledger.fate(deletion.id).is_none()
    });
}

/// Something that deleting the object would remove, and that is not allowed to go.
pub(super) fn beyond(plan: &Plan, id: Id, allowed: impl Fn(Id) -> bool) -> Option<Id> {
    let terminating = |id: &Id| plan.snapshot().object(*id).terminating;
    [id].into_iter().chain(plan.goes_with(id)).filter(|id| !terminating(id)).find(|id| !allowed(*id))
}
