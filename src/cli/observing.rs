//! The step that `plan`, `run` and `why` share: from flags to snapshots.

use tokio_util::sync::CancellationToken;

use super::exit::{Exit, Failure};
use super::flags::{Connection, Dump};
use super::terminal::screen;
use crate::cluster::{ApiError, Cluster};
use crate::object::{Catalog, Origin, known};
use crate::observe::{self, Observation, WhatToObserve};
use crate::policy::InlineObject;
use crate::printable::Printable;
use crate::snapshot::Entry;

/// The report has them all.
pub const MOST_LOGGED: usize = 10;

pub struct Observed {
    /// One for each set of policies.
    pub observations: Vec<Observation>,
    pub origin: Origin,
    pub source: Source,
}

pub enum Source {
    Cluster(Cluster),
    /// With the objects that the first set of policies gave no cause to read.
    Dump(Vec<Entry>),
}

impl Observed {
    /// A text report that shares the screen with the log tells of them itself.
    pub fn with_failures_logged(self) -> Self {
        if screen::is_shared() {
            return self;
        }
        for failure in self.observations.iter().flat_map(|seen| seen.snapshot.failures()).take(MOST_LOGGED) {
            tracing::warn!("{}", Printable(&failure));
        }
        self
    }

    pub fn first(&self) -> &Observation {
        &self.observations[0]
    }
}

pub(crate) async fn observe(
    dump: &Dump,
    connection: &Connection,
    what: WhatToObserve<'_>,
    stop: &CancellationToken,
) -> Result<Observed, Failure> {
    if dump.from.is_empty() {
        return from_cluster(&Cluster::connect(connection.login(), stop.clone()).await?, what).await;
    }
    from_dump(&dump.from, &[], what)
}

pub fn from_dump(
    files: &[std::path::PathBuf],
    inline: &[InlineObject],
    what: WhatToObserve,
) -> Result<Observed, Failure> {
    let (observations, rests): (Vec<_>, Vec<_>) =
        observe::from_dump(files, inline, what).map_err(Failure::bad_input)?.into_iter().unzip();
    let origin = observations.first().and_then(|seen| observe::origin_in(&seen.snapshot)).unwrap_or_default();
    Ok(Observed { observations, origin, source: Source::Dump(rests.into_iter().next().unwrap_or_default()) })
}

pub(crate) async fn from_cluster(cluster: &Cluster, what: WhatToObserve<'_>) -> Result<Observed, Failure> {
    let catalog = match cluster.discover().await {
        Ok(catalog) => catalog,
        Err(ApiError::Stopped) => nothing_known(what),
        Err(error) => return Err(unreachable(cluster, &error)),
    };
    let observations = observe::from_cluster(cluster, &catalog, what).await;
    let origin = observe::origin(cluster, observations.first().map(|seen| &seen.snapshot)).await;
    Ok(Observed { observations, origin, source: Source::Cluster(cluster.clone()) })
}

pub fn unreachable(cluster: &Cluster, error: &ApiError) -> Failure {
    let context = cluster.context().map(|context| format!(" (context {context})")).unwrap_or_default();
    let (step, remedy) = match error.code() {
        Some(401 | 403) => ("log in to", ""),
        _ => ("reach", "; check the network, and --kubeconfig and --context"),
    };
    Failure::new(
        Exit::Unreachable,
        format!("cannot {step} the cluster at {}{context}: {error}{remedy}", cluster.server()),
    )
}

/// A run that is stopped during discovery still reports, with every read failed.
fn nothing_known(what: WhatToObserve) -> Catalog {
    let mut catalog = Catalog::default();
    let named = what.policies.iter().flat_map(|policies| policies.named_kinds()).map(|name| name.guess().group());
    for group in named.chain(known::ALWAYS_SEEN.map(|(group, _)| group)) {
        catalog.mark_unknown(group, ApiError::Stopped.to_string());
    }
    catalog
}
