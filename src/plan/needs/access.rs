//! Turns the table into permissions, with no cluster: each read that can become necessary, and each write.

use std::collections::{BTreeMap, BTreeSet};

use super::table::{Lookup, NeededRead, Needs, Purpose, When};
use crate::object::{Kind, KindName, PauseMark, is_mentionable, known};
use crate::policy::{Collect, Ignorable, Place, PolicySet};

/// The reason of the one Role that a tenant cannot create.
pub const PAUSE: &str =
    "shows whether kube-gc is paused; without this Role and its binding, runs work and are never paused";

#[derive(Default)]
pub struct Wishes {
    /// From `-n`. Empty is the whole cluster.
    pub namespaces: Vec<String>,
    pub events: bool,
    pub archive: bool,
    pub read_only: bool,
}

/// By namespace, where `None` is across the cluster.
pub type Access = BTreeMap<Option<String>, BTreeMap<Objects, Permission>>;

/// What a permission is for.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Objects {
    pub group: String,
    pub resource: String,
    /// Empty is any.
    pub names: Vec<String>,
}

#[derive(Default)]
pub struct Permission {
    pub verbs: BTreeSet<&'static str>,
    pub reasons: Vec<String>,
    pub plural_guessed: bool,
}

impl Objects {
    fn all(group: &str, resource: &str) -> Self {
        Self { group: group.into(), resource: resource.into(), names: Vec::new() }
    }
}

impl Permission {
    fn allow(&mut self, verbs: &[&'static str], why: &str) {
        self.verbs.extend(verbs);
        if !self.reasons.iter().any(|reason| reason == why) {
            self.reasons.push(why.to_owned());
        }
    }
}

struct AccessBuilder<'a> {
    policies: &'a PolicySet,
    wishes: &'a Wishes,
    access: Access,
}

pub fn needed(policies: &PolicySet, wishes: &Wishes) -> Access {
    let mut builder = AccessBuilder { policies, wishes, access: Access::new() };
    builder.allow_the_look();
    for row in Needs::of(policies).rows.iter().filter(|row| is_foreseen(policies, wishes, row) && !repeats_a_guard(row))
    {
        builder.allow_reading(row);
        builder.allow_deleting(row);
    }
    builder.allow_archive();
    builder.allow_events();
    builder.allow_seeing_a_pause();

    builder.access
}

/// Whether the policies can make the read necessary, as far as can be told without a cluster.
fn is_foreseen(policies: &PolicySet, wishes: &Wishes, row: &NeededRead) -> bool {
    let any_rule = |test: &dyn Fn(&Collect) -> bool| policies.collect.iter().any(test);
    // The role for a run that tolerates a kind has it only where a rule is about what that kind may use.
    let is_tolerated = policies.tolerates_unread(row.kind.guess());
    let may_be_taken_along = !is_tolerated && any_rule(&Collect::may_cascade);
    match row.when {
        When::First
        | When::ItOwnsSomething
        | When::CouldGo(_)
        | When::DeploysAreTimed
        | When::ReleaseWouldGo
        | When::AfterTheLists => true,
        When::WouldGo(used) => {
            may_take_unowned(policies, used)
                || (matches!(row.purpose, Purpose::User(reference) if reference.may_hold_owned())
                    && (may_be_taken_along
                        || any_rule(&|it| it.may_take(used.guess()) && !it.ignores(Ignorable::InUse))))
        }
        // Under -n it takes a ClusterRole, which is worth sparing a tenant who asks for that.
        When::ClaimWouldGo if is_tolerated && !wishes.namespaces.is_empty() => false,
        When::ClaimWouldGo => any_rule(&|rule| rule.may_cascade() || rule.may_take(&Kind::of(known::CLAIM))),
        When::ClusterScopedWouldGo if wishes.namespaces.is_empty() => {
            policies.references.holds_pod_specs(row.kind.guess()) && any_rule(&Collect::may_cascade)
        }
        When::ClusterScopedWouldGo => any_rule(&|rule| rule.may_take(&Kind::of(known::NAMESPACE))),
    }
}

/// Itself, or with its Namespace.
fn may_take_unowned(policies: &PolicySet, kind: &KindName) -> bool {
    policies.may_take_unowned(kind.guess()) || policies.may_take_unowned(&Kind::of(known::NAMESPACE))
}

/// Every plan lists these kinds in any case, so their built-in references would only add comments.
fn repeats_a_guard(row: &NeededRead) -> bool {
    matches!(row.purpose, Purpose::User(reference) if reference.declared_by.is_none()
        && known::ALWAYS_SEEN.iter().any(|kind| reference.user().guess().is(*kind)))
}

/// False for a custom kind, whose scope only a cluster knows.
fn is_cluster_scoped(name: &KindName) -> bool {
    name.guess().namespaced() == Some(false)
}

