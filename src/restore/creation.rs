//! Holds a restoration against the cluster, and then creates its objects.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::time::Duration;

use futures::{StreamExt, stream};
use serde_json::Value as Json;
use tokio_util::sync::CancellationToken;

use super::manifest::{claims_of_replicas, owner_references};
use super::restoration::{Disposition, Item, Refusal, Restoration, text};
use crate::archive::Record;
use crate::cluster::{ApiError, Backoff, Cluster, Created, READS_AT_ONCE, Shape};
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
        let mut new_namespaces = HashSet::new();
        for item in restoration.items.iter_mut().filter(|item| matches!(item.disposition, Disposition::Create { .. })) {
            let name = Name::of(&item.record);
            let namespace = Name::of_namespace(&item.record);
            let namespace = namespace.filter(|name| !new_namespaces.contains(name)).and_then(|name| holders.get(&name));
            let lost_claim = || {
                let mut claims = Name::of_claims(item).into_iter();
                let lost = claims
                    .find(|claim| !matches!(holders.get(claim), Some(Holder::Object { is_terminating: false, .. })));
                lost.map(|claim| Refusal::NeedsLostClaim(claim.name))
            };
            if let Some(refusal) = self.refusal(&item.record, holders.get(&name), namespace).or_else(lost_claim) {
                item.disposition = Disposition::Refused(refusal);
                continue;
            }
            item.keep_only_owners(|owner| {
                let holder = holders.get(&Name::of_owner(owner, name.namespace.as_ref()));
                matches!(holder, Some(Holder::Object { uid, is_terminating: false }) if owner["uid"] == *uid)
            });
            new_namespaces.extend(name.kind.is(known::NAMESPACE).then_some(name));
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
        for item in &mut restoration.items {
            let Disposition::Create { manifest, .. } = &item.disposition else { continue };
            item.disposition = match self.create_one(&item.record, manifest).await {
                Ok(()) => Disposition::Created,
                Err(refusal) => Disposition::Refused(refusal),
            };
            on_done(item);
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
            tokio::time::sleep(pause.ok_or_else(|| refused(&error))?).await;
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

/// No role that `kube-gc rbac` prints allows to create, so the usual advice would mislead.
fn refused(error: &ApiError) -> Refusal {
    let by_rbac = error.status().filter(|_| error.lacks_permission());
    Refusal::Failed(by_rbac.map_or_else(|| error.to_string(), |status| status.message.clone()))
}
