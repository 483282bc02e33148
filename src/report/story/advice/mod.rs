//! The section "What to do". It names the narrowest change that works, and says what else a wider one would take.

mod effect;
mod guards;
mod keeping;
mod sidecars;
mod timers;

use std::collections::HashSet;

pub use self::keeping::keep_unread;
use super::PolicySources;
use super::case::Case;
use crate::object::{Object, known};
use crate::plan::{Guard, Reason, Reservation};
use crate::policy::Trigger;

pub fn lines(case: &Case) -> Vec<String> {
    if case.object.terminating {
        return vec![finish_deleting(case.object)];
    }
    if let Some((release, _)) = case.plan.judged_in_its_place(case.id) {
        return vec![format!("ask about {}", case.name(release))];
    }
    let mut lines: Vec<_> = case.reservation.iter().filter_map(settle).collect();
    let waits_for_a_finish =
        |reason| matches!(reason, Reason::NotFinished | Reason::Held(Guard::Active | Guard::ActiveOwner));
    if let Some(advice) = case.verdict.filter(|it| waits_for_a_finish(it.reason())).and_then(|_| sidecars::advice(case))
    {
        return [lines, advice].concat();
    }
    let Some(verdict) = case.verdict else {
        lines.extend(idle_expiry_mark(case).into_iter().chain(collect(case.object, case.sources)));
        return lines;
    };
    match verdict.reason() {
        Reason::Held(Guard::Undetermined) if lines.is_empty() => {
            lines.push("fix what the first line names, and ask again".into());
        }
        Reason::Held(_) => lines.extend(case.holds.iter().flat_map(|hold| guards::lift(case, verdict.rule(), hold))),
        Reason::NotDue if case.plan.notice(case.id).is_some() => lines.extend(keeping::keep(case)),
        Reason::NotDue => lines.extend(timers::hasten(case, verdict).into_iter().chain(keeping::keep(case))),
        Reason::UnderThreshold | Reason::NoRule => {
            lines.extend(idle_expiry_mark(case).into_iter().chain(collect(case.object, case.sources)));
        }
        _ => lines.extend(keeping::keep(case)),
    }
    // Two guards can call for the same step.
    let mut said = HashSet::new();
    lines.retain(|line| said.insert(line.clone()));
    lines
}

/// What an object that is being deleted waits for.
pub fn finish_deleting(object: &Object) -> String {
    let waits_for = if object.has_finalizers {
        "it has finalizers: see what its metadata.finalizers wait for; kube-gc never removes one"
    } else if object.kind.is(known::POD) {
        "it has no finalizers, and waits for its node to confirm that it has stopped; if its grace period is over, check that node"
    } else if object.kind.is(known::NAMESPACE) {
        "it waits for all that is in it to go; its status.conditions say what is left"
    } else {
        "nothing: it has no finalizers, so Kubernetes removes it when its grace period is over"
    };
    waits_for.into()
}

/// How to get a sure answer.
pub fn settle(reservation: &Reservation) -> Option<String> {
    matches!(reservation, Reservation::FailedRead(_)).then(|| "fix the read that failed, and ask again".into())
}

/// For an object that no timer applies to.
pub fn collect(object: &Object, sources: &PolicySources) -> Vec<String> {
    if object.kind.is(known::NODE) || object.kind.is(known::CRD) {
        return vec![format!(
            "nothing: kube-gc never collects a {}, because too much would go with it",
            object.kind.name()
        )];
    }
    let place = object.namespace().map(|name| format!(", in a policy with namespaces.include: [{name}]"));
    let mut lines = vec![
        format!(
            "to have it collected, add a collect rule with a TTL that matches kinds: [{}] and names: [{}]{}",
            object.kind,
            object.name,
            place.unwrap_or_default()
        ),
        "the guards still apply to it; \"kube-gc plan --compare\" shows all that the new rule would take".into(),
    ];
    lines.extend(sources.note_on_adding());
    lines
}

fn idle_expiry_mark(case: &Case) -> Option<String> {
    let mut rules = case.plan.timings(case.id).into_iter();
    let is_honoured = rules.any(|(rule, _)| matches!(case.trigger(rule), Trigger::ExpiryMarks(_)));
    (case.object.marks().expiry.is_some() && !is_honoured).then(|| {
        "its kube-gc/ttl or kube-gc/expires mark deletes nothing until a rule with expiryMarks matches it".into()
    })
}
