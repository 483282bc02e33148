//! `run`.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::exit::{Exit, Failure};
use super::monitoring::Monitoring;
use super::stopping::Stop;
use super::{flags, observing, saved_plan, terminal};
use crate::archive::Archive;
use crate::cluster::Cluster;
use crate::observe::{Moment, WhatToObserve};
use crate::plan::Plan;
use crate::plan::schedule::Schedule;
use crate::policy::PolicySet;
use crate::printable::Printable;
use crate::report::{Format, Origin, Report, text, wording};
use crate::sweep::{self, Ledger, Outcomes, Reading, Sweep, Swept};

const OLDEST_PLAN: Duration = Duration::from_secs(600);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    policies: flags::Policies,
    #[command(flatten)]
    namespaces: flags::Namespaces,
    #[command(flatten)]
    lean: flags::Lean,
    /// Delete without asking
    #[arg(short, long)]
    yes: bool,
    /// Delete nothing; with =server, have the server check each delete
    #[arg(long, value_enum, value_name = "MODE", num_args = 0..=1, require_equals = true)]
    #[arg(default_value = "none", default_missing_value = "client", hide_default_value = true)]
    dry_run: DryRun,
    /// Wait until all that was deleted is gone, dependents included
    #[arg(long)]
    wait: bool,
    /// First store manifests and logs in this folder, or at this s3://, gs:// or az:// URL
    #[arg(long, value_name = "URL")]
    archive: Option<String>,
    #[command(flatten)]
    output: flags::Output,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    monitoring: Monitoring,
    #[command(flatten)]
    connection: flags::Connection,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum DryRun {
    /// Delete for real
    None,
    /// Send no delete
    Client,
    /// Have the server check each delete, and do none
    Server,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Limits")]
struct Limits {
    /// Delete at most this many, longest overdue first, and defer the rest; refused deletes do not count
    #[arg(long, value_name = "N")]
    max_deletions: Option<usize>,
    /// Delete nothing if the plan deletes more objects than this
    #[arg(long, value_name = "N")]
    abort_above: Option<usize>,
    /// Delete nothing outside this plan, saved by "plan -o json"
    #[arg(long, value_name = "PLAN.json")]
    only: Option<PathBuf>,
    /// Send at most this many deletes a second
    #[arg(long, value_name = "N", value_parser = interval)]
    max_rate: Option<Duration>,
    /// The most deletes in flight; fewer are sent while the server is in trouble
    #[arg(long, value_name = "N", default_value_t = 64, value_parser = clap::value_parser!(u16).range(1..=1024))]
    concurrency: u16,
    /// Start nothing new after this long, and defer the rest
    #[arg(long, value_name = "DURATION", value_parser = flags::duration)]
    deadline: Option<Duration>,
    /// Plan again when the plan is this old; at most 10m
    #[arg(long, value_name = "DURATION", default_value = "10m", value_parser = plan_age)]
    max_plan_age: Duration,
}

fn interval(rate: &str) -> Result<Duration, String> {
    let rate = rate.parse::<f64>().ok().filter(|rate| rate.is_finite() && *rate >= 0.001);
    rate.map(|rate| Duration::from_secs_f64(1.0 / rate)).ok_or("give a number above zero, like 50 or 0.5".into())
}

fn plan_age(text: &str) -> Result<Duration, String> {
    Some(flags::duration(text)?)
        .filter(|age| *age <= OLDEST_PLAN)
        .ok_or("no plan is acted on for longer than 10m".into())
}

impl Args {
    pub async fn execute(self) -> Result<Exit, Failure> {
        let (started, stop) = (Instant::now(), Stop::on_signal_or(self.limits.deadline));
        let result = self.sweep(started, &stop).await;
        if let Err(failure) = &result {
            self.monitoring.after_failure(started, failure).await;
        }
        result
    }

    /// An error means that nothing was touched.
    async fn sweep(&self, started: Instant, stop: &Stop) -> Result<Exit, Failure> {
        if self.policies.given.is_empty() {
            return Err(Failure::bad_input(
                "run deletes only by policies that you name; add -p FILE, or -p builtin:default",
            ));
        }
        let policies = Arc::new(flags::load(&self.policies.given)?);
        let (deletes, saved) = (self.dry_run == DryRun::None, self.limits.only.as_deref().map(saved_plan::read));
        let saved = saved.transpose().map_err(Failure::bad_input)?;
        if deletes && !self.yes && !terminal::can_ask() {
            return Err(Failure::bad_input(
                "there is no terminal to ask on; add --yes to delete, or --dry-run to look",
            ));
        }
        let cluster = Cluster::connect(self.connection.login(), stop.token.clone()).await?;
        let archive = self.open_archive(stop).await?;

        let began = Moment::now();
        let (sets, plan_expires_at) = (&[&*policies], Instant::now() + self.limits.max_plan_age);
        let ends_at = self.limits.deadline.map_or(plan_expires_at, |deadline| plan_expires_at.min(started + deadline));
        let what = WhatToObserve::new(sets, &self.namespaces.names);
        let what = WhatToObserve { breadth: self.lean.breadth(), run_ends_at: Some(ends_at.into()), ..what };
        let observed = observing::from_cluster(&cluster, what).await?.with_failures_logged();
        let (snapshot, origin) = (&observed.first().snapshot, &observed.origin);
        saved.iter().try_for_each(|saved| saved.check_cluster(origin, snapshot)).map_err(Failure::bad_input)?;
        let plan = Plan::make(snapshot, &policies);
        let limits = sweep::Limits {
            max_deletions: self.limits.max_deletions,
            reviewed: saved.map(|saved| saved.uids),
            most_probes: usize::from(self.limits.concurrency / 2),
        };
        let ledger = Ledger::new(Arc::new(Schedule::of(&plan, wording::of)), limits, fastrand::u64(..));

        let steps = ledger.steps_to_do();
        let asks = deletes && !self.yes && steps > 0;
        let refusal = self.refusal(&plan, origin, asks.then_some(steps), stop).await;
        let swept = match &refusal {
            Some(_) => Swept { outcomes: Outcomes::all_deferred(ledger.first_schedule()), ..Swept::default() },
            None => {
                tracing::info!(deletes = steps, "{}", Printable(&origin.describe().unwrap_or_default()));
                let bar = terminal::progress(steps);
                let reading = Reading { snapshot: snapshot.clone(), listed: observed.first().listed.clone(), began };
                let swept = self
                    .sweeper(&cluster, &policies, archive.as_ref(), stop, &|| bar.inc(1))
                    .run(reading, ledger)
                    .await;
                bar.finish_and_clear();
                swept
            }
        };

        let report = Report::of_run(&plan, origin, &swept, !deletes);
        let was_shown = asks
            && refusal != Some(Refusal::TooMany)
            && self.output.format == Format::Text
            && io::stdout().is_terminal();
        let printed = match was_shown {
            true => terminal::print(|out| text::write_outcome(&report, self.output.all, out)),
            false => self.output.print(&report),
        };
        let exit = match (refusal, printed) {
            (Some(refusal), _) => terminal::report(Failure::new(Exit::Refused, refusal.message(&report, &self.limits))),
            (None, Err(failure)) => terminal::report(failure),
            (None, Ok(())) => Exit::partial_if(report.is_partial()),
        };
        let exit = stop.exit_or(exit);
        self.monitoring.after_run(started, exit, &report, &cluster).await;
        Ok(exit)
    }

    async fn open_archive(&self, stop: &Stop) -> Result<Option<Archive>, Failure> {
        let Some(url) = self.archive.as_ref().filter(|_| self.dry_run == DryRun::None) else { return Ok(None) };
        match stop.token.run_until_cancelled(Archive::open_writable(url)).await {
            Some(opened) => {
                opened.map(Some).map_err(|error| Failure::bad_input(format!("{error}; nothing was deleted")))
            }
            None => Err(Failure::new(
                stop.exit_or(Exit::Partial),
                "stopped before the archive answered; nothing was deleted",
            )),
        }
    }

    /// `question` is the number of deletes to ask about.
    async fn refusal(&self, plan: &Plan<'_>, origin: &Origin, question: Option<usize>, stop: &Stop) -> Option<Refusal> {
        let total = plan.verdicts().filter(|(_, verdict)| verdict.deletes()).count();
        if self.limits.abort_above.is_some_and(|most| total > most) {
            return Some(Refusal::TooMany);
        }
        let requests = question?;
        let shown = Report::of_plan(plan, origin).write(Format::Text, self.output.all, &mut anstream::stderr());
        let what = match (self.limits.max_deletions.is_some() || self.limits.only.is_some(), total) {
            (true, _) => format!("{requests} of these {total}, and what goes with them,"),
            (false, 1) => "1 object".to_owned(),
            (false, _) => format!("{total} objects"),
        };
        let question =
            format!("\nDelete {what} from {}?", Printable(origin.context.as_deref().unwrap_or("this cluster")));
        let agreed = shown.is_ok() && stop.token.run_until_cancelled(terminal::ask(&question)).await == Some(true);
        (!agreed).then_some(Refusal::Declined)
    }

    fn sweeper<'a>(
        &self,
        cluster: &'a Cluster,
        policies: &'a Arc<PolicySet>,
        archive: Option<&'a Archive>,
        stop: &'a Stop,
        on_progress: &'a dyn Fn(),
    ) -> Sweep<'a> {
        Sweep {
            cluster,
            policies,
            wording: wording::of,
            archive,
            dry_run: match self.dry_run {
                DryRun::None => sweep::DryRun::None,
                DryRun::Client => sweep::DryRun::Client,
                DryRun::Server => sweep::DryRun::Server,
            },
            concurrency: self.limits.concurrency.into(),
            interval: self.limits.max_rate.unwrap_or_default(),
            max_plan_age: self.limits.max_plan_age,
            wait: self.wait,
            stop: &stop.token,
            on_progress,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Refusal {
    TooMany,
    Declined,
}

impl Refusal {
    fn message(self, report: &Report, limits: &Limits) -> String {
        match (self, limits.abort_above) {
            (Self::TooMany, Some(most)) => format!(
                "the plan deletes {} objects, more than --abort-above {most}; nothing was deleted. Check the plan, then raise the limit",
                report.summary.delete
            ),
            _ => "not confirmed; nothing was deleted".into(),
        }
    }
}
