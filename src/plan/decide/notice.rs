//! Which objects are on notice, and what must be written on each to say so.

use super::forecast::Warned;
use super::plan::Plan;
use super::reason::Reason;
use super::timing::Timing;
use super::verdict::Verdict;
use crate::object::{Span, Time};
use crate::snapshot::{Id, Role};

/// An object that the plan keeps, and that will go once it is due and its notice has run out.
#[derive(Clone, Copy, Debug)]
pub struct Notice {
    /// The index of the deciding rule.
    pub rule: usize,
    pub period: Span,
    /// The time of its stamp. `None` until a run gives the notice.
    pub given: Option<Time>,
    /// When it goes, if a notice that has not been given is given now.
    pub ends: Time,
}

#[derive(Clone, Copy, Debug)]
pub enum Stamping {
    Give(Notice),
    /// The notice goes on from its stamp, but the label or the date for people is missing or wrong.
    Mend(Notice),
    Withdraw,
}

impl Notice {
    /// When the object goes if it is stamped at this later time.
    pub fn end_if_given_at(&self, time: Time) -> Time {
        self.ends.max(time.saturating_plus(self.period))
    }
}

impl Plan<'_> {
    pub fn notice(&self, id: Id) -> Option<Notice> {
        let verdict = self.verdict(id).filter(|verdict| !verdict.deletes())?;
        // The forecast leaves out thresholds, so it lacks an object whose user goes by one.
        let is_pending = verdict.reason() == Reason::NoticePending;
        let by_its_verdict = verdict.due().filter(|_| is_pending).map(|due| Warned { rule: verdict.rule(), due });
        let Warned { rule, due } = self.world.forecast.warned.get(&id).copied().or(by_its_verdict)?;
        Some(Notice {
            rule,
            period: self.policies().collect[rule].notice?,
            given: self.world.object(id).stamps().noticed,
            ends: self.world.end_of_notice(id, rule)?.max(due),
        })
    }

    /// The verdict that its timer gives when the notice ends. It says why the object goes.
    pub fn verdict_after(&self, id: Id, notice: &Notice) -> Option<Verdict> {
        self.timings(id).into_iter().find_map(|(rule, timing)| match timing {
            Timing::Applies(timer) if rule == notice.rule => Some(timer.verdict(rule, notice.ends)),
            _ => None,
        })
    }

    /// What a run writes on the object. It is `None` for every object when no rule has `notice`.
    pub fn stamping(&self, id: Id) -> Option<Stamping> {
        let object = self.world.object(id);
        let snapshot = self.snapshot();
        let stamps = object.stamps();
        match self.notice(id) {
            Some(notice) if notice.given.is_none() => Some(Stamping::Give(notice)),
            Some(notice) => {
                (!stamps.has_notice_label || stamps.delete_after != Some(notice.ends)).then_some(Stamping::Mend(notice))
            }
            None => {
                let is_leaving = self.removal.goes(id) || object.terminating;
                // The stamps on a release's newest record are the release's.
                let is_judged = snapshot.in_scope(object)
                    && !snapshot.has_role(id, Role::NewestRecord)
                    && !self.world.forecast.unsettled.contains(&id);
                let is_withdrawn = self.policies().may_have_given_notice(object) && is_judged && !is_leaving;
                is_withdrawn.then_some(Stamping::Withdraw)
            }
        }
    }

    #[cfg(test)]
    pub fn stampings(&self) -> impl Iterator<Item = (Id, Stamping)> {
        self.snapshot().ids().filter_map(|id| Some((id, self.stamping(id)?)))
    }
}
