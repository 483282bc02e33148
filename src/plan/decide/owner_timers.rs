//! The triggers that depend on an object's owners: they have finished, or they are gone.

use std::collections::HashSet;
use std::mem::discriminant;

use super::ancestry::doubt_about_owners;
use super::basis::{Awaited, Basis, Ending};
use super::graph::Ownership;
use super::linked_owners::Question;
use super::links::{Linked, Links};
use super::timing::{Timer, Timing, creation_time};
use super::verdict::{LivingOwner, WhyKept};
use super::world::World;
use crate::object::{Due, Outcome, RunState, Span};
use crate::policy::{Link, OutcomeTtl, OwnerEntry};
use crate::snapshot::{Cause, Consequence, Doubt, Id};

pub fn after_owners(
    world: &World,
    links: &Links,
    id: Id,
    ttl: &OutcomeTtl,
    entries: &[OwnerEntry],
) -> Result<Timing, Doubt> {
    let owners = links.of_all_entries(world, id, entries)?;
    if owners.all().is_empty() {
        return Ok(Timing::Unlinked);
    }
    let telling = owners.witnesses(Question::HowTheyEnded, |all| one_of_each_state(world, all));
    let timing = match runs_that_have_ended(world, id, telling) {
        Err(awaited) => Timing::due(Due::Never, Basis::Waiting(awaited)),
        Ok(runs) => {
            doubt_about_owners(world, id).map_or(Ok(()), Err)?;
            let outcome = joint_outcome(world, &runs)?;
            Timing::after(last_ending(world, &runs)?, outcome, ttl, world.object(id).created)
        }
    };
    Ok(match timing {
        Timing::Applies(timer) => Timing::Applies(Timer { owners, ..timer }),
        other => other,
    })
}

/// The first owner in each state, and the one that finished last. The functions below look at nothing else.
fn one_of_each_state(world: &World, owners: &[Id]) -> Vec<Id> {
    let state = |owner: Id| &world.object(owner).state;
    let mut seen = HashSet::new();
    let is_first = |owner: &Id| seen.insert((discriminant(state(*owner)), state(*owner).outcome()));
    let last = owners.iter().filter_map(|owner| Some((state(*owner).finish()?.at, *owner))).max();
    owners.iter().copied().filter(is_first).chain(last.map(|(_, owner)| owner)).collect()
}

/// The owners that were found, and the other runs in the object's ownerReferences, unless one is still awaited.
fn runs_that_have_ended(world: &World, id: Id, found: &[Id]) -> Result<Vec<Id>, Awaited> {
    let mut runs = found.to_vec();
    for (owner, edge) in world.snapshot.owner_ids(id).zip(world.graph.edges(id)) {
        match *edge {
            Ownership::Run(run) if run != id => runs.push(run),
            Ownership::Standing(_) | Ownership::Unknown(_) => return Err(Awaited::OwnerThatNeverFinishes(owner)),
            _ => {}
        }
    }
    match runs.iter().find(|run| world.object(**run).state == RunState::Unfinished) {
        Some(run) => Err(Awaited::Owner(*run)),
        None => Ok(runs),
    }
}

/// Owners whose outcomes differ count as failed.
fn joint_outcome(world: &World, runs: &[Id]) -> Result<Outcome, Doubt> {
    let outcome_of = |&run: &Id| match world.doubt_about_state(world.object(run)) {
        Some(doubt) => Err(doubt.so(Consequence::OwnerCannotBeJudged(run))),
        None => world.object(run).state.outcome().ok_or_else(|| Cause::OwnerHasNoLifecycle(run).into()),
    };
    let outcomes = runs.iter().map(outcome_of).collect::<Result<Vec<_>, _>>()?;
    let outcome = outcomes.into_iter().reduce(|one, other| if one == other { one } else { Outcome::Failed });
    Ok(outcome.ok_or(Cause::NoOwner)?)
}

fn last_ending(world: &World, runs: &[Id]) -> Result<Ending, Doubt> {
    let finish_of = |run: &Id| world.object(*run).state.finish();
    if let Some(untimed) = runs.iter().find(|run| finish_of(run).is_none()) {
        return Ok(Ending::OwnerUntimed(*untimed));
    }
    let finishes = runs.iter().filter_map(|run| Some((*run, finish_of(run)?)));
    let (last, finish) = finishes.max_by_key(|(run, finish)| (finish.at, *run)).ok_or(Cause::NoOwner)?;
    Ok(Ending::Owner(last, finish))
}

pub fn orphaned(world: &World, links: &Links, id: Id, min_age: Span, entries: &[OwnerEntry]) -> Result<Timing, Doubt> {
    let findings: Vec<_> = entries.iter().map(|entry| (entry, links.find(world, id, entry))).collect();
    if findings.iter().any(|(_, found)| matches!(found, Linked::NoLink)) {
        return Ok(Timing::Unlinked);
    }
    let by_link = findings.iter().find_map(|(entry, found)| match (&entry.link, found) {
        (Link::HelmRelease(_), Linked::Owners(records)) => {
            links.each(records).next().map(|_| LivingOwner::HelmRelease(entry.id))
        }
        (_, Linked::Owners(owners)) => links.each(owners).next().map(LivingOwner::Linked),
        _ => None,
    });
    let mut references = world.snapshot.owner_ids(id).zip(world.graph.edges(id));
    let by_reference = references.find(|(_, edge)| !matches!(edge, Ownership::Absent | Ownership::Unread));
    if let Some(owner) = by_link.or(by_reference.map(|(owner, _)| LivingOwner::Referenced(owner))) {
        return Ok(Timing::Idle(WhyKept::OwnerExists(owner)));
    }
    for (entry, found) in findings {
        if let Linked::Unknown(doubt) = found {
            return Err(doubt);
        }
        if let Some(kind) = links.suspect_kind(world, entry) {
            return Err(Cause::OwnerKindNotServed(kind.clone()).into());
        }
    }
    doubt_about_owners(world, id).map_or(Ok(()), Err)?;
    let created = creation_time(world.object(id))?;
    Ok(Timing::due(created.plus(min_age), Basis::Orphaned { created }))
}
