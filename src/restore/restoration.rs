//! What becomes of each copy, and in which order. Pure: it asks no cluster.

use std::collections::{HashMap, HashSet};

use serde_json::Value as Json;

use super::kinds::KINDS;
use super::manifest;
use super::selection::{ArchivedCopy, Selection};
use crate::archive::{ArchiveError, DeletedObject, Record};
use crate::object::{Kind, Time, known};
use crate::policy::{Lifecycles, Nature};

/// Unless its record says otherwise, what goes for these reasons is of a kind that finishes, whether or not its lifecycle is loaded now.
const REASONS_OF_A_RUN: [&str; 2] = ["TTLAfterFinished", "OverThreshold"];

pub struct Terms<'a> {
    pub lifecycles: &'a Lifecycles,
    /// `--rerun`.
    pub may_run_again: bool,
    /// There is a cluster to ask whether a claim's volume is still there.
    pub can_look_for_volumes: bool,
    pub keep_until: Time,
}

pub struct Restoration {
    /// In the order of creation.
    pub items: Vec<Item>,
    pub without_a_copy: Vec<DeletedObject>,
    pub damaged: Vec<ArchiveError>,
    pub keep_until: Time,
}

pub struct Item {
    pub record: Record,
    pub disposition: Disposition,
}

pub enum Disposition {
    Create {
        manifest: Json,
        dropped_owners: Vec<String>,
        /// Its old managedFields, if they matter.
        appliers: Option<Json>,
    },
    Created,
    /// Leaving it out is no failure.
    LeftTo(Maker),
    Refused(Refusal),
}

/// What makes an object again, so that its copy is not needed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Maker {
    Kubernetes,
    ItsOwner,
    /// An Event.
    Nobody,
    /// The very object is still there, as its run was killed before the delete.
    NotNeeded,
}

#[derive(Clone)]
pub enum Refusal {
    SecretHasNoData,
    ClaimHasNoData,
    /// A Helm release, or one of its records.
    ReleaseHasNoBody,
    /// Its reclaim policy was not `Retain`.
    VolumeHasNoDisk,
    WouldRunAgain,
    /// Kubernetes makes one of its name, which will lack the old one's settings.
    WasCustomised,
    /// Its controller would make this claim anew, empty.
    NeedsLostClaim(String),
    NameIsTaken,
    /// The same, for a Namespace whose contents go into the one that exists.
    NamespaceExists,
    IsStillBeingDeleted,
    NamespaceIsGone,
    KindIsNotServed,
    /// With the cause, from the archive or the server.
    Failed(String),
}

impl Refusal {
    /// What can be told from the record alone.
    pub fn by_record(record: &Record, lifecycles: &Lifecycles) -> Option<Self> {
        match record.kind() {
            kind if kind.is(known::SECRET) && !record.is_encrypted() => Some(Self::SecretHasNoData),
            kind if kind.is(known::RELEASE) && !record.is_encrypted() => Some(Self::ReleaseHasNoBody),
            kind if kind.is(known::CLAIM) && !record.volume_kept => Some(Self::ClaimHasNoData),
            kind if lifecycles.nature_in(&kind, record.namespace.as_deref()) == Nature::Run
                || (REASONS_OF_A_RUN.contains(&&*record.verdict.reason) && !record.never_finishes) =>
            {
                Some(Self::WouldRunAgain)
            }
            _ => None,
        }
    }
}

impl Restoration {
    pub fn of(selection: Selection, terms: &Terms) -> Self {
        let family = Family::new(&selection.copies);
        let makers: Vec<_> = selection.copies.iter().map(|copy| family.maker_of(copy)).collect();
        let item = |(ArchivedCopy { record, manifest }, maker)| {
            let disposition = match manifest {
                Ok(manifest) => disposition(&record, manifest, maker, terms),
                Err(cause) => Disposition::Refused(Refusal::Failed(cause)),
            };
            Item { record, disposition }
        };
        let mut items: Vec<_> = selection.copies.into_iter().zip(makers).map(item).collect();
        items.sort_by_cached_key(|Item { record, .. }| {
            let kind = record.kind();
            (
                KINDS.turn(&kind, terms.lifecycles.nature_in(&kind, record.namespace.as_deref()) != Nature::Other),
                record.namespace.clone(),
                record.object(),
            )
        });
        Self {
            items,
            without_a_copy: selection.without_a_copy,
            damaged: selection.damaged,
            keep_until: terms.keep_until,
        }
    }

    pub fn manifests(&self) -> impl Iterator<Item = &Json> {
        self.items.iter().filter_map(|item| match &item.disposition {
            Disposition::Create { manifest, .. } => Some(manifest),
            _ => None,
        })
    }

    /// How many of the things that were asked for do not come back.
    pub fn not_restored(&self) -> usize {
        let refused = self.items.iter().filter(|item| matches!(item.disposition, Disposition::Refused(_)));
        refused.count() + self.without_a_copy.len() + self.damaged.len()
    }
}

impl Item {
    /// For a claim that is to be created.
    pub(super) fn volume(&self) -> Option<&str> {
        let Disposition::Create { manifest, .. } = &self.disposition else { return None };
        super::volumes::named_by(&self.record, manifest)
    }

