//! The arguments of `logs`: which pod, which container, and how much of its log.

use crate::cli::exit::Failure;
use crate::cli::flags;
use crate::policy::Selector;

#[derive(clap::Args)]
pub struct Args {
    /// The pod, as NAME or pod/NAME
    #[arg(required_unless_present = "selector", conflicts_with = "selector")]
    pod: Option<String>,
    /// The pod's namespace [default: the context's, or "default"]
    #[arg(short, long, value_parser = flags::namespace)]
    pub namespace: Option<String>,
    /// The container [default: the one that kubectl would choose]
    #[arg(short, long)]
    container: Option<String>,
    /// Print the log from before the container's last restart
    #[arg(short, long)]
    pub previous: bool,
    /// Print only this many lines from the end; -1 prints all
    #[arg(long, value_name = "LINES", allow_negative_numbers = true)]
    tail: Option<i64>,
    /// Print the logs of every archived pod with these labels; each line starts with its pod
    #[arg(short = 'l', long, requires = "archive")]
    pub selector: Option<Selector>,
    /// The archive that "run --archive" wrote
    #[arg(long, value_name = "URL")]
    pub archive: Option<String>,
    /// Of several archived pods with one name, the one with this UID [default: the latest]
    #[arg(long, requires = "archive")]
    pub uid: Option<String>,
    #[command(flatten)]
    pub keys: flags::Keys,
    #[command(flatten)]
    pub connection: flags::Connection,
}

impl Args {
    pub fn name(&self) -> Option<&str> {
        let pod = self.pod.as_deref()?;
        ["pod/", "pods/", "po/", "Pod/"].iter().find_map(|kind| pod.strip_prefix(kind)).or(Some(pod))
    }

    pub fn container<'a>(&'a self, default: Option<&'a str>, names: &[&str], pod: &str) -> Result<&'a str, Failure> {
        let chosen = self.container.as_deref().or(default).unwrap_or_default();
        let unknown = || {
            Failure::bad_input(format!("{pod} has no container {chosen:?}; choose one of {} with -c", names.join(", ")))
        };
        names.contains(&chosen).then_some(chosen).ok_or_else(unknown)
    }

    pub fn tail(&self) -> Option<usize> {
        self.tail.and_then(|lines| usize::try_from(lines).ok())
    }
}
