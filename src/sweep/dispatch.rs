//! Starts each step when the ledger has one ready, and keeps the watches and the judge going meanwhile.

use futures::StreamExt;
use futures::stream::FuturesUnordered;

use super::judge::keep_judging;
use super::ledger::Fate;
use super::shift::Shift;
use super::slots::Slots;
use super::step;
use super::terms::Swept;

/// Steps that only wait, for a silent node say, give up their slots. Each still holds a manifest.
const MOST_ASIDE: usize = 1024;

/// Returns when no step is under way, and none can be started.
pub async fn work(shift: Shift<'_>, swept: &mut Swept) {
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
    tokio::select! {
        never = following.run() => match never {},
        never = judging => never,
        () = do_steps(&shift) => {}
    }
    swept.unread.extend(following.mirror().snapshot.failures());
}

async fn do_steps(shift: &Shift<'_>) {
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
