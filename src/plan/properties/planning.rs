//! Runs the planner on a generated cluster, and gives its answers by each object's place in that cluster.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::kubernetes::Delete;
use super::manifest::{self, NOW};
use super::thing::{KINDS, Thing, api_version};
use crate::object::{Catalog, Kind, Resource};
use crate::plan::{Deletion, Plan, Reason, reads};
use crate::policy::{PolicySet, Propagation};
use crate::snapshot::{ReadError, Reducer, Snapshot};

/// Every read of one kind fails.
#[derive(Clone, Copy, Debug)]
pub struct Failure {
    pub kind: &'static str,
    pub is_forbidden: bool,
}

#[derive(Debug, PartialEq)]
pub struct Verdict {
    pub reason: Reason,
    pub rule: String,
    pub message: String,
}

pub struct Request {
    pub delete: Delete,
    pub wave: u32,
    pub cycle: Option<usize>,
}

pub struct Outcome {
    pub verdicts: BTreeMap<usize, Verdict>,
    /// In the order of the queue.
    pub requests: Vec<Request>,
    /// For each object, what must stay while it does.
    pub waiting_for: HashMap<usize, Vec<usize>>,
    /// What makes the run partial.
    pub failures: Vec<String>,
    /// Whether the planner asked for the kind that fails.
    pub met_the_failure: bool,
}

impl Outcome {
    pub fn of(things: &[Thing], policies: &PolicySet, failure: Option<Failure>) -> Self {
        Self::read_in_order(things, &Vec::from_iter(0..things.len()), policies, failure)
    }

    pub fn read_in_order(things: &[Thing], order: &[usize], policies: &PolicySet, failure: Option<Failure>) -> Self {
        let snapshot = observe(things, order, policies, failure);
        let plan = Plan::make(&snapshot, policies);
        let deletions = plan.deletions();
        assert_dependents_come_first(&plan, &deletions);
        assert_requests_add_up_to_the_plan(&plan, &deletions);
        let places: HashMap<_, _> = things.iter().map(|thing| thing.name.as_str()).zip(0..).collect();
        let place = |id| places[&*snapshot.object(id).name];
        let verdicts = plan.verdicts().map(|(id, verdict)| {
            let (rule, message) = (policies.collect[verdict.rule].name.clone(), verdict.message.to_string());
            (place(id), Verdict { reason: verdict.reason, rule, message })
        });
        let requests = deletions.iter().map(|deletion| Request {
            delete: Delete { target: place(deletion.id), orphans: deletion.propagation == Propagation::Orphan },
            wave: deletion.wave.0,
            cycle: deletion.cycle.map(place),
        });
        Self {
            verdicts: verdicts.collect(),
            requests: requests.collect(),
            waiting_for: snapshot.ids().map(|id| (place(id), plan.waiting_for(id).map(place).collect())).collect(),
            failures: snapshot.failures().collect(),
            met_the_failure: snapshot.reads().any(|(_, result)| result.is_err()),
        }
    }

    pub fn deletes(&self) -> impl Iterator<Item = Delete> {
        self.requests.iter().map(|request| request.delete)
    }

    pub fn with_reason(&self, pick: impl Fn(Reason) -> bool) -> BTreeSet<usize> {
        self.verdicts.iter().filter(|(_, verdict)| pick(verdict.reason)).map(|(index, _)| *index).collect()
    }
}

/// Reads as from a live cluster: only what the planner asks for.
fn observe(things: &[Thing], order: &[usize], policies: &PolicySet, failure: Option<Failure>) -> Snapshot {
    let (mut catalog, now) = (Catalog::default(), NOW.parse().unwrap());
    let resource = |kind| Resource::assumed(&Kind::from_api_version(api_version(kind), kind));
    KINDS.iter().for_each(|(_, kind)| catalog.offer(resource(kind)));
    let mut reducer = Reducer::new(policies, &catalog, now);
    let reduce = |index: &usize| {
        reducer.item(&resource(things[*index].kind), &manifest::of(things, *index).to_string()).unwrap()
    };
    let entries: Vec<_> = order.iter().filter(|index| things[**index].exists).map(reduce).collect();
    assert!(entries.iter().all(|entry| entry.damage().is_none()));
    let mut snapshot = Snapshot::new(now, catalog, &[]);
    while let reads @ [_, ..] = &reads::next(&snapshot, policies)[..] {
        for read in reads {
            let result = match failure.filter(|failure| failure.kind == read.query.kind.name()) {
                Some(Failure { is_forbidden, .. }) => Err(ReadError { cause: "refused".to_owned(), is_forbidden }),
                None => Ok(entries.iter().filter(|entry| read.query.finds(&entry.object)).cloned().collect()),
            };
            snapshot.record(read.clone(), result);
        }
        snapshot.settle(policies);
    }
    snapshot
}

fn assert_requests_add_up_to_the_plan(plan: &Plan, deletions: &[Deletion]) {
    let (snapshot, requested) = (plan.snapshot(), || deletions.iter().map(|deletion| deletion.id));
    let mut carried_out: Vec<_> =
        requested().chain(plan.followers(requested())).filter(|id| !snapshot.object(*id).terminating).collect();
    carried_out.sort();
    let planned: Vec<_> = snapshot.ids().filter(|id| plan.deletes(*id)).collect();
    assert_eq!(carried_out, planned, "the requests do not add up to the plan");
}

/// Inside a cycle there is no such order.
fn assert_dependents_come_first(plan: &Plan, deletions: &[Deletion]) {
    let in_the_queue = deletions.chunk_by(|a, b| a.cycle.is_some() && a.cycle == b.cycle).collect::<Vec<_>>();
    let mut by_wave = in_the_queue.clone();
    by_wave.sort_by_key(|group| (group[0].wave.0, std::cmp::Reverse(group[0].id)));
    for groups in [in_the_queue, by_wave] {
        let mut above_a_later_one = HashSet::new();
        for group in groups.into_iter().rev() {
            let mut pending: Vec<_> = group.iter().map(|deletion| deletion.id).collect();
            assert!(!pending.iter().any(|id| above_a_later_one.contains(id)), "an owner is ahead of its dependent");
            while let Some(id) = pending.pop() {
                pending.extend(plan.waiting_for(id).filter(|owner| above_a_later_one.insert(*owner)));
            }
        }
    }
}
