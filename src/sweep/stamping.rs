//! Writes and removes stamps.
//!
//! A stamp rests on the plan as it was made, with no watch. If a veto has come up since, the notice is needless and the
//! next run withdraws it. The same holds for an object that has found a user. No stamp can make anything go by itself.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::time::Instant;

use futures::{StreamExt, stream};
use k8s_openapi::api::core::v1::Event;
use serde_json::{Value as Json, json};

use super::breaker::Breaker;
use super::stamped::{StampFate, StampOutcome, Stamped};
use super::terms::{DryRun, Sweep};
use crate::cluster::{ApiError, Backoff, Patch, Patched};
use crate::object::stamps::{self, DELETE_AFTER, NOTICE_LABEL, NOTICED, PENDING, UNUSED_SINCE};
use crate::object::{Kind, Object, Time};
use crate::observe::Recheck;
use crate::plan::schedule::StampStep;
use crate::plan::{Stamping, UnusedStamping};
use crate::printable::Printable;
use crate::snapshot::{Entry, Snapshot};

/// An object whose version moves, while its facts do not, is tried this many times.
const MOST_VERSIONS: usize = 5;

/// Gives the Event for an object that has just got its notice, and goes after this time.
pub type NoticeEvent<'a> = &'a dyn Fn(&Object, Time) -> Option<Event>;

pub struct Stamper<'a> {
    sweep: &'a Sweep<'a>,
    snapshot: &'a Snapshot,
    recheck: Recheck<'a>,
    breaker: Breaker,
    /// Taken away once the server has refused one for lack of permission.
    event: Cell<Option<NoticeEvent<'a>>>,
    has_warned_of_events: Cell<bool>,
}

impl<'a> Stamper<'a> {
    pub fn new(sweep: &'a Sweep<'a>, snapshot: &'a Snapshot, event: Option<NoticeEvent<'a>>) -> Self {
        Self {
            sweep,
            snapshot,
            recheck: Recheck::new(sweep.cluster, snapshot, sweep.policies),
            breaker: Breaker::default(),
            event: Cell::new(event),
            has_warned_of_events: Cell::new(false),
        }
    }

    pub async fn carry_out(&self, steps: &[StampStep], stamped: &mut Stamped) {
        let steps = stream::iter(steps).map(async |step| (step, self.write(step).await));
        let mut outcomes = steps.buffer_unordered(self.sweep.concurrency);
        while let Some((step, outcome)) = outcomes.next().await {
            self.settle(step, outcome, stamped);
        }
    }

    /// Fails the steps that the role does not allow, and gives back the others. Without this, every run would send its
    /// message again about objects that it then cannot stamp. It costs one dry run for each kind in each namespace.
    pub async fn those_permitted(&self, mut steps: Vec<StampStep>, stamped: &mut Stamped) -> Vec<StampStep> {
        fn lane(step: &StampStep) -> (Option<String>, Kind) {
            (step.object().namespace().map(str::to_owned), step.object().kind.clone())
        }
        if self.sweep.dry_run != DryRun::None {
            return steps;
        }
        let rehearse = async |(lane, step): (_, &StampStep)| {
            let error = self.send(step, step.object(), true).await.err().filter(ApiError::lacks_permission)?;
            Some((lane, failure(step, &error)))
        };
        let one_of_each: BTreeMap<_, _> = steps.iter().map(|step| (lane(step), step)).collect();
        let refusals = stream::iter(one_of_each).map(rehearse).buffer_unordered(self.sweep.concurrency);
        let refusals: BTreeMap<_, _> = refusals.filter_map(std::future::ready).collect().await;
        steps.retain(|step| refusals.get(&lane(step)).map(|it| self.settle(step, it.clone(), stamped)).is_none());
        steps
    }

    /// Records and logs how a step has ended.
    fn settle(&self, step: &StampStep, outcome: StampOutcome, stamped: &mut Stamped) {
        let (rule, done) = match (step.notice, step.unused) {
            (Some(Stamping::Give(notice)), _) => (Some(notice.rule), "gave notice"),
            (Some(Stamping::Mend(notice)), _) => (Some(notice.rule), "corrected the label and the date of its notice"),
            (Some(Stamping::Withdraw), _) => (None, "withdrew its notice"),
            (None, Some(UnusedStamping::Remove)) => (None, "it no longer counts as unused"),
            (None, _) => (None, "noted since when it is unused"),
        };
        let action = if step.only_removes() { "unstamp" } else { "stamp" };
        let rule = rule.map(|rule| Printable(&self.sweep.policies.collect[rule].name)).map(tracing::field::display);
        let object = step.object().to_string();
        let why = Printable(outcome.detail.as_deref().unwrap_or(done));
        let object = Printable(&object);
        let action_result = outcome.fate;
        match outcome.fate {
            StampFate::Deferred | StampFate::DryRun => {}
            StampFate::Failed => tracing::warn!(%object, rule, %action, actionResult = %action_result, "{why}"),
            _ => tracing::info!(%object, rule, %action, actionResult = %action_result, "{why}"),
        }
        (self.sweep.on_progress)();
        stamped.record(step, outcome);
    }

