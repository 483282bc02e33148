//! One row of the table: a kind, why it is read, where, when, and what stays if the read fails.

use std::fmt;

use crate::object::KindName;
use crate::policy::{Collect, Place, Preserve, Reference};

pub struct NeededRead<'a> {
    /// `None` is every kind that the cluster stores.
    pub kind: Option<KindName>,
    pub purpose: Purpose<'a>,
    pub lookup: Lookup<'a>,
    pub when: When<'a>,
    pub failure_holds: FailureHolds,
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
    /// The cascade check looks at the kind even when no rule names it.
    Dependents,
    /// The kind finishes, and until then it holds what it owns.
    RunAbove,
    /// The kind never finishes. It may link an owner that goes to a pod that must stay.
    StandingAbove,
    NamespaceContents,
    /// A cluster-scoped object goes with a Namespace that owns it.
    OwnedByNamespace,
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
    /// The same. A cluster-scoped kind, such as Node, also waits for a rule to match a cluster-scoped object.
    ItMayStandBetween,
    /// An object of this other kind could go.
    CouldGo(&'a KindName),
    /// A rule that counts from `lastDeploy` matches a Namespace.
    DeploysAreTimed,
    /// In every plan, after the lists above. An owner that is created along with what they show is then found.
    AfterTheLists,
    /// A first plan would take an object of this other kind that has no owner.
    UnownedWouldGo(&'a KindName),
    /// A first plan would take a Namespace.
    NamespaceWouldGo,
    /// A first plan would take a Helm release whose manifest lists the kind.
    ReleaseWouldGo,
}

/// What is kept as `Undetermined` when the read fails. An object names its owners and its Namespace itself, so for those
/// two the guards ask the snapshot about that one object. For the others they take the kinds from the table.
#[derive(Clone, Copy, PartialEq)]
pub enum FailureHolds {
    /// Whatever may own an object of the kind, because its deletion would take along something unseen.
    PossibleOwners,
    /// Whatever an object of the kind may own.
    PossibleDependents,
    /// Whatever an object of the kind may use.
    PossiblyUsed,
    /// All that is in the Namespaces that were not read.
    NamespaceContents,
    /// The Namespace that would go.
    TheNamespace,
    /// The Namespace whose last deploy is then unknown.
    TheTimedNamespace,
    /// The Helm release that would go.
    TheRelease,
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
            Self::StandingAbove => f.write_str("may stand between an owner and a pod"),
            Self::NamespaceContents => f.write_str("all that is in a Namespace is checked before it goes"),
            Self::Deploys => f.write_str("they show the last deploy in a Namespace"),
            Self::OwnedByNamespace => f.write_str("a Namespace may own them"),
            Self::User(reference) => match &reference.declared_by {
                Some(policy) => write!(f, "references declared by {policy}"),
                None if reference.holds_owned => f.write_str("their templates keep things in use"),
                None => write!(f, "may use a {}", reference.used()),
            },
        }
    }
}
