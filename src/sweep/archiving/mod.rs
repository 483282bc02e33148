//! Stores an object, and all that goes with it, before it is deleted.

mod kubelets;
mod logs;
mod manifest;
mod rehearsal;
mod timestamps;
mod trouble;

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::sync::Arc;

use futures::{StreamExt, TryStreamExt, stream};
use jiff::Timestamp;
use serde_json::{Value as Json, json};
use tokio::sync::OnceCell;

use self::kubelets::Kubelets;
use self::logs::MeasuredLog;
use self::trouble::Trouble;
pub use self::trouble::Unarchived;
use super::breaker::Breaker;
use super::ledger::Ledger;
use super::slots::{Slot, Slots};
use crate::archive::{Address, Archive, ArchiveError, Folder, Record, RunIdentity, Stored, VerdictRecord};
use crate::cluster::{ApiError, Cluster, Shape};
use crate::object::wire::Item;
use crate::object::{Containers, Filter, Object, Query, known};
use crate::observe::Following;
use crate::plan::schedule::{Planned, Step};
use crate::policy::PolicySet;
use crate::snapshot::{ByUid, Entry};

/// Each holds a gzip state and a connection, which is about a megabyte.
const OBJECTS_AT_ONCE: usize = 16;
/// A copy this young is used as it is. An older one might be about to expire, so it is written again, in its place.
const REUSE_FOR: jiff::SignedDuration = jiff::SignedDuration::from_hours(6);

pub struct Archiver<'a> {
    cluster: &'a Cluster,
    archive: &'a Archive,
    run: &'a RunIdentity,
    policies: &'a PolicySet,
    kubelets: Kubelets<'a>,
    slots: Slots,
    breaker: Breaker,
}

/// An object that is to be deleted, with the dependents to store.
struct Family<'a, 'sweep> {
    target: &'a Planned,
    dependents: Vec<&'a Planned>,
    following: &'a Following<'sweep>,
    step_slot: &'a Slot,
    has_seen_a_change: Cell<bool>,
    /// How the rehearsals went. Each is done at most once.
    delete: OnceCell<Result<(), Unarchived>>,
    logs: OnceCell<Result<(), Unarchived>>,
}

/// What has been stored for a step.
pub struct Archived {
    /// The version of the target that was stored. Only that one may be deleted. `None` if none had to be.
    pub version: Option<Arc<Entry>>,
    /// A dependent was stored with other facts than were judged. The delete must wait until those have been.
    pub has_seen_a_change: bool,
    judged: Arc<Planned>,
    dependents: HashSet<ByUid>,
    /// For a Namespace: how many lasting objects its list of contents has.
    contents: usize,
}

impl Archived {
    pub fn is_of(&self, target: &Planned) -> bool {
        self.judged.entry.has_the_facts_of(&target.entry)
    }

    /// A later plan can give the step a changed target, or more to take along. Where a controller keeps making new objects,
    /// no round would be the last. So after the second, what it makes is not waited for, nor is a new pod or Job.
    pub fn covers(&self, step: &Step, rounds: u32) -> bool {
        let lasting = step.takes_along.iter().filter(|it| !keeps_coming(it.planned.object()));
        let is_covered = |planned: &Planned| {
            self.dependents.contains(planned.uid()) || (rounds >= 2 && keeps_coming(planned.object()))
        };
        self.is_of(&step.target)
            && lasting.count() >= self.contents
            && step.takes_along.iter().all(|follower| is_covered(&follower.planned))
    }
}

impl<'a> Archiver<'a> {
    pub fn new(cluster: &'a Cluster, archive: &'a Archive, run: &'a RunIdentity, policies: &'a PolicySet) -> Self {
        let kubelets = Kubelets::new(cluster);
        let slots = Slots::new(OBJECTS_AT_ONCE);
        Self { cluster, archive, run, policies, kubelets, slots, breaker: Breaker::default() }
    }

