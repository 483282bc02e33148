//! `run`.

mod args;
mod question;
mod telling;

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::time::Instant;

pub use self::args::Args;
use self::args::DryRun;
use self::question::{Refusal, Work};
use self::telling::Teller;
use super::exit::{Exit, Failure};
use super::observing::Observed;
use super::stopping::Stop;
use super::terminal::screen;
use super::{flags, observing, saved_plan, terminal};
use crate::archive::{Archive, Recipients, RunIdentity};
use crate::cluster::{Cluster, Pacer};
use crate::moment::Moment;
use crate::notify::Notifier;
use crate::object::{Object, Origin};
use crate::observe::WhatToObserve;
use crate::plan::Plan;
use crate::plan::schedule::{NewNotice, Phase, Schedule};
use crate::policy::PolicySet;
use crate::printable::Printable;
use crate::report::saved::SavedPlan;
use crate::report::text::{self, Seen};
use crate::report::{Format, Report, events, wording};
use crate::sweep::{self, Brake, Fate, Ledger, Reading, Reviewed, Sweep, Swept};

/// All that a run has checked and opened before it reads the cluster.
struct Prepared {
    policies: Arc<PolicySet>,
    saved: Option<SavedPlan>,
    notifier: Option<Notifier>,
    cluster: Cluster,
    archive: Option<Archive>,
    deadline: Option<Instant>,
}

impl Args {
    pub async fn execute(self) -> Result<Exit, Failure> {
        let started = Instant::now();
        let stop = Stop::on_signal_or(self.limits.deadline);
        terminal::expect_a_report(self.output.format);
        let result = self.sweep(started, &stop).await;
        if let Err(failure) = &result {
            self.monitoring.after_failure(started, failure).await;
        }
        result
    }

    /// An error means that nothing was touched.
    async fn sweep(&self, started: Instant, stop: &Stop) -> Result<Exit, Failure> {
        let prepared = self.prepare(started, stop).await?;
        let began = Moment::now();
        let observed = self.observe(&prepared).await?;
        let snapshot = &observed.first().snapshot;
        let origin = &observed.origin;
        let plan = Plan::make(snapshot, &prepared.policies);
        let run = RunIdentity::new(origin.clone());
        let ledger = self.ledger(&plan, prepared.saved.as_ref());
        let of_phase = |phase| ledger.to_do(phase).filter(|it| ledger.first_step(*it).phase() == phase).count();
        let [upkeep, deletes, _, new_notices, later] = Phase::ALL.map(of_phase);
        let work = Work { deletes, new_notices, other_stamps: upkeep + later };
        let is_paused = origin.pause.holds();
        let asks = self.dry_run == DryRun::None && !self.yes && work.requests() > 0 && !is_paused;
        let refusal = if is_paused { None } else { self.refusal(&plan, origin, asks.then_some(work), stop).await };
        let brake = &Brake::new(&prepared.cluster, origin.pause.clone(), began, &stop.token);
        let reading = Reading { snapshot, listed: &observed.first().listed, began };
        let swept = match refusal {
            _ if is_paused => {
                tracing::warn!("{}", Printable(&origin.pause.describe().unwrap_or_default()));
                Swept::all_deferred(ledger)
            }
            // Whoever would have been asked has not agreed to any write.
            Some(_) if asks || self.dry_run != DryRun::None => Swept::all_deferred(ledger),
            Some(_) => {
                self.with_a_sweep(&prepared, &plan, &run, work, brake, async |sweep| {
                    sweep.only_record(reading, ledger).await
                })
                .await
            }
            None => {
                self.log_the_start(&run, origin, work, asks);
                let carry_out = async |sweep: &Sweep| {
                    let teller = Teller { sweep, plan: &plan, notifier: prepared.notifier.as_ref() };
                    let mut ledger = ledger;
                    if let Err(cause) = teller.record_the_plan().await {
                        ledger.veto_the_deletes(
                            &Fate::Failed.because(format!("cannot archive the list of what this run deletes: {cause}")),
                        );
                    }
                    let mut swept = sweep
                        .carry_out(reading, ledger, async |swept: &Swept, notices: &[NewNotice]| {
                            teller.tell(swept, notices).await
                        })
                        .await;
                    if self.wait {
                        sweep.wait_until_gone(snapshot, &mut swept).await;
                    }
                    swept
                };
                self.with_a_sweep(&prepared, &plan, &run, work, brake, carry_out).await
            }
        };

        let origin = &Origin { pause: brake.pause(), ..origin.clone() };
        let mut report = Report::of_run(&plan, origin, &swept, self.dry_run != DryRun::None);
        report.run = Some(&run.id);
        let exit = stop.exit_or(self.conclude(&report, asks, work, refusal));
        self.monitoring.after_run(started, exit, &report, &prepared.cluster).await;
        Ok(exit)
    }

