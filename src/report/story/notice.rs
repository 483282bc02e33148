//! The section "Notice".

use super::case::Case;
use super::section::Line;
use crate::plan::{Notice, Stamping};
use crate::report::notices::way_to_keep;

pub fn lines(case: &Case) -> Vec<Line> {
    let mut lines: Vec<_> = state(case).into_iter().map(Line::Text).collect();
    if let Some(command) = case.plan.notice(case.id).and_then(|_| way_to_keep(case.plan, case.id)) {
        lines.extend([Line::Text("this command keeps it:".into()), Line::Command(command)]);
    }
    lines
}

fn state(case: &Case) -> Vec<String> {
    let next_run = case.next_run.in_words();
    let plan = case.plan;
    let given = case.object.stamps().noticed;
    if let Some(Notice { period, given, ends, .. }) = plan.notice(case.id) {
        let state = match (period, given) {
            (None, _) => format!("another rule or installation gave it, and its date holds: {ends}"),
            (Some(period), Some(given)) => format!("{period}, given at {given}"),
            (Some(period), None) => {
                format!("{period}, not given yet; {next_run} gives it, and the time above counts from now")
            }
        };
        return vec![state];
    }
    if let Some(Stamping::Withdraw) = plan.patch(case.id).and_then(|patch| patch.notice) {
        return vec![format!("{next_run} withdraws it; if the object is to go after all, it gets a full notice again")];
    }
    let Some((verdict, period)) = case.verdict.and_then(|it| Some((it, plan.policies().collect[it.rule()].notice?)))
    else {
        return Vec::new();
    };
    match given {
        Some(given) if verdict.is_due() => vec![format!("{period}, given at {given}; it has run out")],
        _ if verdict.deletes() => Vec::new(),
        _ => vec![format!("{period}; it is given {period} before the object is due, if no guard holds it then")],
    }
}
