//! Builds the table from the policies alone, with no cluster.

use super::needed_read::{FailureHolds, Lookup, NeededRead, Purpose, When};
use crate::object::{Catalog, Kind, KindName, deploys, known};
use crate::policy::{Collect, Link, Nature, OwnerEntry, PolicySet};

/// Every read that the policies can lead to, but one. A kind that has no lifecycle and that no policy names is read
/// when it turns out to own something that must stay, and only the cluster can show that.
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
        needs.add_what_a_namespace_takes();
        needs.add_signs_of_deploys();
        needs.add_users();
        needs
    }

    /// The kinds that the cascade check relies on. When one cannot be read, whatever may own it stays.
    pub fn kinds_whose_failure_holds_owners(&self, catalog: &Catalog) -> impl Iterator<Item = Kind> {
        let rows = self.rows_that_hold(FailureHolds::PossibleOwners);
        rows.filter_map(|row| Some(catalog.kind_named(row.kind.as_ref()?)))
    }

    pub(super) fn rows_that_hold(&self, held: FailureHolds) -> impl Iterator<Item = &NeededRead<'a>> {
        self.rows.iter().filter(move |row| row.failure_holds == held)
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
                self.add(kind, purpose, Lookup::Scope, When::First, FailureHolds::PossibleOwners);
            }
        }
        for rule in &self.policies.collect {
            for kind in &rule.members {
                self.add(kind, Purpose::Member(rule), Lookup::Scope, When::ReleaseWouldGo, FailureHolds::TheRelease);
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
            self.add(kind, purpose, Lookup::Scope, When::First, FailureHolds::PossibleOwners);
            self.add(kind, purpose, outside_scope, When::AfterTheLists, FailureHolds::PossibleDependents);
        }
        if let Link::HelmRelease(_) = entry.link {
            for store in known::HELM_STORES.map(KindName::of) {
                let purpose = Purpose::HelmRecords(rule);
                self.add(&store, purpose, outside_scope, When::AfterTheLists, FailureHolds::PossibleDependents);
            }
        }
    }

    fn add_guards(&mut self) {
        let namespace = KindName::of(known::NAMESPACE);
        self.add(&namespace, Purpose::NamespaceMarks, Lookup::Scope, When::First, FailureHolds::NamespaceContents);
        for kind in known::ALWAYS_SEEN.map(KindName::of) {
            self.add(&kind, Purpose::Dependents, Lookup::Scope, When::First, FailureHolds::PossibleOwners);
        }
    }

    fn add_kinds_above(&mut self) {
        let lifecycles = &self.policies.lifecycles;
        for kind in [known::POD, known::JOB].map(KindName::of).iter().chain(lifecycles.kinds()) {
            let (purpose, when) = match lifecycles.nature(kind.guess()) {
                Nature::Run => (Purpose::RunAbove, When::ItOwnsSomething),
                Nature::Standing | Nature::Other => (Purpose::StandingAbove, When::ItMayStandBetween),
            };
            self.add(kind, purpose, Lookup::Scope, when, FailureHolds::PossibleDependents);
        }
    }

    fn add_what_a_namespace_takes(&mut self) {
        let (when, failure_holds) = (When::NamespaceWouldGo, FailureHolds::TheNamespace);
        let (purpose, lookup) = (Purpose::NamespaceContents, Lookup::InsideNamespace);
        self.rows.push(NeededRead { kind: None, purpose, lookup, when, failure_holds });
        for kind in self.policies.named_kinds().filter(|kind| !kind.guess().is(known::NAMESPACE)) {
            self.add(kind, Purpose::OwnedByNamespace, Lookup::ClusterScopedOnly, when, failure_holds);
        }
    }

    fn add_signs_of_deploys(&mut self) {
        if !self.policies.times_deploys() {
            return;
        }
        let (when, holds) = (When::DeploysAreTimed, FailureHolds::TheTimedNamespace);
        for kind in deploys::WORKLOADS.into_iter().chain(known::HELM_STORES).chain([known::JOB, known::POD]) {
            self.add(&KindName::of(kind), Purpose::Deploys, Lookup::InsideNamespace, when, holds);
        }
    }

    fn add_users(&mut self) {
        for reference in &self.policies.references.all {
            let lookup = if reference.crosses_namespaces { Lookup::Cluster } else { Lookup::Scope };
            let used = reference.used();
            let when = if reference.holds_owned { When::CouldGo(used) } else { When::UnownedWouldGo(used) };
            self.add(reference.user(), Purpose::User(reference), lookup, when, FailureHolds::PossiblyUsed);
        }
    }

    fn add(&mut self, kind: &KindName, purpose: Purpose<'a>, lookup: Lookup<'a>, when: When<'a>, holds: FailureHolds) {
        // No server lists releases. They are made of their records.
        let kinds = if kind.guess().is(known::RELEASE) {
            known::HELM_STORES.map(KindName::of).into()
        } else {
            vec![kind.clone()]
        };
        let row = |kind| NeededRead { kind: Some(kind), purpose, lookup, when, failure_holds: holds };
        self.rows.extend(kinds.into_iter().map(row));
    }
}
