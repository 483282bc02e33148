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
    let (deletions, mut ledger) = (plan.deletions(), Ledger::new(plan));
    let (mut selected, most) = (Vec::new(), max_deletions.unwrap_or(usize::MAX));
    for group in deletions.chunk_by(|a, b| a.cycle.is_some() && a.cycle == b.cycle) {
        for deletion in group {
            let why = match reviewed.and_then(|uids| unreviewed(plan, deletion.id, uids)) {
                Some(why) => why,
                None if group.len() > most.max(1) => {
                    format!("it is one of {} that must go together, which --max-deletions does not allow", group.len())
                }
                None if selected.len() + group.len() > most => "--max-deletions was reached".to_owned(),
                None => continue,
            };
            ledger.block_owners(plan, plan, deletion.id, Fate::Deferred, &why);
            ledger.set(deletion.id, Fate::Deferred, why);
        }
        for deletion in group {
            match (ledger.fate(deletion.id), ledger.blocked(deletion.id)) {
                (None, None) => selected.push(*deletion),
                (None, Some((fate, why))) => ledger.set(deletion.id, fate, why),
                (Some(_), _) => {}
            }
        }
    }
    (selected, ledger)
}

fn unreviewed(plan: &Plan, id: Id, uids: &HashSet<String>) -> Option<String> {
    let object = |id| plan.snapshot().object(id);
    Some(match beyond(plan, id, |id| uids.contains(&*object(id).uid))? {
        other if other == id => "it is not in the saved plan".to_owned(),
        other => format!("{}, which would go with it, is not in the saved plan", object(other).short()),
    })
}

/// Something that deleting the object would remove, and that is not allowed to go.
pub(super) fn beyond(plan: &Plan, id: Id, allowed: impl Fn(Id) -> bool) -> Option<Id> {
    let terminating = |id: &Id| plan.snapshot().object(*id).terminating;
    [id].into_iter().chain(plan.goes_with(id)).filter(|id| !terminating(id)).find(|id| !allowed(*id))
}
