//! `deferToOwnTTL`: the time that an object, or a run above it, asks for itself.

use super::{Basis, Timer, Timing};
use crate::object::{Asked, Due};
use crate::plan::facts::{Case, Facts, LinkedOwners, closure};
use crate::policy::{Collect, Ignorable};
use crate::snapshot::{Cause, Doubt, Id};

/// The time that a field or another cleaner's mark asks for.
#[derive(Clone, Debug)]
pub struct OwnTtl {
    pub until: Due,
    pub field: String,
    /// The run that has the field, unless the object itself does.
    pub run_above: Option<Id>,
}

/// The timer, put off until the time that the object or a run above it asks for.
pub fn deferred(case: Case, timer: Timer) -> Timing {
    match latest_request(case, &timer.owners) {
        Err(_) if timer.bounds_marks(case) => Timing::Applies(timer.put_off(case, Due::Never, |basis| basis)),
        Err(doubt) if timer.due.reached(case.horizon()) => Timing::Unknown(doubt),
        Ok(Some(own_ttl)) if own_ttl.until > timer.due => {
            Timing::Applies(timer.put_off(case, own_ttl.until, |basis| Basis::Deferred(Box::new((basis, own_ttl)))))
        }
        _ => Timing::Applies(timer),
    }
}

/// The latest of the requests. `linked` are the owners that the rule found, which count as above the object.
fn latest_request(Case { facts, id, rule, .. }: Case, linked: &LinkedOwners) -> Result<Option<OwnTtl>, Doubt> {
    let telling = linked.witnesses("the time that they ask for", |owners| {
        let request = |owner: &Id| latest_among(facts, None, &[*owner], rule);
        let unreadable = owners.iter().find(|owner| request(owner).is_err());
        // Of equals, the first.
        let latest = owners.iter().rev().max_by_key(|owner| request(owner).ok().flatten().map(|it| it.until));
        unreadable.into_iter().chain(latest).copied().collect()
    });
    latest_among(facts, Some(id), &telling, rule)
}

fn latest_among(facts: &Facts, itself: Option<Id>, owners: &[Id], rule: &Collect) -> Result<Option<OwnTtl>, Doubt> {
    let lineage = itself.iter().chain(owners).copied().filter(|id| facts.ancestry.asking_for_a_time.contains(id));
    let mut latest: Option<OwnTtl> = None;
    for asker in closure(lineage, |id| facts.graph.runs_above(id)) {
        let object = facts.object(asker);
        let is_itself = Some(asker) == itself;
        for retention in &object.marks().retentions {
            let run_above = (!is_itself).then_some(asker);
            let field = || retention.source.clone();
            let unfinished_guard = if is_itself { Ignorable::Active } else { Ignorable::ActiveOwner };
            let until = match retention.asked {
                // A guard holds it in these two cases, and is the more telling reason.
                Asked::Until(Due::Never) if is_itself && object.marks().has_foreign_keep() => continue,
                Asked::AfterItFinishes if !rule.ignores(unfinished_guard) => continue,
                Asked::AfterItFinishes => Due::Never,
                Asked::Until(due) => due,
                Asked::Unreadable(problem) => {
                    return Err(Cause::UnreadableOwnTtl { run_above, field: field(), problem }.into());
                }
            };
            if latest.as_ref().is_none_or(|latest| until > latest.until) {
                latest = Some(OwnTtl { until, field: field(), run_above });
            }
        }
    }
    Ok(latest)
}
