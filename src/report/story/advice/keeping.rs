//! How to keep an object that goes, or will.

use super::super::case::Case;
use crate::plan::{Guard, Reason};
use crate::report::notices::{BEYOND_MARKS, command_to_keep, way_to_keep};

const MARK: &str = "kube-gc/keep=true or kube-gc/keep-until=DATE";

pub fn keep(case: &Case) -> Vec<String> {
    let is_marked = case.holds.iter().any(|hold| hold.guard() == Guard::MarkedKeep);
    match case.plan.bound_on_marks(case.id) {
        Some(_) if way_to_keep(case.plan, case.id).is_none() => {
            vec![format!("no mark keeps it any longer; to keep it, {BEYOND_MARKS}")]
        }
        _ if is_marked => Vec::new(),
        Some(bound) => {
            vec![format!("{}; the rule's maxDelay ends that at {}", mark(case), bound.ends), limit_of_a_mark(case)]
        }
        None => vec![mark(case), limit_of_a_mark(case)],
    }
}

/// For an object that the plan had no cause to read. It is read before an owner of it goes.
pub fn keep_unread() -> String {
    format!("to keep it, annotate it with {MARK}, which keeps its owners too")
}

fn mark(case: &Case) -> String {
    let plan = case.plan;
    if case.object.release().is_some() {
        return format!("to keep it: {}", command_to_keep(case.object));
    }
    let is_due = |id: &_| plan.verdict(*id).is_some_and(|verdict| verdict.is_due());
    let follows = case.verdict.is_some_and(|verdict| verdict.reason() == Reason::WithOwner);
    let Some(owner) = plan.carriers(case.id).find(is_due).filter(|_| follows).map(|owner| case.name(owner)) else {
        return format!("to keep it, annotate it with {MARK}");
    };
    format!("to keep it, annotate it with {MARK}, which keeps {owner} too")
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