    /// What an `earlier` round has stored is not stored again. Nor is what an earlier step has taken.
    /// `step_slot` is given up if a node is slow to answer.
    pub async fn store(
        &self,
        step: &Step,
        earlier: Option<Archived>,
        following: &Following<'_>,
        ledger: &RefCell<&mut Ledger>,
        step_slot: &Slot,
    ) -> Result<Archived, Unarchived> {
        let by_its_rule = |planned: &Planned| planned.grounds.as_ref().map(|it| self.policies.collect[it.rule].archive);
        let stores_target = by_its_rule(&step.target) != Some(false);
        // A verdict names the rule of only one owner.
        let wanted = |planned: &&Planned| match by_its_rule(planned) {
            Some(false) => stores_target && planned.object().owners.len() > 1,
            archives => archives.unwrap_or(stores_target),
        };
        let followers = || step.takes_along.iter().map(|follower| &*follower.planned);
        // A unit's own copy stands for its parts.
        let dependents = step
            .takes_along
            .iter()
            .filter(|follower| !follower.is_a_part)
            .map(|follower| &*follower.planned)
            .filter(wanted)
            .filter(|planned| {
                !ledger.borrow().has_gone(planned)
                    && !earlier.as_ref().is_some_and(|it| it.dependents.contains(planned.uid()))
            });
        let family = Family {
            target: &step.target,
            dependents: dependents.collect(),
            following,
            step_slot,
            has_seen_a_change: Cell::new(false),
            delete: OnceCell::new(),
            logs: OnceCell::new(),
        };
        let version = match &earlier {
            Some(earlier) => earlier.version.clone(),
            None if stores_target => self.store_one(&step.target, &family).await?.map(Arc::new),
            None => None,
        };
        let store = async |planned: &Planned| self.store_one(planned, &family).await.map(drop);
        stream::iter(&family.dependents)
            .map(Ok)
            .try_for_each_concurrent(OBJECTS_AT_ONCE, |planned| store(planned))
            .await?;
        let target = step.target.object();
        if target.kind.is(known::NAMESPACE) && version.is_some() {
            let contents =
                followers().map(|it| it.uid().to_owned()).chain(ledger.borrow().gone_from(&target.name)).collect();
            let recorded = self.archive.record_contents(&target.name, &target.uid, contents).await;
            recorded.map_err(|error| Trouble::from(error).explain(target))?;
        }
        Ok(Archived {
            contents: followers().filter(|it| target.kind.is(known::NAMESPACE) && !keeps_coming(it.object())).count(),
            version,
            has_seen_a_change: family.has_seen_a_change.get(),
            judged: step.target.clone(),
            dependents: followers().map(Planned::key).chain(earlier.into_iter().flat_map(|it| it.dependents)).collect(),
        })
    }

    /// Gives the version that was stored, or `None` if the object is gone.
    async fn store_one(&self, planned: &Planned, family: &Family<'_, '_>) -> Result<Option<Entry>, Unarchived> {
        let slot = self.slots.take().await;
        if self.breaker.has_given_up() {
            let name = planned.object().short();
            return Err(Unarchived::Failed(format!("cannot archive {name}: the archive has stopped answering")));
        }
        let stored = async {
            let Some((version, manifest)) = self.manifest(planned, family).await? else { return Ok(None) };
            self.copy(planned, &manifest, family, &slot).await.map(|()| Some(version))
        };
        let stored = stored.await;
        self.breaker.note(matches!(stored, Err(Trouble::Store(_))));
        stored.map_err(|trouble: Trouble| trouble.explain(planned.object()))
    }

