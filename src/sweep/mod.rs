//! Carries a schedule out. Apart from `restore`, it is the only writer to the cluster.
//!
//! The `ledger` says which step is next, `dispatch` keeps the steps, the watches and the `judge` going, and `step` does the
//! I/O for one of them. Stamps wait for nothing, so `stamping` needs no ledger.

mod archiving;
mod breaker;
mod dispatch;
mod facts;
mod judge;
mod ledger;
mod rereads;
mod shift;
mod slots;
mod stamped;
mod stamping;
mod step;
mod terms;
mod wait;

pub use ledger::{Fate, Ledger, Limits, Outcome, Outcomes};
pub use stamped::{StampFate, StampOutcome};
pub use stamping::{NoticeEvent, Stamper};
pub use terms::{DryRun, Reading, Sweep, Swept};

use self::shift::Shift;
use crate::observe::{self, Breadth, Moment, WhatToObserve};
use crate::plan::Plan;
use crate::plan::schedule::Revision;
use crate::snapshot::Snapshot;

impl Sweep<'_> {
    pub async fn delete(&self, reading: Reading, mut ledger: Ledger, swept: &mut Swept) {
        if self.dry_run == DryRun::Client {
            while let Some(ticket) = ledger.start_next() {
                ledger.finish(ticket, Fate::DryRun.into());
            }
        } else if ledger.steps_to_do() > 0 {
            self.in_shifts(reading, &mut ledger, swept).await;
        }
        self.announce_steps(ledger.take_news());
        let (outcomes, last_news) = ledger.close();
        last_news.iter().for_each(|(planned, outcome)| self.log(planned, outcome));
        swept.outcomes = outcomes;
    }

    /// `--wait`.
    pub async fn wait_until_gone(&self, snapshot: &Snapshot, swept: &mut Swept) {
        wait::until_gone(self.cluster, self.stop, &snapshot.catalog, !snapshot.namespaces.is_empty(), swept).await;
    }

    async fn in_shifts(&self, mut reading: Reading, ledger: &mut Ledger, swept: &mut Swept) {
        let namespaces = reading.snapshot.namespaces.clone();
        let narrowing = reading.snapshot.narrowing.clone();
        let breadth = narrowing.as_ref().map_or(Breadth::Whole, Breadth::Narrowed);
        for is_the_first in [true].into_iter().chain(std::iter::repeat(false)) {
            let ended_before = ledger.steps_ended();
            let began = reading.began;
            dispatch::work(Shift::new(self, reading, ledger), swept).await;
            if ledger.steps_to_do() == 0 || self.stop.is_cancelled() || began.age() < self.max_plan_age {
                return;
            }
            let again = match is_the_first || ledger.steps_ended() > ended_before {
                true => self.read_again(&namespaces, breadth, ledger).await,
                false => Err(
                    "each plan grew too old before it could be used; raise --max-plan-age, or narrow the run with -n"
                        .into(),
                ),
            };
            reading = match again {
                _ if self.stop.is_cancelled() => return,
                Ok(reading) => reading,
                Err(cause) => return ledger.give_up(&Fate::Failed.because(cause)),
            };
            ledger.revise(Revision::of(
                &Plan::make(&reading.snapshot, self.policies),
                ledger.first_schedule(),
                self.wording,
            ));
            ledger.hold_what_takes_more_than_was_planned();
            self.announce_steps(ledger.take_news());
        }
    }

    /// Watches show neither the passing of time, nor a kind that was empty or did not exist. So an old plan is made again.
    async fn read_again(
        &self,
        namespaces: &[String],
        breadth: Breadth<'_>,
        ledger: &Ledger,
    ) -> Result<Reading, String> {
        tracing::info!(left = ledger.steps_to_do(), "the plan has grown old; reading the cluster again");
        let began = Moment::now();
        let sets = &[&**self.policies];
        let run_ends_at = Some(tokio::time::Instant::now() + self.max_plan_age);
        let wanted = WhatToObserve { breadth, run_ends_at, ..WhatToObserve::new(sets, namespaces) };
        let catalog = self.cluster.discover().await.map_err(|error| format!("cannot plan again: {error}"))?;
        match observe::from_cluster(self.cluster, &catalog, wanted).await.pop() {
            Some(seen) if began.age() < self.max_plan_age => {
                Ok(Reading { snapshot: seen.snapshot, listed: seen.listed, began })
            }
            _ => Err("cannot plan again: reading the cluster takes longer than --max-plan-age".into()),
        }
    }
}
