//! `logs`.

mod archived;
mod lines;
mod live;

use tokio_util::sync::CancellationToken;

use self::live::Live;
use super::exit::{Exit, Failure};
use super::{flags, terminal};
use crate::archive::{Address, Archive, Record};
use crate::cluster::{Cluster, LoginError};
use crate::object::{Kind, known};
use crate::policy::Selector;

#[derive(clap::Args)]
pub struct Args {
    /// The pod, as NAME or pod/NAME
    #[arg(required_unless_present = "selector", conflicts_with = "selector")]
    pod: Option<String>,
    /// The pod's namespace [default: the context's, or "default"]
    #[arg(short, long, value_parser = flags::namespace)]
    namespace: Option<String>,
    /// The container [default: the one that kubectl would choose]
    #[arg(short, long)]
    container: Option<String>,
    /// The run before the container's last restart
    #[arg(short, long)]
    previous: bool,
    /// Only the last so many lines; -1 is all
    #[arg(long, value_name = "LINES", allow_negative_numbers = true)]
    tail: Option<i64>,
    /// Every archived pod with these labels, each line prefixed with its pod
    #[arg(short = 'l', long, requires = "archive")]
    selector: Option<Selector>,
    /// The archive that "run --archive" wrote
    #[arg(long, value_name = "URL")]
    archive: Option<String>,
    /// Of several archived pods with one name, the one with this UID [default: the latest]
    #[arg(long, requires = "archive")]
    uid: Option<String>,
    #[command(flatten)]
    connection: flags::Connection,
}

impl Args {
    pub async fn execute(self) -> Result<Exit, Failure> {
        let archive = self.archive.as_deref().map(Archive::open).transpose().map_err(Failure::bad_input)?;
        let cluster = match Cluster::connect(self.connection.login(), CancellationToken::new()).await {
            Err(LoginError::NoCluster) if archive.is_some() => None,
            Err(error @ LoginError::Credentials { .. }) if archive.is_some() => {
                turn_to_the_archive(&error.into());
                None
            }
            cluster => Some(cluster?),
        };
        let namespace =
            self.namespace.clone().or(cluster.as_ref().map(Cluster::default_namespace)).unwrap_or("default".into());
        let what = self.name().map_or("a pod with these labels".into(), |name| format!("the pod {name}"));
        let mut absent = partial(format!("{what} was not found in the archive's namespace {namespace}; check -n"));
        let mut uid = self.uid.clone();
        if let Some((cluster, name)) = cluster.as_ref().zip(self.name()).filter(|_| uid.is_none()) {
            match live::print(&self, cluster, &namespace, name).await? {
                Live::Printed => return Ok(Exit::Done),
                Live::Absent(why) | Live::Unknown(why) if archive.is_none() => return Err(why),
                Live::Absent(_) => {}
                Live::Unknown(why) => turn_to_the_archive(&why),
                Live::Lost { uid: live, why } => (uid, absent) = (Some(live), why),
            }
        }
        let Some(archive) = archive else { return Err(absent) };
        let address = Address { namespace: Some(&namespace), kind: &Kind::of(known::POD), name: self.name() };
        let wanted = |record: &Record| {
            uid.as_ref().is_none_or(|uid| *uid == record.uid)
                && self.selector.as_ref().is_none_or(|selector| selector.matches(record))
        };
        let found = archive.find(&address, wanted).await.map_err(partial)?;
        let damage = found.damaged.iter().fold(None, |_, error| Some(partial(error).report()));
        if found.records.is_empty() {
            return damage.ok_or(absent);
        }
        archived::print(&self, &archive, &found.records).await.map(|exit| damage.unwrap_or(exit))
    }

    fn name(&self) -> Option<&str> {
        let pod = self.pod.as_deref()?;
        ["pod/", "pods/", "po/", "Pod/"].iter().find_map(|kind| pod.strip_prefix(kind)).or(Some(pod))
    }

    fn container<'a>(&'a self, default: Option<&'a str>, names: &[&str], pod: &str) -> Result<&'a str, Failure> {
        let chosen = self.container.as_deref().or(default).unwrap_or_default();
        let unknown = || {
            Failure::bad_input(format!("{pod} has no container {chosen:?}; choose one of {} with -c", names.join(", ")))
        };
        names.contains(&chosen).then_some(chosen).ok_or_else(unknown)
    }

    fn tail(&self) -> Option<usize> {
        self.tail.and_then(|lines| usize::try_from(lines).ok())
    }
}

fn partial(message: impl ToString) -> Failure {
    Failure::new(Exit::Partial, message)
}

fn turn_to_the_archive(why: &Failure) {
    terminal::caution(&format!("{}; looking in the archive", why.messages.join("; ")));
}