    async fn with_a_sweep(
        &self,
        prepared: &Prepared,
        plan: &Plan<'_>,
        run: &RunIdentity,
        work: Work,
        brake: &Brake<'_>,
        sweep_by: impl AsyncFnOnce(&Sweep) -> Swept,
    ) -> Swept {
        let rehearsals = if self.rehearses() { work.new_notices } else { 0 };
        let bar = terminal::progress(work.requests() + rehearsals);
        let event = |object: &Object, time| {
            self.monitoring.events.then(|| events::of_notice(plan, object, time, jiff::Timestamp::now()))?
        };
        let sweep = &Sweep {
            cluster: &prepared.cluster,
            policies: &prepared.policies,
            wording: wording::of,
            archive: prepared.archive.as_ref(),
            run,
            dry_run: match self.dry_run {
                DryRun::None => sweep::DryRun::None,
                DryRun::Client => sweep::DryRun::Client,
                DryRun::Server => sweep::DryRun::Server,
            },
            concurrency: self.limits.concurrency.into(),
            pacer: &Pacer::new(self.limits.concurrency.into(), self.limits.max_rate.unwrap_or_default()),
            max_plan_age: self.limits.max_plan_age,
            deadline_to_share: prepared.deadline.filter(|_| work.requests() > work.deletes),
            event_of_notice: &event,
            brake,
            stop: &brake.stop,
            on_progress: &|| bar.inc(1),
        };
        let swept = brake.during(sweep_by(sweep)).await;
        bar.finish_and_clear();
        swept
    }

    async fn prepare(&self, started: Instant, stop: &Stop) -> Result<Prepared, Failure> {
        if self.policies.given.is_empty() {
            return Err(Failure::bad_input(
                "run deletes only by policies that you name; add -p FILE, or -p builtin:default",
            ));
        }
        let policies = self.tolerance.added_to(flags::load(&self.policies.given)?);
        let login = self.connection.login();
        let keys = Recipients::parse(&self.encrypt_to).map_err(Failure::bad_input)?;
        let saved = self.limits.only.as_deref().map(saved_plan::read).transpose().map_err(Failure::bad_input)?;
        let notifications = self.notify.as_deref().map(|file| flags::load_notifications(file, Some(&policies)));
        let (cluster_name, recipients) = notifications.transpose()?.map(|it| (it.cluster, it.recipients)).unzip();
        let policies = Arc::new(PolicySet { recipients: recipients.unwrap_or_default(), ..policies });
        let notifier = cluster_name.map(|cluster| Notifier::new(cluster, login.timeout));
        notifier.iter().for_each(|notifier| notifier.warn_of_missing_urls(&policies.recipients));
        if self.dry_run == DryRun::None && !self.yes && !terminal::can_ask() {
            return Err(Failure::bad_input(
                "there is no terminal to ask on; add --yes to delete, or --dry-run to look",
            ));
        }
        let cluster = Cluster::connect(login, stop.token.clone()).await?;
        let archive = self.open_archive(keys, stop).await?;
        let deadline = self.limits.deadline.map(|time| started + time);
        Ok(Prepared { policies, saved, notifier, cluster, archive, deadline })
    }