    async fn write(&self, step: &StampStep) -> StampOutcome {
        if self.sweep.dry_run == DryRun::Client {
            return StampFate::DryRun.into();
        }
        if self.breaker.has_given_up() {
            return StampFate::Failed.because("not tried, as the API server has stopped answering");
        }
        let outcome = self.write_on_the_version_that_was_judged(step).await;
        self.breaker.note(outcome.as_ref().is_err_and(ApiError::is_outage));
        outcome.unwrap_or_else(|error| match error {
            ApiError::Stopped => StampFate::Deferred.because(error.to_string()),
            error => failure(step, &error),
        })
    }

    async fn write_on_the_version_that_was_judged(&self, step: &StampStep) -> Result<StampOutcome, ApiError> {
        let is_dry_run = self.sweep.dry_run == DryRun::Server;
        let mut newer = None::<Entry>;
        for _ in 0..MOST_VERSIONS {
            match self.send(step, newer.as_ref().map_or(step.object(), |entry| &entry.object), is_dry_run).await? {
                Patched::Now if is_dry_run => return Ok(StampFate::DryRun.into()),
                Patched::Now => {
                    self.announce(step).await;
                    return Ok(StampFate::Done.into());
                }
                Patched::Gone => return Ok(StampFate::Gone.because("it was gone already")),
                Patched::Changed => {}
            }
            let stored = step.object().stored();
            let Some(mut now) = self.recheck.look_up(&self.snapshot.resource(&stored.kind), &stored).await? else {
                return Ok(StampFate::Gone.because("it was gone already"));
            };
            now.settle_in(self.snapshot, self.sweep.policies);
            if !may_still_be_written(step, &now) {
                return Ok(StampFate::Changed.because(what_has_changed(step, &now.object)));
            }
            newer = Some(now);
        }
        Ok(StampFate::Changed.because("it keeps changing"))
    }

    /// With retries. A patch that arrives twice fails its precondition the second time.
    async fn send(&self, step: &StampStep, version: &Object, is_dry_run: bool) -> Result<Patched, ApiError> {
        let cluster = self.sweep.cluster;
        let stop = self.sweep.stop;
        let mut backoff = Backoff::default();
        let version = &version.stored();
        let resource = &self.snapshot.resource(&version.kind);
        loop {
            let permit = stop.run_until_cancelled(self.sweep.pacer.admit()).await.ok_or(ApiError::Stopped)?;
            let (labels, annotations) = changes(step, cluster.time_for_a_stamp());
            let sent = Instant::now();
            let result = cluster.patch(Patch { resource, object: version, labels, annotations, is_dry_run }).await;
            permit.finish(sent.into(), result.as_ref().err());
            // A webhook that does not answer would cost each object its time-out again and again.
            let is_worth_it = |error: &&ApiError| self.breaker.allows_retries() && !error.is_webhook_failure();
            match result.as_ref().err().filter(is_worth_it).and_then(|error| backoff.after(error)) {
                Some(pause) if stop.run_until_cancelled(tokio::time::sleep(pause)).await.is_some() => {}
                _ => return result,
            }
        }
    }

    async fn announce(&self, step: &StampStep) {
        let (Some(Stamping::Give(notice)), Some(event)) = (step.notice, self.event.get()) else { return };
        let cluster = self.sweep.cluster;
        let Some(event) = event(step.object(), notice.end_if_given_at(cluster.time_for_a_stamp())) else { return };
        let Err(error) = cluster.create_event(&event).await else { return };
        if error.lacks_permission() {
            self.event.set(None);
        }
        if !self.has_warned_of_events.replace(true) {
            let error = error.to_string().replace("kube-gc rbac", "kube-gc rbac --events");
            tracing::warn!("cannot create the Event for a notice: {}", Printable(&error));
        }
    }
}

/// The labels and the annotations to patch. A null removes its key.
fn changes(step: &StampStep, now: Time) -> (Json, Json) {
    let stamp = |time| stamps::text(&step.object().uid, time);
    let (labels, mut annotations) = match step.notice {
        Some(Stamping::Give(notice) | Stamping::Mend(notice)) => {
            let given = notice.given.unwrap_or(now);
            (
                json!({NOTICE_LABEL: PENDING}),
                json!({NOTICED: stamp(given), DELETE_AFTER: notice.end_if_given_at(given)}),
            )
        }
        Some(Stamping::Withdraw) => (json!({NOTICE_LABEL: null}), json!({NOTICED: null, DELETE_AFTER: null})),
        None => (json!({}), json!({})),
    };
    if let Some(unused) = step.unused {
        annotations[UNUSED_SINCE] = match unused {
            UnusedStamping::Start => stamp(now).into(),
            UnusedStamping::MoveTo(time) => stamp(time).into(),
            UnusedStamping::Remove => Json::Null,
        };
    }
    (labels, annotations)
}

/// A removal only ever keeps an object longer, so it goes ahead unless the stamp itself is another.
fn may_still_be_written(step: &StampStep, now: &Entry) -> bool {
    match step.only_removes() {
        true => now.object.uid == step.object().uid && now.object.stamps() == step.object().stamps(),
        false => now.has_the_facts_of(&step.entry),
    }
}

fn what_has_changed(step: &StampStep, now: &Object) -> &'static str {
    if now.uid != step.object().uid {
        "it was replaced"
    } else if now.stamps() != step.object().stamps() {
        "its stamps have changed since it was read; another run may have written them"
    } else {
        "it has changed since it was read"
    }
}

fn failure(step: &StampStep, error: &ApiError) -> StampOutcome {
    StampFate::Failed.because(format!("cannot patch {}: {error}", step.object().stored().kind.resource_name()))
}
