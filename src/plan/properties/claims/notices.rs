//! `notice`, over sequences of runs and edits.

use std::collections::BTreeMap;

use fastrand::Rng;

use crate::plan::properties::case::{Case, cases};
use crate::plan::properties::planning::{Failure, Outcome};
use crate::plan::properties::rules::{Collect, Rules, Trigger};
use crate::plan::properties::tally::Tally;
use crate::plan::properties::thing::{Stamp, Thing};
use crate::plan::{Guard, Reason};

const LONGEST_NOTICE: i64 = 30;

/// The case with a notice on most of its timers.
fn with_notices(case: &Case, rng: &mut Rng) -> Case {
    let mut rules = case.rules.clone();
    for rule in rules.collect.iter_mut().filter(|rule| !rule.is_threshold()) {
        rule.notice = (rng.u8(..4) > 0).then(|| rng.i64(1..=LONGEST_NOTICE));
    }
    Case::new(case.seed, case.things.clone(), rules)
}

fn let_time_pass(things: &mut [Thing], hours: i64) {
    for thing in things {
        thing.hours += hours;
        thing.stamp.iter_mut().for_each(|stamp| stamp.hours += hours);
    }
}

/// Carries out the case's outcome. A new notice is written only where `is_delivered` says so.
fn carry_out(case: &mut Case, mut is_delivered: impl FnMut(usize) -> bool) {
    case.gone_after(&case.outcome).into_iter().for_each(|index| case.things[index].exists = false);
    case.outcome.withdrawn.iter().for_each(|index| case.things[*index].stamp = None);
    for index in case.outcome.given.iter().filter(|index| is_delivered(**index)) {
        case.things[*index].stamp = Some(Stamp { hours: 0, is_a_copy: false });
    }
}

