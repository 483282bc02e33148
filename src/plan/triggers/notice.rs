//! Whether an object has had the notice that its rule asks for.

use super::{Timing, timing};
use crate::object::{Span, Time};
use crate::plan::facts::Case;
use crate::policy::Occasion;

pub struct NoticeState {
    /// The time of its stamp, if that counts under this rule in this run.
    pub given: Option<Time>,
    /// When it runs out, if one that the object lacks is given now. It is never before a date that was announced. `None` if
    /// the rule gives none, and no such date is ahead.
    pub ends: Option<Time>,
    pub has_run_out: bool,
}

pub fn notice_state(case: Case) -> NoticeState {
    let now = case.facts.now;
    let promise = case.facts.promise(case.id);
    let noticed = case.facts.believed(case.object.stamps().noticed);
    let Some(period) = case.rule.notice else {
        return NoticeState { given: noticed, ends: promise, has_run_out: promise.is_none() };
    };
    let given = noticed.filter(|given| counts(case, *given, period));
    let ends = Some(given.unwrap_or(now).saturating_plus(period)).max(promise);
    NoticeState { given, ends, has_run_out: given.is_some() && ends <= Some(now) }
}

fn counts(case @ Case { facts, object, rule, .. }: Case, given: Time, period: Span) -> bool {
    let could_be_told = |recipient| facts.concerns(recipient, Occasion::Notice, object, rule) != Some(false);
    if object.stamps().is_nobody_told && facts.policies.recipients.iter().any(could_be_told) {
        return false;
    }
    // People who were told that a mark would keep it must hear that it does not.
    if object.stamps().saw_no_mark && facts.forecast.overruled.contains(&case.id) {
        return false;
    }
    let Timing::Applies(timer) = timing(case) else { return true };
    // Nobody may be left to withdraw another policy's notice, so that lapses by its own date.
    let is_its_own = facts.policies.has_loaded(&object.stamps().noticed_by, object.home());
    let was_to_go = [timer.due.time().filter(|_| is_its_own), facts.announced_date(case.id)]
        .into_iter()
        .flatten()
        .fold(given.saturating_plus(period), Time::max);
    // After a use, the object needs a new notice, whoever gave the last.
    !facts.has_lapsed(was_to_go) && timer.basis.last_use().is_none_or(|used| used <= given)
}
