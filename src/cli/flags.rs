//! Flags that several commands share, and the parsers of their values.

mod word_order;

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::PossibleValue;

pub use self::word_order::WordOrder;
use super::exit::Failure;
use super::terminal;
use crate::archive::{Archive, Identities};
use crate::cluster::Login;
use crate::object::time::parse_duration;
use crate::object::{AsOf, is_namespace_name};
use crate::observe::Breadth;
use crate::policy::{self, KindGlob, Notifications, PolicySet};
use crate::printable::Printable;
use crate::report::{Format, Report};

/// Twice what Priority and Fairness lets a request queue.
/// An admission webhook may take 30 s, and only the server's reply after that names it.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(35);
/// Far past any use, and small enough to add to a clock.
const LONGEST_WAIT: Duration = Duration::from_secs(366 * 86_400);

#[derive(clap::Args)]
pub struct Policies {
    /// A policy file, a folder of them, or builtin:NAME. After any, :include=A,B and :exclude=A,B limit it to namespaces; repeats
    #[arg(short = 'p', long = "policy", value_name = "POLICY", value_hint = clap::ValueHint::AnyPath)]
    pub given: Vec<String>,
}

#[derive(clap::Args)]
pub struct Tolerance {
    /// Go on without a look at the kinds that match, such as '*.example.org' or '*', if they cannot be read; repeats
    #[arg(long = "tolerate-unread", value_name = "GLOB")]
    pub globs: Vec<KindGlob>,
}

/// A command that does more than read gives `names` a help of its own.
#[derive(clap::Args)]
pub struct Namespaces {
    /// Look only in this namespace; repeats [default: all]
    #[arg(short = 'n', long = "namespace", value_name = "NAMESPACE", value_parser = namespace)]
    pub names: Vec<String>,
    /// Every namespace, as when -n is left out
    #[arg(short = 'A', long, conflicts_with = "names")]
    pub all_namespaces: bool,
}

#[derive(clap::Args)]
pub struct Lean {
    /// Read only the namespaces that have something to delete. The same objects go, but the report is shorter
    #[arg(long)]
    lean: bool,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Cluster")]
pub struct Connection {
    /// The kubeconfig [default: $KUBECONFIG, else ~/.kube/config, else the pod's own identity]
    #[arg(long, value_name = "FILE")]
    pub kubeconfig: Option<PathBuf>,
    /// The kubeconfig's context to use
    #[arg(long, value_name = "NAME")]
    pub context: Option<String>,
    /// Act as this user
    #[arg(long = "as", value_name = "USER")]
    as_user: Option<String>,
    /// Act as a member of this group; repeats
    #[arg(long, value_name = "GROUP", requires = "as_user")]
    as_group: Vec<String>,
    /// How long to wait for each reply [default: 35s]
    #[arg(long, value_name = "DURATION", value_parser = request_timeout)]
    request_timeout: Option<Duration>,
}

#[derive(clap::Args)]
pub struct Dump {
    /// Use these files or folders in place of a cluster: kubectl's output, or manifests; - is standard input
    #[arg(long, value_name = "PATH", num_args = 1.., conflicts_with_all = ["kubeconfig", "context", "as_user"])]
    pub from: Vec<PathBuf>,
    /// Plan as of this time, such as 2026-03-01T12:00:00Z, or +3d for three days from now
    #[arg(long, value_name = "TIME", default_value = "+0s", hide_default_value = true)]
    pub at: AsOf,
}

#[derive(clap::Args)]
pub struct Output {
    /// The format of the report
    #[arg(short = 'o', long = "output", value_enum, default_value = "text", ignore_case = true)]
    pub format: Format,
    /// In text and Markdown, list every object and name every idle rule
    #[arg(long)]
    pub all: bool,
}

impl Policies {
    pub fn or_default(&self) -> Result<PolicySet, Failure> {
        if self.given.is_empty() { load(&["builtin:default".into()]) } else { load(&self.given) }
    }
}

pub fn load(arguments: &[String]) -> Result<PolicySet, Failure> {
    let loaded = policy::load_what_is_sound(arguments)?;
    let mistakes = loaded.policies.stopped.iter().flat_map(|stopped| &stopped.problems);
    mistakes.for_each(|problem| terminal::caution(&problem.to_string()));
    loaded.warnings.iter().for_each(|warning| terminal::caution(&warning.to_string()));
    Ok(loaded.policies)
}

/// With the policies, it also warns where targets and rules pass each other by.
pub fn load_notifications(file: &Path, policies: Option<&PolicySet>) -> Result<Notifications, Failure> {
    let notifications = Notifications::load(file)?;
    for warning in policies.iter().flat_map(|policies| notifications.warnings(policies)) {
        terminal::caution(&Printable(&format!("{}: {warning}", file.display())).to_string());
    }
    Ok(notifications)
}

/// For the commands that only look, and send nothing.
#[derive(clap::Args)]
pub struct Targets {
    /// Judge as a run with this --notify does, for which a notice that nobody was told of does not count
    #[arg(long, value_name = "FILE")]
    notify: Option<PathBuf>,
}

impl Targets {
    pub fn added_to(&self, policies: PolicySet) -> Result<PolicySet, Failure> {
        let notifications = self.notify.as_deref().map(|file| load_notifications(file, None)).transpose()?;
        Ok(PolicySet { recipients: notifications.map(|it| it.recipients).unwrap_or_default(), ..policies })
    }
}

#[derive(clap::Args)]
pub struct Keys {
    /// The file with the age private key of an archive that "run --encrypt-to" wrote; repeats
    #[arg(long = "identity", value_name = "FILE", requires = "archive")]
    files: Vec<PathBuf>,
}

impl Keys {
    pub fn open(&self, url: &str) -> Result<Archive, Failure> {
        Archive::open(url, Identities::read(&self.files).map_err(Failure::bad_input)?).map_err(Failure::bad_input)
    }

