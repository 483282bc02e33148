//! `why`.

mod finding;

use tokio_util::sync::CancellationToken;

use super::exit::{Exit, Failure};
use super::observing::{self, Observed};
use super::stopping::Stop;
use super::terminal::screen;
use super::wanted::Wanted;
use super::{flags, terminal};
use crate::archive::Archive;
use crate::cluster::LoginError;
use crate::object::{Catalog, Kind, known};
use crate::observe::WhatToObserve;
use crate::plan::Plan;
use crate::policy::{self, PolicySet};
use crate::printable::Printable;
use crate::report;
use crate::report::story::{PolicySources, Story};

#[derive(clap::Args)]
#[command(mut_arg("names", |arg| arg.help("The namespace that the object is in [default: the context's, or else the only one with such an object]")))]
#[command(mut_arg("all_namespaces", |arg| arg.help("Look in every namespace, with no preference for the context's")))]
pub struct Args {
    #[command(flatten)]
    word_order: flags::WordOrder,
    /// The object: KIND/NAME, KIND NAME or KIND/NAMESPACE/NAME
    #[arg(value_name = "KIND/NAME", required_unless_present = "from", num_args = 1..=2)]
    object: Vec<String>,
    #[command(flatten)]
    policies: flags::Policies,
    #[command(flatten)]
    namespaces: flags::Namespaces,
    #[command(flatten)]
    dump: flags::Dump,
    #[command(flatten)]
    tolerance: flags::Tolerance,
    #[command(flatten)]
    targets: flags::Targets,
    /// If the object is gone, look for it in this archive
    #[arg(long, value_name = "URL")]
    archive: Option<String>,
    #[command(flatten)]
    keys: flags::Keys,
    /// The format of the answer
    #[arg(short = 'o', long = "output", value_name = "FORMAT", value_enum, default_value = "text", ignore_case = true)]
    format: Format,
    /// Show everything: the rules that nearly match, and what does not fit on the screen
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    connection: flags::Connection,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Yaml,
}

impl Args {
    pub async fn execute(mut self) -> Result<Exit, Failure> {
        if self.format == Format::Text {
            terminal::expect_a_report(report::Format::Text);
        }
        self.word_order.reclaim_object(&mut self.object, &mut self.dump.from);
        // A signal must not cut a login short, or a rotated token would be lost. A dump needs no login.
        let stop = self.dump.from.is_empty().then(|| Stop::on_signal_or(None));
        let token = stop.as_ref().map_or_else(CancellationToken::new, |stop| stop.token.clone());
        let exit = self.explain(&token).await.unwrap_or_else(terminal::report);
        Ok(stop.map_or(exit, |stop| stop.exit_or(exit)))
    }

    async fn explain(&self, stop: &CancellationToken) -> Result<Exit, Failure> {
        let wanted = Wanted::parse(&self.object, &self.namespaces.names)?;
        let policies = self.targets.added_to(self.tolerance.added_to(self.policies.or_default()?))?;
        let archive = self.archive.as_deref().map(|url| self.keys.open(url)).transpose()?;
        let observed = match self.observe(&policies, wanted.name, stop).await {
            Err(failure) if failure.exit == Exit::Unreachable && archive.is_some() => {
                if failure.messages != [LoginError::NoCluster.to_string()] {
                    terminal::caution(&format!("{}; looking in the archive", failure.messages.join("; ")));
                }
                let kinds = wanted.kinds(&Catalog::default())?;
                return self.tell(
                    self.archived(archive.as_ref(), &wanted, &kinds, &policies, false).await?.ok_or(failure)?,
                    false,
                );
            }
            observed => observed?,
        };
        if stop.is_cancelled() {
            return Err(Failure::new(Exit::Partial, "stopped before the cluster had been read"));
        }
        if let Some(words) = observed.origin.pause.describe().filter(|_| observed.origin.pause.holds()) {
            terminal::caution(&Printable(&words).to_string());
        }
        let plan = Plan::make(&observed.first().snapshot, &policies);
        let kinds = wanted.kinds(&plan.snapshot().catalog)?;
        let story = match wanted
            .find(&plan, &observed, &kinds, &self.policy_sources(), self.namespaces.all_namespaces)
            .await?
        {
            Some(story) => Some(story),
            None => self.archived(archive.as_ref(), &wanted, &kinds, &policies, true).await?,
        };
        let hint = if kinds.iter().any(|kind| kind.is(known::RELEASE)) && !policies.names(known::RELEASE) {
            "kube-gc looks at Helm releases only when a rule names Release.helm.sh, as builtin:idle-previews does"
        } else if archive.is_some() {
            "it is not in the archive either"
        } else {
            "check its name and -n, or add --archive if it was deleted"
        };
        let namesakes = wanted.other_kinds_of_that_name(&plan.snapshot().catalog, &kinds);
        let missing = || Failure::bad_input(format!("{}; {hint}{namesakes}", wanted.was_not_found()));
        // Elsewhere they have been logged already. On a shared screen, the answer may be one of them.
        let failures = plan.snapshot().failures().filter(|_| screen::is_shared()).take(observing::MOST_LOGGED);
        for failure in failures.filter(|failure| story.as_ref().is_none_or(|story| !story.leads_with(failure))) {
            terminal::caution(&Printable(&failure).to_string());
        }
        self.tell(
            story.ok_or_else(missing)?,
            plan.snapshot().failures().next().is_some() || !policies.stopped.is_empty(),
        )
    }

