//! What must not change a plan, and shapes that must not stall it.

use std::collections::BTreeSet;

use crate::object::Filter;
use crate::plan::properties::case::{Case, cases};
use crate::plan::properties::planning::Outcome;
use crate::plan::properties::rules::{Collect, Preserve, Rules, Trigger};
use crate::plan::properties::tally::Tally;
use crate::plan::properties::thing::{Phase, Thing};
use crate::plan::triggers::TimerKind;
use crate::plan::{Guard, Reason};
use crate::policy;

#[test]
fn the_order_of_files_rules_and_objects_changes_nothing() {
    let mut deletes = Tally::new();
    for case in cases() {
        let mut rng = case.rng();
        let mut order = Vec::from_iter(0..case.things.len());
        let mut texts = case.rules.texts();
        rng.shuffle(&mut order);
        rng.shuffle(&mut texts);
        let shuffled = Outcome::read_in_order(&case.things, &order, &policy::from_texts(&texts), None);
        assert_eq!(shuffled.verdicts, case.outcome.verdicts, "seed {}", case.seed);
        deletes.extend(shuffled.verdicts.values().map(|verdict| verdict.reason.deletes()));
    }
    deletes.assert_met([true, false]);
}

#[test]
fn a_preserve_rule_or_a_keep_mark_never_makes_a_timer_delete_more() {
    let by_timer = |reason: Reason| reason.is_due() && reason != Reason::OverThreshold;
    let mut saved_by = Tally::new();
    for case in cases() {
        let mut rng = case.rng();
        let mut things = case.things.clone();
        let mut rules = case.rules.clone();
        let after = if rng.bool() {
            rules.preserve.push(Preserve::generate(&mut rng, 9, &things));
            Case::new(case.seed, things, rules).outcome
        } else {
            rng.choice(&mut things).unwrap().keep = true;
            Outcome::of(&things, &case.policies, None)
        };
        if let Some(index) = after.with_reason(by_timer).difference(&case.outcome.with_reason(Reason::deletes)).next() {
            panic!("it was {:?}, {}", case.outcome.verdicts.get(index), case.explain(&after, *index));
        }
        saved_by
            .extend(case.outcome.with_reason(by_timer).iter().filter_map(|it| Some(after.verdicts.get(it)?.reason)));
    }
    saved_by.assert_met([Guard::MarkedKeep, Guard::Preserved].map(Reason::Held));
}

/// Each pod is owned by the one before it.
fn chain(length: usize) -> Vec<Thing> {
    let link = |index: usize| Thing {
        owners: Vec::from_iter(index.checked_sub(1)),
        ..Thing::plain("Pod", "a", &format!("p{index}"))
    };
    (0..length).map(link).collect()
}

fn with_a_ttl(things: &[Thing]) -> Outcome {
    let rules = Rules { collect: vec![Collect::plain("Pod", Trigger::AfterFinished { hours: 1 })], ..Rules::default() };
    Outcome::of(things, &policy::from_texts(&rules.texts()), None)
}

fn reasons(things: &[Thing]) -> BTreeSet<Reason> {
    with_a_ttl(things).verdicts.values().map(|verdict| verdict.reason).collect()
}

#[test]
fn far_owners_are_read_again_by_one_list_and_near_ones_by_name() {
    let outcome = with_a_ttl(&chain(40));
    let reads_for = |link| {
        let request = outcome.requests.iter().find(|request| request.delete.target == link).unwrap();
        let lists = request.premises.iter().filter(|query| query.filter == Filter::All).count();
        (request.premises.len() - lists, lists)
    };
    assert_eq!([0, 3, 39].map(reads_for), [(0, 0), (3, 0), (16, 1)]);
}

#[test]
fn a_deep_chain_ends_and_a_guard_reaches_along_all_of_it() {
    let mut things = chain(10_000);
    assert_eq!(reasons(&things), [Reason::Due(TimerKind::AfterFinished)].into());
    things[5_000].phase = Some(Phase::Running);
    assert_eq!(
        reasons(&things),
        [Reason::Held(Guard::ActiveOwner), Reason::Held(Guard::Cascade), Reason::NotFinished].into()
    );
}

#[test]
fn a_cycle_ends_and_a_mark_holds_all_of_it() {
    let mut things = chain(100);
    things[0].owners = vec![99];
    assert_eq!(reasons(&things), [Reason::Due(TimerKind::AfterFinished)].into());
    things[7].keep = true;
    assert_eq!(reasons(&things), [Reason::Held(Guard::MarkedKeep)].into());
}
