//! What a later plan makes of the first schedule.

use std::collections::HashSet;
use std::sync::Arc;

use super::{Action, Phase, Planned, Schedule, Topic, Wording, patches_of};
use crate::plan::{Patch, Plan, Reason, Stamping};
use crate::snapshot::Id;

pub struct Revision {
    /// It can have deletes that the first has not. Those are left for the next run, but others may have to follow them.
    /// It also has all that this plan would record, such as a use that has just begun.
    pub schedule: Schedule,
    /// What the first schedule does in some phase, and this one does not, or not by a step of its own any more.
    pub dropped: Vec<(Phase, Arc<Planned>, Dropped)>,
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
    /// Somebody else has changed its stamps.
    Restamped,
    /// It no longer needs this patch.
    Unneeded,
}

impl Revision {
    pub fn of(plan: &Plan, first: &Schedule, wording: Wording) -> Self {
        fn deleted_uids(schedule: &Schedule) -> HashSet<&str> {
            schedule.steps.iter().filter(|step| step.phase() == Phase::Deletes).map(|step| step.target.uid()).collect()
        }
        let first_deletes = deleted_uids(first);
        let schedule =
            Schedule::of_deletes(plan, wording, |id| !first_deletes.contains(&*plan.snapshot().object(id).uid));
        let deletes = deleted_uids(&schedule);
        let still_goes = |planned: &Planned| match first_deletes.contains(planned.uid()) {
            true => deletes.contains(planned.uid()),
            false => plan.snapshot().counterpart(planned.object()).is_some_and(|id| plan.deletes(id)),
        };
        let removed = first.steps.iter().flat_map(|step| step.all_that_goes()).filter(|it| it.grounds.is_some());
        let mut dropped = Vec::from_iter(
            removed
                .filter(|it| !still_goes(it))
                .map(|it| (Phase::Deletes, it.clone(), why_it_stays(plan, it, wording))),
        );
        let mut patches = Vec::from_iter(patches_of(plan).filter(|(_, patch)| patch.only_records()));
        for step in first.steps.iter().filter(|step| !step.only_records()) {
            let Action::Patch(patch) = &step.action else { continue };
            match if_still_to_be_patched(plan, &step.target, patch, wording) {
                Ok(id) => patches.push((id, patch.clone())),
                Err(why) => dropped.push((step.phase(), step.target.clone(), why)),
            }
        }
        Self { schedule: schedule.with_patches(plan, patches.into_iter()), dropped }
    }
}

fn why_it_stays(plan: &Plan, planned: &Planned, wording: Wording) -> Dropped {
    let id = match find(plan, planned, wording) {
        Ok(id) => id,
        Err(dropped) => return dropped,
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

/// A patch stands as it was planned and announced, or not at all.
fn if_still_to_be_patched(plan: &Plan, planned: &Planned, patch: &Patch, wording: Wording) -> Result<Id, Dropped> {
    let id = find(plan, planned, wording)?;
    let stands = |now: Patch| match (patch.notice, now.notice) {
        (Some(Stamping::Give(then)), Some(Stamping::Give(now))) => then.rule == now.rule,
        (Some(Stamping::Mend(_)), Some(Stamping::Mend(_))) => true,
        (Some(_), _) => false,
        (None, _) => (now.unused, now.leaves_the_bin) == (patch.unused, patch.leaves_the_bin),
    };
    match plan.verdict(id) {
        _ if patch.is_overtaken(planned.object().stamps(), plan.snapshot().object(id).stamps()) => {
            Err(Dropped::Restamped)
        }
        _ if plan.patch(id).is_some_and(stands) => Ok(id),
        Some(verdict) if verdict.is_undetermined() => {
            Err(Dropped::Undetermined(wording(plan, Topic::Verdict(id, verdict)).into()))
        }
        _ => Err(Dropped::Unneeded),
    }
}

fn find(plan: &Plan, planned: &Planned, wording: Wording) -> Result<Id, Dropped> {
    let snapshot = plan.snapshot();
    let object = planned.object();
    snapshot.counterpart(object).ok_or_else(|| match snapshot.certain_of(&object.query()) {
        Err(doubt) => Dropped::Undetermined(wording(plan, Topic::Doubt(&doubt)).into()),
        Ok(()) if snapshot.find(&object.kind, object.namespace(), &object.name).is_some() => Dropped::Replaced,
        Ok(()) => Dropped::Gone,
    })
}
