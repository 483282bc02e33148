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
use crate::moment::Moment;
use crate::observe::Following;
use crate::plan::schedule::{Phase, Step};

/// The deletes' share of the time up to `--deadline`. A backlog of deletes must not put the new stamps off in every run.
const SHARE_FOR_DELETES: f64 = 0.75;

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
    deletes_end_at: &'a Cell<Option<Instant>>,
    began_reading: Moment,
}

impl<'a> Shift<'a> {
    pub fn new(
        sweep: &'a Sweep,
        reading: Reading,
        ledger: &'a mut Ledger,
        deletes_end_at: &'a Cell<Option<Instant>>,
    ) -> Self {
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
            deletes_end_at,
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

    pub fn begin_the_deletes(&self) {
        let share =
            |end: Instant| Instant::now() + end.saturating_duration_since(Instant::now()).mul_f64(SHARE_FOR_DELETES);
        self.deletes_end_at.set(self.sweep.deadline_to_share.map(share));
    }

    /// What only records rests on no plan, so the upkeep goes on however old that is.
    pub fn must_stop(&self) -> bool {
        self.is_out_of_time() || self.time_left_for_the_reading().is_zero()
    }

    pub fn is_a_dry_run(&self, step: &Step) -> bool {
        self.sweep.dry_run == DryRun::Server
            || (self.ledger.borrow().phase() == Phase::Rehearsal && !step.only_records())
    }

    fn time_left_for_the_reading(&self) -> Duration {
        match self.ledger.borrow().phase() {
            Phase::Upkeep => Duration::MAX,
            _ => self.sweep.max_plan_age.saturating_sub(self.began_reading.age()),
        }
    }

    /// The run is stopping, or the phase has had its time.
    pub fn is_out_of_time(&self) -> bool {
        self.sweep.stop.is_cancelled() || self.time_left_for_the_phase().is_zero()
    }

    fn time_left_for_the_phase(&self) -> Duration {
        let end = self.deletes_end_at.get().filter(|_| self.ledger.borrow().phase() == Phase::Deletes);
        end.map_or(Duration::MAX, |end| end.saturating_duration_since(Instant::now()))
    }

    /// `None` if the shift must stop first.
    pub async fn unless_stopped<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        let expiry = sleep(self.time_left_for_the_reading().min(self.time_left_for_the_phase()));
        tokio::select! {
            biased;
            done = work => Some(done),
            () = self.sweep.stop.cancelled() => None,
            () = expiry => None,
        }
    }
}
