//! The first line: whether the object goes, with the reason that `plan` gives.

use super::NextRun;
use super::case::Case;
use super::page::{Answer, Headline};
use crate::object::Object;
use crate::plan::{Plan, Reason, Reservation};
use crate::report::wording;

pub fn of(case: &Case) -> Headline {
    let object = case.object;
    let rule = case.verdict.map(|it| case.plan.policies().collect[it.rule()].name.clone());
    let (reason, message) = case
        .verdict
        .map_or_else(|| (Reason::NoRule, wording::no_verdict(case.plan, case.id)), |it| (it.reason(), case.words(it)));
    let headline = match reason.deletes() {
        true => goes(object, case.next_run, reason, &message),
        false => not_taken(case.plan, object, Answer::Stays, reason, &message, case.reservation.as_ref()),
    };
    Headline { rule, due_at: case.verdict.and_then(|verdict| verdict.due()), ..headline }
}

pub fn goes(object: &Object, next_run: NextRun, reason: Reason, message: &str) -> Headline {
    Headline::new(
        Answer::Goes,
        reason,
        format!("{} goes at {} ({reason}): {message}", object.label(), next_run.in_words()),
    )
}

/// For an object that the plan does not take. `answer` is what can be said of it when nothing is in doubt.
pub fn not_taken(
    plan: &Plan,
    object: &Object,
    answer: Answer,
    reason: Reason,
    message: &str,
    reservation: Option<&Reservation>,
) -> Headline {
    let name = object.label();
    let verb = if answer == Answer::NoVerdict { "has no verdict" } else { "stays" };
    let plain = format!("{name} {verb} ({reason}): {message}");
    let cannot_tell = |cause| (Answer::Unknown, format!("cannot tell whether {name} goes ({reason}): {cause}"));
    let (answer, text) = match reservation {
        _ if object.terminating => {
            (Answer::Terminating, format!("{name} is already being deleted ({reason}): kube-gc leaves it alone"))
        }
        None => (answer, plain),
        Some(Reservation::FailedRead(doubt)) => cannot_tell(wording::doubt(plan, doubt)),
        Some(Reservation::TerminatingAbove(above)) => {
            let above = plan.snapshot().object(*above).short();
            (answer, format!("{plain}. It may still go with {above}, which is being deleted"))
        }
    };
    Headline::new(answer, reason, text)
}
