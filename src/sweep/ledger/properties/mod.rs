//! Properties of the ledger over random schedules, replies, revisions and interruptions. A failure names its seed.

mod generate;
mod simulation;

use std::collections::BTreeSet;
use std::sync::Arc;

use self::generate::{Objects, Sketch};
use self::simulation::{Conditions, Simulation};
use super::{Fate, Ledger, Limits, Outcomes};
use crate::plan::schedule::{Group, Tie};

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

/// The numbers of the steps that were sent side by side, round after round. Two dependents, a gate and two owners follow each other.
fn sent_through_a_gate(max_deletions: Option<usize>, refused: Option<&str>) -> Vec<String> {
    let sketch = Sketch {
        groups: (0..4).map(|number| vec![(number, 0)]).collect(),
        ties: BTreeSet::new(),
        followers: Vec::new(),
    };
    let mut schedule = sketch.schedule(&Objects::new());
    schedule.groups[..2].iter_mut().for_each(|dependent| dependent.followed_by = [(2, Tie::Owner)].into());
    schedule.groups.insert(2, Group { steps: 2..2, followed_by: [(3, Tie::Owner), (4, Tie::Owner)].into() });
    let mut ledger = Ledger::new(Arc::new(schedule), Limits { max_deletions, ..Limits::default() }, 0);
    ledger.end_phase(&mut Outcomes::default());
    let mut rounds = Vec::new();
    while let tickets @ [_, ..] = &Vec::from_iter(std::iter::from_fn(|| ledger.start_next()))[..] {
        let uids = Vec::from_iter(tickets.iter().map(|ticket| ledger.first_step(*ticket).target.uid().to_owned()));
        for (ticket, uid) in tickets.iter().zip(&uids) {
            ledger.finish(*ticket, if refused == Some(uid) { Fate::Failed } else { Fate::Deleted }.into());
        }
        rounds.push(uids.concat());
    }
    rounds
}

#[test]
fn a_gate_opens_only_when_all_before_it_have_gone_and_takes_no_share_of_the_budget() {
    assert_eq!(sent_through_a_gate(None, None), ["01", "23"]);
    assert_eq!(sent_through_a_gate(None, Some("1")), ["01"]);
    assert_eq!(sent_through_a_gate(Some(1), None), ["0"]);
    assert_eq!(sent_through_a_gate(Some(3), None), ["01", "2"]);
}
