//! `why` and `plan` agree, on every object of seeded random clusters.

mod generate;
mod reading;

use std::collections::BTreeSet;

use self::generate::{KINDS, NAMESPACES, Scenario};
use self::reading::{Answer, Reading, cluster_of};
use crate::policy;

const SEEDS: u64 = 50;

/// Calls `check` for each object with its answer from the whole, sound cluster, and its answer from each reading.
/// The last argument says which case it is.
fn compare(readings: impl Fn(u64, &Scenario) -> Vec<Reading>, mut check: impl FnMut(&Answer, &Answer, &str)) {
    for seed in 0..SEEDS {
        let scenario = Scenario::from_seed(seed);
        let policies = policy::from_texts(std::slice::from_ref(&scenario.policy));
        let cluster = cluster_of(&scenario, &policies);
        let truth = Reading::default().answers(&cluster, &policies);
        for reading in readings(seed, &scenario) {
            let case = format!("seed {seed}, {reading:?}\n{}", scenario.policy);
            let pairs = truth.iter().zip(reading.answers(&cluster, &policies));
            for (truth, answer) in pairs.filter_map(|(truth, answer)| Some((truth.as_ref()?, answer?))) {
                check(truth, &answer, &case);
            }
        }
    }
}

fn narrowed() -> Vec<Reading> {
    NAMESPACES.map(|namespace| Reading { only: Some(namespace), ..Reading::default() }).into()
}

/// One for each kind.
fn failing(seed: u64) -> Vec<Reading> {
    KINDS.map(|(kind, _)| Reading { only: None, failing: Some(kind), is_forbidden: seed.is_multiple_of(2) }).into()
}

#[test]
fn the_headline_says_goes_exactly_when_the_plan_deletes_and_gives_the_plans_reason() {
    let mut seen = BTreeSet::new();
    let readings = |seed, _: &Scenario| {
        let one_failing = failing(seed).swap_remove(seed as usize / 2 % KINDS.len());
        [vec![Reading::default(), one_failing], narrowed()].concat()
    };
    compare(readings, |truth, answer, case| {
        assert!(!truth.says_it_cannot_tell(), "{} though every read worked: {case}", truth.headline);
        let Some(reason) = answer.reason else { return };
        assert_eq!(answer.says_it_goes(), reason.deletes(), "{} but {reason}: {case}", answer.headline);
        assert!(answer.headline.contains(&format!("({reason})")), "{} but {reason}: {case}", answer.headline);
        seen.insert(reason);
    });
    assert!(seen.len() >= 18, "the scenarios give too few reasons: {seen:?}");
}

#[test]
fn after_a_failed_read_it_never_says_stays_of_an_object_that_a_sound_plan_takes() {
    let mut left_open = 0;
    let mut still_sure = 0;
    compare(
        |seed, _| failing(seed),
        |truth, answer, case| {
            assert!(
                !(truth.says_it_goes() && answer.says_it_stays()),
                "{}\n{}\n{case}",
                truth.headline,
                answer.headline
            );
            left_open += usize::from(truth.says_it_goes() && answer.says_it_cannot_tell());
            still_sure += usize::from(answer.says_it_stays());
        },
    );
    assert!(left_open >= 30 && still_sure >= 30, "{left_open} left open, {still_sure} still sure");
}

/// `why` narrows its plan only if it cannot read the whole cluster, as a count across namespaces then differs.
#[test]
fn narrowed_to_the_namespace_it_gives_the_full_plans_verdict_unless_a_rule_counts_across_namespaces() {
    let mut going = 0;
    compare(
        |_, scenario| if scenario.counts_across_namespaces { Vec::new() } else { narrowed() },
        |truth, answer, case| {
            let both = format!("{}\n{}\n{case}", truth.headline, answer.headline);
            let agrees = truth.says_it_goes() == answer.says_it_goes()
                && truth.reason.zip(answer.reason).is_none_or(|(full, narrow)| full == narrow);
            // Another namespace can give the full plan cause to list an owner's kind. The headline must then say so.
            let admits_the_gap = truth.says_it_goes() && answer.headline.contains("which kube-gc did not read");
            assert!(agrees || admits_the_gap, "{both}");
            going += usize::from(answer.says_it_goes());
        },
    );
    assert!(going >= 30, "only {going} objects went");
}
