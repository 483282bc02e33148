//! The requests that write or remove stamps. None depends on another, or on a delete.

use std::collections::HashSet;
use std::sync::Arc;

use crate::object::Object;
use crate::plan::{Plan, Stamping};
use crate::snapshot::Entry;

#[derive(Clone)]
pub struct StampStep {
    /// Its precondition is that the object still has the facts of this entry.
    pub entry: Arc<Entry>,
    pub stamping: Stamping,
}

#[derive(Default)]
pub struct StampSchedule {
    /// Withdrawals and repairs. They come before the deletes: a stamp that outlived its veto would cut the next notice
    /// short.
    pub upkeep: Vec<StampStep>,
    /// New notices. They come after the deletes, so that one message can tell of both.
    pub notices: Vec<StampStep>,
    /// New notices that `--only` does not allow.
    pub unreviewed: Vec<StampStep>,
}

impl StampStep {
    pub fn object(&self) -> &Object {
        &self.entry.object
    }
}

impl StampSchedule {
    /// `reviewed` has the UIDs that the saved plan of `--only` stamps.
    pub fn of(plan: &Plan, reviewed: Option<&HashSet<String>>) -> Self {
        let mut schedule = Self::default();
        for (id, stamping) in plan.stampings() {
            let step = StampStep { entry: plan.snapshot().entry(id).clone(), stamping };
            let steps = match stamping {
                Stamping::Mend(_) | Stamping::Withdraw => &mut schedule.upkeep,
                Stamping::Give(_) if reviewed.is_none_or(|uids| uids.contains(&*step.object().uid)) => {
                    &mut schedule.notices
                }
                Stamping::Give(_) => &mut schedule.unreviewed,
            };
            steps.push(step);
        }
        schedule.upkeep.sort_by_key(|step| !matches!(step.stamping, Stamping::Withdraw));
        schedule
    }

    pub fn all(&self) -> impl Iterator<Item = &StampStep> {
        self.upkeep.iter().chain(&self.notices).chain(&self.unreviewed)
    }
}
