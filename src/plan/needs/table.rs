//! Builds the table from the policies alone, with no cluster.

use super::needed_read::{Lookup, NeededRead, Purpose, When};
use crate::object::{KindName, deploys, known};
use crate::policy::{Collect, Link, Nature, OwnerEntry, PolicySet};

/// Every read of a kind that the policies name, or that kube-gc knows. The others are left to the [`super::Look`].
pub struct Needs<'a> {
    pub(super) policies: &'a PolicySet,
    /// A kind has one row for each purpose. Printed RBAC gives its reasons in this order.
    pub(super) rows: Vec<NeededRead<'a>>,
}

impl<'a> Needs<'a> {
    pub fn of(policies: &'a PolicySet) -> Self {
        let mut needs = Self { policies, rows: Vec::new() };
        needs.add_matched_kinds();
        for rule in &policies.collect {
            rule.trigger.owners().iter().for_each(|entry| needs.add_owners(rule, entry));
        }
        needs.add_guards();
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
            Link::References | Link::SameLabels(_) | Link::NameInLabel(_) | Link::NameInAnnotation(_) => {
                Lookup::ClusterScopedOnly
            }
        };
        for kind in &entry.kinds {
            let purpose = Purpose::Owner(rule);
            self.add(kind, purpose, Lookup::Scope, When::First);
            self.add(kind, purpose, outside_scope, When::AfterTheLists);
        }
        if let Link::HelmRelease(_) = entry.link {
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

    fn add_kinds_above(&mut self) {
        let lifecycles = &self.policies.lifecycles;
        let coded = [known::POD, known::JOB].map(KindName::of);
        for kind in coded.iter().chain(lifecycles.kinds()).filter(|it| lifecycles.nature(it.guess()) == Nature::Run) {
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
