//! A file that is limited to some namespaces.

use crate::plan::properties::case::{Case, cases};
use crate::plan::properties::planning::Outcome;
use crate::plan::properties::rules::{Rules, Trigger};
use crate::plan::properties::tally::Tally;
use crate::policy;

const LIMIT: &str = "a";

/// What stays inside the limit keeps what it uses, and its owners, wherever those are.
fn reaches_across_the_limit(case: &Case) -> bool {
    let is_inside = |index: usize| case.things[index].namespace == LIMIT;
    case.things.iter().enumerate().any(|(index, thing)| {
        let mut related = thing.uses.iter().map(|used| used.target).chain(thing.owners.iter().copied());
        related.any(|other| is_inside(other) != is_inside(index))
    })
}

/// Random rules, less those that a limited file may not have.
fn teams_files(case: &Case) -> Vec<String> {
    let texts = Rules::generate(&mut case.rng(), &case.things).texts().into_iter();
    let renamed = texts.map(|text| text.replacen("metadata: {name: ", "metadata: {name: team-", 1));
    let loads = |text: &String| {
        policy::from_texts_and_limited(&case.rules.texts(), std::slice::from_ref(text), LIMIT).stopped.is_empty()
    };
    renamed.filter(loads).collect()
}

#[test]
fn outside_its_limit_the_plan_is_the_same_with_and_without_a_file() {
    let mut changes_inside = Tally::new();
    for case in cases().iter().filter(|case| !reaches_across_the_limit(case)) {
        let policies = policy::from_texts_and_limited(&case.rules.texts(), &teams_files(case), LIMIT);
        assert!(policies.stopped.is_empty(), "seed {}", case.seed);
        let with = Outcome::of(&case.things, &policies, None);
        let has_a_threshold = case.rules.collect.iter().any(|rule| matches!(rule.trigger, Trigger::Threshold { .. }));
        for (index, thing) in case.things.iter().enumerate() {
            let acts = |outcome: &Outcome| {
                let goes = outcome.verdicts.get(&index).is_some_and(|verdict| verdict.reason.deletes());
                (goes, outcome.given.contains(&index), outcome.withdrawn.contains(&index))
            };
            if thing.namespace == LIMIT {
                changes_inside.extend([acts(&with) != acts(&case.outcome)]);
            } else if has_a_threshold {
                // What the team deletes itself leaves more room under it.
                assert!(acts(&with).0 <= acts(&case.outcome).0, "{}", case.explain(&with, index));
            } else {
                assert_eq!(acts(&with), acts(&case.outcome), "{}", case.explain(&with, index));
            }
        }
    }
    changes_inside.assert_met([true, false]);
}
