//! How to keep an object that goes, or will.

use super::super::case::Case;
use crate::object::{Object, known};
use crate::plan::{Reason, Reservation};
use crate::policy::Guard;
use crate::report::notices::command_to_keep;

const MARK: &str = "kube-gc/keep=true or kube-gc/keep-until=DATE";

pub fn keep(case: &Case) -> Vec<String> {
    let is_marked = case.holds.iter().any(|hold| hold.guard() == Guard::MarkedKeep);
    if is_marked || matches!(case.reservation, Some(Reservation::SkippedCheck(..))) {
        return Vec::new();
    }
    vec![mark(case), limit_of_a_mark(case)]
}

/// For an object of a kind that the plan does not read.
pub fn keep_unread(object: &Object) -> String {
    format!(
        "to keep it, annotate its owner with {MARK}; kube-gc sees a mark on the object itself only if a rule names {}",
        object.kind
    )
}

fn mark(case: &Case) -> String {
    let (plan, kind) = (case.plan, &case.object.kind);
    if case.object.release().is_some() {
        return format!("to keep it: {}", command_to_keep(case.object));
    }
    let is_due = |id: &_| plan.verdict(*id).is_some_and(|verdict| verdict.is_due());
    let follows = case.verdict.is_some_and(|verdict| verdict.reason() == Reason::WithOwner);
    let Some(owner) = plan.carriers(case.id).find(is_due).filter(|_| follows).map(|owner| case.name(owner)) else {
        return format!("to keep it, annotate it with {MARK}");
    };
    let is_always_read = known::ALWAYS_SEEN.iter().any(|seen| kind.is(*seen))
        || plan.policies().named_kinds().any(|name| name.names(kind));
    if is_always_read {
        format!("to keep it, annotate it with {MARK}, which keeps {owner} too")
    } else {
        format!(
            "to keep it, annotate {owner} with {MARK}; kube-gc is sure to see a mark on a {kind} only if a rule names that kind"
        )
    }
}

/// A mark means nothing to Kubernetes or to other cleaners.
fn limit_of_a_mark(case: &Case) -> String {
    let snapshot = case.plan.snapshot();
    let mut lineage = case.plan.with_all_above(case.id).into_iter();
    match lineage.find_map(|id| Some((id, &snapshot.object(id).marks().retentions.first()?.source))) {
        Some((id, source)) => format!("a mark stops only kube-gc: the {source} of {} still applies", case.name(id)),
        None => "a mark stops only kube-gc: a controller or another cleaner can still delete it".into(),
    }
}
