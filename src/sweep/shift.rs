//! Works through the ledger's steps on one reading of the cluster, for as long as that may be used.

use std::cell::RefCell;
use std::pin::pin;
use std::time::Duration;

use futures::StreamExt;
use futures::stream::FuturesUnordered;
use tokio::sync::Notify;
use tokio::time::sleep;

use super::archiving::Archiver;
use super::breaker::Breaker;
use super::facts::Facts;
use super::judge::keep_judging;
use super::ledger::{Fate, Ledger, Sign, Ticket};
use super::slots::Slots;
use super::{DryRun, Reading, Sweep, Swept, step};
use crate::cluster::Pacer;
use crate::observe::{Following, Moment};

/// Steps that only wait, for a silent node say, give up their slots. Each still holds a manifest.
const MOST_ASIDE: usize = 1024;
/// For the server to say whether watching is allowed, at the end of a run that was over sooner.
const WAIT_FOR_REFUSALS: Duration = Duration::from_secs(1);

/// What the steps under way share.
pub struct Shift<'a> {
    pub sweep: &'a Sweep<'a>,
    pub pacer: &'a Pacer,
    pub facts: Facts<'a>,
    pub archiver: Option<Archiver<'a>>,
    pub breaker: Breaker,
    pub ledger: RefCell<&'a mut Ledger>,
    /// Told when a step may have become ready.
    ledger_changed: Notify,
    /// Told when a step under way may have lost its clearance. That is rare, and wakes them all.
    pub clearances_changed: Notify,
    began_reading: Moment,
}

impl<'a> Shift<'a> {
    pub fn new(sweep: &'a Sweep, pacer: &'a Pacer, reading: Reading, ledger: &'a mut Ledger) -> Self {
        let Reading { snapshot, listed, began } = reading;
        let archive = sweep.archive.filter(|_| sweep.dry_run == DryRun::None);
        Self {
            sweep,
            pacer,
            archiver: archive.map(|archive| Archiver::new(sweep.cluster, archive, sweep.policies)),
            facts: Facts::new(Following::new(sweep.cluster, snapshot, &listed, sweep.policies)),
            breaker: Breaker::default(),
            ledger: RefCell::new(ledger),
            ledger_changed: Notify::new(),
            clearances_changed: Notify::new(),
            began_reading: began,
        }
    }

    /// Returns when no step is under way, and none can be started.
    pub async fn work(self, swept: &mut Swept) {
        let (following, first) = (&self.facts.following, self.ledger.borrow().first_schedule().clone());
        let revise = |revision| {
            self.with_ledger(|ledger| ledger.revise(revision));
            self.clearances_changed.notify_waiters();
        };
        let judging = async {
            keep_judging(following, self.sweep.policies, &first, revise).await;
            self.with_ledger(|ledger| {
                ledger.veto_all(&Fate::Failed.because("the cluster has changed, and planning again failed"))
            });
            self.clearances_changed.notify_waiters();
            std::future::pending().await
        };
        let steps = async {
            self.do_steps().await;
            following.forbidden_kinds(WAIT_FOR_REFUSALS).await
        };
        swept.unwatched.extend(tokio::select! {
            never = following.run() => match never {},
            never = judging => never,
            forbidden = steps => forbidden,
        });
        swept.unread.extend(following.mirror().snapshot.failures());
    }

    async fn do_steps(&self) {
        let (slots, mut under_way) = (Slots::new(self.sweep.concurrency), FuturesUnordered::new());
        loop {
            let has_room = under_way.len() < self.sweep.concurrency + MOST_ASIDE && !self.must_stop();
            let is_idle = under_way.is_empty();
            let start = async {
                let slot = slots.take().await;
                loop {
                    let next = if self.must_stop() { None } else { self.ledger.borrow_mut().start_next() };
                    match next {
                        Some(ticket) => return Some((ticket, slot)),
                        None if is_idle => return None,
                        None => self.ledger_changed.notified().await,
                    }
                }
            };
            tokio::select! {
                biased;
                Some(()) = under_way.next() => {}
                started = start, if has_room => match started {
                    Some((ticket, slot)) => under_way.push(step::carry_out(self, ticket, slot)),
                    None => return,
                },
                else => return,
            }
        }
    }

    /// Changes the ledger, logs what has ended, and wakes whoever waits on it.
    pub fn with_ledger(&self, change: impl FnOnce(&mut Ledger)) {
        let mut ledger = self.ledger.borrow_mut();
        change(&mut ledger);
        self.sweep.announce_steps(ledger.take_news());
        self.ledger_changed.notify_waiters();
    }

    pub fn note(&self, ticket: Ticket, sign: Sign) {
        self.with_ledger(|ledger| ledger.note(ticket, sign));
        if let Sign::HeldUp | Sign::FailedBehindAnObstruction = sign {
            self.clearances_changed.notify_waiters();
        }
    }

    pub fn must_stop(&self) -> bool {
        self.sweep.stop.is_cancelled() || self.began_reading.age() >= self.sweep.max_plan_age
    }

    /// `None` if the run is stopped, or the reading grows too old, first.
    pub async fn unless_stopped<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        let expiry = pin!(sleep(self.sweep.max_plan_age.saturating_sub(self.began_reading.age())));
        tokio::select! {
            biased;
            done = work => Some(done),
            () = self.sweep.stop.cancelled() => None,
            () = expiry => None,
        }
    }
}