    pub fn first_file(&self) -> Option<String> {
        self.files.first().map(|file| file.display().to_string())
    }
}

impl Tolerance {
    pub fn added_to(&self, policies: PolicySet) -> PolicySet {
        PolicySet { tolerated_unread: self.globs.iter().cloned().collect(), ..policies }
    }
}

impl Lean {
    pub fn breadth(&self) -> Breadth<'static> {
        if self.lean { Breadth::Lean } else { Breadth::Whole }
    }
}

impl Connection {
    pub fn login(&self) -> Login {
        Login {
            kubeconfig: self.kubeconfig.clone(),
            context: self.context.clone(),
            as_user: self.as_user.clone(),
            as_groups: self.as_group.clone(),
            timeout: self.request_timeout.unwrap_or(DEFAULT_TIMEOUT),
        }
    }
}

impl Output {
    pub fn print(&self, report: &Report) -> Result<(), Failure> {
        let write = |out: &mut terminal::Writer| report.write(self.format, self.all, out);
        if self.format == Format::Text { terminal::print(write) } else { terminal::print_raw(write) }
    }
}

impl clap::ValueEnum for Format {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Text, Self::Json, Self::Yaml, Self::Markdown]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(match self {
            Self::Text => "text",
            Self::Json => "json",
            Self::Yaml => "yaml",
            Self::Markdown => "markdown",
        }))
    }
}

/// An unset shell variable gives an empty name, which must not come to mean "everywhere".
pub fn namespace(text: &str) -> Result<String, String> {
    if is_namespace_name(text) {
        return Ok(text.to_owned());
    }
    Err("that is not the name of a namespace; give one exact name, and repeat -n for more".into())
}

pub fn duration(text: &str) -> Result<Duration, String> {
    match parse_duration(text)? {
        Duration::ZERO => Err("it must be more than zero".into()),
        duration => Ok(duration.min(LONGEST_WAIT)),
    }
}

/// As in kubectl, a bare number is seconds. Its 0 for "none" gives the default, as every request has a time-out.
fn request_timeout(text: &str) -> Result<Duration, String> {
    match text.parse().map(Duration::from_secs).or_else(|_| parse_duration(text))? {
        Duration::ZERO => Ok(DEFAULT_TIMEOUT),
        timeout => Ok(timeout.min(LONGEST_WAIT)),
    }
}
