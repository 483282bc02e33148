//! `survey`.

use tokio_util::sync::CancellationToken;

use super::exit::{Exit, Failure};
use super::observing::Source;
use super::stopping::Stop;
use super::{flags, observing, terminal};
use crate::object::{AsOf, Query, known};
use crate::observe::{WhatToObserve, census};
use crate::plan::Waits;
use crate::report::Format;
use crate::report::survey::{PlanCommand, SurveyReport};
use crate::snapshot::{Snapshot, Unread};
use crate::survey::{self, Grouping, Inventory};

#[derive(clap::Args)]
#[command(mut_arg("names", |arg| arg.help("Survey only this namespace; repeats [default: all]")))]
#[command(mut_arg("at", |arg| arg.help("Survey as of this time, such as 2026-03-01T12:00:00Z, or +3d for three days from now")))]
#[command(mut_arg("all", |arg| arg.help("Show every group, command and note, even if that takes more than one screen")))]
pub struct Args {
    #[command(flatten)]
    namespaces: flags::Namespaces,
    /// Whose garbage it is: namespace, or label:KEY for a label of the object, its owners or its Namespace
    #[arg(long, value_name = "GROUPING", default_value = "namespace")]
    by: Grouping,
    #[command(flatten)]
    dump: flags::Dump,
    #[command(flatten)]
    tolerance: flags::Tolerance,
    #[command(flatten)]
    output: flags::Output,
    #[command(flatten)]
    connection: flags::Connection,
}

impl Args {
    pub async fn execute(self) -> Result<Exit, Failure> {
        let policies = self.tolerance.added_to(survey::policies(&self.by)?);
        let sets = [&policies];
        let what = WhatToObserve {
            at: self.dump.at,
            waits: Waits::AllAreOver,
            ..WhatToObserve::new(&sets, &self.namespaces.names)
        };
        // Reading a dump cannot be stopped half way, so a signal then has its usual effect.
        let stop = self.dump.from.is_empty().then(|| Stop::on_signal_or(None));
        let token = stop.as_ref().map_or_else(CancellationToken::new, |stop| stop.token.clone());
        let observed = observing::observe(&self.dump, &self.connection, what, &token).await?;
        let snapshot = &observed.first().snapshot;
        let inventory = Inventory::take(snapshot, &policies, &self.by);
        let counts = match &observed.source {
            Source::Cluster(cluster) => census::of_a_cluster(cluster, snapshot).await,
            Source::Dump(rest) => census::among(
                snapshot,
                snapshot.ids().map(|id| snapshot.object(id)).chain(rest.iter().map(|it| &it.object)),
            ),
        };
        let report =
            SurveyReport::new(&inventory, &counts, snapshot, &observed.origin, &self.by, &self.plan_command(snapshot));
        let write = |out: &mut terminal::Writer| report.write(self.output.format, self.output.all, out);
        if self.output.format == Format::Text { terminal::print_unwrapped(write) } else { terminal::print_raw(write) }?;
        let exit = Exit::partial_if(is_partial(snapshot));
        Ok(stop.map_or(exit, |stop| stop.exit_or(exit)))
    }

    fn plan_command(&self, snapshot: &Snapshot) -> PlanCommand {
        let login = self.connection.login();
        let once = [
            ("--kubeconfig", login.kubeconfig.map(|path| path.display().to_string())),
            ("--context", login.context),
            ("--as", login.as_user),
            ("--at", (self.dump.at != AsOf::NOW).then(|| snapshot.now.to_string())),
        ];
        let once = once.into_iter().filter_map(|(flag, value)| Some((flag, value?)));
        let groups = login.as_groups.into_iter().map(|group| ("--as-group", group));
        let files = self.dump.from.iter().map(|path| ("--from", path.display().to_string()));
        let globs = self.tolerance.globs.iter().map(|glob| ("--tolerate-unread", glob.to_string()));
        PlanCommand { source: once.chain(groups).chain(files).chain(globs).collect() }
    }
}

/// A tenant may not read everything, and cannot help that. So under `-n` a refusal is only a note, unless it is of pods.
fn is_partial(snapshot: &Snapshot) -> bool {
    let is_expected = |(query, unread): (&Query, &Unread)| {
        let is_of_their_pods = query.kind.is(known::POD) && query.namespace.is_some();
        unread.is_forbidden && !snapshot.namespaces.is_empty() && !is_of_their_pods
    };
    !snapshot.failed_reads().all(is_expected) || snapshot.ids().any(|id| snapshot.entry(id).is_malformed())
}
