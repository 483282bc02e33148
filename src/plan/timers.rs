//! When each trigger makes an object due, and which of them decides.

use std::cmp::Reverse;

use super::ancestry::doubt_about_owners;
use super::graph::Ownership;
use super::links::{Found, Links};
use super::own_ttl;
use super::world::World;
use super::{Reason, Verdict};
use crate::object::{Due, Finish, Object, Outcome, RunState, Span, Time, Ttl};
use crate::policy::{Collect, Link, OutcomeTtl, OwnerEntry, PolicySet, Trigger};
use crate::snapshot::{Doubt, Id};

/// What one collect rule makes of an object that it matches.
pub enum Timing {
    Applies(Timer),
    /// The trigger does not apply, or is a threshold.
    Idle(Reason, String),
    /// The rule's `owners` do not link the object.
    Unlinked,
    /// It would count from a finish that records no time.
    Untimed(Doubt),
    Unknown(Doubt),
}

pub struct Timer {
    pub due: Due,
    /// The reason once it is due, or `NotFinished` while there is nothing to count from.
    reason: Reason,
    story: String,
    /// Those that the rule's `owners` found.
    pub(super) owners: Vec<Id>,
    /// The field or mark for which `deferToOwnTTL` has put it off: `its janitor/ttl`.
    pub deferred_to: Option<String>,
}

impl Timing {
    pub fn into_owners(self) -> Vec<Id> {
        match self {
            Self::Applies(timer) => timer.owners,
            _ => Vec::new(),
        }
    }
}

impl Timer {
    fn new(due: Due, reason: Reason, story: String) -> Self {
        Self { due, reason, story, owners: Vec::new(), deferred_to: None }
    }

    pub fn verdict(&self, rule: usize, now: Time) -> Verdict {
        let story = &self.story;
        let (reason, message) = match self.due {
            _ if self.due.reached(now) || self.reason == Reason::NotFinished => (self.reason, story.clone()),
            Due::At(time) => (Reason::NotDue, format!("{story}; due in {}", time.since(now))),
            Due::Never => (Reason::NotDue, format!("{story}; never due")),
        };
        Verdict::new(reason, rule, self.due.time(), message)
    }
}

const NO_CREATION: &str = "it has no creationTimestamp to count from";

pub fn timing(world: &World, links: &Links, id: Id, rule: usize) -> Timing {
    let (object, now) = (world.object(id), world.now);
    let timing = match &world.policies.collect[rule].trigger {
        Trigger::AfterFinished(ttl) if let RunState::Untimed(outcome) = object.state => {
            Ok(by_outcome(ttl, outcome, None, Reason::TtlAfterFinished, outcome.lacks_a_time()))
        }
        Trigger::AfterFinished(ttl) => once_finished(object, |finish| {
            by_outcome(ttl, finish.outcome, Some(finish.at), Reason::TtlAfterFinished, finish.describe(now))
        }),
        Trigger::Threshold(_) => once_finished(object, |finish| {
            Timing::Idle(Reason::UnderThreshold, format!("{}; the threshold does not need it", finish.describe(now)))
        }),
        Trigger::AfterCreation(ttl) => created(object).map(|created| {
            Timing::Applies(Timer::new(
                ttl.after(created),
                Reason::TtlAfterCreation,
                format!("created {} ago", now.since(created)),
            ))
        }),
        Trigger::ExpiryMarks => expiry(object, now).map(|timer| {
            timer.map_or_else(|| Timing::Idle(Reason::NoRule, "it has no expiry mark".into()), Timing::Applies)
        }),
        Trigger::AfterOwnerFinished { ttl, owners } => after_owners(world, links, id, ttl, owners),
        Trigger::Orphaned { min_age, owners } => orphaned(world, links, id, *min_age, owners),
    };
    let timing = timing.map(|timing| world.shortened(rule, timing));
    let rule = &world.policies.collect[rule];
    match timing {
        Ok(Timing::Applies(timer)) if rule.defers_to_own_ttl => deferred(world, id, rule, timer),
        Ok(timing) => timing,
        Err(doubt) => Timing::Unknown(doubt),
    }
}

/// The timer, put off until the time that the object or a run above it asks for.
fn deferred(world: &World, id: Id, rule: &Collect, timer: Timer) -> Timing {
    Timing::Applies(match own_ttl::latest_request(world, id, &timer.owners, rule) {
        Err(doubt) if timer.due.reached(world.now) => return Timing::Unknown(doubt),
        Ok(Some(request)) if request.until > timer.due => {
            let asks = if request.until.reached(world.now) { "has run out" } else { "asks for longer" };
            let story = format!("{}, and {} {asks}", timer.story, request.source);
            Timer { due: request.until, story, deferred_to: Some(request.source), ..timer }
        }
        _ => timer,
    })
}

