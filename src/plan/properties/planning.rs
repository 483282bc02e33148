//! Runs the planner on a generated cluster, and gives its answers by each object's place in that cluster.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use super::kubernetes::Delete;
use super::manifest::{self, NOW};
use super::schedule_checks;
use super::thing::{KINDS, Thing, api_version};
use crate::object::{Catalog, Kind, Query, Resource};
use crate::plan::schedule::{Action, Schedule};
use crate::plan::{Plan, Reason, reads};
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
    /// The whole verdict, for comparing two plans of the same objects.
    pub cause: String,
}

pub struct Request {
    pub delete: Delete,
    pub group: usize,
    pub premises: Arc<[Query]>,
}

pub struct Outcome {
    pub verdicts: BTreeMap<usize, Verdict>,
    /// In the order of the queue.
    pub requests: Vec<Request>,
    /// For each group of requests, the groups that must wait for it.
    pub followed_by: Vec<Vec<usize>>,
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
        let schedule = Schedule::of(&plan, |_, _| String::new());
        if things.len() <= schedule_checks::MOST_OBJECTS {
            schedule_checks::assert_dependents_come_first(&plan, &schedule);
            schedule_checks::assert_steps_add_up_to_the_plan(&plan, &schedule);
        }
        let places: HashMap<_, _> = things.iter().map(|thing| thing.name.as_str()).zip(0..).collect();
        let place = |id| places[&*snapshot.object(id).name];
        let verdicts = plan.verdicts().map(|(id, verdict)| {
            let (rule, cause) = (policies.collect[verdict.rule()].name.clone(), format!("{verdict:?}"));
            (place(id), Verdict { reason: verdict.reason(), rule, cause })
        });
        let steps =
            schedule.groups.iter().zip(0..).flat_map(|(it, group)| it.steps.clone().map(move |step| (step, group)));
        let requests = steps.map(|(step, group)| {
            let step = &schedule.steps[step];
            let orphans = step.action == Action::Delete(Propagation::Orphan);
            let delete = Delete { target: places[&*step.target.object().name], orphans };
            Request { delete, group, premises: step.premises.clone() }
        });
        Self {
            verdicts: verdicts.collect(),
            requests: requests.collect(),
            followed_by: schedule
                .groups
                .iter()
                .map(|it| it.followed_by.iter().map(|(later, _)| *later).collect())
                .collect(),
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
        Arc::new(reducer.item(&resource(things[*index].kind), &manifest::of(things, *index).to_string()).unwrap())
    };
    let entries: Vec<_> = order.iter().filter(|index| things[**index].exists).map(reduce).collect();
    assert!(entries.iter().all(|entry| !entry.is_malformed()));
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
