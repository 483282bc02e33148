//! Step 2: reads a forecast off the verdicts that timers give when every notice has run out.

use std::collections::HashMap;
use std::rc::Rc;

use super::Solver;
use crate::plan::facts::{Forecast, Warned};
use crate::plan::{Timing, Verdict, triggers};
use crate::snapshot::{Doubt, Id};

impl Solver<'_> {
    pub(super) fn forecast(&self) -> Forecast {
        let mut forecast = Forecast { waiting_for_reads: self.waiting_for_reads(), ..Forecast::default() };
        let mut pending = Vec::new();
        let failure = self.facts.snapshot.first_failure();
        for id in self.facts.snapshot.ids() {
            let own_verdict = self.verdict_without_its_owner(id);
            let verdict = own_verdict.as_ref().or(self.verdict(id));
            if let Some(warned) = verdict.and_then(|verdict| self.warned_by(id, verdict)) {
                forecast.warned.insert(id, warned);
                let case = self.facts.case(id, warned.rule);
                let is_overruled =
                    triggers::bounded_timer(case).is_some_and(|timer| self.overrules_a_mark(case, &timer));
                forecast.overruled.extend(is_overruled.then_some(id));
                let has_had_its_notice =
                    triggers::notice_state(case).has_run_out && !(is_overruled && case.object.stamps().saw_no_mark);
                let is_pending = warned.due <= self.facts.now && !has_had_its_notice;
                pending.extend(is_pending.then_some((id, warned)));
                continue;
            }
            let doubt = verdict.and_then(Verdict::doubt);
            let might_have_gone = self.perhaps_going.goes(id) && !self.goes(id);
            if might_have_gone || doubt.is_some_and(Doubt::is_for_lack_of_a_read) {
                forecast.unsettled.insert(id);
            }
            let doubt = doubt.or(failure.as_ref().filter(|_| might_have_gone));
            forecast.perhaps_pending.extend(doubt.filter(|_| self.may_be_pending(id)).map(|it| (id, it.clone())));
        }
        let linked_to_pending = self.owners_linked_to(&pending);
        Forecast { pending: pending.into_iter().map(|(id, _)| id).collect(), linked_to_pending, ..forecast }
    }

    fn warned_by(&self, id: Id, verdict: &Verdict) -> Option<Warned> {
        let has_a_notice =
            self.facts.policies.collect[verdict.rule()].notice.is_some() || self.facts.promise(id).is_some();
        Some(Warned { rule: verdict.rule(), due: verdict.due().filter(|_| verdict.is_due() && has_a_notice)? })
    }

    /// If such an owner went first, the rule would lose its link to the object for good.
    fn owners_linked_to(&self, pending: &[(Id, Warned)]) -> Vec<(Id, Id)> {
        let mut linked = Vec::new();
        let mut times_met = HashMap::<_, u32>::new();
        for &(id, warned) in pending {
            for group in triggers::timing(self.facts.case(id, warned.rule)).into_owners().groups() {
                // Two dependents hold all of a group that they share, even if they are in it.
                let is_held = group.is_large()
                    && *times_met.entry(Rc::as_ptr(group)).and_modify(|times| *times += 1).or_default() >= 2;
                let limit = &self.facts.policies.collect[warned.rule].scope.limit;
                let owners = group.ids.iter().copied().take_while(|_| !is_held);
                let owners = owners.filter(|owner| *owner != id && limit.admits(self.facts.object(*owner).home()));
                linked.extend(owners.map(|owner| (owner, id)));
            }
        }
        linked
    }

    fn may_be_pending(&self, id: Id) -> bool {
        let may_be_due = |timing: &Timing| match timing {
            Timing::Applies(timer) => timer.due.reached(self.facts.now),
            Timing::Untimed(_) | Timing::Unknown(_) => true,
            Timing::Idle(_) | Timing::Unlinked => false,
        };
        let timings = triggers::timings(self.facts, id);
        timings
            .iter()
            .any(|(rule, timing)| may_be_due(timing) && !triggers::notice_state(self.facts.case(id, *rule)).has_run_out)
    }
}
