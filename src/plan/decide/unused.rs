//! `unusedFor`. Here a missed user is a wrong deletion, so whatever may be a use counts as one.

use std::collections::HashMap;

use super::basis::Basis;
use super::hold::{Hold, Use};
use super::idleness::{Evidence, Idleness, Unused};
use super::timing::Timing;
use super::usage::{By, Users};
use super::verdict::WhyKept;
use super::world::World;
use crate::object::storage::RecordedUse;
use crate::object::{Span, known};
use crate::policy::Ignorable;
use crate::snapshot::{Cause, Doubt, Id, Target};

/// For each object that such a rule matches, or might.
pub fn idleness_of_all(world: &World) -> HashMap<Id, Idleness> {
    let is_timed =
        |target| matches!(target, Target::Collect(rule) if world.policies.collect[rule].trigger.is_unused_for());
    if !world.policies.collect.iter().any(|rule| rule.trigger.is_unused_for()) {
        return HashMap::new();
    }
    let users = Users::new(world);
    let timed = world.snapshot.ids().filter(|id| world.matches(*id).any(|(target, _)| is_timed(target)));
    timed.map(|id| (id, idleness(world, &users, id))).collect()
}

pub fn timing(world: &World, id: Id, period: Span) -> Result<Timing, Doubt> {
    match world.idleness.get(&id) {
        Some(Idleness::Used(hold)) => Ok(Timing::Idle(WhyKept::Held(hold.clone()))),
        Some(Idleness::Unused(unused)) => Ok(Timing::due(unused.since.plus(period), Basis::Unused(Box::new(*unused)))),
        Some(Idleness::Unknown(doubt)) => Err(doubt.clone()),
        None => Ok(Timing::Unlinked),
    }
}

fn idleness(world: &World, users: &Users, id: Id) -> Idleness {
    if world.snapshot.entry(id).is_malformed() {
        return Idleness::Unknown(Cause::Malformed.into());
    }
    if let Some(used) = first_use(world, users, id) {
        return Idleness::Used(Hold::InUse(used));
    }
    if let Some(doubt) = users.doubts.get(&id) {
        return Idleness::Unknown(doubt.clone());
    }
    if world.object(id).idle_facts().claimed_by.is_some() && is_heeded(world, id, Ignorable::Managed) {
        return Idleness::Used(Hold::Managed);
    }
    let mut past_users = users.past(id).to_vec();
    if is_heeded(world, id, Ignorable::Mentioned) {
        let past = users.mentioners.past.get(&id).map_or(&[][..], Vec::as_slice);
        if let Some(user) = users.of(id, By::Mention).first().or(ended_at_an_unknown_time(world, past)) {
            return Idleness::Used(Hold::Mentioned(*user));
        }
        if let Some(doubt) = users.mentioners.doubts.get(&id) {
            return Idleness::Unknown(doubt.clone());
        }
        past_users.extend(past);
    }
    Idleness::Unused(unused_since(world, &past_users, id))
}

/// An object has one stamp for all rules. So a guard is lifted only if each rule with `unusedFor` for it lifts it.
pub fn is_heeded(world: &World, id: Id, guard: Ignorable) -> bool {
    world.matches(id).any(|(target, _)| {
        matches!(target, Target::Collect(rule) if world.policies.collect[rule].trigger.is_unused_for() && !world.ignores(rule, guard))
    })
}

fn ended_at_an_unknown_time<'r>(world: &World, runs: &'r [Id]) -> Option<&'r Id> {
    runs.iter().find(|run| world.object(**run).state.finish().is_none())
}

/// Unlike the guard `InUse`, it counts a user that goes in this plan: the time starts only once that has gone.
fn first_use(world: &World, users: &Users, id: Id) -> Option<Use> {
    let object = world.object(id);
    let facts = world.object(id).idle_facts();
    let ended_at_an_unknown_time = ended_at_an_unknown_time(world, users.past(id));
    let user = users.of(id, By::Selector).first().or(users.of(id, By::Name).first()).or(ended_at_an_unknown_time);
    let uses = [
        (object.marks().helm_record.is_some() || object.usage.always_in_use.is_some()).then_some(Use::Always),
        user.copied().map(Use::By),
        (!object.owners.is_empty()).then_some(Use::ByItsOwner),
        facts.managed_by.is_some().then_some(Use::ByItsManager),
        (facts.recorded_use == Some(RecordedUse::InUse)).then_some(Use::Recorded),
        (object.kind.is(known::SERVICE) && object.usage.selects.is_empty()).then_some(Use::Unseen),
    ];
    uses.into_iter().flatten().next()
}

fn unused_since(world: &World, past_users: &[Id], id: Id) -> Unused {
    let object = world.object(id);
    let stamped = object.stamps().unused_since.map(|since| Unused { since, evidence: Evidence::Stamp });
    let recorded = match object.idle_facts().recorded_use {
        Some(RecordedUse::UnusedSince(time)) => Some(Unused {
            since: object.created.map_or(time, |created| created.max(time)),
            evidence: Evidence::Recorded,
        }),
        _ => None,
    };
    if stamped.is_none() && recorded.is_none() {
        return Unused { since: world.now, evidence: Evidence::FirstSeen };
    }
    let finish =
        |&run: &Id| Some(Unused { since: world.object(run).state.finish()?.at, evidence: Evidence::Finish(run) });
    // Of equal times the last wins, so a stamp that is up to date is not written again.
    let all = past_users.iter().filter_map(finish).chain(stamped).chain(recorded);
    all.max_by_key(|unused| unused.since).unwrap_or(Unused { since: world.now, evidence: Evidence::FirstSeen })
}
