//! Which objects are on notice, and which are unused.

use crate::object::{Span, Time};
use crate::plan::facts::Warned;
use crate::plan::triggers::{self, Disuse, Idleness};
use crate::plan::{Decision, Plan, Reason, Timing};
use crate::policy::{CollectId, Occasion, Recipient};
use crate::snapshot::Id;

/// An object that the plan keeps, and that will go once it is due and its notice has run out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Notice {
    /// The rule that decides.
    pub rule: CollectId,
    /// `None` if that rule gives no notice, and only waits for the date that another has announced.
    pub period: Option<Span>,
    /// The time of its stamp. `None` until a run gives the notice.
    pub given: Option<Time>,
    /// When it goes, if a notice that has not been given is given now.
    pub ends: Time,
    /// Its rule has `maxDelay`, and a mark is running out.
    pub overrules_a_mark: bool,
}

impl Notice {
    /// When the object goes if it is stamped at this later time.
    pub fn end_if_given_at(&self, time: Time) -> Time {
        self.ends.max(time.saturating_plus(self.period.unwrap_or(Span::ZERO)))
    }
}

impl Plan<'_> {
    pub fn notice(&self, id: Id) -> Option<Notice> {
        let verdict = self.verdict(id).filter(|verdict| !verdict.deletes())?;
        // The forecast leaves out thresholds, so it lacks an object whose user goes by one.
        let is_pending = verdict.reason() == Reason::NoticePending;
        let by_its_verdict = verdict.due().filter(|_| is_pending).map(|due| Warned { rule: verdict.rule(), due });
        let Warned { rule, due } = self.facts.forecast.warned.get(&id).copied().or(by_its_verdict)?;
        let case = self.facts.case(id, rule);
        let state = triggers::notice_state(case);
        let overrules_a_mark = self.facts.forecast.overruled.contains(&id);
        Some(Notice {
            rule,
            period: case.rule.notice,
            given: state.given,
            ends: state.ends?.max(due),
            overrules_a_mark,
        })
    }

    /// What its timer says when the notice ends. It says why the object goes.
    pub fn decision_after(&self, id: Id, notice: &Notice) -> Option<(Decision, Option<Time>)> {
        self.timings(id).into_iter().find_map(|(rule, timing)| match timing {
            Timing::Applies(timer) if rule == notice.rule => Some((timer.decision(notice.ends), timer.due.time())),
            _ => None,
        })
    }

    /// `None` unless a rule with `unusedFor` matches the object, and nothing uses it.
    pub fn disuse(&self, id: Id) -> Option<Disuse> {
        if let Idleness::Unused(disuse) = triggers::idleness(&self.facts, id)? { Some(disuse) } else { None }
    }

    /// Whether the target hears of this about the object, which goes by that rule.
    pub fn concerns(&self, recipient: &Recipient, occasion: Occasion, id: Id, rule: CollectId) -> bool {
        self.facts.concerns(recipient, occasion, self.facts.object(id), &self.policies().collect[rule]) == Some(true)
    }
}
