//! Stores an object, and all that goes with it, before it is deleted.

mod kubelets;
mod logs;
mod manifest;
mod rehearsal;
mod stamps;

use futures::{StreamExt, TryStreamExt, stream};
use jiff::Timestamp;
use serde_json::Value as Json;
use tokio::sync::Semaphore;

use self::kubelets::Kubelets;
use self::logs::MeasuredLog;
use self::rehearsal::Family;
use super::breaker::Breaker;
use crate::archive::{Address, Archive, ArchiveError, Folder, Record, Stored, VerdictRecord};
use crate::cluster::{ApiError, Cluster, Shape};
use crate::object::{Containers, known};
use crate::observe::Recheck;
use crate::plan::Plan;
use crate::snapshot::Id;

/// Each holds a gzip state and a connection, which is about a megabyte.
const OBJECTS_AT_ONCE: usize = 16;
/// A copy this young is used as it is. An older one might be about to expire, so it is written again, in its place.
const REUSE_FOR: jiff::SignedDuration = jiff::SignedDuration::from_hours(6);

pub struct Archiver<'a> {
    cluster: &'a Cluster,
    archive: &'a Archive,
    plan: &'a Plan<'a>,
    recheck: Recheck<'a>,
    kubelets: Kubelets<'a>,
    slots: Semaphore,
    breaker: Breaker,
}

#[derive(Clone)]
pub enum Unarchived {
    Changed(String),
    Failed(String),
    Stopped,
}