impl AccessBuilder<'_> {
    /// It comes first, so that the rules below need not repeat what it grants. `get` on `*` would include `nodes/proxy`
    /// and `pods/exec`, so nothing that is only looked at is ever read by its name.
    fn allow_the_look(&mut self) {
        let policies = self.policies;
        let takes_mentionable = |rule: &Collect| {
            rule.matcher.kinds.iter().chain(&rule.members).any(|name| is_mentionable(name.guess()))
                && !rule.ignores(Ignorable::Mentioned)
        };
        let looks = |rule: &Collect| rule.may_cascade() || takes_mentionable(rule);
        let looks_everywhere = |rule: &Collect| {
            rule.may_take(&Kind::of(known::NAMESPACE))
                || (takes_mentionable(rule) && rule.asks_about_unowned(Ignorable::Mentioned))
        };
        let (roles, why) = match () {
            () if policies.tolerated_unread.match_every_kind() || !policies.collect.iter().any(looks) => return,
            () if !self.wishes.namespaces.is_empty() && policies.collect.iter().any(looks_everywhere) => {
                (vec![None], "a Namespace may own an object anywhere, and what has no owner may be named from anywhere")
            }
            () => (self.roles_in_scope(), "any kind may go along with an object, or name it"),
        };
        let verbs: &[_] = if self.wishes.read_only { &["list"] } else { &["list", "watch"] };
        roles.into_iter().for_each(|role| self.permission(role, Objects::all("*", "*")).allow(verbs, why));
    }

    fn allow_reading(&mut self, row: &NeededRead) {
        let name = &row.kind;
        let verbs = &self.verbs_to_read(row);
        let why = &row.purpose.to_string();
        match row.lookup {
            Lookup::Scope | Lookup::InsideNamespace => self.allow_in_scope(name, &[], verbs, why),
            // Only an object with no owner is held from another namespace.
            Lookup::Cluster if matches!(row.when, When::WouldGo(used) if !may_take_unowned(self.policies, used)) => {
                self.allow_in_scope(name, &[], verbs, why);
            }
            Lookup::Cluster => self.allow(None, name, &[], verbs, why),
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
            Purpose::Owner(_) | Purpose::NamespaceMarks | Purpose::RunAbove | Purpose::RecycleBin(_) => true,
            // The body of a record is read by its name.
            Purpose::Releases(_) => true,

            _ => false,
        };
        // A run that deletes watches each whole list that it read. It repeats a read by name or by label instead.
        let watches = !self.wishes.read_only && !matches!(row.lookup, Lookup::ByName(_) | Lookup::Release(_));
        [gets.then_some("get"), Some("list"), watches.then_some("watch")].into_iter().flatten().collect()
    }

    fn allow_deleting(&mut self, row: &NeededRead) {
        if self.wishes.read_only {
            return;
        }
        let name = &row.kind;
        let (only, stamping_rule) = match row.purpose {
            Purpose::Collected(rule) => (rule.matcher.literal_names().unwrap_or_default(), Some(rule)),
            Purpose::Releases(rule) => (&[][..], Some(rule)),
            Purpose::Member(_) => (&[][..], None),
            Purpose::RecycleBin(_) if name.guess().is(known::VOLUME) => {
                return self.allow(None, name, &[], &["patch"], &row.purpose.to_string());
            }
            _ => return,
        };
        self.allow_in_scope(name, only, &["delete"], &row.purpose.to_string());
        if let Some(rule) = stamping_rule.filter(|rule| rule.trigger.is_unused_for()) {
            self.allow_in_scope(name, only, &["patch"], &format!("{} stamps what is unused", rule.name));
        }
        if let Some(rule) = stamping_rule.filter(|rule| rule.times_deploys() && name.guess().is(known::NAMESPACE)) {
            self.allow_in_scope(name, only, &["patch"], &format!("{} stamps the last deploy", rule.name));
        }
        if let Some(rule) = stamping_rule.filter(|rule| rule.notice.is_some()) {
            self.allow_in_scope(name, only, &["patch"], &format!("the notices of {}", rule.name));
        }
    }

    fn allow_archive(&mut self) {
        if !self.wishes.archive {
            return;
        }
        self.allow_resource_in_scope("", "pods/log", &["get"], "logs for --archive");
        if self.wishes.namespaces.is_empty() {
            let why = "--archive tells a dropped log from a sick node";
            self.allow(None, &KindName::of(known::NODE), &[], &["get"], why);
        }
    }

    /// Without `-n`, every Namespace can be read in any case.
    fn allow_seeing_a_pause(&mut self) {
        let home = PauseMark::HOME.to_owned();
        if !self.wishes.namespaces.is_empty() && !self.wishes.namespaces.contains(&home) {
            let objects = Objects { names: vec![home.clone()], ..Objects::all("", "namespaces") };
            self.permission(Some(home), objects).allow(&["get"], PAUSE);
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
            self.allow(role, name, only, verbs, why);
        }
    }

    fn allow_resource_in_scope(&mut self, group: &str, resource: &str, verbs: &[&'static str], why: &str) {
        for role in self.roles_in_scope() {
            self.permission(role, Objects::all(group, resource)).allow(verbs, why);
        }
    }

    /// Where kube-gc's own data has the kind, its plural is sure.
    fn allow(&mut self, role: Option<String>, name: &KindName, only: &[String], verbs: &[&'static str], why: &str) {
        let has_the_wildcard =
            |role: &Option<String>| self.access.get(role).is_some_and(|it| it.contains_key(&Objects::all("*", "*")));
        let mut verbs = verbs.to_vec();
        if has_the_wildcard(&None) || has_the_wildcard(&role) {
            verbs.retain(|verb| !["list", "watch"].contains(verb));
        }
        if verbs.is_empty() {
            return;
        }
        let policies = self.policies;
        let mut referrers = policies.references.all.iter().filter(|it| it.declared_by.is_none()).map(|it| &it.from);
        let builtin = policies.lifecycles.builtin_name(name.guess()).or(referrers.find(|it| it.same(name)));
        let kind = builtin.unwrap_or(name).guess();
        let objects = Objects { names: only.to_vec(), ..Objects::all(kind.group(), kind.plural()) };
        let permission = self.permission(role, objects);
        permission.allow(&verbs, why);
        permission.plural_guessed |= builtin.is_none() && name.plural_is_guessed();
    }

    fn permission(&mut self, role: Option<String>, objects: Objects) -> &mut Permission {
        self.access.entry(role).or_default().entry(objects).or_default()
    }
}
