//! `--wait`: polls until all that is terminating is gone.

use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use tokio_util::sync::CancellationToken;

use super::{Fate, Ledger};
use crate::cluster::{ApiError, Cluster, Shape};
use crate::object::wire::Envelope;
use crate::object::{Filter, Query, known};
use crate::plan::Plan;
use crate::snapshot::Id;

const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);

pub async fn until_gone(cluster: &Cluster, stop: &CancellationToken, plan: &Plan<'_>, ledger: &mut Ledger) {
    let snapshot = plan.snapshot();
    // Lists, because a role may allow no `get`. A Role can only ask for its Namespace by name.
    let mut waiting = BTreeMap::<Query, Vec<Id>>::new();
    for id in snapshot.ids().filter(|id| ledger.fate(*id) == Some(Fate::Terminating)) {
        let object = snapshot.object(id);
        let by_name = object.kind.is(known::NAMESPACE) && !snapshot.namespaces.is_empty();
        let query = if by_name { object.query() } else { Query::new(&object.kind, object.namespace(), Filter::All) };
        waiting.entry(query).or_default().push(id);
    }
    let uid = |json: &str| {
        serde_json::from_str::<Envelope>(json)
            .map(|item| item.metadata.uid.to_string())
            .map_err(|_| "an item is malformed".into())
    };
    let mut pause = FIRST_PAUSE;
    while !waiting.is_empty() && stop.run_until_cancelled(tokio::time::sleep(pause)).await.is_some() {
        for (query, ids) in &mut waiting {
            match cluster.read(&snapshot.resource(&query.kind), query, Shape::Metadata, uid).await {
                Ok(uids) => {
                    let uids: HashSet<_> = uids.into_iter().collect();
                    ids.extract_if(.., |id| !uids.contains(&*snapshot.object(*id).uid))
                        .for_each(|id| ledger.set(id, Fate::Deleted, ""));
                }
                Err(ApiError::Stopped) => return,
                Err(error) => {
                    ledger.unread.push(format!("cannot {query} to wait: {error}"));
                    ids.clear();
                }
            }
        }
        waiting.retain(|_, ids| !ids.is_empty());
        if pause < LONGEST_PAUSE && pause * 2 >= LONGEST_PAUSE && !waiting.is_empty() {
            tracing::info!(objects = waiting.values().map(Vec::len).sum::<usize>(), "waiting until they are gone");
        }
        pause = LONGEST_PAUSE.min(pause * 2);
    }
}
