//! `plan`.

use tokio_util::sync::CancellationToken;

use super::exit::{Exit, Failure};
use super::stopping::Stop;
use super::{flags, observing, terminal};
use crate::observe::WhatToObserve;
use crate::plan::Plan;
use crate::policy;
use crate::report::Report;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("source").args(["lean", "from"]))]
#[command(mut_arg("names", |arg| arg.help("Plan only for this namespace; repeats [default: all that the policies cover]")))]
pub struct Args {
    #[command(flatten)]
    policies: flags::Policies,
    #[command(flatten)]
    namespaces: flags::Namespaces,
    #[command(flatten)]
    lean: flags::Lean,
    #[command(flatten)]
    dump: flags::Dump,
    #[command(flatten)]
    tolerance: flags::Tolerance,
    #[command(flatten)]
    targets: flags::Targets,
    /// Show only what would change if -p replaced these policies; repeats
    #[arg(long, value_name = "OLD_POLICIES", value_hint = clap::ValueHint::AnyPath, conflicts_with = "lean")]
    compare: Vec<String>,
    #[command(flatten)]
    output: flags::Output,
    #[command(flatten)]
    connection: flags::Connection,
}

impl Args {
    pub async fn execute(self) -> Result<Exit, Failure> {
        terminal::expect_a_report(self.output.format);
        let current = self.targets.added_to(self.tolerance.added_to(self.policies.or_default()?))?;
        let earlier = (!self.compare.is_empty())
            .then(|| {
                self.targets.added_to(self.tolerance.added_to(policy::load_what_is_sound(&self.compare)?.policies))
            })
            .transpose()?;
        let policies: Vec<_> = [&current].into_iter().chain(&earlier).collect();
        let what = WhatToObserve::new(&policies, &self.namespaces.names);
        let what = WhatToObserve { at: self.dump.at, breadth: self.lean.breadth(), ..what };
        // Reading a dump cannot be stopped half way, so a signal then has its usual effect.
        let stop = self.dump.from.is_empty().then(|| Stop::on_signal_or(None));
        let token = stop.as_ref().map_or_else(CancellationToken::new, |stop| stop.token.clone());
        let observed = observing::observe(&self.dump, &self.connection, what, &token).await?.with_failures_logged();
        let plan = Plan::make(&observed.first().snapshot, &current);
        let earlier = earlier
            .as_ref()
            .zip(observed.observations.get(1))
            .map(|(policies, seen)| Plan::make(&seen.snapshot, policies));
        let report = match &earlier {
            Some(earlier) => Report::of_change(earlier, &plan, &observed.origin),
            None => Report::of_plan(&plan, &observed.origin),
        };
        self.output.print(&report)?;
        let exit = Exit::partial_if(report.is_partial());
        Ok(stop.map_or(exit, |stop| stop.exit_or(exit)))
    }
}