    async fn open_archive(&self, keys: Recipients, stop: &Stop) -> Result<Option<Archive>, Failure> {
        let Some(url) = self.archive.as_ref().filter(|_| self.dry_run == DryRun::None) else { return Ok(None) };
        match stop.token.run_until_cancelled(Archive::open_writable(url, keys)).await {
            Some(opened) => {
                opened.map(Some).map_err(|error| Failure::bad_input(format!("{error}; nothing was deleted")))
            }
            None => Err(Failure::new(
                stop.exit_or(Exit::Partial),
                "stopped before the archive answered; nothing was deleted",
            )),
        }
    }

    async fn observe(&self, prepared: &Prepared) -> Result<Observed, Failure> {
        let sets = &[&*prepared.policies];
        let plan_expires_at = Instant::now() + self.limits.max_plan_age;
        let ends_at = prepared.deadline.map_or(plan_expires_at, |deadline| plan_expires_at.min(deadline));
        let what = WhatToObserve::new(sets, &self.namespaces.names);
        let what = WhatToObserve { breadth: self.lean.breadth(), run_ends_at: Some(ends_at.into()), ..what };
        let observed = observing::from_cluster(&prepared.cluster, what).await?.with_failures_logged();
        if let Some(saved) = &prepared.saved {
            saved.check_cluster(&observed.origin, &observed.first().snapshot).map_err(Failure::bad_input)?;
        }
        Ok(observed)
    }

    fn rehearses(&self) -> bool {
        self.notify.is_some() && self.dry_run == DryRun::None
    }

    fn ledger(&self, plan: &Plan, saved: Option<&SavedPlan>) -> Ledger {
        let limits = sweep::Limits {
            max_deletions: self.limits.max_deletions,
            reviewed: saved.map(|saved| Reviewed { deletes: saved.uids.clone(), stamps: saved.stamped_uids.clone() }),
            most_probes: usize::from(self.limits.concurrency / 2),
            rehearses: self.rehearses(),
        };
        Ledger::new(Arc::new(Schedule::of(plan, wording::of)), limits, fastrand::u64(..))
    }

    /// On a shared screen the cluster is named once: above the question, here, or in the report of a dry run.
    fn log_the_start(&self, run: &RunIdentity, origin: &Origin, work: Work, was_asked: bool) {
        let cluster = origin.describe().unwrap_or_default();
        match screen::is_shared() {
            true if self.dry_run != DryRun::None => {}
            true if was_asked => tracing::info!("This run's id is {}.", run.id),
            true => tracing::info!("{}. This run's id is {}.", Printable(&cluster), run.id),
            false => tracing::info!(deletes = work.deletes, run = %run.id, "{}", Printable(&cluster)),
        }
    }

    fn conclude(&self, report: &Report, asks: bool, work: Work, refusal: Option<Refusal>) -> Exit {
        let printed = match (self.output.format, refusal) {
            (Format::Text, Some(Refusal::Declined)) => Ok(()),
            (Format::Text, None) => {
                terminal::print(|out| text::write_the_rest(report, self.output.all, self.seen(asks, work), out))
            }
            _ => self.output.print(report),
        };
        match (refusal, printed) {
            (Some(refusal), _) => refusal.tell(),
            (None, Err(failure)) => terminal::report(failure),
            (None, Ok(())) => Exit::partial_if(report.is_partial()),
        }
    }

    fn seen(&self, was_asked: bool, work: Work) -> Seen {
        Seen {
            plan: was_asked && io::stdout().is_terminal(),
            deletions: screen::is_shared() && self.dry_run == DryRun::None && tracing::enabled!(tracing::Level::INFO),
            // A line can take two rows.
            failures: screen::is_shared() && 2 * work.requests() < screen::rows(),
        }
    }
}
