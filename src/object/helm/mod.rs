//! Helm's records, and the release that they make up.

mod body;

pub use body::{Listed, PackedBody, ReleaseBody};

use super::wire::Metadata;
use super::{Kind, LabelSource, Labels, Object, Time, known};

/// Helm puts this label and these two annotations on all that it creates from a manifest.
pub const MANAGED_BY: &str = "app.kubernetes.io/managed-by";
pub const OWNERSHIP_ANNOTATIONS: [&str; 2] = ["meta.helm.sh/release-name", "meta.helm.sh/release-namespace"];
pub const RESOURCE_POLICY: &str = "helm.sh/resource-policy";
pub const HELM: &str = "Helm";
/// A ConfigMap of this name, followed by a release's, is a keep mark on that release. Helm drops or prunes a mark on a record.
pub const KEEPER_PREFIX: &str = "kube-gc.keep.";

/// A Secret or a ConfigMap in which Helm keeps one revision.
#[derive(Clone, Debug, PartialEq)]
pub struct HelmRecord {
    pub release: String,
    pub revision: Option<u64>,
    pub status: Status,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Status {
    Deployed,
    /// `superseded` or `failed`. A release whose newest revision is one of these may still be serving.
    Settled,
    /// `pending-…`, since the record was made.
    Pending,
    Uninstalling,
    /// By `--keep-history`. Only its records are left.
    Uninstalled,
    Unknown,
}

/// What an object of the kind `Release.helm.sh` has besides the facts of its newest record.
#[derive(Clone, Debug, PartialEq)]
pub struct Release {
    /// The kind and the name of the newest record.
    pub store: Kind,
    pub record: Box<str>,
    pub revision: u64,
    pub status: Status,
    pub last_deploy: Option<Time>,
}

impl HelmRecord {
    pub fn read(kind: &Kind, metadata: &Metadata) -> Option<Self> {
        let label = |key| metadata.labels.label(key);
        (label("owner") == Some("helm") && is_a_store(kind)).then(|| Self {
            release: label("name").unwrap_or_default().to_owned(),
            revision: label("version").and_then(|version| version.parse().ok()),
            status: Status::of(label("status").unwrap_or_default()),
        })
    }

    /// Whether it has the name that Helm gives the record with these labels.
    pub fn fits_its_name(&self, name: &str) -> bool {
        self.revision.is_some_and(|revision| name == format!("sh.helm.release.v1.{}.v{revision}", self.release))
    }
}

impl Status {
    fn of(word: &str) -> Self {
        match word {
            "deployed" => Self::Deployed,
            "superseded" | "failed" => Self::Settled,
            "uninstalled" => Self::Uninstalled,
            "uninstalling" => Self::Uninstalling,
            _ if word.starts_with("pending") => Self::Pending,
            _ => Self::Unknown,
        }
    }
}

pub fn is_a_keeper(kind: &Kind, name: &str) -> bool {
    kind.is(known::CONFIG_MAP) && name.starts_with(KEEPER_PREFIX)
}

pub fn is_a_store(kind: &Kind) -> bool {
    known::HELM_STORES.iter().any(|store| kind.is(*store))
}

/// Whether the object says that it is this release's. That alone proves nothing: controllers copy annotations.
pub fn is_marked_as_part_of(object: &Object, release: &Object) -> bool {
    let [name, namespace] = OWNERSHIP_ANNOTATIONS.map(|key| object.labels.get(&Labels::key_for_annotation(key)));
    object.labels.get(MANAGED_BY) == Some(HELM) && name == Some(&release.name) && namespace == release.namespace()
}
