//! Whether an object may go now, or get its notice, when little but the object itself has been read.

use crate::object::Due;
use crate::plan::facts::{Case, LinkedOwners};
use crate::plan::triggers::{self, Prospect};
use crate::plan::{Hold, Plan};
use crate::snapshot::Id;

/// The answer is no only for a cause that no further read can remove.
pub fn may_go_by_a_timer(scouted: &Plan, id: Id) -> bool {
    let prospects = scouted.facts.collect_rules(id).map(|(rule, doubt)| {
        let case = scouted.facts.case(id, rule.id);
        (case, if doubt.is_some() { Prospect::InDoubt } else { triggers::prospect(case) })
    });
    let prospects = Vec::from_iter(prospects);
    let with = |wanted| prospects.iter().filter(move |(_, prospect)| *prospect == wanted).map(|(case, _)| *case);
    // At one priority the later time decides, and a rule with a long notice can be the later one.
    let is_overruled = |Case { rule, .. }| {
        with(Prospect::Waits).any(|other| (other.rule.priority, rule.notice.is_none()) > (rule.priority, false))
    };
    let is_held = |case: Case| {
        let case = Case { marks_end: case.rule.max_delay.map_or(Due::Never, |_| Due::At(scouted.facts.now)), ..case };
        scouted.guards.ask(case, &LinkedOwners::default(), &|_| true).holds().iter().any(Hold::outlasts_further_reads)
    };
    let is_marked_for_later = |case: Case| {
        let horizon = case.rule.notice_horizon(scouted.facts.now);
        case.rule.max_delay.is_none()
            && matches!(triggers::own_timer(case), Ok(Some(mark)) if !mark.due.reached(horizon))
    };
    with(Prospect::InDoubt).next().is_some()
        || with(Prospect::MayBeDue).any(|case| !is_overruled(case) && !is_marked_for_later(case) && !is_held(case))
}