    /// Drops each ownerReference that fails the test.
    pub fn keep_only_owners(&mut self, exists: impl Fn(&Json) -> bool) {
        let Disposition::Create { manifest, dropped_owners, .. } = &mut self.disposition else { return };
        let (kept, dropped): (Vec<_>, Vec<_>) = manifest::owner_references(manifest).iter().cloned().partition(exists);
        *dropped_owners =
            dropped.iter().map(|owner| format!("{}/{}", text(&owner["kind"]), text(&owner["name"]))).collect();
        manifest::keep_only_owners(manifest, kept);
    }
}

fn disposition(record: &Record, manifest: Json, maker: Option<Maker>, terms: &Terms) -> Disposition {
    let kind = record.kind();
    let has_lost_its_disk = kind.is(known::VOLUME) && manifest["spec"]["persistentVolumeReclaimPolicy"] != "Retain";
    let is_an_empty_record =
        kind.is(known::CONFIG_MAP) && manifest["metadata"]["labels"]["owner"] == "helm" && manifest["data"].is_null();
    let refusal = Refusal::by_record(record, terms.lifecycles);
    let refusal = refusal.filter(|refusal| match refusal {
        Refusal::WouldRunAgain => !terms.may_run_again,
        Refusal::ClaimHasNoData => !(terms.can_look_for_volumes && manifest["spec"]["volumeName"].is_string()),
        _ => true,
    });
    // An owner would make these anew, with other data.
    let maker = maker.filter(|_| !kind.is(known::SECRET) && !kind.is(known::CLAIM));
    match (maker, refusal) {
        (Some(Maker::Kubernetes), _) if kind.is(known::SERVICE_ACCOUNT) && has_settings(&manifest) => {
            Disposition::Refused(Refusal::WasCustomised)
        }
        (Some(maker), _) => Disposition::LeftTo(maker),
        (None, Some(refusal)) => Disposition::Refused(refusal),
        (None, None) if is_an_empty_record => Disposition::Refused(Refusal::ReleaseHasNoBody),
        (None, None) if has_lost_its_disk => Disposition::Refused(Refusal::VolumeHasNoDisk),
        (None, None) => Disposition::Create {
            appliers: manifest::writers_to_put_back(&manifest),
            manifest: manifest::as_new(&kind, manifest, terms.keep_until),
            dropped_owners: Vec::new(),
        },
    }
}

/// Such as image pull secrets, or the annotation that ties a ServiceAccount to a cloud's identity.
fn has_settings(account: &Json) -> bool {
    let settings = ["/imagePullSecrets", "/automountServiceAccountToken", "/metadata/annotations", "/metadata/labels"];
    settings.iter().any(|pointer| account.pointer(pointer).is_some())
}

/// The copies that are restored together. An object that is asked for alone is never left to a maker.
struct Family<'a> {
    kinds_by_uid: HashMap<&'a str, Kind>,
    namespaces: HashSet<&'a str>,
    /// By namespace and name. Kubernetes keeps Endpoints of the same name for each.
    selecting_services: HashSet<(Option<&'a str>, &'a str)>,
}

impl<'a> Family<'a> {
    fn new(copies: &'a [ArchivedCopy]) -> Self {
        let of_kind = |kind| copies.iter().filter(move |copy| copy.record.kind().is(kind));
        let selects = |copy: &&ArchivedCopy| copy.manifest.as_ref().is_ok_and(|it| it["spec"]["selector"].is_object());
        let place = |copy: &'a ArchivedCopy| (copy.record.namespace.as_deref(), &*copy.record.name);
        Self {
            kinds_by_uid: copies.iter().map(|copy| (&*copy.record.uid, copy.record.kind())).collect(),
            namespaces: of_kind(known::NAMESPACE).map(|copy| &*copy.record.name).collect(),
            selecting_services: of_kind(known::SERVICE).filter(selects).map(place).collect(),
        }
    }

    fn maker_of(&self, ArchivedCopy { record, manifest }: &ArchivedCopy) -> Option<Maker> {
        let kind = record.kind();
        let namespace = record.namespace.as_deref();
        let comes_with_its_namespace = namespace.is_some_and(|namespace| self.namespaces.contains(namespace));
        let mut owners = manifest::owner_references(manifest.as_ref().ok()?).iter();
        let controller = owners.find(|owner| owner["controller"] == true);
        let controller = controller.and_then(|owner| self.kinds_by_uid.get(text(&owner["uid"])));
        if comes_with_its_namespace && KINDS.is_history(&kind) {
            Some(Maker::Nobody)
        } else if (comes_with_its_namespace && KINDS.is_in_every_namespace(&kind, &record.name))
            || (kind.is(known::ENDPOINTS) && self.selecting_services.contains(&(namespace, &*record.name)))
        {
            Some(Maker::Kubernetes)
        } else {
            // An operator makes all that it controls. A pod or a Job can own a ConfigMap that it did not make.
            controller
                .filter(|owner| owner.is_custom() || KINDS.is_made_by_its_controller(&kind))
                .map(|_| Maker::ItsOwner)
        }
    }
}

pub(super) fn text(value: &Json) -> &str {
    value.as_str().unwrap_or_default()
}
