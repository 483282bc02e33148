//! Reads a forecast off the plan in which every notice has run out.

use super::forecast::{Forecast, Warned};
use super::guards::Leaving;
use super::linked_owners::Question;
use super::plan::Plan;
use super::reason::Reason;
use super::timing::Timing;
use super::verdict::Verdict;
use crate::snapshot::{Doubt, Id};

impl Plan<'_> {
    pub(super) fn forecast(&self) -> Forecast {
        let mut forecast = Forecast { waiting_for_reads: self.waiting_for_reads(), ..Forecast::default() };
        let failure = self.snapshot().first_failure();
        for id in self.snapshot().ids() {
            let own_verdict = self.verdict_without_its_owner(id);
            let verdict = own_verdict.as_ref().or(self.verdict(id));
            if let Some(warned) = verdict.and_then(|verdict| self.warned_by(verdict)) {
                forecast.warned.insert(id, warned);
                self.note_if_pending(id, warned, &mut forecast);
                continue;
            }
            let doubt = verdict.and_then(Verdict::doubt);
            let might_have_gone = self.discounted.goes(id) && !self.removal.goes(id);
            if might_have_gone || doubt.is_some_and(Doubt::is_for_lack_of_a_read) {
                forecast.unsettled.insert(id);
            }
            let doubt = doubt.or(failure.as_ref().filter(|_| might_have_gone));
            forecast.perhaps_pending.extend(doubt.filter(|_| self.may_be_pending(id)).map(|it| (id, it.clone())));
        }
        forecast
    }

    /// `WithOwner` has replaced the object's own verdict, which was a doubt or a hold by users that go too.
    pub(super) fn verdict_without_its_owner(&self, id: Id) -> Option<Verdict> {
        self.verdict(id).filter(|verdict| verdict.reason() == Reason::WithOwner)?;
        self.verdict_by_timers(id, &self.timings(id), Leaving::These(&|user| self.discounted.goes(user)))
    }

    fn warned_by(&self, verdict: &Verdict) -> Option<Warned> {
        let verdict = Some(verdict).filter(|verdict| verdict.is_due())?;
        self.policies().collect[verdict.rule()].notice?;
        Some(Warned { rule: verdict.rule(), due: verdict.due()? })
    }

    fn note_if_pending(&self, id: Id, Warned { rule, due }: Warned, forecast: &mut Forecast) {
        if due > self.world.now || self.world.has_had_its_notice(id, rule) {
            return;
        }
        forecast.pending.push(id);
        // If such an owner went first, the rule would lose its link to the object for good.
        for (_, timing) in self.timings(id).into_iter().filter(|(index, _)| *index == rule) {
            let owners = timing.into_owners();
            forecast.linked_to_pending.extend(owners.once(Question::HeldForANotice).iter().map(|owner| (*owner, id)));
        }
    }

    fn may_be_pending(&self, id: Id) -> bool {
        let may_be_due = |timing: &Timing| match timing {
            Timing::Applies(timer) => timer.due.reached(self.world.now),
            Timing::Untimed(_) | Timing::Unknown(_) => true,
            Timing::Idle(_) | Timing::Unlinked => false,
        };
        self.timings(id).iter().any(|(rule, timing)| may_be_due(timing) && !self.world.has_had_its_notice(id, *rule))
    }
}
