//! Carries a schedule out. Apart from `restore`, it is the only writer to the cluster.
//!
//! The `ledger` says which step is next, `dispatch` keeps the steps, the watches and the `judge` going, and `step` does the
//! I/O for one of them, whether it is a delete or a patch.

mod archiving;
mod brake;
mod breaker;
mod dispatch;
mod facts;
mod judge;
mod ledger;
mod patch;
mod recycle_bin;
mod rereads;
mod shift;
mod slots;
mod step;
mod terms;
mod wait;

use std::cell::Cell;

pub use brake::Brake;
pub use ledger::{Fate, Ledger, Limits, Outcome, Reviewed};
pub use terms::{DryRun, Reading, Sweep, Swept, Told};

use self::dispatch::Left;
use self::shift::Shift;
use self::terms::Tell;
use crate::moment::Moment;
use crate::observe::{self, Breadth, Observation, WhatToObserve};
use crate::plan::Plan;
use crate::plan::schedule::Revision;
use crate::snapshot::Snapshot;

impl Sweep<'_> {
    /// Goes through every phase, in as many shifts as that takes.
    pub async fn carry_out(&self, first: Reading<'_>, mut ledger: Ledger, tell: impl Tell) -> Swept {
        let mut swept = Swept::default();
        let deletes_end_at = Cell::default();
        let mut later = None::<(Observation, Moment)>;
        loop {
            let reading = later.as_ref().map_or(first, |(it, began)| Reading {
                snapshot: &it.snapshot,
                listed: &it.listed,
                began: *began,
            });
            let ended_before = ledger.steps_ended();
            if dispatch::work(Shift::new(self, reading, &mut ledger, &deletes_end_at), &mut swept, &tell).await
                == Left::Nothing
            {
                return swept;
            }
            let again = match later.take().is_none() || ledger.steps_ended() > ended_before {
                true => self.read_again(first.snapshot, &ledger).await,
                false => Err(
                    "each plan grew too old before it could be used; raise --max-plan-age, or narrow the run with -n"
                        .into(),
                ),
            };
            // With nothing left that it may do, the next shift only closes the books.
            match again {
                _ if self.stop.is_cancelled() => {}
                Err(cause) => ledger.veto_all_that_was_let_in(&Fate::Failed.because(cause)),
                Ok(observed) => {
                    let plan = Plan::make(&observed.0.snapshot, self.policies);
                    ledger.revise(Revision::of(&plan, ledger.first_schedule(), self.wording));
                    ledger.hold_what_takes_more_than_was_planned();
                    drop(plan);
                    later = Some(observed);
                }
            }
        }
    }

    /// For a run that may delete nothing. It still records the uses that it has seen.
    pub async fn only_record(&self, reading: Reading<'_>, mut ledger: Ledger) -> Swept {
        dispatch::do_steps(&Shift::new(self, reading, &mut ledger, &Cell::default())).await;
        Swept::all_deferred(ledger)
    }

    /// `--wait`.
    pub async fn wait_until_gone(&self, snapshot: &Snapshot, swept: &mut Swept) {
        wait::until_gone(self.cluster, self.stop, &snapshot.catalog, !snapshot.namespaces.is_empty(), swept).await;
    }

    /// Watches show neither the passing of time, nor a kind that was empty or did not exist. So an old plan is made again.
    async fn read_again(&self, first: &Snapshot, ledger: &Ledger) -> Result<(Observation, Moment), String> {
        tracing::info!(
            left = ledger.to_do(ledger.phase()).count(),
            "the plan has grown old; reading the cluster again"
        );
        let began = Moment::now();
        let sets = &[&**self.policies];
        let breadth = first.narrowing.as_ref().map_or(Breadth::Whole, Breadth::Narrowed);
        let run_ends_at = Some(tokio::time::Instant::now() + self.max_plan_age);
        let wanted = WhatToObserve { breadth, run_ends_at, ..WhatToObserve::new(sets, &first.namespaces) };
        let catalog = self.cluster.discover().await.map_err(|error| format!("cannot plan again: {error}"))?;
        match observe::from_cluster(self.cluster, &catalog, wanted).await.pop() {
            Some(seen) if began.age() < self.max_plan_age => Ok((seen, began)),
            _ => Err("cannot plan again: reading the cluster takes longer than --max-plan-age".into()),
        }
    }
}
