//! `kube-gc/ttl` and `kube-gc/expires`: a timer of their own, and a brake on every other timer. Other
//! cleaners' marks are a timer for the rules that name them.

use super::{Awaited, Basis, OwnTtl, Timed, Timer, Timing};
use crate::object::{Asked, Cleaner, Due, RunState};
use crate::plan::WhyKept;
use crate::plan::facts::Case;
use crate::snapshot::{Cause, Doubt};

#[derive(Clone, Debug)]
pub struct ExpiryMarks(pub Box<Mark>);

#[derive(Clone, Debug)]
pub enum Mark {
    /// With the time that kube-gc's mark gives.
    Own(Due),
    Foreign(OwnTtl),
}

impl Timed for ExpiryMarks {
    type Settings = Vec<Cleaner>;

    /// By the latest among the marks of these cleaners.
    fn timing(case @ Case { object, .. }: Case, cleaners: &Vec<Cleaner>) -> Result<Timing, Doubt> {
        let mut latest = if cleaners.contains(&Cleaner::KubeGc) { own_timer(case)? } else { None };
        for mark in object.marks().retentions.iter().filter(|it| it.cleaner.is_some_and(|it| cleaners.contains(&it))) {
            let field = mark.source.clone();
            let run_above = None;
            let until = match mark.asked {
                Asked::Until(due) => due,
                Asked::AfterItFinishes => Due::Never,
                Asked::Unreadable(problem) => return Err(Cause::UnreadableOwnTtl { run_above, field, problem }.into()),
            };
            if latest.as_ref().is_none_or(|timer| until > timer.due) {
                latest = Some(Timer::new(until, Self(Mark::Foreign(OwnTtl { until, field, run_above }).into())));
            }
        }
        Ok(latest.map_or(Timing::Idle(WhyKept::NoExpiryMark), Timing::Applies))
    }
}

/// By kube-gc's own marks. `None` when the object has none.
pub fn own_timer(Case { facts, object, .. }: Case) -> Result<Option<Timer>, Doubt> {
    let Some(expiry) = &object.marks().expiry else { return Ok(None) };
    let expiry = expiry.as_ref().map_err(|error| Cause::UnreadableExpiryMark(error.clone()))?;
    match (expiry.due(object.aged_since()), &object.state) {
        (Some(due), _) => Ok(Some(Timer::new(due, ExpiryMarks(Mark::Own(due).into())))),
        (None, RunState::Unfinished) => Ok(Some(Timer::new(Due::Never, Basis::Waiting(Awaited::ItselfForItsMark)))),
        (None, RunState::Untimed(outcome)) => Err(Cause::NoFinishTime(*outcome).into()),
        (None, RunState::Unknown(why)) => Err(facts.snapshot.doubt_about_state(object, why)),
        (None, _) => Err(Cause::NoCreationTime.into()),
    }
}

/// An expiry mark that is in the future, or unreadable, holds back every timer. Gives the timer that then counts.
pub fn held_back(case: Case, other: &Timer) -> Result<Option<Timer>, Doubt> {
    let put_off = |until| Ok(Some(other.clone().put_off(case, until, |basis| Basis::HeldBackByMark(Box::new(basis)))));
    match own_timer(case) {
        Err(doubt) if doubt.is_for_an_unreadable_mark() && other.bounds_marks(case) => put_off(Due::Never),
        Err(doubt) if other.due.reached(case.horizon()) => Err(doubt),
        Ok(Some(mark)) if mark.due > other.due && !mark.due.reached(case.facts.now) => put_off(mark.due),
        _ => Ok(None),
    }
}