    async fn copy(
        &self,
        planned: &Planned,
        manifest: &Json,
        family: &Family<'_, '_>,
        slot: &Slot,
    ) -> Result<(), Trouble> {
        let object = planned.object();
        let mut record = self.record(planned, manifest);
        let address = Address { namespace: object.namespace(), kind: &object.kind, name: Some(&object.name) };
        let still_logs =
            object.kind.is(known::POD) && !matches!(manifest["status"]["phase"].as_str(), Some("Succeeded" | "Failed"));
        let earlier = self.archive.find(&address, |copy| copy.uid == record.uid).await.map(|found| found.records);
        let rehearsal = match earlier {
            Ok(copies) if copies.is_empty() => Ok(()),
            Ok(copies) if !still_logs && copies.iter().any(|copy| can_stand_for(copy, &record)) => return Ok(()),
            // In a store that cannot be read, any copy may be a further one. Reading every log once more is too much
            // for those that will land on the earlier copy anyway.
            Err(_) if !still_logs => self.rehearse_delete(family, slot).await,
            Ok(_) | Err(_) => self.rehearse(family, slot).await,
        };
        rehearsal.map_err(Trouble::Rehearsal)?;

        let logs = self.measure_logs(object, manifest, &[slot, family.step_slot]).await?;
        slot.take_again().await;
        let created = manifest["metadata"]["creationTimestamp"].as_str().and_then(|time| time.parse().ok());
        let created = created.unwrap_or_default();
        // A folder's name is in the clear, so it must not let anyone test a guess at what is encrypted.
        let version = if record.is_encrypted() {
            &json!([record.uid, record.resource_version, record.encrypted_to])
        } else {
            manifest
        };
        let content =
            (version, &record.verdict.rule, record.volume_kept, Vec::from_iter(logs.iter().map(|log| &log.content)));
        match self.write(address.folder_for(created, content), manifest, &logs, &mut record).await {
            Err(Trouble::Store(ArchiveError::MayBeTaken(_))) => {
                self.rehearse(family, slot).await.map_err(Trouble::Rehearsal)?;
                self.write(address.unused_folder(created), manifest, &logs, &mut record).await
            }
            written => written,
        }
    }

