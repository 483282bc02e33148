//! The flags of `run`.

use std::path::PathBuf;
use std::time::Duration;

use crate::cli::flags;
use crate::cli::monitoring::Monitoring;

const OLDEST_PLAN: Duration = Duration::from_secs(600);

#[derive(clap::Args)]
#[command(mut_arg("names", |arg| arg.help("Delete only in this namespace; repeats [default: all that the policies cover]")))]
pub struct Args {
    #[command(flatten)]
    pub(super) policies: flags::Policies,
    #[command(flatten)]
    pub(super) namespaces: flags::Namespaces,
    #[command(flatten)]
    pub(super) lean: flags::Lean,
    #[command(flatten)]
    pub(super) tolerance: flags::Tolerance,
    /// Delete without asking
    #[arg(short, long)]
    pub(super) yes: bool,
    /// Change nothing and tell nobody; with =server, have the server check each delete
    #[arg(long, value_enum, value_name = "MODE", num_args = 0..=1, require_equals = true)]
    #[arg(default_value = "none", default_missing_value = "client", hide_default_value = true)]
    pub(super) dry_run: DryRun,
    /// Wait until all that was deleted is gone, dependents included
    #[arg(long)]
    pub(super) wait: bool,
    /// First store manifests and logs in this folder, or at this s3://, gs:// or az:// URL
    #[arg(long, value_name = "URL")]
    pub(super) archive: Option<String>,
    /// Encrypt the archive to this age public key, or to those in this file; Secrets are then stored whole; repeats
    #[arg(long, value_name = "RECIPIENT", requires = "archive")]
    pub(super) encrypt_to: Vec<String>,
    /// Send messages to the webhooks in this file. A notice starts only once its message is delivered
    #[arg(long, value_name = "FILE")]
    pub(super) notify: Option<PathBuf>,
    #[command(flatten)]
    pub(super) output: flags::Output,
    #[command(flatten)]
    pub(super) limits: Limits,
    #[command(flatten)]
    pub(super) monitoring: Monitoring,
    #[command(flatten)]
    pub(super) connection: flags::Connection,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(super) enum DryRun {
    /// Delete for real
    None,
    /// Send no delete
    Client,
    /// Have the server check each delete, and do none
    Server,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Limits")]
pub(super) struct Limits {
    /// Delete at most this many objects, longest overdue first; a delete that the server refuses does not count
    #[arg(long, value_name = "N")]
    pub(super) max_deletions: Option<usize>,
    /// Delete nothing if the plan deletes more objects than this
    #[arg(long, value_name = "N")]
    pub(super) abort_above: Option<usize>,
    /// Delete and give notice only on objects in this saved output of "plan -o json"
    #[arg(long, value_name = "PLAN.json")]
    pub(super) only: Option<PathBuf>,
    /// Send at most this many deletes and stamps a second
    #[arg(long, value_name = "N", value_parser = interval)]
    pub(super) max_rate: Option<Duration>,
    /// Send at most this many deletes at once; kube-gc sends fewer while the server is overloaded
    #[arg(long, value_name = "N", default_value_t = 64, value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub(super) concurrency: u16,
    /// Start no new delete after this long; the rest wait for the next run
    #[arg(long, value_name = "DURATION", value_parser = flags::duration)]
    pub(super) deadline: Option<Duration>,
    /// Plan again when the plan is this old; at most 10m
    #[arg(long, value_name = "DURATION", default_value = "10m", value_parser = plan_age)]
    pub(super) max_plan_age: Duration,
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
