//! `logs`.

mod archived;
mod args;
mod lines;
mod live;

use tokio_util::sync::CancellationToken;

pub use self::args::Args;
use self::live::Live;
use super::exit::{Exit, Failure};
use super::terminal;
use crate::archive::{Address, Record};
use crate::cluster::{Cluster, LoginError};
use crate::object::{Kind, known};

impl Args {
    pub async fn execute(self) -> Result<Exit, Failure> {
        let archive = self.archive.as_deref().map(|url| self.keys.open(url)).transpose()?;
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
        let mut absent =
            Failure::partial(format!("{what} was not found in the archive's namespace {namespace}; check -n"));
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
        let found = archive.find(&address, wanted).await.map_err(Failure::partial)?;
        let damage = found.damaged.iter().fold(None, |_, error| Some(terminal::report(Failure::partial(error))));
        if found.records.is_empty() {
            return damage.ok_or(absent);
        }
        archived::print(&self, &archive, &found.records).await.map(|exit| damage.unwrap_or(exit))
    }
}

fn turn_to_the_archive(why: &Failure) {
    terminal::caution(&format!("{}; looking in the archive", why.messages.join("; ")));
}
