//! Prints a log from the cluster.

use std::io::{self, Write};

use serde_json::Value as Json;

use super::args::Args;
use crate::cli::exit::Failure;
use crate::cli::{observing, terminal};
use crate::cluster::{Cluster, LogRequest, Logs, Shape};
use crate::object::{Containers, Kind, Resource, known};

pub enum Live {
    Printed,
    Absent(Failure),
    /// The cluster does not say whether the pod is there.
    Unknown(Failure),
    /// The pod is there without its log. An archived one with another UID would be another pod.
    Lost {
        uid: String,
        why: Failure,
    },
}

pub(crate) async fn print(args: &Args, cluster: &Cluster, namespace: &str, pod: &str) -> Result<Live, Failure> {
    let pods = Resource::assumed(&Kind::of(known::POD));
    let unread =
        |error: &dyn std::fmt::Display| Failure::partial(format!("cannot get the pod {pod} in {namespace}: {error}"));
    let manifest: Json = match cluster.get(&pods, Some(namespace), pod, Shape::Whole).await {
        Ok(Some(body)) => serde_json::from_slice(&body).map_err(|error| unread(&error))?,
        Ok(None) => {
            let hint = "check -n, or add --archive if it was deleted";
            return Ok(Live::Absent(Failure::partial(format!("the pod {pod} was not found in {namespace}; {hint}"))));
        }
        Err(error) if matches!(error.code(), None | Some(401)) => {
            return Ok(Live::Unknown(observing::unreachable(cluster, &error)));
        }
        Err(error) => return Ok(Live::Unknown(unread(&error))),
    };
    let containers = Containers::of(&manifest);
    let container = args.container(containers.default(), &containers.names().collect::<Vec<_>>(), pod)?;
    let node = containers.node();
    let previous = args.previous;
    let tail = args.tail();
    let request = LogRequest { namespace, pod, node, container, previous, tail, timestamps: false };
    let lost = |why| Live::Lost { uid: manifest["metadata"]["uid"].as_str().unwrap_or_default().to_owned(), why };
    let failed = |error| Failure::partial(format!("cannot read the log of {pod}: {error}"));
    let mut stream = match cluster.logs(&request).await {
        Ok(Logs::Stream(stream)) => stream,
        Ok(Logs::Never(_) | Logs::Unfound) if previous && !containers.has_restarted(container) => {
            return Err(Failure::partial(format!("{pod} has no such log: the container had no previous run")));
        }
        Ok(Logs::Never(why)) => return Ok(lost(Failure::partial(format!("{pod} has no such log: {why}")))),
        Ok(Logs::Unfound) => return Ok(lost(Failure::partial(format!("{pod} has no such log: {}", Logs::DROPPED)))),
        Err(error) => return Ok(lost(failed(error))),
    };
    let mut written = Ok(());
    while written.is_ok()
        && let Some(chunk) = stream.next().await.map_err(failed)?
    {
        written = io::stdout().write_all(&chunk);
    }
    terminal::written(written.and_then(|()| io::stdout().flush())).map(|()| Live::Printed)
}