    fn tell(&self, story: Story, partial: bool) -> Result<Exit, Failure> {
        match self.format {
            Format::Text => {
                let fits = |page: &[u8]| !screen::is_shared() || screen::fits(page);
                terminal::print(|out| story.write_text(self.all, &fits, out))?;
            }
            Format::Json => terminal::print_raw(|out| story.write_json(out))?,
            Format::Yaml => terminal::print_raw(|out| story.write_yaml(out))?,
        }
        Ok(Exit::partial_if(partial))
    }

    fn policy_sources(&self) -> PolicySources {
        let is_default = self.policies.given.is_empty();
        let default = ["builtin:default".to_owned()];
        let builtin = policy::builtin_policies(if is_default { &default } else { &self.policies.given });
        PolicySources { is_default, builtin }
    }

    /// `-n` only says where the object is. What is in other namespaces can change its verdict: a threshold
    /// counts it, or it is a user that goes in the same plan. So the whole cluster is read, unless that fails.
    async fn observe(&self, policies: &PolicySet, name: &str, stop: &CancellationToken) -> Result<Observed, Failure> {
        let names = &self.namespaces.names;
        let sets = &[policies];
        let what = WhatToObserve { at: self.dump.at, focus: Some(name), ..WhatToObserve::new(sets, &[]) };
        let observed = observing::observe(&self.dump, &self.connection, what, stop).await?;
        if names.is_empty() || stop.is_cancelled() || observed.first().snapshot.failed_reads().next().is_none() {
            return Ok(observed.with_failures_logged());
        }
        drop(observed);
        terminal::caution(
            "kube-gc cannot read the whole cluster, so this answer holds only for a run with the same -n",
        );
        let what = WhatToObserve { namespaces: names, ..what };
        Ok(observing::observe(&self.dump, &self.connection, what, stop).await?.with_failures_logged())
    }

    /// "Where did it go?" A record is written before the delete, so only a cluster can say that it went.
    async fn archived(
        &self,
        archive: Option<&Archive>,
        wanted: &Wanted<'_>,
        kinds: &[Kind],
        policies: &PolicySet,
        known_gone: bool,
    ) -> Result<Option<Story>, Failure> {
        let Some((archive, url)) = archive.zip(self.archive.as_deref()) else { return Ok(None) };
        let copies = wanted.copies_in(archive, kinds).await?;
        let identity = self.keys.first_file();
        // The answer gives a command with this key, which must work.
        if let Some(copy) = copies.first().filter(|copy| copy.record.is_encrypted() && identity.is_some()) {
            archive.manifest(copy).await?;
        }
        Ok(Story::of_archived(&copies, url, identity.as_deref(), known_gone, &policies.lifecycles))
    }
}
