//! What a sweep is given, and what it tells.

use std::sync::Arc;
use std::time::Duration;

use tokio_util::sync::CancellationToken;

use super::ledger::{Fate, Outcome, Outcomes};
use super::stamped::Stamped;
use crate::archive::{Archive, RunIdentity};
use crate::cluster::{Cluster, Pacer};
use crate::observe::{Listed, Moment};
use crate::plan::schedule::{Planned, Wording};
use crate::policy::PolicySet;
use crate::printable::Printable;
use crate::snapshot::Snapshot;

#[derive(Clone, Copy, PartialEq)]
pub enum DryRun {
    None,
    /// No delete is sent.
    Client,
    /// The server checks each delete, and does none.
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
    /// Ends new work. Deletes in flight finish.
    pub stop: &'a CancellationToken,
    /// Called once for each step that has ended.
    pub on_progress: &'a dyn Fn(),
}

/// The cluster as it was read for a plan.
pub struct Reading {
    pub snapshot: Snapshot,
    pub listed: Vec<Listed>,
    pub began: Moment,
}

/// What a sweep did, and what it could not see.
#[derive(Default)]
pub struct Swept {
    pub outcomes: Outcomes,
    pub stamped: Stamped,
    /// The messages of `--notify` that did not arrive, in words.
    pub undelivered: Vec<String>,
    /// The reads that have failed, in words.
    pub unread: Vec<String>,
}

impl Sweep<'_> {
    pub(super) fn announce_steps(&self, news: Vec<(Arc<Planned>, Outcome)>) {
        for (planned, outcome) in news {
            self.log(&planned, &outcome);
            (self.on_progress)();
        }
    }

    /// The one line for a deletion.
    pub(super) fn log(&self, planned: &Planned, outcome: &Outcome) {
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
}
