//! What two plans of one cluster disagree on, for `--compare`.

use serde::Serialize;

use crate::object::Span;
use crate::plan::{Plan, Reason};
use crate::snapshot::Id;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Change {
    NewlyDeleted,
    NewlyKept,
    /// It will go after a notice, and would have stayed.
    NewlyNoticed,
    /// These three are for an object that stays for now either way, under a rule with `unusedFor` or `notice`.
    DueSooner,
    DueLater,
    NoticeChanged,
}

/// From the mildest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Prospect {
    Stays,
    GoesAfterItsNotice,
    Goes,
}

/// Each object is given by a plan that has it, and its id there.
pub fn between<'a>(earlier: &'a Plan<'a>, plan: &'a Plan<'a>) -> impl Iterator<Item = (&'a Plan<'a>, Id, Change)> {
    let harsher_or_moved = pairs(plan, earlier).filter_map(move |(id, then)| {
        let change = match prospect(plan, Some(id)) {
            now if now < prospect(earlier, then) => return None,
            now if now == prospect(earlier, then) => change_of_time(earlier, then?, plan, id)?,
            Prospect::Goes => Change::NewlyDeleted,
            _ => Change::NewlyNoticed,
        };
        Some((plan, id, change))
    });
    let milder = pairs(earlier, plan).filter(move |(then, now)| prospect(earlier, Some(*then)) > prospect(plan, *now));
    harsher_or_moved.chain(milder.map(move |(id, _)| (earlier, id, Change::NewlyKept)))
}

pub fn notice_period(plan: &Plan, id: Id) -> Option<Span> {
    plan.policies().collect[plan.verdict(id)?.rule()].notice
}

fn pairs<'a>(one: &'a Plan, other: &'a Plan) -> impl Iterator<Item = (Id, Option<Id>)> {
    one.snapshot().ids().map(|id| (id, other.snapshot().counterpart(one.snapshot().object(id))))
}

fn prospect(plan: &Plan, id: Option<Id>) -> Prospect {
    match id {
        Some(id) if plan.deletes(id) => Prospect::Goes,
        Some(id) if plan.notice(id).is_some() => Prospect::GoesAfterItsNotice,
        _ => Prospect::Stays,
    }
}

/// `--at` cannot show these, as it takes the stamps as they are now.
fn change_of_time(earlier: &Plan, then: Id, plan: &Plan, id: Id) -> Option<Change> {
    let waiting = |plan: &Plan, id| {
        let verdict = plan.verdict(id).filter(|it| matches!(it.reason(), Reason::NotDue | Reason::NoticePending))?;
        let due = verdict.due().filter(|due| plan.lasting_hold(id, *due).is_none());
        Some((due, plan.policies().collect[verdict.rule()].writes_stamps()))
    };
    let (was_due, was_stamped) = waiting(earlier, then).unwrap_or_default();
    let (is_due, is_stamped) = waiting(plan, id).unwrap_or_default();
    match (was_due, is_due) {
        _ if !was_stamped && !is_stamped => None,
        (None, None) => None,
        (was, Some(is)) if was.is_none_or(|was| is < was) => Some(Change::DueSooner),
        (was, is) if was != is => Some(Change::DueLater),
        _ => (notice_period(earlier, then) != notice_period(plan, id)).then_some(Change::NoticeChanged),
    }
}
