//! Reads a plan that was saved with `-o json`, for `run --only`.

use std::collections::HashSet;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use serde::Deserialize;

use super::Origin;
use crate::snapshot::Snapshot;
use crate::yaml;

pub struct SavedPlan {
    origin: Origin,
    /// Of the objects that it deletes.
    pub uids: HashSet<String>,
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
}

impl SavedPlan {
    pub fn read(path: &Path) -> Result<Self, String> {
        let refuse = |cause: &dyn std::fmt::Display| {
            format!(
                "{}: cannot use the saved plan: {cause}; --only takes the output of \"kube-gc plan -o json\"",
                path.display()
            )
        };
        let file = BufReader::new(yaml::as_utf8(File::open(path).map_err(|error| refuse(&error))?));
        let document: Document = serde_json::from_reader(file).map_err(|error| refuse(&error))?;
        if (&*document.api_version, &*document.kind) != ("kube-gc/v1", "Report") {
            return Err(refuse(&"it is not a kube-gc/v1 Report"));
        }
        let (deleted, kept): (Vec<_>, _) = document.objects.into_iter().partition(|row| row.verdict == "delete");
        let uids = |rows: Vec<Row>| rows.into_iter().map(|row| row.uid).collect();
        Ok(Self { origin: document.cluster, uids: uids(deleted), other_uids: uids(kept) })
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
