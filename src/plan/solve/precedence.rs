//! Which of the rules that match an object decides.

use std::cmp::Reverse;

use crate::plan::triggers::Timer;
use crate::plan::{Timing, Verdict};
use crate::policy::{CollectId, PolicySet};
use crate::snapshot::Doubt;

/// The first cause for which the object cannot be judged. `deciding` is the rule of the timer that would decide.
pub fn doubt<'t>(
    policies: &PolicySet,
    timings: &'t [(CollectId, Timing)],
    deciding: Option<CollectId>,
) -> Option<(CollectId, &'t Doubt)> {
    timings.iter().find_map(|(id, timing)| {
        let rule = &policies.collect[*id];
        // Whatever the missing time was, a threshold or a rule of lower priority could not overrule that timer.
        let overruled =
            |winner: CollectId| rule.trigger.threshold().is_some() || rule.priority < policies.collect[winner].priority;
        let bounds_marks = |winner: CollectId| {
            policies.collect[winner].max_delay.is_some() && rule.priority < policies.collect[winner].priority
        };
        match timing {
            Timing::Untimed(_) if deciding.is_some_and(overruled) => None,
            // Otherwise a mark that another rule cannot read would get round maxDelay.
            Timing::Unknown(doubt) if doubt.is_for_an_unreadable_mark() && deciding.is_some_and(bounds_marks) => None,
            Timing::Untimed(doubt) | Timing::Unknown(doubt) => Some((*id, doubt)),
            _ => None,
        }
    })
}

/// The highest priority, then the latest due time, then the longest notice, then the first name. Rules are sorted by name.
pub fn deciding<'t>(policies: &PolicySet, timings: &'t [(CollectId, Timing)]) -> Option<(CollectId, &'t Timer)> {
    let timers = timings.iter().filter_map(|(rule, timing)| match timing {
        Timing::Applies(timer) => Some((*rule, timer)),
        _ => None,
    });
    timers.max_by_key(|(id, timer)| {
        let rule = &policies.collect[*id];
        (rule.priority, timer.due, rule.notice, Reverse(*id))
    })
}

/// The most telling reason, when no timer applies. Then a rule that is no threshold, then the highest priority.
pub fn idle_verdict(policies: &PolicySet, timings: &[(CollectId, Timing)]) -> Option<Verdict> {
    let idle = timings.iter().filter_map(|(rule, timing)| match timing {
        Timing::Idle(why) => Some((*rule, why)),
        _ => None,
    });
    let (rule, why) = idle.min_by_key(|(id, why)| {
        let rule = &policies.collect[*id];
        (why.reason(), rule.trigger.threshold().is_some(), Reverse(rule.priority), *id)
    })?;
    Some(Verdict::keep(why.clone(), rule, None))
}
