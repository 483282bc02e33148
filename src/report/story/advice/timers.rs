//! How to have an object go before it is due.

use super::super::case::Case;
use super::super::page::some_of;
use super::{effect, guards};
use crate::plan::{Amendment, Timing, Verdict};
use crate::policy::{CollectId, Trigger};
use crate::report::wording;

pub fn hasten(case: &Case, verdict: &Verdict) -> Vec<String> {
    let lifts = case.holds.iter().flat_map(|hold| guards::lift(case, verdict.rule(), hold));
    by_hand(case, verdict.rule()).into_iter().chain(move_the_time(case, verdict)).chain(lifts).collect()
}

/// Offered only where the guards have checked all that such a delete would take, and none objects.
fn by_hand(case: &Case, rule: CollectId) -> Option<String> {
    let is_checked = case.reservation.is_none() && case.plan.cascades(case.id, rule);
    if !is_checked || !case.holds.is_empty() {
        return None;
    }
    Some(match some_of(case.plan.followers([case.id]).into_iter().map(|id| case.name(id))) {
        none if none.is_empty() => "to have it go now, delete it by hand; kube-gc then keeps no copy of it".into(),
        followers => {
            format!("to have it go now, delete it by hand; that also takes {followers}, and nothing is archived")
        }
    })
}

/// Names what sets the time: a mark on the object, a TTL of its own, or the rule.
fn move_the_time(case: &Case, verdict: &Verdict) -> Vec<String> {
    let rule = verdict.rule();
    let name = &case.plan.policies().collect[verdict.rule()].name;
    let Some(Timing::Applies(timer)) = case.timing(rule) else {
        return vec![format!("{name} takes nothing that is younger than its minAge")];
    };
    if let Some(mark) = timer.foreign_mark().filter(|_| timer.due.time() == verdict.due()) {
        return vec![format!("to have it go sooner, shorten {}", wording::own_ttl(case.plan, mark))];
    }
    if timer.due.time() != verdict.due() || matches!(case.trigger(rule), Trigger::ExpiryMarks(_)) {
        return vec![
            "to have it go sooner, shorten its kube-gc/ttl or kube-gc/expires; every timer waits for that".into(),
        ];
    }
    if let Some(own_ttl) = timer.deferred_to() {
        let source = wording::own_ttl(case.plan, own_ttl);
        return vec![format!("to have it go sooner, shorten {source}; {name} waits for that, as it has deferToOwnTTL")];
    }
    let Some(due_by) = verdict.due() else { return vec![format!("{name} never takes it, as the TTL is never")] };
    let setting = match case.trigger(rule) {
        Trigger::Orphaned { .. } => "minAge",
        Trigger::Unused(_) => "unusedFor",
        _ => "TTL",
    };
    let effect = case.plan.effect_of(Amendment::Shorten { rule, due_by }, case.id);
    match &effect.verdict {
        Some(verdict) if !effect::frees_it(&effect) => {
            vec![format!("with a shorter {setting} in {name} it would still stay ({})", case.words(verdict))]
        }
        _ => {
            let left = due_by.since(case.plan.snapshot().now);
            let effect = effect::describe(case, &effect);
            case.edit(name, [format!("to make it due now, cut the {setting} of {name} by about {left}; that {effect}")])
        }
    }
}
