//! Carries a plan out: checks each deletion's premises again, archives, and deletes.
//! It is the only caller of delete.

mod age;
mod archiving;
mod breaker;
mod ledger;
mod pass;
mod rereads;
mod select;
mod wait;

use std::collections::BTreeMap;
use std::time::Duration;

pub use age::ReadAt;
pub use ledger::{Fate, Ledger};
pub use select::select;
use tokio_util::sync::CancellationToken;

use self::ledger::original;
use self::pass::Pass;
use self::select::beyond;
use crate::archive::Archive;
use crate::cluster::{Cluster, Pacer};
use crate::observe::{self, Survey};
use crate::plan::{Deletion, Plan, Reason};
use crate::policy::Guard;
use crate::snapshot::Id;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum DryRun {
    /// Delete for real
    None,
    /// Send no delete
    Client,
    /// Have the server check each delete, and do none
    Server,
}

pub struct Sweep<'a> {
    pub cluster: &'a Cluster,
    pub archive: Option<&'a Archive>,
    pub dry_run: DryRun,
    pub concurrency: usize,
    /// The least time between two deletes.
    pub interval: Duration,
    pub max_plan_age: Duration,
    pub wait: bool,
    /// Ends new work. Deletes in flight finish.
    pub stop: &'a CancellationToken,
    /// Called once for each deletion that is settled.
    pub on_progress: &'a dyn Fn(),
}

impl Sweep<'_> {
    pub async fn run(&self, plan: &Plan<'_>, read_at: ReadAt, deletions: Vec<Deletion>, mut ledger: Ledger) -> Ledger {
        let pacer = Pacer::new(self.concurrency, self.interval);
        let mut left = Pass::new(self, &pacer, plan, plan, read_at, &mut ledger).run(deletions).await;
        while !left.is_empty() && !self.stop.is_cancelled() {
            left = self.with_a_new_plan(&pacer, plan, left, &mut ledger).await;
        }
        left.into_iter().for_each(|id| ledger.set(id, Fate::Deferred, "the run was stopped first"));
        ledger.follow_owners(plan);
        if self.wait {
            wait::until_gone(self.cluster, self.stop, plan, &mut ledger).await;
        }
        ledger
    }

    /// Guards see the cluster as it was read, so an old plan is made again. It can only shrink.
    async fn with_a_new_plan(&self, pacer: &Pacer, first: &Plan<'_>, left: Vec<Id>, ledger: &mut Ledger) -> Vec<Id> {
        tracing::info!(left = left.len(), "the plan has grown old; reading the cluster again");
        let (read_at, policies) = (ReadAt::now(), [first.policies()]);
        let survey = Survey { policies: &policies, namespaces: &first.snapshot().namespaces, at: None, focus: None };
        let observed = match self.cluster.discover().await {
            Ok(catalog) => observe::from_cluster(self.cluster, &catalog, survey).await.pop().ok_or(String::new()),
            Err(error) => Err(error.to_string()),
        };
        let too_slow = || "reading the cluster takes longer than a plan may be used".to_owned();
        let snapshot = match observed
            .and_then(|seen| if read_at.age() < self.max_plan_age { Ok(seen) } else { Err(too_slow()) })
        {
            _ if self.stop.is_cancelled() => return left,
            Ok(observation) => observation.snapshot,
            Err(cause) => return ledger.fail_all(first, left, &format!("cannot plan again: {cause}")),
        };
        ledger.unread.extend(snapshot.failures());
        let plan = Plan::make(&snapshot, first.policies());
        let deletions = self.carry_over(first, &plan, &left, ledger);
        let attempted = deletions.len();
        match Pass::new(self, pacer, first, &plan, read_at, ledger).run(deletions).await {
            left if left.len() == attempted && !self.stop.is_cancelled() => {
                ledger.fail_all(first, left, "no plan stays fresh for long enough")
            }
            left => left,
        }
    }

    /// The new plan's deletions for what is left of the first. The rest of that is settled.
    fn carry_over(&self, first: &Plan, plan: &Plan, left: &[Id], ledger: &mut Ledger) -> Vec<Deletion> {
        let planned = |id| original(first, plan, id).is_some_and(|id| first.deletes(id));
        let mut unsent: BTreeMap<_, _> = plan.deletions().into_iter().map(|deletion| (deletion.id, deletion)).collect();
        let mut deletions = Vec::new();
        for &original in left {
            let id = plan.snapshot().counterpart(first.snapshot().object(original));
            match id.filter(|id| unsent.contains_key(id) && beyond(plan, *id, planned).is_none()) {
                Some(id) => deletions.extend(unsent.remove(&id)),
                None => {
                    let (fate, detail) = dropped(plan, first, original, id);
                    if fate.stays() {
                        ledger.block_owners(first, first, original, fate, &detail);
                    }
                    ledger.settle(first, original, fate, detail);
                    (self.on_progress)();
                }
            }
        }
        for id in unsent.into_keys() {
            if original(first, plan, id).and_then(|id| ledger.fate(id)).is_none_or(Fate::stays) {
                let block = if plan.would_follow_an_owner(id) { Ledger::block_used } else { Ledger::block_owners };
                block(ledger, first, plan, id, Fate::Changed, "it waits for the next run");
            }
        }
        deletions
    }
}

/// What to say of an object that the new plan no longer deletes.
fn dropped(plan: &Plan, first: &Plan, original: Id, id: Option<Id>) -> (Fate, String) {
    let object = first.snapshot().object(original);
    let Some(id) = id else {
        return match plan.snapshot().certain_of(&object.query()) {
            Err(doubt) => (Fate::Failed, doubt.to_string()),
            Ok(()) if plan.snapshot().find(&object.kind, object.namespace(), &object.name).is_some() => {
                (Fate::Changed, "it was replaced".into())
            }
            Ok(()) => (Fate::Gone, String::new()),
        };
    };
    match plan.verdict(id) {
        Some(verdict) if verdict.reason == Reason::Held(Guard::Undetermined) => {
            (Fate::Failed, verdict.message.to_string())
        }
        Some(verdict) if verdict.reason.deletes() => (Fate::Changed, "what it goes with has changed".into()),
        Some(verdict) => (Fate::Changed, format!("a new plan keeps it: {}", verdict.message)),
        None => (Fate::Changed, "no rule matches it any more".into()),
    }
}
