//! Turns the table into permissions, with no cluster: each read that can become necessary, and each write.

use super::needed_read::{Lookup, NeededRead, Purpose, When};
pub use super::permission::{Access, Objects, Permission};
use super::table::Needs;
use crate::object::{Kind, KindName, known};
use crate::policy::{Place, PolicySet};

#[derive(Default)]
pub struct Wishes {
    /// From `-n`. Empty is the whole cluster.
    pub namespaces: Vec<String>,
    pub events: bool,
    pub archive: bool,
    pub read_only: bool,
}

struct AccessBuilder<'a> {
    policies: &'a PolicySet,
    wishes: &'a Wishes,
    access: Access,
}

pub fn needed(policies: &PolicySet, wishes: &Wishes) -> Access {
    let mut builder = AccessBuilder { policies, wishes, access: Access::new() };
    for row in Needs::of(policies).rows.iter().filter(|row| is_foreseen(policies, row) && !repeats_a_guard(row)) {
        builder.allow_reading(row);
        builder.allow_deleting(row);
    }
    builder.allow_archive();
    builder.allow_events();
    builder.access
}

/// Whether the policies can make the read necessary, as far as can be told without a cluster.
fn is_foreseen(policies: &PolicySet, row: &NeededRead) -> bool {
    let collected = || policies.collected_kinds().map(KindName::guess);
    match row.when {
        When::First
        | When::ItOwnsSomething
        | When::CouldGo(_)
        | When::DeploysAreTimed
        | When::ReleaseWouldGo
        | When::AfterTheLists => true,
        When::ItMayStandBetween => {
            !row.kind.as_ref().is_some_and(is_cluster_scoped)
                || collected().any(|kind| policies.may_be_cluster_scoped(kind) && !kind.is(known::NAMESPACE))
        }
        When::UnownedWouldGo(used) => {
            policies.may_take_unowned(used.guess()) || policies.may_take_unowned(&Kind::of(known::NAMESPACE))
        }
        When::NamespaceWouldGo => collected().any(|kind| kind.is(known::NAMESPACE)),
    }
}

/// The cascade check lists these kinds in any case, so their built-in references would only add comments.
fn repeats_a_guard(row: &NeededRead) -> bool {
    matches!(row.purpose, Purpose::User(reference) if reference.declared_by.is_none()
        && known::ALWAYS_SEEN.iter().any(|kind| reference.user().guess().is(*kind)))
}

/// False for a custom kind, whose scope only a cluster knows.
fn is_cluster_scoped(name: &KindName) -> bool {
    name.guess().namespaced() == Some(false)
}

