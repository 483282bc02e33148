//! The signs of a deploy, which `lastDeploy` counts from in a Namespace.

use serde::Deserialize;

use super::kind::known::{self, Known};
use super::wire::{Envelope, Text, UsableTime, Writer, or_default, part};
use super::{Kind, Time};

/// The creation of one of these is a new workload, or a rollout.
pub const WORKLOADS: [Known; 7] = [
    known::DEPLOYMENT,
    known::STATEFUL_SET,
    ("apps", "DaemonSet"),
    known::CRON_JOB,
    ("apps", "ReplicaSet"),
    ("", "ReplicationController"),
    known::CONTROLLER_REVISION,
];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct DeploymentStatus<'a> {
    replicas: u64,
    updated_replicas: u64,
    #[serde(borrow, deserialize_with = "or_default")]
    conditions: Vec<DeploymentCondition<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct DeploymentCondition<'a> {
    #[serde(borrow, rename = "type")]
    kind: Text<'a>,
    #[serde(borrow, deserialize_with = "or_default")]
    reason: Text<'a>,
    last_update_time: UsableTime,
}

pub fn is_a_workload(kind: &Kind) -> bool {
    WORKLOADS.iter().any(|workload| kind.is(*workload))
}

/// The last rollout or rollback that the object shows. A rollback creates nothing: it takes up an old revision again.
pub fn last_rollout(kind: &Kind, object: &Envelope) -> serde_json::Result<Option<Time>> {
    let by_writers = |counts: &dyn Fn(&Writer) -> bool| {
        let writers = object.metadata.managed_fields.iter().filter(|it| it.subresource.is_empty() && counts(it));
        writers
            .map(|writer| part(writer.time))
            .try_fold(None, |latest, time| Ok(latest.max(time.map(|UsableTime(it)| it)?)))
    };
    let wrote_the_template = |writer: &Writer| writer.fields.is_some_and(|it| it.get().contains("\"f:template\""));
    match kind {
        // Its controller writes to it only in order to make it the newest revision again.
        _ if kind.is(known::CONTROLLER_REVISION) => by_writers(&|_| true),
        // The controller that made it also scales it.
        _ if !is_a_workload(kind) || !object.metadata.owner_references.is_empty() => Ok(None),
        _ if kind.is(known::DEPLOYMENT) => {
            let written = by_writers(&wrote_the_template)?;
            Ok(written.max(progress_of_a_rollout(part(object.status)?, written.is_some())))
        }
        _ => by_writers(&wrote_the_template),
    }
}

/// A rollback that only removes a field leaves no writer, and shows only here. Scaling leaves the condition alone once
/// a rollout has ended. Until then it does not, so that time counts only where nothing better is known.
fn progress_of_a_rollout(status: DeploymentStatus, knows_its_writers: bool) -> Option<Time> {
    let progress = status.conditions.iter().rfind(|condition| &*condition.kind == "Progressing")?;
    let is_of_a_rollout = &*progress.reason == "NewReplicaSetAvailable" || status.replicas != status.updated_replicas;
    progress.last_update_time.0.filter(|_| is_of_a_rollout || !knows_its_writers)
}
