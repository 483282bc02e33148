//! Properties of the ledger over random schedules, replies, revisions and interruptions. A failure names its seed.

mod generate;
mod simulation;

use std::collections::BTreeSet;

use self::simulation::{Conditions, Simulation};
use super::Fate;

const SEEDS: u64 = 1500;

/// The simulation itself asserts, at every delete, that all which the step must follow has gone, that no plan has dropped
/// it or anything that it follows, and that the budget holds.
#[test]
fn nothing_goes_early_or_after_a_veto_and_everything_is_reported_once() {
    let mut fates = BTreeSet::new();
    for seed in 0..SEEDS {
        let run = Simulation::run(
            seed,
            Conditions { are_replies_bad: true, are_there_revisions: true, is_interrupted: seed % 3 == 0 },
        );
        run.assert_reports_are_true();
        fates.extend(run.fates());
    }
    assert_eq!(
        fates,
        BTreeSet::from([Fate::Deleted, Fate::Terminating, Fate::Gone, Fate::Changed, Fate::Deferred, Fate::Failed])
    );
}

#[test]
fn all_goes_that_nothing_stands_in_the_way_of() {
    let mut with_a_full_budget = 0;
    for seed in 0..SEEDS {
        let run = Simulation::run(
            seed,
            Conditions { are_replies_bad: seed % 2 == 0, are_there_revisions: false, is_interrupted: false },
        );
        run.assert_reports_are_true();
        with_a_full_budget += usize::from(run.assert_nothing_was_starved());
    }
    assert!(with_a_full_budget > 100, "only {with_a_full_budget} runs used their budget up");
}