fn stamp_some(things: &mut [Thing], rng: &mut Rng) {
    things
        .iter_mut()
        .for_each(|it| it.stamp = rng.bool().then(|| Stamp { hours: rng.i64(0..=it.hours), is_a_copy: false }));
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Situation {
    WentAfterItsNotice,
    HeldWithACopy,
    Withdrawn,
}

#[test]
fn whatever_a_rule_with_notice_deletes_had_a_stamp_of_its_own_for_that_long() {
    let mut tally = Tally::new();
    for original in cases() {
        let mut rng = original.rng();
        // For each object, the hour since which it has had the stamp that a run wrote. The planner never sees this.
        let mut case = with_notices(original, &mut rng);
        let mut warned_since = BTreeMap::new();
        let mut hour = 0;
        for _ in 0..6 {
            for (index, rule) in case.due(&case.outcome) {
                let Some(notice) = rule.notice else { continue };
                let has_waited = warned_since.get(&index).is_some_and(|since| hour - since >= notice);
                assert!(has_waited, "at hour {hour}, {warned_since:?}\n{}", case.explain(&case.outcome, index));
                tally.add(Situation::WentAfterItsNotice);
            }
            for index in case.outcome.with_reason(|reason| reason == Reason::NoticePending) {
                tally.extend(case.things[index].stamp.filter(|it| it.is_a_copy).map(|_| Situation::HeldWithACopy));
            }
            // A run that has read all it needs ends the notice of what is marked, whatever the planner did.
            let marked = case.outcome.with_reason(|reason| reason == Reason::Held(Guard::MarkedKeep));
            for index in marked.iter().filter(|_| !case.outcome.met_the_failure).chain(&case.outcome.withdrawn) {
                tally.extend(warned_since.remove(index).map(|_| Situation::Withdrawn));
            }
            carry_out(&mut case, |index| (rng.u8(..5) > 0).then(|| warned_since.insert(index, hour)).is_some());

            let hours = rng.i64(0..LONGEST_NOTICE);
            let_time_pass(&mut case.things, hours);
            hour += hours;
            for (index, thing) in case.things.iter_mut().enumerate() {
                match rng.u8(..25) {
                    0..3 => thing.keep = !thing.keep,
                    3 => (thing.stamp, _) = (None, warned_since.remove(&index)),
                    4..6 => {
                        (thing.stamp, _) =
                            (Some(Stamp { hours: thing.hours, is_a_copy: true }), warned_since.remove(&index))
                    }
                    6 => thing.stamp.iter_mut().for_each(|stamp| stamp.hours = -rng.i64(1..9)),
                    _ => {}
                }
            }
            let kind = rng.choice(&case.things).map_or("Pod", |thing| thing.kind);
            case.outcome = Outcome::of(
                &case.things,
                &case.policies,
                (rng.u8(..6) == 0).then_some(Failure { kind, is_forbidden: false }),
            );
        }
    }
    tally.assert_met([Situation::WentAfterItsNotice, Situation::HeldWithACopy, Situation::Withdrawn]);
}

#[test]
fn a_notice_only_delays_and_in_the_end_the_same_is_gone() {
    let mut tally = Tally::new();
    for original in cases() {
        // With all timers overdue and nothing counted, time changes nothing but the age of the stamps.
        let timers = original.rules.collect.iter().filter(|rule| !rule.is_threshold()).cloned().collect();
        let mut things = original.things.clone();
        let_time_pass(&mut things, 10_000);
        let plain =
            Case::new(original.seed, things, Rules { collect: timers, preserve: Vec::new(), ..original.rules.clone() });
        let mut case = with_notices(&plain, &mut original.rng());
        let expected = plain.gone_after(&plain.outcome);
        let at_once = case.gone_after(&case.outcome);
        if let Some(index) = at_once.difference(&expected).next() {
            panic!("it goes only because of a notice\n{}", case.explain(&case.outcome, *index));
        }
        case.outcome
            .given
            .iter()
            .for_each(|index| case.things[*index].stamp = Some(Stamp { hours: 0, is_a_copy: false }));
        let_time_pass(&mut case.things, LONGEST_NOTICE);
        case.outcome = Outcome::of(&case.things, &case.policies, None);
        // Time does not settle a doubt about a dependent's own timer, and that holds its owner.
        if case.outcome.verdicts.values().any(|verdict| verdict.cause.contains("DependentCannotBeJudged")) {
            continue;
        }
        if let Some(index) = case.gone_after(&case.outcome).symmetric_difference(&expected).next() {
            panic!("after one round of notices it differs\n{}", case.explain(&case.outcome, *index));
        }
        tally.add(at_once.len() < expected.len());
    }
    tally.assert_met([true, false]);
}

#[test]
fn no_further_rule_takes_a_pending_object_along_with_its_owner() {
    let mut tally = Tally::new();
    for original in cases() {
        let mut case = with_notices(original, &mut original.rng());
        let_time_pass(&mut case.things, 10_000);
        case.rules.collect.retain(|rule| !rule.is_threshold());
        for kind in ["Namespace", "Job"] {
            // It decides only what no other rule does. With a notice it takes nothing yet, and causes the same reads.
            let with_a_taker = |notice| {
                let taker = Collect::plain(kind, Trigger::AfterCreation { hours: 0 });
                let mut rules = case.rules.clone();
                rules.collect.push(Collect { priority: -9, ignores: vec!["Active"], notice, ..taker });
                Case::new(case.seed, case.things.clone(), rules)
            };
            let waiting = with_a_taker(Some(1)).outcome;
            let more = with_a_taker(None);
            let mut pending = waiting.with_reason(|reason| reason == Reason::NoticePending);
            pending.retain(|index| waiting.verdicts[index].rule != "only/r");
            if let Some(index) = more.outcome.with_reason(Reason::deletes).intersection(&pending).next() {
                panic!("{}", more.explain(&more.outcome, *index));
            }
            let held = more.outcome.verdicts.values().filter(|it| it.cause.contains("obstacle: NoticePending"));
            tally.extend(held.map(|_| kind));
        }
    }
    tally.assert_met(["Namespace", "Job"]);
}

#[test]
fn a_failed_read_never_takes_what_a_notice_would_have_held() {
    let mut tally = Tally::new();
    for original in cases() {
        let mut rng = original.rng();
        let mut case = with_notices(original, &mut rng);
        stamp_some(&mut case.things, &mut rng);
        case.outcome = Outcome::of(&case.things, &case.policies, None);
        let pending = case.outcome.with_reason(|reason| reason == Reason::NoticePending);
        let kind = rng.choice(&case.things).map_or("Pod", |thing| thing.kind);
        let failed = case.outcome_with(Failure { kind, is_forbidden: false });
        if let Some(index) = failed.with_reason(Reason::deletes).intersection(&pending).next() {
            panic!("{kind} failed\n{}", case.explain(&failed, *index));
        }
        tally.add(failed.met_the_failure && !pending.is_empty());
    }
    tally.assert_met([true]);
}

#[test]
fn a_lean_plan_gives_and_withdraws_the_notices_that_a_full_plan_does() {
    let mut tally = Tally::new();
    for original in cases() {
        let mut rng = original.rng();
        let all = with_notices(original, &mut rng);
        for rule in all.rules.collect.iter().filter(|rule| rule.notice.is_some()) {
            let mut things = all.things.clone();
            if rng.bool() {
                stamp_some(&mut things, &mut rng);
            }
            let case = Case::new(all.seed, things, Rules { collect: vec![rule.clone()], ..all.rules.clone() });
            let full = &case.outcome;
            let (lean, narrowing) = Outcome::of_a_lean_plan(&case.things, &case.policies);
            if let Some(index) = full
                .given
                .symmetric_difference(&lean.given)
                .chain(full.withdrawn.symmetric_difference(&lean.withdrawn))
                .next()
            {
                panic!("{narrowing:?}\nfull: {}\nlean: {}", case.explain(full, *index), case.explain(&lean, *index));
            }
            let reasons = lean.given.iter().map(|index| lean.verdicts[index].reason);
            tally.extend(reasons.chain(lean.withdrawn.iter().map(|_| Reason::NoRule)).filter(|_| narrowing.is_some()));
        }
    }
    tally.assert_met([Reason::NotDue, Reason::NoticePending, Reason::NoRule]);
}