/// The first cause for which the object cannot be judged. `deciding` is the rule of the timer that would decide.
pub fn doubt<'t>(
    policies: &PolicySet,
    timings: &'t [(usize, Timing)],
    deciding: Option<usize>,
) -> Option<(usize, &'t Doubt)> {
    timings.iter().find_map(|(index, timing)| {
        let rule = &policies.collect[*index];
        // Whatever the missing time was, a threshold or a rule of lower priority could not overrule that timer.
        let overruled =
            |winner: usize| rule.trigger.threshold().is_some() || rule.priority < policies.collect[winner].priority;
        match timing {
            Timing::Untimed(_) if deciding.is_some_and(overruled) => None,
            Timing::Untimed(doubt) | Timing::Unknown(doubt) => Some((*index, doubt)),
            _ => None,
        }
    })
}

/// The highest priority, then the latest due time, then the first name. Rules are sorted by name.
pub fn deciding<'t>(policies: &PolicySet, timings: &'t [(usize, Timing)]) -> Option<(usize, &'t Timer)> {
    let timers = timings.iter().filter_map(|(rule, timing)| match timing {
        Timing::Applies(timer) => Some((*rule, timer)),
        _ => None,
    });
    timers.max_by_key(|(rule, timer)| (policies.collect[*rule].priority, timer.due, Reverse(*rule)))
}

/// The most telling reason, when no timer applies.
pub fn idle_verdict(policies: &PolicySet, timings: &[(usize, Timing)]) -> Option<Verdict> {
    let idle = timings.iter().filter_map(|(index, timing)| {
        let (Timing::Idle(reason, story), rule) = (timing, &policies.collect[*index]) else { return None };
        Some((*reason, rule.trigger.threshold().is_some(), Reverse(rule.priority), *index, story))
    });
    idle.min().map(|(reason, .., rule, story)| Verdict::new(reason, rule, None, story.clone()))
}

/// An expiry mark that is in the future, or unreadable, holds back every timer.
pub fn held_back_by_mark(world: &World, id: Id, timer: &Timer) -> Result<Option<Timer>, Doubt> {
    match expiry(world.object(id), world.now) {
        Err(_) if !timer.due.reached(world.now) => Ok(None),
        mark => Ok(mark?.filter(|mark| mark.due > timer.due && !mark.due.reached(world.now)).map(|mark| {
            Timer::new(mark.due, Reason::ExpiryMark, format!("{}, but its expiry mark holds it back", timer.story))
        })),
    }
}

fn created(object: &Object) -> Result<Time, Doubt> {
    object.created.ok_or_else(|| NO_CREATION.into())
}

fn once_finished(object: &Object, then: impl FnOnce(Finish) -> Timing) -> Result<Timing, Doubt> {
    match &object.state {
        RunState::Finished(finish) => Ok(then(*finish)),
        RunState::Untimed(outcome) => Ok(Timing::Untimed(outcome.lacks_a_time().into())),
        RunState::Unknown(doubt) => Err(doubt.clone()),
        RunState::Unfinished | RunState::NotARun => Ok(Timing::Idle(Reason::NotFinished, "it has not finished".into())),
    }
}

fn by_outcome(ttl: &OutcomeTtl, outcome: Outcome, from: Option<Time>, reason: Reason, story: String) -> Timing {
    match (ttl.of(outcome), from) {
        (Some(ttl), Some(from)) => Timing::Applies(Timer::new(ttl.after(from), reason, story)),
        (Some(Ttl::Never), None) => Timing::Applies(Timer::new(Due::Never, reason, story)),
        (Some(_), None) => Timing::Untimed(story.into()),
        (None, _) => Timing::Idle(Reason::NoRule, format!("{story}; the rule has no TTL for that outcome")),
    }
}

fn expiry(object: &Object, now: Time) -> Result<Option<Timer>, Doubt> {
    let Some(expiry) = &object.marks().expiry else { return Ok(None) };
    let expiry = expiry.as_ref().map_err(|cause| format!("its expiry mark is unreadable: {cause}"))?;
    match (expiry.due(object.aged_since()), &object.state) {
        (Some(due), _) => {
            let story = match due.time().filter(|_| due.reached(now)) {
                Some(time) => format!("its expiry mark ran out {} ago", now.since(time)),
                None => "it has an expiry mark".into(),
            };
            Ok(Some(Timer::new(due, Reason::ExpiryMark, story)))
        }
        (None, RunState::Unfinished) => {
            Ok(Some(Timer::new(Due::Never, Reason::NotFinished, "its kube-gc/ttl counts from its finish".into())))
        }
        (None, RunState::Untimed(outcome)) => Err(outcome.lacks_a_time().into()),
        (None, RunState::Unknown(doubt)) => Err(doubt.clone()),
        (None, _) => Err(NO_CREATION.into()),
    }
}

