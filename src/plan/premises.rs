//! What a deletion rests on besides the object itself, and whether that still holds.
//!
//! A precondition guards only the object that is deleted. Its owners can come back to life, or
//! appear, without its resourceVersion changing, and so can a run that is left to go with it.

use super::graph::{Ownership, closure, owner_query};
use super::links::{Found, live_record};
use super::{Plan, Timing};
use crate::object::{OwnerRef, Query};
use crate::policy::Link;
use crate::snapshot::{Entry, Id};

pub struct Premise<'a> {
    /// The reads that test it.
    pub queries: Vec<Query>,
    claim: Claim<'a>,
}

enum Claim<'a> {
    Unchanged(Id),
    /// A due run with no request of its own, and so no precondition, is unchanged or gone.
    StillDue(Id),
    Absent(&'a OwnerRef),
    /// The `owners` entry finds exactly these for the object, unchanged.
    Finds {
        entry: usize,
        object: Id,
        owners: Vec<Id>,
    },
    NoRelease,
}

impl<'a> Plan<'a> {
    pub fn premises(&self, id: Id) -> Vec<Premise<'a>> {
        let (world, mut premises, mut lineage) = (&self.world, Vec::new(), vec![id]);
        let timers = self.timings(id).into_iter().filter(|(_, timing)| matches!(timing, Timing::Applies(_)));
        for entry in timers.flat_map(|(rule, _)| self.policies().collect[rule].trigger.owners()) {
            let Some(queries) = self.links.queries(world, world.object(id), entry) else { continue };
            let claim = match (&entry.link, self.links.find(world, id, entry)) {
                (Link::HelmRelease(_), _) => Claim::NoRelease,
                (_, Found::Owners(owners)) => {
                    lineage.extend(&owners);
                    Claim::Finds { entry: entry.id, object: id, owners }
                }
                _ => Claim::Finds { entry: entry.id, object: id, owners: Vec::new() },
            };
            premises.push(Premise { queries, claim });
        }
        for member in closure(lineage, |id| world.graph.runs_above(id)) {
            let object = world.object(member);
            for (owner, edge) in object.owners.iter().zip(world.graph.edges(member)) {
                let (query, claim) = match *edge {
                    Ownership::Run(run) => (world.object(run).query(), Claim::Unchanged(run)),
                    Ownership::Absent => (owner_query(world.snapshot, object, owner), Claim::Absent(owner)),
                    _ => continue,
                };
                premises.push(Premise { queries: vec![query], claim });
            }
        }
        for run in self.goes_with(id).into_iter().filter(|run| self.is_left_to_its_owner(*run)) {
            premises.push(Premise { queries: vec![world.object(run).query()], claim: Claim::StillDue(run) });
        }
        premises
    }
}

impl Premise<'_> {
    /// `fresh` is all that the queries have just found. The error says what changed.
    pub fn check(&self, plan: &Plan, fresh: &[&Entry]) -> Result<(), String> {
        let snapshot = plan.snapshot();
        let unchanged = |owner: Id| {
            let then = snapshot.entry(owner);
            match fresh.iter().find(|entry| entry.key() == then.key()) {
                Some(now) if now.same_facts(then) => Ok(()),
                Some(_) => Err(format!("its owner {} has changed", then.object.short())),
                None => Err(format!("its owner {} is gone", then.object.short())),
            }
        };
        let appeared = |entry: Option<&&Entry>| {
            entry.map_or(Ok(()), |entry| Err(format!("its owner {} has appeared", entry.object.short())))
        };
        match &self.claim {
            Claim::Unchanged(owner) => unchanged(*owner),
            Claim::StillDue(run) => match fresh.iter().all(|now| now.may_go_as_planned(snapshot.entry(*run))) {
                true => Ok(()),
                false => Err(format!("{} below it has changed", snapshot.object(*run).short())),
            },
            Claim::Absent(owner) => appeared(fresh.iter().find(|entry| owner.means(&entry.object))),
            Claim::Finds { entry, object, owners } => {
                owners.iter().try_for_each(|owner| unchanged(*owner))?;
                let known =
                    |now: &Entry| owners.iter().chain([object]).any(|id| snapshot.entry(*id).key() == now.key());
                appeared(fresh.iter().find(|now| now.may_own(*entry) && !known(now)))
            }
            Claim::NoRelease => {
                let damaged = fresh.iter().any(|entry| entry.damage().is_some());
                let exists = live_record(fresh.iter().map(|entry| ((), &entry.object))).is_some();
                if exists || damaged { Err("its Helm release has been installed again".into()) } else { Ok(()) }
            }
        }
    }
}
