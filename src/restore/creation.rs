//! Holds a restoration against the cluster, and then creates its objects.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::time::Duration;

use futures::{StreamExt, stream};
use serde_json::Value as Json;
use tokio_util::sync::CancellationToken;

use super::manifest::{claims_of_replicas, owner_references};
use super::restoration::{Disposition, Item, Maker, Refusal, Restoration, text};
use crate::archive::Record;
use crate::cluster::{ApiError, Backoff, Cluster, Created, Patch, READS_AT_ONCE, Shape};
use crate::object::wire::Envelope;
use crate::object::{Catalog, Kind, Resource, known};

/// A new namespace refuses pods until a controller has made its default ServiceAccount, which takes a moment.
const WAIT_FOR_THE_ACCOUNT: Duration = Duration::from_millis(250);
const MOST_WAITS_FOR_THE_ACCOUNT: u32 = 20;

pub struct Creator<'a> {
    pub cluster: &'a Cluster,
    pub catalog: &'a Catalog,
    pub stop: &'a CancellationToken,
}

#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Name {
    kind: Kind,
    namespace: Option<String>,
    name: String,
}

/// What has a name now.
enum Holder {
    Nothing,
    Object {
        uid: String,
        is_terminating: bool,
    },
    /// It could not be read. Someone who may create an object need not be allowed to read its Namespace or its owner.
    Unknown,
}

impl Name {
    fn of(record: &Record) -> Self {
        Self { kind: record.kind(), namespace: record.namespace.clone(), name: record.name.clone() }
    }

    fn of_namespace(record: &Record) -> Option<Self> {
        Some(Self { kind: Kind::of(known::NAMESPACE), namespace: None, name: record.namespace.clone()? })
    }

    fn of_claims(Item { record, disposition }: &Item) -> Vec<Self> {
        let Disposition::Create { manifest, .. } = disposition else { return Vec::new() };
        let claim = |name| Self { kind: Kind::of(known::CLAIM), namespace: record.namespace.clone(), name };
        claims_of_replicas(&record.kind(), manifest).into_iter().map(claim).collect()
    }

    fn of_owner(owner: &Json, namespace: Option<&String>) -> Self {
        let kind = Kind::from_api_version(text(&owner["apiVersion"]), text(&owner["kind"]));
        Self { kind, namespace: namespace.cloned(), name: text(&owner["name"]).to_owned() }
    }
}

