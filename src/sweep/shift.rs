//! What the steps share for as long as one reading of the cluster may be used.

use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

use tokio::sync::Notify;
use tokio::time::sleep;

use super::archiving::Archiver;
use super::breaker::Breaker;
use super::facts::Facts;
use super::ledger::{Ledger, Sign, Ticket};
use super::patch::Events;
use super::terms::{DryRun, Reading, Sweep};
use crate::observe::{Following, Moment};
use crate::plan::schedule::Phase;

pub struct Shift<'a> {
    pub sweep: &'a Sweep<'a>,
    pub facts: Facts<'a>,
    pub archiver: Option<Archiver<'a>>,
    pub breaker: Breaker,
    pub ledger: RefCell<&'a mut Ledger>,
    /// Told when a step may have become ready.
    pub ledger_changed: Notify,
    /// Told when a step under way may have lost its clearance. That is rare, and wakes them all.
    pub clearances_changed: Notify,
    pub events: Cell<Events>,
    began_reading: Moment,
}

impl<'a> Shift<'a> {
    pub fn new(sweep: &'a Sweep, reading: Reading, ledger: &'a mut Ledger) -> Self {
        let Reading { snapshot, listed, began } = reading;
        let archive = sweep.archive.filter(|_| sweep.dry_run == DryRun::None);
        Self {
            sweep,
            archiver: archive.map(|archive| Archiver::new(sweep.cluster, archive, sweep.run, sweep.policies)),
            facts: Facts::new(Following::new(sweep.cluster, snapshot.clone(), listed, sweep.policies)),
            breaker: Breaker::default(),
            ledger: RefCell::new(ledger),
            ledger_changed: Notify::new(),
            clearances_changed: Notify::new(),
            events: Cell::default(),
            began_reading: began,
        }
    }

    /// Changes the ledger, logs what has ended, and wakes whoever waits on it.
    pub fn with_ledger(&self, change: impl FnOnce(&mut Ledger)) {
        let mut ledger = self.ledger.borrow_mut();
        change(&mut ledger);
        for news in ledger.take_news() {
            self.sweep.log(&news);
            (self.sweep.on_progress)();
        }
        self.ledger_changed.notify_waiters();
    }

    pub fn note(&self, ticket: Ticket, sign: Sign) {
        self.with_ledger(|ledger| ledger.note(ticket, sign));
        if let Sign::HeldUp | Sign::FailedBehindAnObstruction = sign {
            self.clearances_changed.notify_waiters();
        }
    }

    pub fn must_stop(&self) -> bool {
        self.is_out_of_time() || self.is_too_old()
    }

    pub fn is_too_old(&self) -> bool {
        self.began_reading.age() >= self.sweep.max_plan_age
    }

    /// The run is stopping, or the phase has had its time.
    pub fn is_out_of_time(&self) -> bool {
        self.sweep.stop.is_cancelled() || self.time_left_for_the_phase().is_zero()
    }

    fn time_left_for_the_phase(&self) -> Duration {
        let end = self.sweep.deletes_end_at.filter(|_| self.ledger.borrow().phase() == Phase::Deletes);
        end.map_or(Duration::MAX, |end| end.saturating_duration_since(Instant::now()))
    }

    /// `None` if the shift must stop first.
    pub async fn unless_stopped<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        let expiry =
            sleep(self.sweep.max_plan_age.saturating_sub(self.began_reading.age()).min(self.time_left_for_the_phase()));
        tokio::select! {
            biased;
            done = work => Some(done),
            () = self.sweep.stop.cancelled() => None,
            () = expiry => None,
        }
    }
}
