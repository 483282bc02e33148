//! When each trigger makes an object due.

use super::basis::{Awaited, Basis, Deferral, Ending};
use super::links::Links;
use super::timing::{Timer, Timing, creation_time};
use super::verdict::WhyKept;
use super::world::World;
use super::{expiry_marks, latest_time, own_ttl, owner_timers, unused};
use crate::object::{Finish, Object, RunState};
use crate::policy::{Collect, Trigger};
use crate::snapshot::{Cause, Doubt, Id};

pub fn timing(world: &World, links: &Links, id: Id, index: usize) -> Timing {
    let rule = &world.policies.collect[index];
    match by_trigger(world, links, id, index) {
        Ok(Timing::Applies(timer)) => {
            let timer = Timer { due: world.shortened(index, timer.due), ..timer };
            if rule.defers_to_own_ttl { deferred(world, id, rule, timer) } else { Timing::Applies(timer) }
        }
        Ok(timing) => timing,
        Err(doubt) => Timing::Unknown(doubt),
    }
}

fn by_trigger(world: &World, links: &Links, id: Id, rule: usize) -> Result<Timing, Doubt> {
    let object = world.object(id);
    match &world.policies.collect[rule].trigger {
        Trigger::AfterFinished(ttl) if let RunState::Untimed(outcome) = object.state => {
            Ok(Timing::after(Ending::OwnUntimed(outcome), outcome, ttl, None))
        }
        Trigger::AfterFinished(ttl) => {
            once_finished(world, object, |finish| Timing::after(Ending::Own(finish), finish.outcome, ttl, None))
        }
        Trigger::Threshold(_) => once_finished(world, object, |finish| Timing::Idle(WhyKept::UnderThreshold(finish))),
        Trigger::AfterCreation(ttl) => {
            creation_time(object).map(|created| Timing::due(ttl.after(created), Basis::Created(created)))
        }
        Trigger::After { ttl, latest_of } => latest_time::timing(world, id, rule, *ttl, latest_of),
        Trigger::Unused(period) => unused::timing(world, id, *period),
        Trigger::ExpiryMarks(cleaners) => Ok(expiry_marks::latest_of(world, object, cleaners)?
            .map_or(Timing::Idle(WhyKept::NoExpiryMark), Timing::Applies)),
        Trigger::AfterOwnerFinished { ttl, owners } => owner_timers::after_owners(world, links, id, ttl, owners),
        Trigger::Orphaned { min_age, owners } => owner_timers::orphaned(world, links, id, *min_age, owners),
    }
}

fn once_finished(world: &World, object: &Object, then: impl FnOnce(Finish) -> Timing) -> Result<Timing, Doubt> {
    match &object.state {
        RunState::Finished(finish) => Ok(then(*finish)),
        RunState::Untimed(outcome) => Ok(Timing::Untimed(Cause::NoFinishTime(*outcome).into())),
        RunState::Unknown(why) => Err(world.snapshot.doubt_about_state(object, why)),
        RunState::Unfinished | RunState::NotARun => Ok(Timing::Idle(WhyKept::NotFinished(Awaited::Itself))),
    }
}

/// The timer, put off until the time that the object or a run above it asks for.
fn deferred(world: &World, id: Id, rule: &Collect, timer: Timer) -> Timing {
    match own_ttl::latest_request(world, id, &timer.owners, rule) {
        Err(doubt) if timer.due.reached(world.horizon(rule)) => Timing::Unknown(doubt),
        Ok(Some(own_ttl)) if own_ttl.until > timer.due => {
            let due = own_ttl.until;
            let basis = Basis::Deferred(Box::new(Deferral { basis: timer.basis, to: own_ttl }));
            Timing::Applies(Timer { due, basis, owners: timer.owners })
        }
        _ => Timing::Applies(timer),
    }
}
