//! Works through deletions for as long as their plan is fresh.

use std::cell::RefCell;
use std::collections::HashMap;

use futures::{StreamExt, stream};
use tokio::time::Instant;

use super::archiving::{Archiver, Unarchived};
use super::breaker::Breaker;
use super::ledger::original;
use super::rereads::{Broken, Rereads};
use super::{DryRun, Fate, Ledger, ReadAt, Sweep};
use crate::cluster::{ApiError, Backoff, Deleted, Pacer, Shape};
use crate::object::wire::Envelope;
use crate::object::{Object, Resource};
use crate::plan::{Deletion, Plan};
use crate::snapshot::Id;

pub struct Pass<'a> {
    sweep: &'a Sweep<'a>,
    pacer: &'a Pacer,
    /// The plan that the ledger and the report speak of.
    first: &'a Plan<'a>,
    /// The plan that is acted on: the first, or one made later.
    plan: &'a Plan<'a>,
    read_at: ReadAt,
    ledger: RefCell<&'a mut Ledger>,
    rereads: Rereads<'a>,
    archiver: Option<Archiver<'a>>,
    breaker: Breaker,
}

enum Attempt {
    Settled(Fate, String),
    /// The run was stopped, or the plan grew old, before it was deleted.
    Left,
}

impl<'a> Pass<'a> {
    pub fn new(
        sweep: &'a Sweep,
        pacer: &'a Pacer,
        first: &'a Plan,
        plan: &'a Plan,
        read_at: ReadAt,
        ledger: &'a mut Ledger,
    ) -> Self {
        let archiver = sweep
            .archive
            .filter(|_| sweep.dry_run == DryRun::None)
            .map(|archive| Archiver::new(sweep.cluster, archive, plan));
        let rereads = Rereads::new(sweep.cluster, plan);
        Self {
            sweep,
            pacer,
            first,
            plan,
            read_at,
            ledger: RefCell::new(ledger),
            rereads,
            archiver,
            breaker: Breaker::default(),
        }
    }

    /// Returns what is left, as ids of the first plan.
    pub async fn run(self, mut deletions: Vec<Deletion>) -> Vec<Id> {
        // Each family stands where its most overdue member did.
        let mut places = HashMap::new();
        for deletion in &deletions {
            let next = places.len();
            places.entry(deletion.family).or_insert(next);
        }
        deletions.sort_by_key(|deletion| (deletion.wave, places.get(&deletion.family).copied()));
        let mut left = Vec::new();
        for wave in deletions.chunk_by(|a, b| a.wave == b.wave) {
            let mut results =
                stream::iter(wave).map(|deletion| self.settle(deletion)).buffer_unordered(self.sweep.concurrency);
            while let Some(unsettled) = results.next().await {
                left.extend(unsettled);
            }
        }
        left
    }

    /// Gives back the object if it is left for later.
    async fn settle(&self, deletion: &Deletion) -> Option<Id> {
        let original = self.original(deletion.id)?;
        let Attempt::Settled(fate, detail) = self.attempt(deletion, original).await else { return Some(original) };
        let mut ledger = self.ledger.borrow_mut();
        if fate.stays() && ledger.blocked(original).is_none() {
            ledger.block_owners(self.first, self.plan, deletion.id, fate, &detail);
        }
        if fate == Fate::Gone && !self.plan.goes_with(deletion.id).is_empty() {
            let detail = "another client deleted it first, and may have left what it owned";
            ledger.block_used(self.first, self.plan, deletion.id, Fate::Changed, detail);
        }
        ledger.settle(self.first, original, fate, detail);
        (self.sweep.on_progress)();
        None
    }

    fn original(&self, id: Id) -> Option<Id> {
        original(self.first, self.plan, id)
    }

    fn fate(&self, id: Id) -> Option<Fate> {
        self.ledger.borrow().fate(self.original(id)?)
    }

    /// Whether this run has removed the object, by its own request or by an owner's.
    fn went(&self, id: Id) -> bool {
        let removed = |id| self.fate(id).is_some_and(Fate::removed);
        removed(id) || self.plan.carriers(id).any(removed)
    }

    fn must_stop(&self) -> bool {
        self.sweep.stop.is_cancelled() || self.read_at.age() >= self.sweep.max_plan_age
    }

