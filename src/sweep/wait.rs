//! `--wait`: polls until all that is terminating is gone.

use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use tokio_util::sync::CancellationToken;

use super::ledger::Fate;
use super::terms::Swept;
use crate::cluster::{ApiError, Cluster, Shape};
use crate::object::wire::Item;
use crate::object::{Catalog, Filter, Query, Resource, known};

const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);

/// `is_narrowed` is whether `-n` was given.
pub(crate) async fn until_gone(
    cluster: &Cluster,
    stop: &CancellationToken,
    catalog: &Catalog,
    is_narrowed: bool,
    swept: &mut Swept,
) {
    // Lists, because a role may allow no `get`. A Role can only ask for its Namespace by name.
    let mut waiting = BTreeMap::<Query, Vec<_>>::new();
    for (object, outcome) in swept.outcomes.iter_mut().filter(|(_, outcome)| outcome.fate == Fate::Terminating) {
        let by_name = object.kind.is(known::NAMESPACE) && is_narrowed;
        let query =
            if by_name { object.query() } else { Query::new(&object.stored().kind, object.namespace(), Filter::All) };
        waiting.entry(query).or_default().push((object, outcome));
    }
    let uid = |item: &Item, uids: &mut Vec<String>| {
        uids.push(item.envelope.as_ref().ok_or("an item is malformed")?.metadata.uid.to_string());
        Ok(())
    };
    let mut pause = FIRST_PAUSE;
    while !waiting.is_empty() && stop.run_until_cancelled(tokio::time::sleep(pause)).await.is_some() {
        for (query, objects) in &mut waiting {
            let resource = catalog.get(&query.kind).cloned().unwrap_or_else(|| Resource::assumed(&query.kind));
            match cluster.read(&resource, query, Shape::Metadata, uid).await {
                Ok(listing) => {
                    let uids: HashSet<_> = listing.items.into_iter().collect();
                    let gone = objects.extract_if(.., |(object, _)| !uids.contains(&*object.uid));
                    gone.for_each(|(_, outcome)| *outcome = Fate::Deleted.into());
                }
                Err(ApiError::Stopped) => return,
                Err(error) => {
                    swept.unread.push(format!("cannot {query} to wait: {error}"));
                    objects.clear();
                }
            }
        }
        waiting.retain(|_, objects| !objects.is_empty());
        if pause < LONGEST_PAUSE && pause * 2 >= LONGEST_PAUSE && !waiting.is_empty() {
            tracing::info!(objects = waiting.values().map(Vec::len).sum::<usize>(), "waiting until they are gone");
        }
        pause = LONGEST_PAUSE.min(pause * 2);
    }
}
