//! What a later plan makes of the first schedule.

use std::collections::HashSet;
use std::sync::Arc;

use super::step::{Planned, Schedule};
use super::wording::{Topic, Wording};
use crate::plan::{Plan, Reason};

pub struct Revision {
    /// It can have steps that the first has not. Those are left for the next run, but others may have to follow them.
    pub schedule: Schedule,
    /// What the first schedule removes and this one does not, or not by a step of its own any more.
    pub dropped: Vec<(Arc<Planned>, Dropped)>,
}

#[derive(Clone, Debug)]
pub enum Dropped {
    Gone,
    /// Another object has its name.
    Replaced,
    /// With the message of the verdict.
    Kept(Arc<str>),
    /// It could not be read or judged, for this cause.
    Undetermined(Arc<str>),
    /// It now goes only with an owner.
    LeftToItsOwner,
    Unmatched,
}

impl Revision {
    pub fn of(plan: &Plan, first: &Schedule, wording: Wording) -> Self {
        fn uids(schedule: &Schedule) -> HashSet<&str> {
            schedule.steps.iter().map(|step| step.target.uid()).collect()
        }
        let first_steps = uids(first);
        let schedule =
            Schedule::with_no_step_for(plan, wording, |id| !first_steps.contains(&*plan.snapshot().object(id).uid));
        let steps = uids(&schedule);
        let still_goes = |planned: &Planned| match first_steps.contains(planned.uid()) {
            true => steps.contains(planned.uid()),
            false => plan.snapshot().counterpart(planned.object()).is_some_and(|id| plan.deletes(id)),
        };
        let removed = first.steps.iter().flat_map(|step| step.all_that_goes()).filter(|it| it.grounds.is_some());
        let dropped =
            removed.filter(|it| !still_goes(it)).map(|it| (it.clone(), why_dropped(plan, it, wording))).collect();
        Self { schedule, dropped }
    }
}

fn why_dropped(plan: &Plan, planned: &Planned, wording: Wording) -> Dropped {
    let snapshot = plan.snapshot();
    let object = planned.object();
    let Some(id) = snapshot.counterpart(object) else {
        return match snapshot.certain_of(&object.query()) {
            Err(doubt) => Dropped::Undetermined(wording(plan, Topic::Doubt(&doubt)).into()),
            Ok(()) if snapshot.find(&object.kind, object.namespace(), &object.name).is_some() => Dropped::Replaced,
            Ok(()) => Dropped::Gone,
        };
    };
    match plan.verdict(id) {
        Some(verdict) if verdict.is_undetermined() => {
            Dropped::Undetermined(wording(plan, Topic::Verdict(id, verdict)).into())
        }
        Some(verdict) if verdict.deletes() => Dropped::LeftToItsOwner,
        Some(verdict) => Dropped::Kept(wording(plan, Topic::Verdict(id, verdict)).into()),
        None if planned.grounds.as_ref().is_some_and(|it| it.reason == Reason::WithOwner) => Dropped::LeftToItsOwner,
        None => Dropped::Unmatched,
    }
}
