//! A file that is limited to some namespaces.

use crate::plan::properties::case::cases;
use crate::plan::properties::planning::Outcome;
use crate::plan::properties::rules::{Rules, Trigger};
use crate::plan::properties::tally::Tally;
use crate::policy;

#[test]
fn outside_its_limit_the_plan_is_the_same_with_and_without_a_file() {
    let mut changes_inside = Tally::new();
    for case in cases() {
        let teams = Rules::generate(&mut case.rng(), &case.things).texts();
        let teams: Vec<_> =
            teams.iter().map(|text| text.replacen("metadata: {name: ", "metadata: {name: team-", 1)).collect();
        let with = Outcome::of(&case.things, &policy::from_texts_and_limited(&case.rules.texts(), &teams, "a"), None);
        for (index, thing) in case.things.iter().enumerate() {
            let acts = |outcome: &Outcome| {
                let goes = outcome.verdicts.get(&index).is_some_and(|verdict| verdict.reason.deletes());
                (goes, outcome.given.contains(&index), outcome.withdrawn.contains(&index))
            };
            if thing.namespace == "a" {
                changes_inside.extend([acts(&with) != acts(&case.outcome)]);
            } else if case.rules.collect.iter().any(|rule| matches!(rule.trigger, Trigger::Threshold { .. })) {
                // What the team deletes itself leaves more room under a threshold.
                assert!(acts(&with).0 <= acts(&case.outcome).0, "{}", case.explain(&with, index));
            } else {
                assert_eq!(acts(&with), acts(&case.outcome), "{}", case.explain(&with, index));
            }
        }
    }
    changes_inside.assert_met([true, false]);
}
