//! Stores an object, and all that goes with it, before it is deleted.

mod logs;
mod manifest;

use futures::{StreamExt, TryStreamExt, stream};
use serde_json::Value as Json;
use tokio::sync::Semaphore;

use self::logs::LogCopier;
use super::breaker::Breaker;
use crate::archive::{Address, Archive, ArchiveError, Record, VerdictRecord};
use crate::cluster::{ApiError, Cluster, Shape};
use crate::object::{Containers, Resource, known};
use crate::observe::Recheck;
use crate::plan::Plan;
use crate::snapshot::Id;

/// Each holds a gzip state and a connection, which is about a megabyte.
const OBJECTS_AT_ONCE: usize = 16;
/// A copy this young is not stored again, so a delete that keeps failing does not fill the store.
/// An older one might be about to expire.
const REUSE_FOR: jiff::SignedDuration = jiff::SignedDuration::from_hours(6);

pub struct Archiver<'a> {
    cluster: &'a Cluster,
    archive: &'a Archive,
    plan: &'a Plan<'a>,
    recheck: Recheck<'a>,
    logs: LogCopier<'a>,
    slots: Semaphore,
    breaker: Breaker,
}

pub enum Unarchived {
    Changed(String),
    Failed(String),
    Stopped,
}

enum Trouble {
    Cluster(String, ApiError),
    Store(ArchiveError),
    Changed,
}

impl From<ArchiveError> for Trouble {
    fn from(error: ArchiveError) -> Self {
        Self::Store(error)
    }
}

impl<'a> Archiver<'a> {
    pub fn new(cluster: &'a Cluster, archive: &'a Archive, plan: &'a Plan) -> Self {
        let (logs, slots) = (LogCopier::new(cluster, archive), Semaphore::new(OBJECTS_AT_ONCE));
        let recheck = Recheck::new(cluster, plan.snapshot(), plan.policies());
        Self { cluster, archive, plan, recheck, logs, slots, breaker: Breaker::default() }
    }

    /// What has `settled` was dealt with by a deletion of its own.
    pub async fn store(&self, target: Id, settled: impl Fn(Id) -> bool) -> Result<(), Unarchived> {
        let plan = self.plan;
        let by_its_rule = |id| {
            let verdict = plan.verdict(id).filter(|verdict| verdict.reason.deletes());
            verdict.map(|verdict| plan.policies().collect[verdict.rule].archive)
        };
        let stores_target = by_its_rule(target) != Some(false);
        if stores_target {
            self.store_one(target, true).await?;
        }
        // A verdict names the rule of only one owner.
        let wanted = |id: Id| match by_its_rule(id) {
            Some(false) => stores_target && plan.snapshot().object(id).owners.len() > 1,
            archives => archives.unwrap_or(stores_target),
        };
        let dependents = plan.goes_with(target).into_iter().filter(|id| wanted(*id) && !settled(*id));
        stream::iter(dependents).map(Ok).try_for_each_concurrent(OBJECTS_AT_ONCE, |id| self.store_one(id, false)).await
    }

    async fn store_one(&self, id: Id, is_target: bool) -> Result<(), Unarchived> {
        let _slot = self.slots.acquire().await;
        let name = self.plan.snapshot().object(id).short();
        if self.breaker.has_given_up() {
            return Err(Unarchived::Failed(format!("cannot archive {name}: the archive has stopped answering")));
        }
        let result = self.copy(id, is_target).await;
        self.breaker.note(matches!(result, Err(Trouble::Store(_))));
        result.map_err(|trouble| match trouble {
            Trouble::Cluster(_, ApiError::Stopped) => Unarchived::Stopped,
            Trouble::Cluster(step, error) => {
                let error = error.to_string().replace("kube-gc rbac", "kube-gc rbac --archive");
                Unarchived::Failed(format!("cannot archive {step} of {name}: {error}"))
            }
            Trouble::Store(error) => Unarchived::Failed(format!("cannot archive {name}: {error}")),
            Trouble::Changed => Unarchived::Changed(format!("{name} has changed since it was read")),
        })
    }

