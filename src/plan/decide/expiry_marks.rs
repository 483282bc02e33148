//! `kube-gc/ttl` and `kube-gc/expires`: a timer of their own, and a brake on every other timer. Other
//! cleaners' marks are a timer for the rules that name them.

use super::basis::{Awaited, Basis, OwnTtl};
use super::timing::Timer;
use super::world::World;
use crate::object::{Asked, Cleaner, Due, Object, RunState};
use crate::snapshot::{Cause, Doubt, Id};

/// The latest among the marks of these cleaners. `None` when the object has none of them.
pub fn latest_of(world: &World, object: &Object, cleaners: &[Cleaner]) -> Result<Option<Timer>, Doubt> {
    let mut latest = if cleaners.contains(&Cleaner::KubeGc) { timer(world, object)? } else { None };
    for mark in object.marks().retentions.iter().filter(|it| it.cleaner.is_some_and(|it| cleaners.contains(&it))) {
        let field = mark.source.clone();
        let run_above = None;
        let until = match mark.asked {
            Asked::Until(due) => due,
            Asked::AfterItFinishes => Due::Never,
            Asked::Unreadable(problem) => return Err(Cause::UnreadableOwnTtl { run_above, field, problem }.into()),
        };
        if latest.as_ref().is_none_or(|timer| until > timer.due) {
            latest = Some(Timer::new(until, Basis::ForeignMark(Box::new(OwnTtl { until, field, run_above }))));
        }
    }
    Ok(latest)
}

/// By kube-gc's own marks. `None` when the object has none.
pub fn timer(world: &World, object: &Object) -> Result<Option<Timer>, Doubt> {
    let Some(expiry) = &object.marks().expiry else { return Ok(None) };
    let expiry = expiry.as_ref().map_err(|error| Cause::UnreadableExpiryMark(error.clone()))?;
    match (expiry.due(object.aged_since()), &object.state) {
        (Some(due), _) => Ok(Some(Timer::new(due, Basis::ExpiryMark(due)))),
        (None, RunState::Unfinished) => Ok(Some(Timer::new(Due::Never, Basis::Waiting(Awaited::ItselfForItsMark)))),
        (None, RunState::Untimed(outcome)) => Err(Cause::NoFinishTime(*outcome).into()),
        (None, RunState::Unknown(why)) => Err(world.snapshot.doubt_about_state(object, why)),
        (None, _) => Err(Cause::NoCreationTime.into()),
    }
}

/// An expiry mark that is in the future, or unreadable, holds back every timer. Gives the timer that then counts.
pub fn held_back(world: &World, id: Id, rule: usize, other: &Timer) -> Result<Option<Timer>, Doubt> {
    match timer(world, world.object(id)) {
        Err(doubt) if other.due.reached(world.horizon(&world.policies.collect[rule])) => Err(doubt),
        Ok(Some(mark)) if mark.due > other.due && !mark.due.reached(world.now) => {
            let basis = Basis::HeldBackByMark(Box::new(other.basis.clone()));
            Ok(Some(Timer { due: mark.due, basis, owners: other.owners.clone() }))
        }
        _ => Ok(None),
    }
}