    /// All are measured before any is stored, so that a kubelet that fails leaves no file behind.
    async fn measure_logs<'m>(
        &self,
        object: &'m Object,
        manifest: &'m Json,
        slots: &[&Slot],
    ) -> Result<Vec<MeasuredLog<'m>>, Trouble> {
        let containers = Containers::of(manifest);
        let mut logs = Vec::new();
        for log in containers.logs().filter(|_| object.kind.is(known::POD)) {
            logs.push(MeasuredLog::measure(&self.kubelets, object, containers.node(), log, slots).await?);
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
    fn record(&self, planned: &Planned, manifest: &Json) -> Record {
        let object = planned.object();
        let metadata = &manifest["metadata"];
        Record {
            format: Default::default(),
            archived_at: Timestamp::now(),
            api_version: manifest["apiVersion"].as_str().unwrap_or_default().to_owned(),
            kind: object.kind.name().to_owned(),
            namespace: object.namespace().map(str::to_owned),
            name: object.name.to_string(),
            uid: object.uid.to_string(),
            resource_version: metadata["resourceVersion"].as_str().unwrap_or_default().to_owned(),
            labels: serde_json::from_value(metadata["labels"].clone()).unwrap_or_default(),
            verdict: self.verdict(planned),
            run: Some(self.run.id.clone()),
            release: planned.grounds.as_ref().and_then(|it| Some(it.release.as_ref()?.0.object.uid.to_string())),
            cluster: Some(self.run.cluster.clone()),
            encrypted_to: self.archive.recipients.names(),
            volume_kept: planned.volume_to_keep.is_some(),
            never_finishes: object.state == crate::object::RunState::NotARun
                && planned.grounds.as_ref().is_some_and(|it| it.reason == crate::plan::Reason::OverThreshold),
            default_container: Containers::of(manifest)
                .default()
                .filter(|_| object.kind.is(known::POD))
                .map(str::to_owned),
            logs: Vec::new(),
        }
    }

    fn verdict(&self, planned: &Planned) -> VerdictRecord {
        let grounds = planned.grounds.as_ref();
        let without_grounds =
            if planned.object().terminating { "it was already being deleted" } else { "goes with its Helm release" };
        VerdictRecord {
            reason: grounds.map_or("WithOwner".into(), |grounds| grounds.reason.to_string()),
            rule: grounds.map(|grounds| self.policies.collect[grounds.rule].name.clone()).unwrap_or_default(),
            message: grounds.map_or(without_grounds.into(), |grounds| grounds.message.to_string()),
        }
    }

    /// `None` if the object is gone. Of a Secret, only the metadata is asked for, unless it will be encrypted.
    async fn manifest(&self, planned: &Planned, family: &Family<'_, '_>) -> Result<Option<(Entry, Json)>, Trouble> {
        let object = &planned.object().stored();
        let following = family.following;
        let resource = &following.mirror().snapshot.resource(&object.kind);
        let is_encrypted = self.archive.recipients.are_given();
        let shape = if object.kind.is(known::SECRET) && !is_encrypted { Shape::Metadata } else { Shape::Whole };
        let trouble = |error| Trouble::Cluster("the manifest".into(), error);
        let garbled = || trouble(ApiError::Garbled("the server's reply is not an object".into()));
        let keep_whole = |item: &Item, bodies: &mut Vec<String>| {
            bodies.push(item.json.to_owned());
            Ok(())
        };
        let mut bodies = self.cluster.named(resource, &object.query(), shape, keep_whole).await.map_err(trouble)?;
        let Some(body) = bodies.pop() else { return Ok(None) };
        let mut now = following.recheck().reduce(resource, &body).map_err(|_| garbled())?;
        now.settle_in(&following.mirror().snapshot, self.policies);
        let is_as_judged = match planned.uid() == family.target.uid() {
            // Any other change to the record reaches the planner by way of the mirror.
            _ if planned.object().release().is_some() => now.object.uid == object.uid,
            true => now.has_the_facts_of(&planned.entry),
            false => now.may_go_as_planned(&planned.entry),
        };
        following.found(now.clone());
        match is_as_judged {
            true => {}
            false if planned.uid() == family.target.uid() => return Err(Trouble::Changed),
            // Another object has its name. The next plan has that as a dependent of its own.
            false if now.object.uid != object.uid => {
                family.has_seen_a_change.set(true);
                return Ok(None);
            }
            false => family.has_seen_a_change.set(true),
        }
        let parse = |body: &String| serde_json::from_str(body).map_err(|_| garbled());
        let own_resource = following.mirror().snapshot.resource(&planned.object().kind);
        let mut manifest = manifest::to_store(&own_resource, planned.object(), parse(&body)?, is_encrypted);
        if planned.object().release().is_some() && is_encrypted {
            let query =
                Query::new(&object.kind, object.namespace(), Filter::Revisions(planned.object().name.to_string()));
            let bodies = self.cluster.list(resource, &query, Shape::Whole, keep_whole).await.map_err(trouble)?.items;
            let records = bodies.iter().map(|body| Ok(manifest::with_its_kind(resource, parse(body)?)));
            manifest["records"] = records.collect::<Result<_, Trouble>>()?;
        }
        Ok(Some((now, manifest)))
    }
}

fn keeps_coming(object: &Object) -> bool {
    !object.owners.is_empty() || object.kind.is(known::POD) || object.kind.is(known::JOB)
}

fn can_stand_for(Stored { record: earlier, .. }: &Stored, record: &Record) -> bool {
    (&earlier.resource_version, &earlier.verdict.rule) == (&record.resource_version, &record.verdict.rule)
        && (&earlier.encrypted_to, earlier.volume_kept) == (&record.encrypted_to, record.volume_kept)
        && record.archived_at.duration_since(earlier.archived_at) < REUSE_FOR
}
