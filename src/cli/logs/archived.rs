//! Prints logs from the archive.

use std::collections::{HashMap, HashSet};
use std::io::{self, Write};

use flate2::write::MultiGzDecoder;
use futures::StreamExt;

use super::args::Args;
use super::lines::Lines;
use crate::archive::{Archive, Stored};
use crate::cli::exit::{Exit, Failure};
use crate::cli::terminal;
use crate::printable::Printable;

const NAMESAKES_SHOWN: usize = 5;

/// `found` is newest first. A name shows its latest pod, and a selector all of them.
pub(crate) async fn print(args: &Args, archive: &Archive, found: &[Stored]) -> Result<Exit, Failure> {
    let mut copies = HashMap::<_, Vec<_>>::new();
    found.iter().for_each(|stored| copies.entry(&stored.record.uid).or_default().push(stored));
    let mut seen = HashSet::new();
    let mut pods: Vec<_> = found.iter().map(|stored| &stored.record).filter(|pod| seen.insert(&pod.uid)).collect();
    if args.selector.is_none() && pods.len() > 1 {
        let others: Vec<_> = pods.drain(1..).take(NAMESAKES_SHOWN).map(|pod| pod.uid.as_str()).collect();
        terminal::caution(&format!(
            "showing the latest pod of this name; --uid chooses an earlier one: {}",
            Printable(&others.join(", "))
        ));
    }
    pods.sort_by_key(|pod| (&pod.name, pod.archived_at));
    let mut exit = Exit::Done;
    for pod in pods {
        match print_pod(args, archive, &copies[&pod.uid]).await {
            Err(failure) if args.selector.is_none() => return Err(failure),
            Err(failure) => exit = terminal::report(Failure { exit: Exit::Partial, ..failure }),
            Ok(()) => {}
        }
    }
    Ok(exit)
}

/// An earlier copy of the pod may have a log that was lost by the time of a later one.
async fn print_pod(args: &Args, archive: &Archive, copies: &[&Stored]) -> Result<(), Failure> {
    let Some(Stored { record, .. }) = copies.first() else { return Ok(()) };
    let names: Vec<_> = record.logs.iter().filter(|log| !log.previous).map(|log| log.container.as_str()).collect();
    let container = args.container(record.default_container.as_deref(), &names, &record.name)?;
    let logs = || {
        let all = copies.iter().flat_map(|stored| stored.record.logs.iter().map(|log| (*stored, log)));
        all.filter(|(_, log)| log.container == container && log.previous == args.previous)
    };
    let Some((copy, file)) = logs().find_map(|(copy, log)| Some((copy, log.file.as_ref()?))) else {
        let why = logs().find_map(|(_, log)| log.missing.as_deref()).unwrap_or("the container had no previous run");
        return Err(Failure::partial(format!("the archive has no such log of {}: {why}", record.name)));
    };
    let prefix = match args.selector {
        Some(_) => format!("[pod/{}/{}] ", Printable(&record.name), Printable(container)),
        None => String::new(),
    };
    unzip(archive, copy, file, Lines::new(io::BufWriter::new(io::stdout()), prefix, args.tail())).await
}

async fn unzip(archive: &Archive, copy: &Stored, file: &str, out: Lines<impl Write>) -> Result<(), Failure> {
    let mut text = MultiGzDecoder::new(out);
    let mut chunks = archive.read(copy, file).await?;
    let mut written = Ok(());
    while written.is_ok()
        && let Some(chunk) = chunks.next().await
    {
        written = text.write_all(&chunk.map_err(Failure::partial)?);
    }
    // Even a damaged log ends its last line, so that the next pod's starts on its own.
    let unzipped = written.and_then(|()| text.try_finish());
    match unzipped.and(text.get_mut().finish()) {
        Err(error) if matches!(error.kind(), io::ErrorKind::InvalidInput | io::ErrorKind::UnexpectedEof) => {
            Err(Failure::partial(format!("the archive's {}/{file} is damaged: {error}", copy.folder)))
        }
        written => terminal::written(written),
    }
}
