//! One row of the table: a kind, why it is read, where and when.

use std::fmt;

use crate::object::KindName;
use crate::policy::{Collect, Place, Preserve, Reference};

pub struct NeededRead<'a> {
    pub kind: KindName,
    pub purpose: Purpose<'a>,
    pub lookup: Lookup<'a>,
    pub when: When<'a>,
}

/// Why the kind is read. In words, it is the comment above a printed RBAC rule.
#[derive(Clone, Copy)]
pub enum Purpose<'a> {
    Collected(&'a Collect),
    Preserved(&'a Preserve),
    /// An `owners` entry of the rule names the kind.
    Owner(&'a Collect),
    /// An `owners` entry of the rule names a release, and Helm stores releases in this kind.
    HelmRecords(&'a Collect),
    /// The rule takes Helm releases, and Helm stores those in this kind.
    Releases(&'a Collect),
    /// The kind may go with one of the rule's releases.
    Member(&'a Collect),
    /// A Namespace's keep mark and labels bear on all that is in it.
    NamespaceMarks,
    /// Most of what goes along is of the kind, so it is listed even when no rule names it.
    Dependents,
    /// The kind finishes, and until then it holds what it owns.
    RunAbove,
    /// A cluster-scoped owner can take along an object of the kind, wherever that is.
    OwnedFromAfar,
    /// A keep mark on a volume holds its claim.
    VolumeMarks,
    /// The kind shows when something was last deployed in a Namespace.
    Deploys,
    /// The kind keeps another in use.
    User(&'a Reference),
}

/// Where the kind is read.
#[derive(Clone, Copy)]
pub enum Lookup<'a> {
    /// A list in each namespace of `-n`, or else one list of the cluster.
    Scope,
    /// A list of the cluster, whatever `-n` says.
    Cluster,
    /// A list of the cluster if the kind is cluster-scoped, so that `-n` does not hide it. Otherwise nothing.
    ClusterScopedOnly,
    /// A list in the Namespace that the read is about.
    InsideNamespace,
    /// The objects of one name, whatever `-n` says.
    ByName(&'a Place),
    /// The records of one Helm release, by their labels, whatever `-n` says.
    Release(&'a Place),
}

/// When the read becomes necessary. Reads are made in this order.
#[derive(Clone, Copy)]
pub enum When<'a> {
    /// In every plan, before anything else. `ListStage` orders these among themselves.
    First,
    /// A rule matches something, and an object that was read has an owner of this kind.
    ItOwnsSomething,
    /// An object of this other kind could go.
    CouldGo(&'a KindName),
    /// A rule that counts from `lastDeploy` matches a Namespace.
    DeploysAreTimed,
    /// In every plan, after the lists above. An owner that is created along with what they show is then found.
    AfterTheLists,
    /// A first plan would take an object of this other kind.
    WouldGo(&'a KindName),
    /// A first plan would take a claim that has a volume.
    ClaimWouldGo,
    /// A first plan would take an object that is in no namespace.
    ClusterScopedWouldGo,
    /// A first plan would take a Helm release whose manifest lists the kind.
    ReleaseWouldGo,
}

impl fmt::Display for Purpose<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Collected(rule) => write!(f, "collected by {}", rule.name),
            Self::Preserved(rule) => write!(f, "preserved by {}", rule.name),
            Self::Owner(rule) => write!(f, "owners for {}", rule.name),
            Self::HelmRecords(rule) => write!(f, "Helm's records for {} (only their metadata is asked for)", rule.name),
            Self::Releases(rule) => write!(f, "the records of the releases that {} takes", rule.name),
            Self::Member(rule) => write!(f, "members of the releases that {} takes", rule.name),
            Self::NamespaceMarks => f.write_str("keep marks and namespace selectors"),
            Self::Dependents => f.write_str("checked before an owner goes"),
            Self::RunAbove => f.write_str("an unfinished owner keeps what is below it"),
            Self::VolumeMarks => f.write_str("a keep mark on a volume holds its claim"),
            Self::Deploys => f.write_str("they show the last deploy in a Namespace"),
            Self::OwnedFromAfar => f.write_str("a Namespace may own them"),
            Self::User(reference) => match &reference.declared_by {
                Some(policy) => write!(f, "references declared by {policy}"),
                None if reference.is_firm => f.write_str("their templates keep things in use"),
                None => write!(f, "may use a {}", reference.used()),
            },
        }
    }
}
