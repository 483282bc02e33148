//! `deferToOwnTTL`, and runs that have finished without saying when.

use crate::plan::properties::case::{Case, cases};
use crate::plan::properties::own_ttl::{Form, OwnTtl};
use crate::plan::properties::planning::Outcome;
use crate::plan::properties::rules::{Collect, Rules, Trigger};
use crate::plan::properties::tally::Tally;
use crate::plan::properties::thing::{BACKUP, Thing};
use crate::plan::{Guard, Reason};
use crate::policy;

/// Whether the rule's own time has come, for the triggers that look at the object alone.
fn has_run_out(rule: &Collect, thing: &Thing) -> bool {
    match rule.trigger {
        Trigger::AfterCreation { hours } => thing.hours_since_creation() >= hours,
        Trigger::AfterFinished { hours } => !thing.is_running() && !thing.lacks_finish_time && thing.hours >= hours,
        _ => false,
    }
}

#[test]
fn a_rule_that_defers_waits_for_the_time_that_the_object_or_a_run_above_it_asks_for_and_no_longer() {
    let mut forms = Tally::new();
    let mut by_its_own = Tally::new();
    for case in cases() {
        for (index, verdict, rule) in case.judged(&case.outcome) {
            let thing = &case.things[index];
            let asked = case.oracle().asks_for_longer(index).filter(|_| rule.defers);
            assert!(!(verdict.reason.is_due() && asked.is_some()), "{}", case.explain(&case.outcome, index));
            if verdict.reason == Reason::NotDue && has_run_out(rule, thing) {
                assert!(asked.is_some(), "{}", case.explain(&case.outcome, index));
                by_its_own.add(thing.own_ttl.is_some());
            }
            forms.extend(asked.filter(|_| has_run_out(rule, thing)));
        }
    }
    forms.assert_met(Form::ALL);
    by_its_own.assert_met([true, false]);
}

#[test]
fn a_threshold_takes_the_same_whatever_time_the_objects_ask_for() {
    let threshold = Collect::plain("Job", Trigger::Threshold { max: 1, per: "" });
    let timer =
        Collect { name: "timer".into(), defers: true, ..Collect::plain("Job", Trigger::AfterFinished { hours: 0 }) };
    let load = |collect| policy::from_texts(&Rules { collect, ..Rules::default() }.texts());
    let alone = load(vec![threshold.clone()]);
    let with_timer = load(vec![threshold, timer]);
    let mut taken = Tally::new();
    for case in cases().iter().step_by(3) {
        let ask = |thing: &Thing| {
            let form = if thing.kind == "Job" { Form::Field } else { Form::Janitor };
            Thing { own_ttl: Some(OwnTtl { form, hours: 720 }), ..thing.clone() }
        };
        let asking: Vec<_> = case.things.iter().map(ask).collect();
        let expected = Outcome::of(&case.things, &alone, None).with_reason(Reason::is_due);
        assert_eq!(Outcome::of(&asking, &with_timer, None).with_reason(Reason::is_due), expected, "seed {}", case.seed);
        taken.extend(expected.iter().map(|index| case.things[*index].kind));
    }
    taken.assert_met(["Job"]);
}

#[test]
fn nothing_goes_by_a_finish_time_that_is_missing() {
    let mut reasons = Tally::new();
    for case in cases() {
        for (index, verdict, rule) in case.judged(&case.outcome) {
            let thing = &case.things[index];
            let lacks_its_time = match rule.trigger {
                Trigger::AfterCreation { .. } | Trigger::Orphaned { .. } => false,
                Trigger::AfterOwnerFinished { .. } => {
                    thing.owners.iter().any(|owner| case.things[*owner].exists && case.things[*owner].lacks_finish_time)
                }
                _ => thing.lacks_finish_time,
            };
            assert!(!(lacks_its_time && verdict.reason.is_due()), "{}", case.explain(&case.outcome, index));
            reasons.extend(lacks_its_time.then_some(verdict.reason));
        }
    }
    reasons.assert_met([Reason::Held(Guard::Undetermined)]);
}

#[test]
fn a_rule_that_needs_no_finish_time_is_not_held_for_lack_of_one() {
    let mut taken = Tally::new();
    for case in cases().iter().filter(|case| case.things.iter().any(|thing| thing.lacks_finish_time)) {
        let mut collect = case.rules.collect.clone();
        collect.retain(|rule| matches!(rule.trigger, Trigger::AfterCreation { .. } | Trigger::Orphaned { .. }));
        let lacking = Case::new(case.seed, case.things.clone(), Rules { collect, ..Rules::default() });
        let timed: Vec<_> = case.things.iter().map(|it| Thing { lacks_finish_time: false, ..it.clone() }).collect();
        let going = lacking.outcome.with_reason(Reason::deletes);
        let expected = Outcome::of(&timed, &lacking.policies, None).with_reason(Reason::deletes);
        assert_eq!(going, expected, "seed {}", case.seed);
        taken
            .extend(going.iter().map(|index| &case.things[*index]).filter(|it| it.lacks_finish_time).map(|it| it.kind));
    }
    taken.assert_met(["TaskRun", BACKUP]);
}