enum Trouble {
    Rehearsal(Unarchived),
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
        let (kubelets, slots) = (Kubelets::new(cluster), Semaphore::new(OBJECTS_AT_ONCE));
        let recheck = Recheck::new(cluster, plan.snapshot(), plan.policies());
        Self { cluster, archive, plan, recheck, kubelets, slots, breaker: Breaker::default() }
    }

    /// What has `settled` was dealt with by a deletion of its own.
    pub async fn store(&self, target: Id, settled: impl Fn(Id) -> bool) -> Result<(), Unarchived> {
        let plan = self.plan;
        let by_its_rule = |id| {
            let verdict = plan.verdict(id).filter(|verdict| verdict.reason.deletes());
            verdict.map(|verdict| plan.policies().collect[verdict.rule].archive)
        };
        let stores_target = by_its_rule(target) != Some(false);
        // A verdict names the rule of only one owner.
        let wanted = |id: Id| match by_its_rule(id) {
            Some(false) => stores_target && plan.snapshot().object(id).owners.len() > 1,
            archives => archives.unwrap_or(stores_target),
        };
        let dependents = plan.goes_with(target).into_iter().filter(|id| wanted(*id) && !settled(*id));
        let family = Family::new(target, dependents.collect());
        if stores_target {
            self.store_one(target, &family).await?;
        }
        let dependents = stream::iter(&family.dependents).map(Ok);
        dependents.try_for_each_concurrent(OBJECTS_AT_ONCE, |id| self.store_one(*id, &family)).await
    }

    async fn store_one(&self, id: Id, family: &Family) -> Result<(), Unarchived> {
        let _slot = self.slots.acquire().await;
        if self.breaker.has_given_up() {
            let name = self.plan.snapshot().object(id).short();
            return Err(Unarchived::Failed(format!("cannot archive {name}: the archive has stopped answering")));
        }
        let result = self.copy(id, family).await;
        self.breaker.note(matches!(result, Err(Trouble::Store(_))));
        result.map_err(|trouble| self.explain(id, trouble))
    }

    fn explain(&self, id: Id, trouble: Trouble) -> Unarchived {
        let name = self.plan.snapshot().object(id).short();
        match trouble {
            Trouble::Rehearsal(outcome) => outcome,
            Trouble::Cluster(_, ApiError::Stopped) => Unarchived::Stopped,
            Trouble::Cluster(step, error) => {
                let error = error.to_string().replace("kube-gc rbac", "kube-gc rbac --archive");
                Unarchived::Failed(format!("cannot archive {step} of {name}: {error}"))
            }
            Trouble::Store(error) => Unarchived::Failed(format!("cannot archive {name}: {error}")),
            Trouble::Changed => Unarchived::Changed(format!("{name} has changed since it was read")),
        }
    }

    async fn copy(&self, id: Id, family: &Family) -> Result<(), Trouble> {
        let Some(manifest) = self.manifest(id, id == family.target).await? else { return Ok(()) };
        let (object, mut record) = (self.plan.snapshot().object(id), self.record(id, &manifest));
        let address = Address { namespace: object.namespace(), kind: &object.kind, name: Some(&object.name) };
        let still_logs =
            object.kind.is(known::POD) && !matches!(manifest["status"]["phase"].as_str(), Some("Succeeded" | "Failed"));
        let earlier = self.archive.find(&address, |copy| copy.uid == record.uid).await.map(|found| found.records);
        let rehearsal = match earlier {
            Ok(copies) if copies.is_empty() => Ok(()),
            Ok(copies) if !still_logs && copies.iter().any(|copy| can_stand_for(copy, &record)) => return Ok(()),
            // In a store that cannot be read, any copy may be a further one. Reading every log once more is too much
            // for those that will land on the earlier copy anyway.
            Err(_) if !still_logs => family.rehearse_delete(self).await,
            Ok(_) | Err(_) => family.rehearse(self).await,
        };
        rehearsal.map_err(Trouble::Rehearsal)?;

        let logs = self.measure_logs(id, &manifest).await?;
        let created = manifest["metadata"]["creationTimestamp"].as_str().and_then(|time| time.parse().ok());
        let created = created.unwrap_or_default();
        let content = (&manifest, &record.verdict.rule, Vec::from_iter(logs.iter().map(|log| &log.content)));
        match self.write(address.folder_for(created, content), &manifest, &logs, &mut record).await {
            Err(Trouble::Store(ArchiveError::MayBeTaken(_))) => {
                family.rehearse(self).await.map_err(Trouble::Rehearsal)?;
                self.write(address.unused_folder(created), &manifest, &logs, &mut record).await
            }
            written => written,
        }
    }

    /// All are measured before any is stored, so that a kubelet that fails leaves no file behind.
    async fn measure_logs<'m>(&'m self, id: Id, manifest: &'m Json) -> Result<Vec<MeasuredLog<'m>>, Trouble> {
        let (object, containers, mut logs) = (self.plan.snapshot().object(id), Containers::of(manifest), Vec::new());
        for log in containers.logs().filter(|_| object.kind.is(known::POD)) {
            logs.push(MeasuredLog::measure(&self.kubelets, object, containers.node(), log).await?);
        }
        Ok(logs)
    }

    async fn write(
        &self,
        folder: Folder,
        manifest: &Json,
        logs: &[MeasuredLog<'_>],
        record: &mut Record,
    ) -> Result<(), Trouble> {
        let mut draft = self.archive.draft(folder);
        record.logs.clear();
        for log in logs {
            record.logs.push(log.copy(&self.kubelets, &mut draft).await?);
        }
        Ok(draft.commit(manifest, record).await?)
    }

    /// With no `logs` yet.
    fn record(&self, id: Id, manifest: &Json) -> Record {
        let (object, metadata) = (self.plan.snapshot().object(id), &manifest["metadata"]);
        Record {
            format: Default::default(),
            archived_at: Timestamp::now(),
            api_version: self.plan.snapshot().resource(&object.kind).api_version(),
            kind: object.kind.name().to_owned(),
            namespace: object.namespace().map(str::to_owned),
            name: object.name.to_string(),
            uid: object.uid.to_string(),
            resource_version: metadata["resourceVersion"].as_str().unwrap_or_default().to_owned(),
            labels: serde_json::from_value(metadata["labels"].clone()).unwrap_or_default(),
            verdict: self.verdict(id),
            default_container: Containers::of(manifest)
                .default()
                .filter(|_| object.kind.is(known::POD))
                .map(str::to_owned),
            logs: Vec::new(),
        }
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
    async fn manifest(&self, id: Id, is_target: bool) -> Result<Option<Json>, Trouble> {
        let (then, object) = (self.plan.snapshot().entry(id), self.plan.snapshot().object(id));
        let resource = &self.plan.snapshot().resource(&object.kind);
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

fn can_stand_for(Stored { record: earlier, .. }: &Stored, record: &Record) -> bool {
    (&earlier.resource_version, &earlier.verdict.rule) == (&record.resource_version, &record.verdict.rule)
        && record.archived_at.duration_since(earlier.archived_at) < REUSE_FOR
}
