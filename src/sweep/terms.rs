//! What a sweep is given, and what it tells.

use std::sync::Arc;
use std::time::{Duration, Instant};

use k8s_openapi::api::core::v1::Event;
use tokio_util::sync::CancellationToken;

use super::Brake;
use super::ledger::{Fate, Ledger, News, Outcome, Outcomes};
use crate::archive::{Archive, RunIdentity};
use crate::cluster::{Cluster, Pacer};
use crate::moment::Moment;
use crate::object::{Object, Time};
use crate::observe::Listed;
use crate::plan::schedule::{NewNotice, Planned, Wording};
use crate::plan::{Patch, Stamping, UnusedStamping};
use crate::policy::PolicySet;
use crate::printable::Printable;
use crate::snapshot::Snapshot;

#[derive(Clone, Copy, PartialEq)]
pub enum DryRun {
    None,
    /// Nothing is sent.
    Client,
    /// The server checks each step, and does none.
    Server,
}

#[derive(Clone, Copy)]
pub struct Sweep<'a> {
    pub cluster: &'a Cluster,
    pub policies: &'a Arc<PolicySet>,
    /// Puts the verdicts of later plans into words.
    pub wording: Wording,
    pub archive: Option<&'a Archive>,
    pub run: &'a RunIdentity,
    pub dry_run: DryRun,
    pub concurrency: usize,
    /// Deletes and stamps share it, and so share `--max-rate`.
    pub pacer: &'a Pacer,
    pub max_plan_age: Duration,
    /// `--deadline`, if there are new stamps to write. The deletes then leave a share of the time for those.
    pub deadline_to_share: Option<Instant>,
    /// Gives the Event for an object that has just got its notice, and goes after this time.
    pub event_of_notice: &'a dyn Fn(&Object, Time) -> Option<Event>,
    pub brake: &'a Brake<'a>,
    /// Ends new work. Requests in flight finish.
    pub stop: &'a CancellationToken,
    /// Called once for each step that has ended.
    pub on_progress: &'a dyn Fn(),
}

/// The cluster as it was read for a plan.
#[derive(Clone, Copy)]
pub struct Reading<'a> {
    pub snapshot: &'a Snapshot,
    pub listed: &'a [Listed],
    pub began: Moment,
}

/// What a sweep did, and what it could not see.
#[derive(Default)]
pub struct Swept {
    pub outcomes: Outcomes,
    pub stamped: Outcomes,
    /// The messages of `--notify` that did not arrive, in words.
    pub undelivered: Vec<String>,
    /// The reads that have failed, in words.
    pub unread: Vec<String>,
}

/// What came of telling others, between the deletes and the new notices.
#[derive(Default)]
pub struct Told {
    /// For each new notice, in their order, why it must not be stamped.
    pub obstacles: Vec<Option<Arc<str>>>,
    pub undelivered: Vec<String>,
}

/// It is called once, with what has been done so far and the notices that are about to be given.
pub trait Tell: AsyncFn(&Swept, &[NewNotice]) -> Told {}

impl<T: AsyncFn(&Swept, &[NewNotice]) -> Told> Tell for T {}

impl Swept {
    /// For a run that was refused.
    pub fn all_deferred(mut ledger: Ledger) -> Self {
        let mut outcomes = Outcomes::default();
        while ledger.end_phase(&mut outcomes) {}
        let mut stamped = ledger.outcomes_of_patches();
        let undone = stamped.iter_mut().filter(|(_, outcome)| outcome.fate == Fate::Deferred);
        outcomes.iter_mut().chain(undone).for_each(|(_, outcome)| *outcome = Fate::Deferred.into());
        Self { outcomes, stamped, ..Self::default() }
    }
}

impl Sweep<'_> {
    /// One line for each.
    pub(super) fn log(&self, News { object, patch, outcome }: &News) {
        match patch {
            None => self.log_a_delete(object, outcome),
            Some(patch) => self.log_a_patch(object.object(), patch, outcome),
        }
    }

    fn log_a_delete(&self, planned: &Planned, outcome: &Outcome) {
        let Some(grounds) = &planned.grounds else { return };
        let object = planned.object().to_string();
        let rule = &self.policies.collect[grounds.rule].name;
        let object = Printable(&object);
        let rule = Printable(rule);
        let reason = grounds.reason;
        let result = outcome.fate;
        let why = Printable(outcome.detail.as_ref().unwrap_or(&grounds.message));
        // `object` has no group, so this field tells two kinds with one name apart.
        let kind = Some(&planned.object().kind).filter(|kind| kind.has_a_builtin_namesake());
        let kind = kind.map(|kind| tracing::field::display(Printable(&kind.to_string()).to_string()));
        match result {
            Fate::Failed => tracing::warn!(%object, kind, %rule, %reason, %result, "{why}"),
            _ => tracing::info!(%object, kind, %rule, %reason, %result, "{why}"),
        }
    }

    fn log_a_patch(&self, object: &Object, patch: &Patch, outcome: &Outcome) {
        let (rule, done) = match (patch.notice, patch.unused) {
            (Some(Stamping::Give(notice)), _) => (Some(notice.rule), "gave notice"),
            (Some(Stamping::Mend(notice)), _) => (Some(notice.rule), "corrected the label and the date of its notice"),
            (Some(Stamping::Withdraw), _) => (None, "withdrew its notice"),
            (None, Some(UnusedStamping::Remove)) => (None, "it no longer counts as unused"),
            (None, Some(_)) => (None, "noted since when it is unused"),
            (None, None) if patch.leaves_the_bin => {
                (None, "took it out of the recycle bin: its reclaim policy is Delete again")
            }
            (None, None) => (None, "noted its last deploy"),
        };
        let action = if patch.leaves_the_bin {
            "reclaim"
        } else if patch.only_removes() {
            "unstamp"
        } else {
            "stamp"
        };
        let rule = rule.map(|rule| Printable(&self.policies.collect[rule].name)).map(tracing::field::display);
        let object = object.to_string();
        let object = Printable(&object);
        let why = Printable(outcome.detail.as_deref().unwrap_or(if outcome.fate == Fate::Gone {
            "it was gone already"
        } else {
            done
        }));
        match outcome.fate {
            Fate::DryRun => {}
            Fate::Failed => tracing::warn!(%object, rule, %action, actionResult = %outcome.fate, "{why}"),
            _ => tracing::info!(%object, rule, %action, actionResult = %outcome.fate, "{why}"),
        }
    }
}
