//! Runs the planner on a generated cluster, and gives its answers by each object's place in that cluster.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use super::kubernetes::Delete;
pub use super::server::Failure;
use super::server::Server;
use super::thing::Thing;
use super::{manifest, schedule_checks};
use crate::object::Query;
use crate::plan::schedule::{Action, Schedule};
use crate::plan::{Plan, Reason, Stamping};
use crate::policy::{PolicySet, Propagation};
use crate::snapshot::{Narrowing, Snapshot};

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
    /// The objects that get a new notice, and those whose notice is withdrawn.
    pub given: BTreeSet<usize>,
    pub withdrawn: BTreeSet<usize>,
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
        Self::of_snapshot(things, &server(things, order, policies, failure).observe(None), policies)
    }

    /// As with `--lean`, and the namespaces that it chose.
    pub fn of_a_lean_plan(things: &[Thing], policies: &PolicySet) -> (Self, Option<Arc<Narrowing>>) {
        let server = server(things, &Vec::from_iter(0..things.len()), policies, None);
        let narrowing = server.scout();
        (Self::of_snapshot(things, &server.observe(narrowing.clone()), policies), narrowing)
    }

    fn of_snapshot(things: &[Thing], snapshot: &Snapshot, policies: &PolicySet) -> Self {
        let plan = Plan::make(snapshot, policies);
        let schedule = Schedule::of(&plan, |_, _| String::new());
        if things.len() <= schedule_checks::MOST_OBJECTS {
            schedule_checks::assert_dependents_come_first(&plan, &schedule);
            schedule_checks::assert_steps_add_up_to_the_plan(&plan, &schedule);
        }
        let places: HashMap<_, _> = things.iter().map(|thing| thing.name.as_str()).zip(0..).collect();
        let place = |id| places[&*snapshot.object(id).name];
        let verdicts = plan.verdicts().map(|(id, verdict)| {
            let rule = policies.collect[verdict.rule()].name.clone();
            let cause = format!("{verdict:?}");
            (place(id), Verdict { reason: verdict.reason(), rule, cause })
        });
        let stamped = |pick: fn(Stamping) -> bool| {
            snapshot.ids().filter(|id| plan.patch(*id).and_then(|it| it.notice).is_some_and(pick)).map(place).collect()
        };
        let steps =
            schedule.groups.iter().zip(0..).flat_map(|(it, group)| it.steps.clone().map(move |step| (step, group)));
        let requests = steps.filter(|(step, _)| schedule.steps[*step].patch().is_none()).map(|(step, group)| {
            let step = &schedule.steps[step];
            let orphans = matches!(step.action, Action::Delete(Propagation::Orphan));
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
            given: stamped(|it| matches!(it, Stamping::Give(_))),
            withdrawn: stamped(|it| matches!(it, Stamping::Withdraw)),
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

fn server<'a>(things: &[Thing], order: &[usize], policies: &'a PolicySet, failure: Option<Failure>) -> Server<'a> {
    let manifests = order.iter().map(|index| manifest::of(things, *index)).collect();
    Server::new(manifests, manifest::NOW.parse().unwrap(), policies, failure)
}