impl Creator<'_> {
    /// Refuses what the cluster has no room for, and drops the references to owners that are not seen to exist.
    pub async fn check(&self, restoration: &mut Restoration) {
        let holders = self.look_up(names_that_matter(restoration)).await;
        let mut new_names = HashSet::new();
        for item in restoration.items.iter_mut().filter(|item| matches!(item.disposition, Disposition::Create { .. })) {
            let name = Name::of(&item.record);
            let namespace = Name::of_namespace(&item.record);
            let namespace = namespace.filter(|name| !new_names.contains(name)).and_then(|name| holders.get(&name));
            let lost_claim = || {
                let mut claims = Name::of_claims(item).into_iter();
                let lost = claims.find(|claim| {
                    !new_names.contains(claim)
                        && !matches!(holders.get(claim), Some(Holder::Object { is_terminating: false, .. }))
                });
                lost.map(|claim| Refusal::NeedsLostClaim(claim.name))
            };
            if matches!(holders.get(&name), Some(Holder::Object { uid, is_terminating: false }) if *uid == item.record.uid)
            {
                item.disposition = Disposition::LeftTo(Maker::NotNeeded);
                continue;
            }
            let refusal = self.refusal(&item.record, holders.get(&name), namespace).or_else(lost_claim);
            let refusal = match (refusal, item.volume()) {
                (Some(Refusal::NameIsTaken), Some(volume)) if self.is_half_restored(&item.record, volume).await => None,
                (None, Some(volume)) => self.check_volume(&item.record, volume).await.err(),
                (refusal, _) => refusal,
            };
            if let Some(refusal) = refusal {
                item.disposition = Disposition::Refused(refusal);
                continue;
            }
            item.keep_only_owners(|owner| {
                let holder = holders.get(&Name::of_owner(owner, name.namespace.as_ref()));
                matches!(holder, Some(Holder::Object { uid, is_terminating: false }) if owner["uid"] == *uid)
            });
            new_names.insert(name);
        }
    }

    fn refusal(&self, record: &Record, namesake: Option<&Holder>, namespace: Option<&Holder>) -> Option<Refusal> {
        match (namesake, namespace) {
            _ if self.resource(record).is_none() => Some(Refusal::KindIsNotServed),
            (Some(Holder::Object { is_terminating: true, .. }), _)
            | (_, Some(Holder::Object { is_terminating: true, .. })) => Some(Refusal::IsStillBeingDeleted),
            (Some(Holder::Object { .. }), _) if record.kind().is(known::NAMESPACE) => Some(Refusal::NamespaceExists),
            (Some(Holder::Object { .. }), _) => Some(Refusal::NameIsTaken),
            (_, Some(Holder::Nothing)) => Some(Refusal::NamespaceIsGone),
            _ => None,
        }
    }

    async fn look_up(&self, names: BTreeSet<Name>) -> HashMap<Name, Holder> {
        let holders = stream::iter(names).map(async |name| {
            let holder = self.holder_of(&name).await;
            (name, holder)
        });
        holders.buffer_unordered(READS_AT_ONCE).collect().await
    }

    async fn holder_of(&self, name: &Name) -> Holder {
        let Some(resource) = self.catalog.get(&name.kind) else { return Holder::Nothing };
        let namespace = name.namespace.as_deref().filter(|_| resource.namespaced);
        match self.cluster.get(resource, namespace, &name.name, Shape::Metadata).await {
            Ok(Some(body)) => serde_json::from_slice(&body).map_or(Holder::Unknown, |Envelope { metadata, .. }| {
                Holder::Object { uid: metadata.uid.to_string(), is_terminating: metadata.deletion_timestamp.is_some() }
            }),
            Ok(None) => Holder::Nothing,
            Err(_) => Holder::Unknown,
        }
    }

    /// One at a time, in the restoration's order. One that fails does not stop the others.
    pub async fn create(&self, restoration: &mut Restoration, on_done: impl Fn(&Item)) {
        let mut volumes = Vec::new();
        let mut failed = HashSet::new();
        for item in &mut restoration.items {
            let Disposition::Create { manifest, appliers, .. } = &item.disposition else { continue };
            let created = match Name::of_claims(item).into_iter().find(|claim| failed.contains(claim)) {
                Some(claim) => Err(Refusal::NeedsLostClaim(claim.name)),
                None => self.create_one(&item.record, manifest).await,
            };
            if let (Ok(()), Some(appliers)) = (&created, appliers) {
                self.put_back_its_writers(&item.record, appliers).await;
            }
            let created = match (created, item.volume()) {
                (Ok(()) | Err(Refusal::NameIsTaken), Some(volume)) => {
                    self.bind(&item.record, volume).await.map(|()| volumes.push(volume.to_owned()))
                }
                (created, _) => created,
            };
            failed.extend(created.is_err().then(|| Name::of(&item.record)));
            item.disposition = created.map_or_else(Disposition::Refused, |()| Disposition::Created);
            on_done(item);
        }
        self.take_out_of_the_bin(volumes).await;
    }

    /// A create makes its sender the writer of every field.
    async fn put_back_its_writers(&self, record: &Record, writers: &Json) {
        let Some(resource) = &self.resource(record) else { return };
        let change = serde_json::json!({"metadata": {"managedFields": writers}});
        let patch = Patch {
            resource,
            namespace: record.namespace.as_deref(),
            name: &record.name,
            version: &"".into(),
            change,
            is_dry_run: false,
            send_by: None,
        };
        if let Err(error) = self.cluster.patch(patch).await {
            let warning =
                format!("the next apply of {} may need --force-conflicts: {}", record.object(), in_words(&error));
            tracing::warn!("{}", crate::printable::Printable(&warning));
        }
    }

    async fn create_one(&self, record: &Record, manifest: &Json) -> Result<(), Refusal> {
        let resource = self.resource(record).ok_or(Refusal::KindIsNotServed)?;
        let mut backoff = Backoff::default();
        let mut waits = 0..MOST_WAITS_FOR_THE_ACCOUNT;
        while !self.stop.is_cancelled() {
            let error = match self.cluster.create(&resource, record.namespace.as_deref(), manifest).await {
                Ok(Created::Now) => return Ok(()),
                Ok(Created::NameIsTaken) => return Err(Refusal::NameIsTaken),
                Err(error) => error,
            };
            let lacks_the_account =
                error.status().is_some_and(|it| it.message.contains("serviceaccount \"default\" not found"));
            let pause =
                if lacks_the_account { waits.next().map(|_| WAIT_FOR_THE_ACCOUNT) } else { backoff.after(&error) };
            // A server that refuses an object can quote it, and so can a webhook.
            let refusal = || match error.code().filter(|_| record.kind().is(known::SECRET) && !error.lacks_permission())
            {
                Some(code) => Refusal::Failed(format!(
                    "the server refused it with HTTP {code}; its answer is not shown, as that may quote the Secret"
                )),
                None => refused(&error),
            };
            tokio::time::sleep(pause.ok_or_else(refusal)?).await;
        }
        Err(refused(&ApiError::Stopped))
    }

    /// In the version that the manifest is written in.
    fn resource(&self, record: &Record) -> Option<Resource> {
        let version = record.api_version.rsplit('/').next()?.to_owned();
        let is_plain = version.chars().all(|c| c.is_ascii_alphanumeric());
        Some(Resource { version, ..self.catalog.get(&record.kind()).filter(|_| is_plain)?.clone() })
    }
}

fn names_that_matter(restoration: &Restoration) -> BTreeSet<Name> {
    let mut names = BTreeSet::new();
    for item @ Item { record, disposition } in &restoration.items {
        let Disposition::Create { manifest, .. } = disposition else { continue };
        let owners = owner_references(manifest).iter().map(|owner| Name::of_owner(owner, record.namespace.as_ref()));
        names.extend(owners.chain([Name::of(record)]).chain(Name::of_namespace(record)).chain(Name::of_claims(item)));
    }
    names
}

fn refused(error: &ApiError) -> Refusal {
    Refusal::Failed(in_words(error))
}

/// No role that `kube-gc rbac` prints allows to create, so the usual advice would mislead.
pub(super) fn in_words(error: &ApiError) -> String {
    let by_rbac = error.status().filter(|_| error.lacks_permission());
    by_rbac.map_or_else(|| error.to_string(), |status| status.message.clone())
}
