//! The section "When". It promises a time only where nothing known stands in the way.

use super::case::Case;
use crate::object::{Span, Time};
use crate::plan::{Guard, Reason, Reservation, Timing, Verdict, WhyKept};
use crate::policy::{CollectId, Trigger};

/// The run that will do what is due.
#[derive(Clone, Copy)]
pub enum NextRun {
    AsUsual,
    AfterThePause,
}

impl NextRun {
    pub(super) fn in_words(self) -> &'static str {
        match self {
            Self::AsUsual => "the next run",
            Self::AfterThePause => "the first run after the pause",
        }
    }
}

pub fn lines(case: &Case) -> Vec<String> {
    if case.plan.deletes(case.id) {
        return vec![format!("at {}", case.next_run.in_words())];
    }
    if case.object.terminating {
        return vec!["once Kubernetes has finished deleting it".into()];
    }
    let own = case.verdict.map_or_else(|| NEVER.into(), |verdict| by_its_verdict(case, verdict));
    let own = match case.reservation {
        Some(Reservation::FailedRead(_)) => {
            format!("cannot tell. Going by what could be read: {own}")
        }
        _ => own,
    };
    [Some(own), by_a_threshold(case), with_an_owner(case)].into_iter().flatten().collect()
}

const NEVER: &str = "no rule sets a time for it";

fn by_its_verdict(case: &Case, verdict: &Verdict) -> String {
    let now = case.plan.snapshot().now;
    let preserved_until = case.plan.preserved_until(case.id);
    let ends_by_itself = |guard| guard == Guard::Preserved && preserved_until.is_some();
    let is_guarded = case.holds.iter().any(|hold| !ends_by_itself(hold.guard()));
    let is_by_threshold = case.trigger(verdict.rule()).threshold().is_some();
    let at = |time: Time| {
        let proviso = match (is_guarded, is_by_threshold) {
            (true, _) => ", at the earliest; a guard below may still keep it then",
            (false, true) => ", if the threshold is still exceeded then",
            (false, false) => "",
        };
        format!("at {time}, in {}{proviso}", time.since(now))
    };
    match (verdict.reason(), verdict.due()) {
        (Reason::Held(Guard::Preserved), _) if let Some(end) = preserved_until.filter(|_| !is_guarded) => {
            format!("not while a preserve rule holds it, which ends by {end}, in {}", end.since(now))
        }
        (Reason::Held(Guard::MarkedKeep | Guard::Cascade), _)
            if let Some(bound) = case.plan.bound_on_marks(case.id).filter(|it| it.cuts_a_mark_short) =>
        {
            format!(
                "not before its mark runs out, at {}, in {}; a notice comes first",
                bound.ends,
                bound.ends.since(now)
            )
        }
        (Reason::Held(Guard::Undetermined), _) => "not until it can be judged".into(),
        (Reason::Held(_), _) => format!("not while the guard {} holds it", verdict.reason()),
        (_, Some(due)) => {
            // No notice is given while a preserve rule holds the object.
            let notice = case.plan.policies().collect[verdict.rule()].notice.unwrap_or(Span::ZERO);
            at(preserved_until.map_or(due, |end| end.saturating_plus(notice).max(due)))
        }
        (Reason::NotFinished, _) => match case.trigger(verdict.rule()) {
            Trigger::AfterOwnerFinished { .. } => "not before all its owners have finished".into(),
            _ => "not before it has finished".into(),
        },
        (Reason::OwnerExists, _) => "not before its owner is gone".into(),
        (Reason::UnderThreshold, _) => "not before the threshold is exceeded, and it is among the oldest".into(),
        _ => NEVER.into(),
    }
}

/// A threshold overrides every TTL, but not a notice that has been given.
fn by_a_threshold(case: &Case) -> Option<String> {
    let verdict = case.verdict.filter(|verdict| matches!(verdict.reason(), Reason::NotDue | Reason::NoticePending))?;
    case.plan.notice(case.id).is_none_or(|notice| notice.given.is_none()).then_some(())?;
    let counts_it = |(rule, timing): &(CollectId, Timing)| {
        *rule != verdict.rule() && matches!(timing, Timing::Idle(WhyKept::UnderThreshold(_)))
    };
    let (rule, _) = case.plan.timings(case.id).into_iter().find(counts_it)?;
    Some(format!("perhaps sooner, if {} is exceeded", case.plan.policies().collect[rule].name))
}

fn with_an_owner(case: &Case) -> Option<String> {
    let plan = case.plan;
    let now = case.plan.snapshot().now;
    let owners = plan.with_all_above(case.id).into_iter().filter(|owner| *owner != case.id);
    let times = owners.filter_map(|owner| Some((plan.verdict(owner)?.due().filter(|due| *due > now)?, owner)));
    let (due, owner) = times.min()?;
    let is_sooner = case.verdict.and_then(Verdict::due).is_none_or(|own| due < own);
    is_sooner.then(|| format!("it may go with {}, which is due at {due}", case.name(owner)))
}
