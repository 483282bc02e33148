//! Builds the table from the policies alone, with no cluster.

use std::fmt;

use crate::object::{KindName, deploys, known};
use crate::policy::{Collect, Link, OwnerEntry, Place, PolicySet, Preserve, Reference};

/// Every read of a kind that the policies name, or that kube-gc knows. The others are left to the [`super::Look`].
pub struct Needs<'a> {
    pub(super) policies: &'a PolicySet,
    /// A kind has one row for each purpose. Printed RBAC gives its reasons in this order.
    pub(super) rows: Vec<NeededRead<'a>>,
}

/// One row of the table: a kind, why it is read, where and when.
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
    /// The rule has `keepVolumeFor`.
    RecycleBin(&'a Collect),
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
            Self::RecycleBin(rule) => write!(f, "the keepVolumeFor of {}", rule.name),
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

impl<'a> Needs<'a> {
    pub fn of(policies: &'a PolicySet) -> Self {
        let mut needs = Self { policies, rows: Vec::new() };
        needs.add_matched_kinds();
        for rule in &policies.collect {
            rule.trigger.owners().iter().for_each(|entry| needs.add_owners(rule, entry));
        }
        needs.add_guards();
        needs.add_the_recycle_bin();
        needs.add_kinds_above();
        needs.add_what_a_namespace_owns();
        needs.add_signs_of_deploys();
        needs.add_users();
        needs
    }

    fn add_matched_kinds(&mut self) {
        let collected = self.policies.collect.iter().map(|rule| (&rule.matcher, Purpose::Collected(rule)));
        let preserved = self.policies.preserve.iter().map(|rule| (&rule.matcher, Purpose::Preserved(rule)));
        for (matcher, purpose) in collected.chain(preserved) {
            for kind in &matcher.kinds {
                let purpose = match purpose {
                    Purpose::Collected(rule) if kind.guess().is(known::RELEASE) => Purpose::Releases(rule),
                    _ => purpose,
                };
                self.add(kind, purpose, Lookup::Scope, When::First);
            }
        }
        for rule in &self.policies.collect {
            for kind in &rule.members {
                self.add(kind, Purpose::Member(rule), Lookup::Scope, When::ReleaseWouldGo);
            }
        }
    }

    /// An owner is listed like any kind that a rule names, and is also looked for where `-n` would hide it.
    fn add_owners(&mut self, rule: &'a Collect, entry: &'a OwnerEntry) {
        let outside_scope = match &entry.link {
            Link::Named(place) => Lookup::ByName(place),
            Link::HelmRelease(place) => Lookup::Release(place),
            Link::HelmReleaseInLabel(_) => Lookup::Scope,
            Link::References
            | Link::SameLabels(_)
            | Link::NameInLabel(_)
            | Link::NameInAnnotation(_)
            | Link::SameName
            | Link::Replica => Lookup::ClusterScopedOnly,
        };
        for kind in &entry.kinds {
            let purpose = Purpose::Owner(rule);
            self.add(kind, purpose, Lookup::Scope, When::First);
            self.add(kind, purpose, outside_scope, When::AfterTheLists);
        }
        if let Link::HelmRelease(_) | Link::HelmReleaseInLabel(_) = entry.link {
            for store in known::HELM_STORES.map(KindName::of) {
                let purpose = Purpose::HelmRecords(rule);
                self.add(&store, purpose, outside_scope, When::AfterTheLists);
            }
        }
    }

    fn add_guards(&mut self) {
        let namespace = KindName::of(known::NAMESPACE);
        self.add(&namespace, Purpose::NamespaceMarks, Lookup::Scope, When::First);
        for kind in known::ALWAYS_SEEN.map(KindName::of) {
            self.add(&kind, Purpose::Dependents, Lookup::Scope, When::First);
        }
        self.add(&KindName::of(known::VOLUME), Purpose::VolumeMarks, Lookup::Cluster, When::ClaimWouldGo);
    }

    fn add_the_recycle_bin(&mut self) {
        for rule in self.policies.collect.iter().filter(|rule| rule.keeps_volume_for.is_some()) {
            self.add(&KindName::of(known::CLAIM), Purpose::RecycleBin(rule), Lookup::Scope, When::First);
            self.add(&KindName::of(known::VOLUME), Purpose::RecycleBin(rule), Lookup::Cluster, When::AfterTheLists);
        }
    }

    fn add_kinds_above(&mut self) {
        let lifecycles = &self.policies.lifecycles;
        let coded = [known::POD, known::JOB].map(KindName::of);
        for kind in coded.iter().chain(lifecycles.kinds()).filter(|it| lifecycles.may_finish(it.guess())) {
            self.add(kind, Purpose::RunAbove, Lookup::Scope, When::ItOwnsSomething);
        }
    }

    /// The look reads these with every other kind. They have rows because a role with no wildcard must grant them.
    fn add_what_a_namespace_owns(&mut self) {
        let policies = self.policies;
        let declared = policies.references.all.iter().filter(|it| it.declared_by.is_some()).map(|it| &it.from);
        let members = policies.collect.iter().flat_map(|rule| &rule.members);
        for kind in policies.named_kinds().chain(declared).chain(members).chain(&policies.references.with_pod_specs) {
            self.add(kind, Purpose::OwnedFromAfar, Lookup::Cluster, When::ClusterScopedWouldGo);
        }
    }

    fn add_signs_of_deploys(&mut self) {
        if !self.policies.times_deploys() {
            return;
        }

        for kind in deploys::WORKLOADS.into_iter().chain(known::HELM_STORES).chain([known::JOB, known::POD]) {
            self.add(&KindName::of(kind), Purpose::Deploys, Lookup::InsideNamespace, When::DeploysAreTimed);
        }
    }

    fn add_users(&mut self) {
        for reference in &self.policies.references.all {
            let lookup = if reference.crosses_namespaces { Lookup::Cluster } else { Lookup::Scope };
            let used = reference.used();
            let when = if reference.is_firm { When::CouldGo(used) } else { When::WouldGo(used) };
            self.add(reference.user(), Purpose::User(reference), lookup, when);
        }
    }

    fn add(&mut self, kind: &KindName, purpose: Purpose<'a>, lookup: Lookup<'a>, when: When<'a>) {
        // No server lists releases. They are made of their records.
        let kinds = if kind.guess().is(known::RELEASE) {
            known::HELM_STORES.map(KindName::of).into()
        } else {
            vec![kind.clone()]
        };
        let row = |kind| NeededRead { kind, purpose, lookup, when };
        self.rows.extend(kinds.into_iter().map(row));
    }
}