impl AccessBuilder<'_> {
    fn allow_reading(&mut self, row: &NeededRead) {
        let (verbs, why) = (&self.verbs_to_read(row), &row.purpose.to_string());
        let Some(name) = &row.kind else { return self.allow_resource_in_scope("*", "*", verbs, why) };
        match row.lookup {
            Lookup::Scope | Lookup::InsideNamespace => self.allow_in_scope(name, &[], verbs, why),
            Lookup::Cluster => {
                self.allow(None, name, &[], verbs, why);
                // In the run's own scope, it can also go with an owner and be archived.
                if self.wishes.archive {
                    self.allow_in_scope(name, &[], &["list"], why);
                }
            }
            Lookup::ClusterScopedOnly => {
                // A custom owner is taken to be namespaced, or each would need a ClusterRole in spite of -n.
                let is_owner = matches!(row.purpose, Purpose::Owner(_));
                if is_cluster_scoped(name) || (!is_owner && self.policies.may_be_cluster_scoped(name.guess())) {
                    self.allow(None, name, &[], verbs, why);
                }
            }
            Lookup::ByName(place) | Lookup::Release(place) => {
                self.allow(self.role_for(name, place), name, &[], verbs, why);
            }
        }
    }

    fn verbs_to_read(&self, row: &NeededRead) -> Vec<&'static str> {
        let gets = match row.purpose {
            // Before a delete, these can be read again by name.
            Purpose::Owner(_) | Purpose::NamespaceMarks | Purpose::RunAbove => true,
            // The body of a record is read by its name.
            Purpose::Releases(_) => true,
            Purpose::NamespaceContents => self.wishes.archive,
            _ => false,
        };
        // A run that deletes watches each whole list that it read. It repeats a read by name or by label instead.
        let watches = !self.wishes.read_only && !matches!(row.lookup, Lookup::ByName(_) | Lookup::Release(_));
        [gets.then_some("get"), Some("list"), watches.then_some("watch")].into_iter().flatten().collect()
    }

    fn allow_deleting(&mut self, row: &NeededRead) {
        let Some(name) = row.kind.as_ref().filter(|_| !self.wishes.read_only) else { return };
        let (only, stamping_rule) = match row.purpose {
            Purpose::Collected(rule) => (rule.matcher.literal_names().unwrap_or_default(), Some(rule)),
            Purpose::Releases(rule) => (&[][..], Some(rule)),
            Purpose::Member(_) => (&[][..], None),
            _ => return,
        };
        self.allow_in_scope(name, only, &["delete"], &row.purpose.to_string());
        if let Some(rule) = stamping_rule.filter(|rule| rule.trigger.is_unused_for()) {
            self.allow_in_scope(name, only, &["patch"], &format!("{} stamps what is unused", rule.name));
        }
        if let Some(rule) = stamping_rule.filter(|rule| rule.notice.is_some()) {
            self.allow_in_scope(name, only, &["patch"], &format!("the notices of {}", rule.name));
        }
    }

    fn allow_archive(&mut self) {
        if !self.wishes.archive {
            return;
        }
        let permissions = self.access.values_mut().flat_map(|permissions| permissions.values_mut());
        for permission in permissions.filter(|it| it.can_go && !it.verbs.contains("get")) {
            permission.allow(&["get"], "manifests for --archive");
        }
        self.allow_resource_in_scope("", "pods/log", &["get"], "logs for --archive");
        if self.wishes.namespaces.is_empty() {
            let why = "--archive tells a dropped log from a sick node";
            self.allow(None, &KindName::of(known::NODE), &[], &["get"], why);
        }
    }

    fn allow_events(&mut self) {
        if self.wishes.events {
            self.allow_resource_in_scope("", "events", &["create"], "--events");
        }
    }

    /// The namespace of each Role, or only `None` for the ClusterRole.
    fn roles_in_scope(&self) -> Vec<Option<String>> {
        match &self.wishes.namespaces[..] {
            [] => vec![None],
            namespaces => namespaces.iter().cloned().map(Some).collect(),
        }
    }

    /// Without `-n` there is a ClusterRole in any case, so no Role is made.
    fn role_for(&self, name: &KindName, place: &Place) -> Option<String> {
        place.namespace.clone().filter(|_| !self.wishes.namespaces.is_empty() && !is_cluster_scoped(name))
    }

    /// With `-n`, cluster-scoped objects are out of scope. The Namespaces themselves are read by name, which their
    /// own Roles can grant. `only` limits the permission to these names, if there are any.
    fn allow_in_scope(&mut self, name: &KindName, only: &[String], verbs: &[&'static str], why: &str) {
        let is_namespace = name.guess().is(known::NAMESPACE);
        let can_go = !is_namespace || verbs.contains(&"delete");
        let by_name = verbs.iter().filter_map(|verb| match *verb {
            "list" => Some("get"),
            "watch" => None,
            other => Some(other),
        });
        let by_name: Vec<_> = by_name.collect();
        for role in self.roles_in_scope() {
            let verbs = match role {
                Some(_) if is_namespace => &by_name,
                Some(_) if is_cluster_scoped(name) => continue,
                _ => verbs,
            };
            self.allow(role, name, only, verbs, why).can_go |= can_go;
        }
    }

    fn allow_resource_in_scope(&mut self, group: &str, resource: &str, verbs: &[&'static str], why: &str) {
        for role in self.roles_in_scope() {
            self.permission(role, Objects::all(group, resource)).allow(verbs, why);
        }
    }

    /// Where kube-gc's own data has the kind, its plural is sure.
    fn allow(
        &mut self,
        role: Option<String>,
        name: &KindName,
        only: &[String],
        verbs: &[&'static str],
        why: &str,
    ) -> &mut Permission {
        let policies = self.policies;
        let mut referrers = policies.references.all.iter().filter(|it| it.declared_by.is_none()).map(|it| &it.from);
        let builtin = policies.lifecycles.builtin_name(name.guess()).or(referrers.find(|it| it.same(name)));
        let kind = builtin.unwrap_or(name).guess();
        let objects = Objects { names: only.to_vec(), ..Objects::all(kind.group(), kind.plural()) };
        let permission = self.permission(role, objects);
        permission.allow(verbs, why);
        permission.plural_guessed |= builtin.is_none() && name.plural_is_guessed();
        permission
    }

    fn permission(&mut self, role: Option<String>, objects: Objects) -> &mut Permission {
        self.access.entry(role).or_default().entry(objects).or_default()
    }
}
