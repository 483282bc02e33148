//! What a deletion rests on besides the object itself, and whether that still holds.
//!
//! A precondition guards only the object that is deleted. Its owners can come back to life, or
//! appear, without its resourceVersion changing, and so can a run that is left to go with it.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::graph::{Ownership, closure, owner_query};
use super::links::{Found, live_record};
use super::{Plan, Timing};
use crate::object::{Filter, OwnerRef, Query};
use crate::policy::Link;
use crate::snapshot::{Entry, Id};

/// With more runs of one kind below an owner, one list is quicker than a read of each.
const MOST_READS_BY_NAME: usize = 100;

pub struct Premise<'a> {
    /// The reads that test it.
    pub queries: Vec<Query>,
    claim: Claim<'a>,
}

enum Claim<'a> {
    Unchanged(Id),
    /// Due runs with no request of their own, and so no precondition, are unchanged or gone.
    StillDue(Vec<Id>),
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
    /// Those about its owners come last, so that they are the freshest. `went` is whether this run has removed an object.
    pub fn premises(&self, id: Id, went: impl Fn(Id) -> bool) -> Vec<Premise<'a>> {
        let (world, mut premises, mut lineage) = (&self.world, self.runs_below(id, went), vec![id]);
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
        premises
    }

    fn runs_below(&self, id: Id, went: impl Fn(Id) -> bool) -> Vec<Premise<'a>> {
        let mut by_kind = BTreeMap::<_, Vec<_>>::new();
        for run in self.goes_with(id).into_iter().filter(|run| self.is_left_to_its_owner(*run) && !went(*run)) {
            let object = self.world.object(run);
            by_kind.entry(Query::new(&object.kind, object.namespace(), Filter::All)).or_default().push(run);
        }
        let premise = |(list, runs): (Query, Vec<Id>)| {
            let by_name = || runs.iter().map(|run| self.world.object(*run).query()).collect();
            let queries = if runs.len() > MOST_READS_BY_NAME { vec![list] } else { by_name() };
            Premise { queries, claim: Claim::StillDue(runs) }
        };
        by_kind.into_iter().map(premise).collect()
    }
}

impl Premise<'_> {
    /// `fresh` is all that the queries have just found. The error says what changed.
    pub fn check(&self, plan: &Plan, fresh: &[&Entry], went: impl Fn(Id) -> bool) -> Result<(), String> {
        let (snapshot, by_key) =
            (plan.snapshot(), fresh.iter().map(|now| (now.key(), *now)).collect::<HashMap<_, _>>());
        let unchanged = |owner: Id| {
            let then = snapshot.entry(owner);
            match by_key.get(&then.key()) {
                Some(now) if now.same_facts(then) => Ok(()),
                Some(_) => Err(format!("its owner {} has changed", then.object.short())),
                // In a cycle an owner can go first. Its own precondition showed that it was unchanged.
                None if went(owner) => Ok(()),
                None => Err(format!("its owner {} is gone", then.object.short())),
            }
        };
        let appeared = |entry: Option<&&Entry>| {
            entry.map_or(Ok(()), |entry| Err(format!("its owner {} has appeared", entry.object.short())))
        };
        match &self.claim {
            Claim::Unchanged(owner) => unchanged(*owner),
            Claim::StillDue(runs) => runs.iter().map(|run| snapshot.entry(*run)).try_for_each(|then| {
                match by_key.get(&then.key()).is_none_or(|now| now.may_go_as_planned(then)) {
                    true => Ok(()),
                    false => Err(format!("{} below it has changed", then.object.short())),
                }
            }),
            Claim::Absent(owner) => appeared(fresh.iter().find(|entry| owner.means(&entry.object))),
            Claim::Finds { entry, object, owners } => {
                owners.iter().try_for_each(|owner| unchanged(*owner))?;
                let known: HashSet<_> = owners.iter().chain([object]).map(|id| snapshot.entry(*id).key()).collect();
                appeared(fresh.iter().find(|now| now.may_own(*entry) && !known.contains(&now.key())))
            }
            Claim::NoRelease => {
                let damaged = fresh.iter().any(|entry| entry.damage().is_some());
                let exists = live_record(fresh.iter().map(|entry| ((), &entry.object))).is_some();
                if exists || damaged { Err("its Helm release has been installed again".into()) } else { Ok(()) }
            }
        }
    }
}
