//! The section "Notice".

use super::case::Case;
use crate::plan::{Notice, Stamping};
use crate::report::notices::command_to_keep;

pub fn lines(case: &Case) -> Vec<String> {
    let (plan, given) = (case.plan, case.object.stamps().noticed);
    if let Some(Notice { period, given, .. }) = plan.notice(case.id) {
        let state = match given {
            Some(given) => format!("{period}, given at {given}"),
            None => format!("{period}, not given yet; the next run gives it, and the time below counts from now"),
        };
        return vec![state, format!("this keeps it: {}", command_to_keep(case.object))];
    }
    if let Some(Stamping::Withdraw) = plan.stamping(case.id) {
        return vec!["the next run withdraws it; if the object is to go after all, it gets a full notice again".into()];
    }
    let Some((verdict, period)) = case.verdict.and_then(|it| Some((it, plan.policies().collect[it.rule()].notice?)))
    else {
        return Vec::new();
    };
    match given {
        Some(given) if verdict.is_due() => vec![format!("{period}, given at {given}; it has run out")],
        _ if verdict.deletes() => Vec::new(),
        _ => vec![format!("{period}; it gets that once it is within {period} of being due and no guard holds it")],
    }
}
