//! The first line: whether the object goes, with the reason that `plan` gives.

use super::case::Case;
use crate::object::Object;
use crate::plan::{Plan, Reason, Reservation};
use crate::report::wording;

pub fn of(case: &Case) -> String {
    let object = case.object;
    let (reason, message) =
        case.verdict.map_or((Reason::NoRule, wording::NO_RULE.into()), |it| (it.reason(), case.words(it)));
    if reason.deletes() {
        return format!("{object} goes at the next run ({reason}): {message}");
    }
    not_taken(case.plan, object, "stays", reason, &message, case.reservation.as_ref())
}

/// For an object that the plan does not take. `verb` is what can be said of it when nothing is in doubt.
pub fn not_taken(
    plan: &Plan,
    object: &Object,
    verb: &str,
    reason: Reason,
    message: &str,
    reservation: Option<&Reservation>,
) -> String {
    let plain = format!("{object} {verb} ({reason}): {message}");
    let cannot_tell = format!("cannot tell whether {object} goes ({reason})");
    match reservation {
        _ if object.terminating => format!("{object} is already being deleted ({reason}): kube-gc leaves it alone"),
        None => plain,
        Some(Reservation::FailedRead(doubt)) => format!("{cannot_tell}: {}", wording::doubt(plan, doubt)),
        Some(Reservation::SkippedCheck(owner, _)) => {
            format!("{cannot_tell}: kube-gc is not allowed to read {owner}, and it may go with an owner of that")
        }
        Some(Reservation::UnreadOwner(owner)) => {
            format!("{plain}; but kube-gc did not read {owner}, and it may go with an owner of that")
        }
        Some(Reservation::TerminatingAbove(above)) => {
            format!("{plain}; but {} is being deleted, and could take it", plan.snapshot().object(*above).short())
        }
    }
}
