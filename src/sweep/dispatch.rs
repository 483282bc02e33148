//! Starts each step when the ledger has one ready, and keeps the watches and the judge going meanwhile.

use futures::StreamExt;
use futures::stream::FuturesUnordered;

use super::judge::keep_judging;
use super::ledger::Fate;
use super::shift::Shift;
use super::slots::Slots;
use super::step;
use super::terms::{DryRun, Swept, Tell};
use crate::plan::schedule::Phase;

/// Steps that only wait, for a silent node say, give up their slots. Each still holds a manifest.
const MOST_ASIDE: usize = 1024;

#[derive(PartialEq)]
pub enum Left {
    Nothing,
    /// This one has grown too old.
    StepsForANewReading,
}

/// No step is under way when it returns.
pub(crate) async fn work(shift: Shift<'_>, swept: &mut Swept, tell: &impl Tell) -> Left {
    let following = &shift.facts.following;
    let first = shift.ledger.borrow().first_schedule().clone();
    let revise = |revision| {
        shift.with_ledger(|ledger| ledger.revise(revision));
        shift.clearances_changed.notify_waiters();
    };
    let judging = async {
        keep_judging(following, shift.sweep.policies, &first, shift.sweep.wording, revise).await;
        shift.with_ledger(|ledger| {
            ledger.veto_all(&Fate::Failed.because("the cluster has changed, and planning again failed"))
        });
        shift.clearances_changed.notify_waiters();
        std::future::pending().await
    };
    let left = tokio::select! {
        never = following.run() => match never {},
        never = judging => never,
        left = do_phases(&shift, swept, tell) => left,
    };
    swept.unread.extend(following.mirror().snapshot.failures());
    left
}

async fn do_phases(shift: &Shift<'_>, swept: &mut Swept, tell: &impl Tell) -> Left {
    loop {
        let phase = shift.ledger.borrow().phase();
        shift.with_ledger(|ledger| {
            while let Some(ticket) = (shift.sweep.dry_run == DryRun::Client).then(|| ledger.start_next()).flatten() {
                ledger.finish(ticket, Fate::DryRun.into());
            }
        });
        do_steps(shift).await;
        let has_more_to_do =
            shift.ledger.borrow().to_do(phase).any(|it| !shift.ledger.borrow().first_step(it).only_records());
        if has_more_to_do && shift.must_stop() && !shift.is_out_of_time() {
            return Left::StepsForANewReading;
        }
        let has_more = shift.ledger.borrow_mut().end_phase(&mut swept.outcomes);
        // What went along with its owners had no step, so it is no progress.
        shift.ledger.borrow_mut().take_news().iter().for_each(|news| shift.sweep.log(news));
        shift.breaker.note(false);
        let next = shift.ledger.borrow().phase();
        match next {
            _ if !has_more => {
                swept.stamped = shift.ledger.borrow().outcomes_of_patches();
                return Left::Nothing;
            }
            Phase::Deletes => shift.begin_the_deletes(),
            Phase::NewNotices => announce(shift, swept, tell).await,
            _ => {}
        }
    }
}

/// Tells of the deletes and the new notices. A notice that has not reached its readers is not stamped.
async fn announce(shift: &Shift<'_>, swept: &mut Swept, tell: &impl Tell) {
    swept.stamped = shift.ledger.borrow().outcomes_of_patches();
    // A run that is stopping will stamp nothing, so it announces nothing.
    let (tickets, notices): (Vec<_>, Vec<_>) = {
        let ledger = shift.ledger.borrow();
        let new = |ticket| {
            Some((ticket, (ledger.first_step(ticket).target.clone(), ledger.first_step(ticket).patch()?.new_notice()?)))
        };
        ledger.to_do(Phase::NewNotices).filter(|_| !shift.is_out_of_time()).filter_map(new).unzip()
    };
    let told = tell(swept, &notices).await;
    swept.undelivered = told.undelivered;
    let mut ledger = shift.ledger.borrow_mut();
    for (ticket, why) in tickets.into_iter().zip(told.obstacles) {
        why.into_iter().for_each(|why| ledger.finish(ticket, Fate::Failed.because(why)));
    }
    // One target can fail thousands, and whoever tells has summed those up.
    ledger.take_news();
}

/// Returns when no step is under way, and none can be started.
pub(crate) async fn do_steps(shift: &Shift<'_>) {
    let slots = Slots::new(shift.sweep.concurrency);
    let mut under_way = FuturesUnordered::new();
    loop {
        let has_room = under_way.len() < shift.sweep.concurrency + MOST_ASIDE && !shift.must_stop();
        let is_idle = under_way.is_empty();
        let start = async {
            let slot = slots.take().await;
            loop {
                let next = if shift.must_stop() { None } else { shift.ledger.borrow_mut().start_next() };
                match next {
                    Some(ticket) => return Some((ticket, slot)),
                    None if is_idle => return None,
                    None => shift.ledger_changed.notified().await,
                }
            }
        };
        tokio::select! {
            biased;
            Some(()) = under_way.next() => {}
            started = start, if has_room => match started {
                Some((ticket, slot)) => under_way.push(step::carry_out(shift, ticket, slot)),
                None => return,
            },
            else => return,
        }
    }
}