fn after_owners(
    world: &World,
    links: &Links,
    id: Id,
    ttl: &OutcomeTtl,
    entries: &[OwnerEntry],
) -> Result<Timing, Doubt> {
    let mut owners = Vec::new();
    for entry in entries {
        match links.find(world, id, entry) {
            Found::Owners(found) => owners.extend(found),
            Found::Unknown(doubt) => return Err(doubt),
            Found::NoLink => {}
        }
    }
    if owners.is_empty() {
        return Ok(Timing::Unlinked);
    }
    let timing = match owners_end(world, id, &owners)? {
        Ending::Waiting(story) => Timing::Applies(Timer::new(Due::Never, Reason::NotFinished, story)),
        Ending::Ended { outcome, last, finish } => {
            let story = format!("its owner {} {}", world.object(last).short(), finish.describe(world.now));
            let from = world.object(id).created.map_or(finish.at, |created| created.max(finish.at));
            by_outcome(ttl, outcome, Some(from), Reason::TtlAfterOwnerFinished, story)
        }
        Ending::Untimed { outcome, story } => by_outcome(ttl, outcome, None, Reason::TtlAfterOwnerFinished, story),
    };
    Ok(match timing {
        Timing::Applies(timer) => Timing::Applies(Timer { owners, ..timer }),
        other => other,
    })
}

enum Ending {
    Waiting(String),
    Ended { outcome: Outcome, last: Id, finish: Finish },
    Untimed { outcome: Outcome, story: String },
}

/// Of the owners that were found, and of everything else in the object's ownerReferences.
fn owners_end(world: &World, id: Id, found: &[Id]) -> Result<Ending, Doubt> {
    let mut runs = found.to_vec();
    for (owner, edge) in world.object(id).owners.iter().zip(world.graph.edges(id)) {
        match *edge {
            Ownership::Run(run) if run != id => runs.push(run),
            Ownership::Standing(_) | Ownership::Unknown(_) => {
                return Ok(Ending::Waiting(format!("its owner {owner} never finishes")));
            }
            _ => {}
        }
    }
    if let Some(run) = runs.iter().find(|run| world.object(**run).state == RunState::Unfinished) {
        return Ok(Ending::Waiting(format!("its owner {} has not finished", world.object(*run).short())));
    }
    doubt_about_owners(world, id).map_or(Ok(()), Err)?;
    let outcome_of = |run: &Id| match &world.object(*run).state {
        RunState::Unknown(cause) => Err(format!("its owner {} cannot be judged: {cause}", world.object(*run).short())),
        state => state.outcome().ok_or_else(|| format!("its owner {} has no lifecycle", world.object(*run).short())),
    };
    let outcomes = runs.iter().map(outcome_of).collect::<Result<Vec<_>, _>>()?;
    let outcome = outcomes.into_iter().reduce(|one, other| if one == other { one } else { Outcome::Failed });
    let outcome = outcome.ok_or("it has no owner")?;
    let finishes: Result<Vec<_>, Id> =
        runs.iter().map(|run| Ok((*run, world.object(*run).state.finish().ok_or(*run)?))).collect();
    Ok(match finishes {
        Err(untimed) => {
            let story =
                format!("its owner {} has finished, but records no time for that", world.object(untimed).short());
            Ending::Untimed { outcome, story }
        }
        Ok(finishes) => {
            let latest = finishes.into_iter().max_by_key(|(run, finish)| (finish.at, *run));
            let (last, finish) = latest.ok_or("it has no owner")?;
            Ending::Ended { outcome, last, finish }
        }
    })
}

fn orphaned(world: &World, links: &Links, id: Id, min_age: Span, entries: &[OwnerEntry]) -> Result<Timing, Doubt> {
    let object = world.object(id);
    let findings: Vec<_> = entries.iter().map(|entry| (entry, links.find(world, id, entry))).collect();
    if findings.iter().any(|(_, found)| matches!(found, Found::NoLink)) {
        return Ok(Timing::Unlinked);
    }
    let by_link = findings.iter().find_map(|(entry, found)| match (&entry.link, found) {
        (Link::HelmRelease(place), Found::Owners(records)) if !records.is_empty() => {
            Some(format!("the Helm release {place}"))
        }
        (_, Found::Owners(owners)) => owners.first().map(|owner| format!("its owner {}", world.object(*owner))),
        _ => None,
    });
    let mut references = object.owners.iter().zip(world.graph.edges(id));
    let by_reference = references.find(|(_, edge)| !matches!(edge, Ownership::Absent | Ownership::Unread));
    if let Some(owner) = by_link.or(by_reference.map(|(owner, _)| format!("its owner {owner}"))) {
        return Ok(Timing::Idle(Reason::OwnerExists, format!("{owner} exists")));
    }
    for (entry, found) in findings {
        if let Found::Unknown(doubt) = found {
            return Err(doubt);
        }
        if let Some(kind) = links.suspect_kind(world, entry) {
            return Err(format!("the cluster does not serve the owner kind {kind}; check its spelling").into());
        }
    }
    doubt_about_owners(world, id).map_or(Ok(()), Err)?;
    let created = created(object)?;
    let story = format!("no owner of it exists; created {} ago", world.now.since(created));
    Ok(Timing::Applies(Timer::new(created.plus(min_age), Reason::Orphaned, story)))
}