    async fn attempt(&self, deletion: &Deletion, original: Id) -> Attempt {
        if self.sweep.dry_run == DryRun::Client {
            return Attempt::Settled(Fate::DryRun, String::new());
        }
        if let Some((fate, why)) = self.ledger.borrow().blocked(original) {
            return Attempt::Settled(fate, why);
        }
        if self.must_stop() {
            return Attempt::Left;
        }
        if self.breaker.has_given_up() {
            return Attempt::Settled(Fate::Failed, "not tried, as the API server has stopped answering".into());
        }
        if let Some(archiver) = &self.archiver {
            match archiver.store(deletion.id, |id| self.fate(id).is_some_and(|fate| !fate.stays())).await {
                Ok(()) => {}
                Err(Unarchived::Stopped) => return Attempt::Left,
                Err(Unarchived::Changed(what)) => return Attempt::Settled(Fate::Changed, what),
                Err(Unarchived::Failed(cause)) => return Attempt::Settled(Fate::Failed, cause),
            }
        }
        self.delete(deletion).await
    }

    /// All waiting comes before the premises are checked, and they are checked before every attempt.
    async fn delete(&self, deletion: &Deletion) -> Attempt {
        let (sweep, snapshot) = (self.sweep, self.plan.snapshot());
        let object = snapshot.object(deletion.id);
        let resource = snapshot.resource(&object.kind);
        let (mut backoff, mut may_have_happened) = (Backoff::default(), false);
        loop {
            let Some(permit) = sweep.stop.run_until_cancelled(self.pacer.admit()).await else { return Attempt::Left };
            match self.rereads.confirm(self.plan, deletion.id, |id| self.went(id)).await {
                Err(Broken::Changed(what)) => return Attempt::Settled(Fate::Changed, what),
                Err(Broken::Unread(_, ApiError::Stopped)) => return Attempt::Left,
                Err(Broken::Unread(query, error)) => return self.failure(format!("cannot {query}"), &error),
                Ok(()) if self.must_stop() => return Attempt::Left,
                Ok(()) => {}
            }
            let sent = Instant::now();
            let result =
                sweep.cluster.delete(&resource, object, deletion.propagation, sweep.dry_run == DryRun::Server).await;
            permit.finish(sent, result.as_ref().err());
            let error = match result {
                Ok(deleted) => {
                    self.hold_what_a_finalizer_may_need(deleted, deletion.id);
                    return self.conclude(deleted, may_have_happened, &resource, object).await;
                }
                Err(ApiError::Stopped) if !may_have_happened => return Attempt::Left,
                Err(error) => error,
            };
            may_have_happened |= error.code().is_none_or(|code| code >= 500) && sweep.dry_run == DryRun::None;
            let pause = backoff.after(&error).filter(|_| self.breaker.allows_retries());
            let waited = match pause {
                Some(pause) => sweep.stop.run_until_cancelled(tokio::time::sleep(pause)).await.is_some(),
                None => false,
            };
            match (waited, pause, may_have_happened) {
                (true, ..) => tracing::debug!(?error, "retrying a delete"),
                (false, Some(_), false) => return Attempt::Left,
                _ => return self.failure(format!("cannot delete {}", resource.kind.resource_name()), &error),
            }
        }
    }

    /// A controller that cleans up after an object often needs the credentials that the object names.
    fn hold_what_a_finalizer_may_need(&self, deleted: Deleted, id: Id) {
        if deleted == Deleted::Finalizing && self.sweep.dry_run == DryRun::None {
            self.ledger.borrow_mut().block_used(self.first, self.plan, id, Fate::Deferred, "a finalizer holds it");
        }
    }

    fn failure(&self, step: String, error: &ApiError) -> Attempt {
        self.breaker.note(error.is_outage());
        Attempt::Settled(Fate::Failed, format!("{step}: {error}"))
    }

    /// After an attempt whose reply was lost, "absent" and "changed" may be that attempt's own doing.
    async fn conclude(
        &self,
        deleted: Deleted,
        may_have_happened: bool,
        resource: &Resource,
        object: &Object,
    ) -> Attempt {
        self.breaker.note(false);
        let fate = match deleted {
            Deleted::Now | Deleted::Terminating | Deleted::Finalizing if self.sweep.dry_run == DryRun::Server => {
                Fate::DryRun
            }
            Deleted::Now => Fate::Deleted,
            Deleted::Terminating | Deleted::Finalizing => Fate::Terminating,
            Deleted::Already => Fate::Gone,
            Deleted::Changed if may_have_happened && self.is_terminating(resource, object).await => Fate::Terminating,
            Deleted::Changed => return Attempt::Settled(Fate::Changed, "it has changed since it was read".into()),
        };
        Attempt::Settled(fate, String::new())
    }

    async fn is_terminating(&self, resource: &Resource, object: &Object) -> bool {
        let Ok(Some(body)) = self.sweep.cluster.get(resource, object.namespace(), &object.name, Shape::Metadata).await
        else {
            return false;
        };
        serde_json::from_slice::<Envelope>(&body)
            .is_ok_and(|now| *now.metadata.uid == *object.uid && now.metadata.deletion_timestamp.is_some())
    }
}
