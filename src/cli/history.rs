//! `history`, and the filters that `restore` shares with it.

use super::exit::{Exit, Failure};
use super::{flags, terminal};
use crate::archive::{Archive, Filter, Identities};
use crate::object::{Origin, Span, Time};
use crate::policy::{RuleGlobs, Selector};
use crate::report::notices::shell_word;
use crate::report::restoration::KEY_FILE;
use crate::report::{Format, history};

#[derive(clap::Args)]
pub struct Args {
    /// The archive that "run --archive" wrote
    #[arg(long, value_name = "URL")]
    archive: String,
    #[command(flatten)]
    filters: Filters,
    /// The format of the list
    #[arg(short = 'o', long = "output", value_enum, default_value = "text", ignore_case = true)]
    format: Format,
}

#[derive(clap::Args)]
pub struct Filters {
    /// Only what was in this namespace; repeats [default: any]
    #[arg(short = 'n', long = "namespace", value_name = "NAMESPACE", value_parser = flags::namespace)]
    pub namespaces: Vec<String>,
    /// Every namespace, as when -n is left out
    #[arg(short = 'A', long, conflicts_with = "namespaces")]
    all_namespaces: bool,
    /// Only what had these labels
    #[arg(short = 'l', long)]
    pub selector: Option<Selector>,
    /// Only what this rule deleted: POLICY/RULE, or a glob; repeats
    #[arg(long = "rule", value_name = "GLOB")]
    rules: Vec<RuleGlobs>,
    /// Only what the run with this id deleted; "last" is the latest run that deleted something
    #[arg(long, value_name = "ID")]
    pub run: Option<String>,
    /// Only what was deleted at this time or later: a time such as 2026-03-01, or how long ago, such as 3d
    #[arg(long, value_name = "TIME", value_parser = time_or_ago)]
    since: Option<Time>,
    /// Only what was deleted at this time or earlier
    #[arg(long, value_name = "TIME", value_parser = time_or_ago)]
    until: Option<Time>,
}

fn time_or_ago(text: &str) -> Result<Time, String> {
    let ago = text.parse::<Span>().map(|span| Time::from_timestamp(jiff::Timestamp::now()).saturating_minus(span));
    text.parse().or_else(|error: String| ago.map_err(|_| format!("{error}, or as 3d for three days ago")))
}

impl Filters {
    /// Whether there is one besides `-n`.
    pub fn are_given(&self) -> bool {
        self.selector.is_some()
            || !self.rules.is_empty()
            || self.run.is_some()
            || self.since.is_some()
            || self.until.is_some()
    }

    /// Several clusters may share one archive. Only a run that is named by its id can be another's than `here`.
    pub async fn resolve(&self, archive: &Archive, here: &Origin) -> Result<Filter, Failure> {
        if self.since.zip(self.until).is_some_and(|(since, until)| since > until) {
            return Err(Failure::bad_input(
                "--since is later than --until; a duration means so long ago, so swap the two",
            ));
        }
        let none = || Failure::partial("the archive lists no run on this cluster; restore an object by its name");
        let run = match self.run.as_deref() {
            Some("last") => Some(archive.last_run(here).await?.ok_or_else(none)?),
            id => id.map(str::to_owned),
        };
        Ok(Filter {
            namespaces: self.namespaces.clone(),
            selector: self.selector.clone(),
            rules: self.rules.clone(),
            cluster: if run.is_some() { Origin::default() } else { here.clone() },
            run,
            since: self.since,
            until: self.until,
        })
    }
}

impl Args {
    pub async fn execute(self) -> Result<Exit, Failure> {
        let archive = Archive::open(&self.archive, Identities::default()).map_err(Failure::bad_input)?;
        let filter = self.filters.resolve(&archive, &Origin::default()).await?;
        let found = archive.history(&filter).await?;
        let oldest = found.deletions.last().map(|it| Time::from_timestamp(it.at));
        let flags = [
            ("--archive", vec![self.archive.clone()]),
            (
                "--identity",
                Vec::from_iter(
                    found
                        .deletions
                        .iter()
                        .flat_map(|it| &it.copy)
                        .any(|it| it.record.is_encrypted())
                        .then(|| KEY_FILE.into()),
                ),
            ),
            ("-n", filter.namespaces),
            ("-l", filter.selector.iter().map(ToString::to_string).collect()),
            ("--rule", filter.rules.iter().flat_map(|it| it.0.patterns()).cloned().collect()),
            (
                "--since",
                oldest
                    .iter()
                    .filter(|_| filter.run.is_none() || filter.since.is_some())
                    .map(ToString::to_string)
                    .collect(),
            ),
            ("--until", filter.until.iter().map(ToString::to_string).collect()),
            ("--run", Vec::from_iter(filter.run)),
        ];
        let flags: String = flags
            .iter()
            .flat_map(|(flag, values)| values.iter().map(move |it| format!(" {flag} {}", shell_word(it))))
            .collect();
        let write =
            |out: &mut terminal::Writer| history::write(&found, &format!("kube-gc restore{flags}"), self.format, out);
        if self.format == Format::Text { terminal::print(write) } else { terminal::print_raw(write) }?;
        Ok(found.damaged.into_iter().fold(Exit::Done, |_, error| terminal::report(error.into())))
    }
}
