//! `logs`.

use std::collections::{HashSet, VecDeque};
use std::io::{self, Write};

use flate2::write::MultiGzDecoder;
use futures::StreamExt;
use tokio_util::sync::CancellationToken;

use super::exit::{Exit, Failure};
use super::{flags, observing, terminal};
use crate::archive::{Address, Archive, Stored};
use crate::cluster::{Cluster, LogRequest, LoginError, Logs, Shape};
use crate::object::{Containers, Kind, Resource, known};
use crate::policy::Selector;
use crate::printable::Printable;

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
            cluster => Some(cluster?),
        };
        let namespace =
            self.namespace.clone().or(cluster.as_ref().map(Cluster::default_namespace)).unwrap_or("default".into());
        let name = self
            .pod
            .as_deref()
            .map(|pod| ["pod/", "pods/", "po/", "Pod/"].iter().find_map(|kind| pod.strip_prefix(kind)).unwrap_or(pod));
        let mut why_not_live = None;
        if let Some((cluster, name)) = cluster.as_ref().zip(name).filter(|_| self.uid.is_none()) {
            match self.live(cluster, &namespace, name).await? {
                Ok(()) => return Ok(Exit::Done),
                Err(failure) => why_not_live = Some(failure),
            }
        }
        let what = name.map_or("a pod with these labels".into(), |name| format!("the pod {name}"));
        let absent = || {
            Failure::new(
                Exit::Partial,
                format!("{what} was not found in the archive's namespace {namespace}; check -n"),
            )
        };
        let Some(archive) = archive else { return Err(why_not_live.unwrap_or_else(absent)) };
        let address = Address { namespace: Some(&namespace), kind: &Kind::of(known::POD), name };
        let wanted = |record: &_| self.selector.as_ref().is_none_or(|selector| selector.matches(record));
        let mut found = archive.find_where(&address, wanted).await.map_err(partial)?;
        found.retain(|stored| self.uid.as_ref().is_none_or(|uid| *uid == stored.record.uid));
        if let Some(failure) = why_not_live.filter(|failure| failure.exit == Exit::Unreachable) {
            terminal::caution(&format!("{}; looking in the archive", failure.messages.join("; ")));
        }
        if found.is_empty() {
            return Err(absent());
        }
        self.archived(&archive, &found).await
    }

    /// The inner error says why the cluster cannot give the log, so that the archive may.
    async fn live(&self, cluster: &Cluster, namespace: &str, pod: &str) -> Result<Result<(), Failure>, Failure> {
        let manifest =
            match cluster.get(&Resource::assumed(&Kind::of(known::POD)), Some(namespace), pod, Shape::Whole).await {
                Ok(Some(body)) => serde_json::from_slice(&body).unwrap_or_default(),
                Ok(None) => {
                    return Ok(Err(partial(format!(
                        "the pod {pod} was not found in {namespace}; check -n, or add --archive if it was deleted"
                    ))));
                }
                Err(error) if matches!(error.code(), None | Some(401)) => {
                    return Ok(Err(observing::unreachable(cluster, &error)));
                }
                Err(error) => return Err(partial(format!("cannot get the pod {pod} in {namespace}: {error}"))),
            };
        // The pod is there, so an archived one of its name would be another pod.
        let containers = Containers::of(&manifest);
        let container = self.container(containers.default(), &containers.names().collect::<Vec<_>>(), pod)?;
        let request = LogRequest {
            namespace,
            pod,
            node: containers.node(),
            container,
            previous: self.previous,
            tail: self.tail(),
        };
        let failed = |error| partial(format!("cannot read the log of {pod}: {error}"));
        let mut stream = match cluster.logs(&request).await.map_err(failed)? {
            Logs::Stream(stream) => stream,
            Logs::Never(why) => return Err(partial(format!("{pod} has no such log: {why}"))),
        };
        while let Some(chunk) = stream.next().await.map_err(failed)? {
            if let written @ Err(_) = io::stdout().write_all(&chunk) {
                return terminal::written(written).map(Ok);
            }
        }
        terminal::written(io::stdout().flush()).map(Ok)
    }

    /// `found` is newest first. A name shows its latest pod, and a selector all of them.
    async fn archived(&self, archive: &Archive, found: &[Stored]) -> Result<Exit, Failure> {
        let mut seen = HashSet::new();
        let mut pods: Vec<_> =
            found.iter().map(|stored| &stored.record).filter(|record| seen.insert(&record.uid)).collect();
        if self.selector.is_none() && pods.len() > 1 {
            let others: Vec<_> = pods.drain(1..).take(5).map(|record| record.uid.as_str()).collect();
            terminal::caution(&format!(
                "showing the latest pod of this name; --uid chooses an earlier one: {}",
                Printable(&others.join(", "))
            ));
        }
        pods.sort_by_key(|record| (&record.name, record.archived_at));
        let mut exit = Exit::Done;
        for pod in pods {
            let copies: Vec<_> = found.iter().filter(|stored| stored.record.uid == pod.uid).collect();
            match self.print_archived(archive, &copies).await {
                Err(failure) if self.selector.is_none() => return Err(failure),
                Err(failure) => exit = Failure { exit: Exit::Partial, ..failure }.report(),
                Ok(()) => {}
            }
        }
        Ok(exit)
    }

    /// An earlier copy of the pod may have a log that was lost by the time of a later one.
    async fn print_archived(&self, archive: &Archive, copies: &[&Stored]) -> Result<(), Failure> {
        let Some(Stored { record, .. }) = copies.first() else { return Ok(()) };
        let names: Vec<_> = record.logs.iter().filter(|log| !log.previous).map(|log| log.container.as_str()).collect();
        let container = self.container(record.default_container.as_deref(), &names, &record.name)?;
        let logs = || {
            let all = copies.iter().flat_map(|stored| stored.record.logs.iter().map(|log| (&stored.folder, log)));
            all.filter(|(_, log)| log.container == container && log.previous == self.previous)
        };
        let Some((folder, file)) = logs().find_map(|(folder, log)| Some((folder, log.file.as_ref()?))) else {
            let why = logs().find_map(|(_, log)| log.missing.as_deref()).unwrap_or("the container had no previous run");
            return Err(partial(format!("the archive has no such log of {}: {why}", record.name)));
        };
        let prefix = if self.selector.is_some() {
            format!("[pod/{}/{}] ", Printable(&record.name), Printable(container))
        } else {
            String::new()
        };
        let mut text = MultiGzDecoder::new(Lines {
            out: io::BufWriter::new(io::stdout()),
            prefix,
            tail: self.tail(),
            kept: VecDeque::new(),
            mid_line: false,
        });
        let mut chunks = archive.read(folder, file).await.map_err(partial)?;
        let mut written = Ok(());
        while let (Ok(()), Some(chunk)) = (&written, chunks.next().await) {
            written = text.write_all(&chunk.map_err(partial)?);
        }
        match written.and_then(|()| text.finish()?.finish()) {
            Err(error) if matches!(error.kind(), io::ErrorKind::InvalidInput | io::ErrorKind::UnexpectedEof) => {
                Err(partial(format!("the archive's {folder}/{file} is damaged: {error}")))
            }
            written => terminal::written(written),
        }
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

/// Prefixes each line, and under `--tail` holds back all but the last few.
struct Lines<W> {
    out: W,
    prefix: String,
    tail: Option<usize>,
    kept: VecDeque<Vec<u8>>,
    mid_line: bool,
}

impl<W: Write> Lines<W> {
    fn finish(mut self) -> io::Result<()> {
        self.kept.iter().try_for_each(|line| self.out.write_all(line))?;
        // The next pod's first line must start on a line of its own.
        if self.mid_line && !self.prefix.is_empty() && self.tail != Some(0) {
            writeln!(self.out)?;
        }
        self.out.flush()
    }
}

impl<W: Write> Write for Lines<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for piece in bytes.split_inclusive(|byte| *byte == b'\n') {
            let prefix = if self.mid_line { "" } else { &self.prefix }.as_bytes();
            match (self.tail, self.kept.back_mut()) {
                (None, _) => [prefix, piece].iter().try_for_each(|part| self.out.write_all(part))?,
                (Some(_), Some(line)) if self.mid_line => line.extend(piece),
                (Some(most), _) => {
                    self.kept.push_back([prefix, piece].concat());
                    self.kept.drain(..self.kept.len().saturating_sub(most));
                }
            }
            self.mid_line = !piece.ends_with(b"\n");
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
