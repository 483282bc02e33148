//! The requests that write or remove stamps. None depends on another, or on a delete.

use std::collections::HashSet;
use std::sync::Arc;

use crate::object::Object;
use crate::plan::{Plan, Stamping, UnusedStamping};
use crate::snapshot::Entry;

/// One patch. It has at least one of the two changes.
#[derive(Clone)]
pub struct StampStep {
    /// Its precondition is that the object still has the facts of this entry.
    pub entry: Arc<Entry>,
    pub notice: Option<Stamping>,
    pub unused: Option<UnusedStamping>,
}

#[derive(Default)]
pub struct StampSchedule {
    /// Withdrawals and repairs. They come before the deletes: a stamp that outlived its veto would cut the next notice
    /// short, and a deleted pod can no longer show that it used something.
    pub upkeep: Vec<StampStep>,
    /// New notices. They come after the deletes, so that one message can tell of both.
    pub notices: Vec<StampStep>,
    /// Objects that are seen unused for the first time, and get no notice yet. They come last.
    pub newly_unused: Vec<StampStep>,
    /// New stamps that `--only` does not allow.
    pub unreviewed: Vec<StampStep>,
}

impl StampStep {
    pub fn object(&self) -> &Object {
        &self.entry.object
    }

    /// Such a step can only ever keep an object longer.
    pub fn only_removes(&self) -> bool {
        matches!((self.notice, self.unused), (None | Some(Stamping::Withdraw), None | Some(UnusedStamping::Remove)))
    }
}

impl StampSchedule {
    /// `reviewed` has the UIDs that the saved plan of `--only` stamps.
    pub fn of(plan: &Plan, reviewed: Option<&HashSet<String>>) -> Self {
        let mut schedule = Self::default();
        for id in plan.snapshot().ids() {
            let notice = plan.stamping(id);
            let unused = plan.unused_stamping(id);
            let is_reviewed = || reviewed.is_none_or(|uids| uids.contains(&*plan.snapshot().object(id).uid));
            let steps = match (notice, unused) {
                (None, None) => continue,
                (Some(Stamping::Give(_)), _) | (None, Some(UnusedStamping::Start)) if !is_reviewed() => {
                    &mut schedule.unreviewed
                }
                (Some(Stamping::Give(_)), _) => &mut schedule.notices,
                (None, Some(UnusedStamping::Start)) => &mut schedule.newly_unused,
                _ => &mut schedule.upkeep,
            };
            steps.push(StampStep { entry: plan.snapshot().entry(id).clone(), notice, unused });
        }
        schedule.upkeep.sort_by_key(|step| !step.only_removes());
        schedule
    }

    pub fn all(&self) -> impl Iterator<Item = &StampStep> {
        self.upkeep.iter().chain(&self.notices).chain(&self.newly_unused).chain(&self.unreviewed)
    }
}
