//! `ttlAfterOwnerFinished`.

use std::collections::HashSet;
use std::mem::discriminant;

use super::{Awaited, Basis, Ending, Prospect, Timed, Timer, Timing};
use crate::object::{Due, KindName, Object, Outcome, RunState, Time};
use crate::plan::facts::{Case, Facts, Ownership, doubt_about_owners};
use crate::policy::{Collect, Link, OutcomeTtl, OwnerEntry, OwnersTtl, Trigger};
use crate::snapshot::{Cause, Consequence, Doubt, Id, Snapshot};

#[derive(Clone, Debug)]
pub struct AfterOwnerFinished(pub Box<Ending>);

impl Timed for AfterOwnerFinished {
    type Settings = OwnersTtl;

    fn timing(case @ Case { facts, id, .. }: Case, settings: &OwnersTtl) -> Result<Timing, Doubt> {
        let owners = facts.links.of_all_entries(case)?;
        let telling = owners.witnesses("how they ended", |all| one_of_each_state(facts, all));
        if telling.is_empty() {
            return Ok(Timing::Unlinked);
        }
        let timing = match runs_that_have_ended(facts, id, telling) {
            Err(awaited) => Timing::due(Due::Never, Basis::Waiting(awaited)),
            Ok(runs) => {
                doubt_about_owners(facts, id).map_or(Ok(()), Err)?;
                let outcome = joint_outcome(facts, &runs)?;
                Timing::after(last_ending(facts, &runs)?, outcome, &settings.ttl, case.object.created)
            }
        };
        Ok(match timing {
            Timing::Applies(timer) => Timing::Applies(Timer { owners, ..timer }),
            other => other,
        })
    }

    /// The snapshot must hold every finished owner of the rules that have [`owners_beside`].
    fn prospect(case @ Case { facts, rule, .. }: Case, settings: &OwnersTtl, _: &Timing) -> Option<Prospect> {
        let horizon = rule.notice_horizon(facts.now);
        let has_ended = |owner| has_ended_long_enough(facts.object(owner), &settings.ttl, horizon).then_some(());
        let finds_one = |entry| facts.links.seen(case, entry).find_map("one that has ended", has_ended).is_some();
        Some(Prospect::may_be_due_if(
            owners_beside(facts.snapshot, rule).is_none() || settings.owners.iter().any(finds_one),
        ))
    }
}

/// For a rule that waits for owners which can only be in the namespace of their dependent.
pub fn owners_beside<'r>(snapshot: &Snapshot, rule: &'r Collect) -> Option<(&'r OutcomeTtl, &'r [OwnerEntry])> {
    let Trigger::AfterOwnerFinished(OwnersTtl { ttl, owners }) = &rule.trigger else { return None };
    let are_namespaced = |kinds: &[KindName]| {
        kinds.iter().all(|name| snapshot.catalog.is_namespaced(&snapshot.catalog.kind_named(name)))
    };
    let is_beside = |entry: &OwnerEntry| {
        matches!(
            entry.link,
            Link::References | Link::SameLabels(_) | Link::NameInLabel(_) | Link::NameInAnnotation(_) | Link::SameName
        ) && are_namespaced(&entry.kinds)
    };
    (are_namespaced(&rule.matcher.kinds) && owners.iter().all(is_beside)).then_some((ttl, owners))
}

/// Whether the owner may make a dependent due, or `Undetermined`. Other owners can change the outcome that counts.
pub fn has_ended_long_enough(owner: &Object, ttl: &OutcomeTtl, now: Time) -> bool {
    ttl.shortest().is_some_and(|shortest| match &owner.state {
        RunState::Finished(finish) => finish.at.plus(shortest).reached(now),
        RunState::Unfinished => false,
        RunState::Untimed(_) | RunState::Unknown(_) | RunState::NotARun => true,
    })
}

/// The first owner in each state, and the one that finished last. The functions below look at nothing else.
fn one_of_each_state(facts: &Facts, owners: &[Id]) -> Vec<Id> {
    let state = |owner: Id| &facts.object(owner).state;
    let mut seen = HashSet::new();
    let is_first = |owner: &Id| seen.insert((discriminant(state(*owner)), state(*owner).outcome()));
    let last = owners.iter().filter_map(|owner| Some((state(*owner).finish()?.at, *owner))).max();
    owners.iter().copied().filter(is_first).chain(last.map(|(_, owner)| owner)).collect()
}

/// The owners that were found, and the other runs in the object's ownerReferences, unless one is still awaited.
fn runs_that_have_ended(facts: &Facts, id: Id, mut runs: Vec<Id>) -> Result<Vec<Id>, Awaited> {
    for (owner, edge) in facts.snapshot.owner_ids(id).zip(facts.graph.edges(id)) {
        match *edge {
            Ownership::Run(run) if run != id => runs.push(run),
            Ownership::Standing(_) | Ownership::Unknown(_) => return Err(Awaited::OwnerThatNeverFinishes(owner)),
            _ => {}
        }
    }
    match runs.iter().find(|run| facts.object(**run).state == RunState::Unfinished) {
        Some(run) => Err(Awaited::Owner(*run)),
        None => Ok(runs),
    }
}

/// Owners whose outcomes differ count as failed.
fn joint_outcome(facts: &Facts, runs: &[Id]) -> Result<Outcome, Doubt> {
    let outcome_of = |&run: &Id| match facts.doubt_about_state(facts.object(run)) {
        Some(doubt) => Err(doubt.so(Consequence::OwnerCannotBeJudged(run))),
        None => facts.object(run).state.outcome().ok_or_else(|| Cause::OwnerHasNoLifecycle(run).into()),
    };
    let outcomes = runs.iter().map(outcome_of).collect::<Result<Vec<_>, _>>()?;
    let outcome = outcomes.into_iter().reduce(|one, other| if one == other { one } else { Outcome::Failed });
    Ok(outcome.ok_or(Cause::NoOwner)?)
}

fn last_ending(facts: &Facts, runs: &[Id]) -> Result<Ending, Doubt> {
    let finish_of = |run: &Id| facts.object(*run).state.finish();
    if let Some(untimed) = runs.iter().find(|run| finish_of(run).is_none()) {
        return Ok(Ending::OwnerUntimed(*untimed));
    }
    let finishes = runs.iter().filter_map(|run| Some((*run, finish_of(run)?)));
    let (last, finish) = finishes.max_by_key(|(run, finish)| (finish.at, *run)).ok_or(Cause::NoOwner)?;
    Ok(Ending::Owner(last, finish))
}