    async fn copy(&self, id: Id, is_target: bool) -> Result<(), Trouble> {
        let (snapshot, object) = (self.plan.snapshot(), self.plan.snapshot().object(id));
        let resource = snapshot.resource(&object.kind);
        let Some(manifest) = self.manifest(&resource, id, is_target).await? else { return Ok(()) };
        let text = |key: &str| manifest["metadata"][key].as_str().unwrap_or_default();
        let (now, containers) = (jiff::Timestamp::now(), Containers::of(&manifest));
        let address = Address { namespace: object.namespace(), kind: &object.kind, name: Some(&object.name) };
        let verdict = self.verdict(id);
        let is_current = |record: &Record| {
            (&*record.uid, &*record.resource_version, &record.verdict.rule)
                == (text("uid"), text("resourceVersion"), &verdict.rule)
                && now.duration_since(record.archived_at) < REUSE_FOR
        };
        // A store that may be written but not read is fine: the object is then stored again.
        let still_logs =
            object.kind.is(known::POD) && !matches!(manifest["status"]["phase"].as_str(), Some("Succeeded" | "Failed"));
        if !still_logs && self.archive.find(&address, is_current).await.is_ok_and(|found| !found.records.is_empty()) {
            return Ok(());
        }
        let (folder, mut logs) = (address.new_folder(now), Vec::new());
        for log in containers.logs().filter(|_| object.kind.is(known::POD)) {
            logs.push(self.logs.copy(object, containers.node(), log, &folder).await?);
        }
        self.archive.put_manifest(&folder, &manifest).await?;
        let record = Record {
            format: Default::default(),
            archived_at: now,
            api_version: resource.api_version(),
            kind: object.kind.name().to_owned(),
            namespace: object.namespace().map(str::to_owned),
            name: object.name.to_string(),
            uid: object.uid.to_string(),
            resource_version: text("resourceVersion").to_owned(),
            labels: serde_json::from_value(manifest["metadata"]["labels"].clone()).unwrap_or_default(),
            verdict,
            default_container: containers.default().filter(|_| !logs.is_empty()).map(str::to_owned),
            logs,
        };
        Ok(self.archive.commit(&folder, &record).await?)
    }

    fn verdict(&self, id: Id) -> VerdictRecord {
        let verdict = self.plan.verdict(id).filter(|verdict| verdict.reason.deletes());
        VerdictRecord {
            reason: verdict.map_or("WithOwner".into(), |verdict| verdict.reason.to_string()),
            rule: verdict.map(|verdict| self.plan.policies().collect[verdict.rule].name.clone()).unwrap_or_default(),
            message: verdict.map_or("it was already being deleted".into(), |verdict| verdict.message.to_string()),
        }
    }

    /// `None` if the object is gone. Of a Secret, only the metadata is asked for.
    async fn manifest(&self, resource: &Resource, id: Id, is_target: bool) -> Result<Option<Json>, Trouble> {
        let (then, object) = (self.plan.snapshot().entry(id), self.plan.snapshot().object(id));
        let shape = if object.kind.is(known::SECRET) { Shape::Metadata } else { Shape::Whole };
        let trouble = |error| Trouble::Cluster("the manifest".into(), error);
        let garbled = || trouble(ApiError::Garbled("it is no object".into()));
        let body = self.cluster.get(resource, object.namespace(), &object.name, shape);
        let Some(body) = body.await.map_err(trouble)? else { return Ok(None) };
        let now = self.recheck.reduce(resource, &String::from_utf8_lossy(&body)).map_err(|_| garbled())?;
        // A dependent's version moves as its siblings go. The target's would fail the delete anyway.
        if !now.may_go_as_planned(then) || (is_target && now.object.resource_version != object.resource_version) {
            return Err(Trouble::Changed);
        }
        Ok(Some(manifest::to_store(resource, serde_json::from_slice(&body).map_err(|_| garbled())?)))
    }
}
