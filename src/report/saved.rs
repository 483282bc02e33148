//! Parses a plan that was saved with `-o json`, for `run --only`.

use std::collections::HashSet;
use std::io::Read;

use serde::Deserialize;

use crate::object::Origin;
use crate::snapshot::Snapshot;

pub struct SavedPlan {
    origin: Origin,
    /// Of the objects that it deletes.
    pub uids: HashSet<String>,
    /// Of those that it stamps.
    pub stamped_uids: HashSet<String>,
    other_uids: HashSet<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Document {
    api_version: String,
    kind: String,
    #[serde(default)]
    cluster: Origin,
    objects: Vec<Row>,
}

#[derive(Deserialize)]
struct Row {
    uid: String,
    verdict: String,
    action: Option<String>,
}

impl SavedPlan {
    /// The error is the bare cause. The caller knows where the JSON came from.
    pub fn parse(json: impl Read) -> Result<Self, String> {
        let document: Document = serde_json::from_reader(json).map_err(|error| error.to_string())?;
        if (&*document.api_version, &*document.kind) != ("kube-gc/v1", "Report") {
            return Err("it is not a kube-gc/v1 Report".into());
        }
        let stamped = document.objects.iter().filter(|row| matches!(row.action.as_deref(), Some("stamp" | "reclaim")));
        let stamped_uids = stamped.map(|row| row.uid.clone()).collect();
        let (deleted, kept): (Vec<_>, _) = document.objects.into_iter().partition(|row| row.verdict == "delete");
        let uids = |rows: Vec<Row>| rows.into_iter().map(|row| row.uid).collect();
        Ok(Self { origin: document.cluster, uids: uids(deleted), stamped_uids, other_uids: uids(kept) })
    }

    /// By the clusters' ids, else by their servers. A plan from a dump without `kube-system` has
    /// neither, and is known by its objects.
    pub fn check_cluster(&self, here: &Origin, snapshot: &Snapshot) -> Result<(), String> {
        let there = &self.origin;
        let same = match (there.id.as_ref().zip(here.id.as_ref()), &there.server) {
            (Some((theirs, ours)), _) => theirs == ours,
            (None, Some(server)) => Some(server) == here.server.as_ref(),
            (None, None) => {
                let mut uids = snapshot.ids().map(|id| &*snapshot.object(id).uid);
                self.uids.is_empty() || uids.any(|uid| self.uids.contains(uid) || self.other_uids.contains(uid))
            }
        };
        let origin = there.describe().unwrap_or("a dump".into());
        same.then_some(()).ok_or(format!(
            "the saved plan was made on another cluster ({origin}); choose that one with --context, or plan again"
        ))
    }
}
