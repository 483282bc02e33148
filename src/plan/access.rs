//! Every request that a set of policies can lead to, worked out with no cluster. Mirrors `reads`.

use std::collections::{BTreeMap, BTreeSet};

use crate::object::{Kind, KindName, known};
use crate::policy::{Link, Nature, Place, PolicySet};

#[derive(Default)]
pub struct Wishes {
    /// From `-n`. Empty is the whole cluster.
    pub namespaces: Vec<String>,
    pub events: bool,
    pub archive: bool,
    pub read_only: bool,
}

/// Where a permission is needed: in one namespace, or (`None`) across the cluster.
pub type Where = Option<String>;

#[derive(Default)]
pub struct Need {
    pub verbs: BTreeSet<&'static str>,
    pub reasons: Vec<String>,
    pub plural_guessed: bool,
    /// Objects of the kind can go, so their manifests can be archived.
    can_go: bool,
}

/// What a permission is for.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Objects {
    pub group: String,
    pub resource: String,
    /// Empty is any.
    pub names: Vec<String>,
}

pub type Access = BTreeMap<Where, BTreeMap<Objects, Need>>;

struct Survey<'a> {
    policies: &'a PolicySet,
    wishes: &'a Wishes,
    access: Access,
}

pub fn needed(policies: &PolicySet, wishes: &Wishes) -> Access {
    let mut survey = Survey { policies, wishes, access: Access::new() };
    survey.rules();
    survey.owners();
    survey.guards();
    survey.users();
    survey.extras();
    survey.access
}

impl Survey<'_> {
    fn rules(&mut self) {
        for rule in &self.policies.collect {
            let why = format!("collected by {}", rule.name);
            for kind in &rule.matcher.kinds {
                match rule.matcher.literal_names() {
                    _ if self.wishes.read_only => self.named(kind, &["list"], &why),
                    None => self.named(kind, &["list", "delete"], &why),
                    Some(names) => {
                        self.named(kind, &["list"], &why);
                        self.some_of(kind, names, &["delete"], &why);
                    }
                }
            }
        }
        for rule in &self.policies.preserve {
            rule.matcher
                .kinds
                .iter()
                .for_each(|kind| self.named(kind, &["list"], &format!("preserved by {}", rule.name)));
        }
    }

    fn owners(&mut self) {
        for rule in &self.policies.collect {
            let why = format!("owners for {}", rule.name);
            for entry in rule.trigger.owners() {
                for name in &entry.kinds {
                    self.named(name, &["get", "list"], &why);
                    match &entry.link {
                        _ if name.guess().namespaced() == Some(false) => {
                            _ = self.add(None, name, &["get", "list"], &why)
                        }
                        Link::Named(place) => self.search(place, name, &["get", "list"], &why),
                        _ => {}
                    }
                }
                if let Link::HelmRelease(place) = &entry.link {
                    let why = format!("Helm's records for {} (only their metadata is asked for)", rule.name);
                    known::HELM_STORES
                        .into_iter()
                        .for_each(|store| self.search(place, &KindName::of(store), &["list"], &why));
                }
            }
        }
    }

    fn guards(&mut self) {
        let policies = self.policies;
        self.named(&KindName::of(known::NAMESPACE), &["get", "list"], "keep marks and namespace selectors");
        for kind in known::ALWAYS_SEEN {
            self.named(&KindName::of(kind), &["list"], "checked before an owner goes");
        }
        let maybe_global = |kind: &Kind| policies.may_be_cluster_scoped(kind);
        let anything_global = policies
            .collected_kinds()
            .map(KindName::guess)
            .any(|kind| maybe_global(kind) && !kind.is(known::NAMESPACE));
        for name in [known::POD, known::JOB].map(KindName::of).iter().chain(policies.lifecycles.kinds()) {
            match policies.lifecycles.nature(name.guess()) {
                Nature::Run => self.named(name, &["get", "list"], "an unfinished owner keeps what is below it"),
                _ if name.guess().namespaced() == Some(false) && !anything_global => {}
                _ => self.named(name, &["list"], "may stand between an owner and a pod"),
            }
        }
        if policies.collected_kinds().any(|name| name.guess().is(known::NAMESPACE)) {
            let verbs: &[_] = if self.wishes.archive { &["get", "list"] } else { &["list"] };
            self.everywhere("*", "*", verbs, "all that is in a Namespace is checked before it goes");
            for name in
                policies.named_kinds().filter(|name| maybe_global(name.guess()) && !name.guess().is(known::NAMESPACE))
            {
                self.add(None, name, &["list"], "a Namespace may own them");
            }
        }
    }

    fn users(&mut self) {
        let policies = self.policies;
        let takes_namespaces = policies.may_take_unowned(&Kind::of(known::NAMESPACE));
        for reference in &policies.references.all {
            let (user, used) = (reference.user(), reference.used());
            let why = match &reference.declared_by {
                Some(policy) => format!("references declared by {policy}"),
                // The cascade check has asked for these already.
                None if known::ALWAYS_SEEN.iter().any(|kind| user.guess().is(*kind)) => continue,
                None if reference.holds_owned => "their templates keep things in use".to_owned(),
                None if takes_namespaces || policies.may_take_unowned(used.guess()) => format!("may use a {used}"),
                None => continue,
            };
            if reference.crosses_namespaces {
                self.add(None, user, &["list"], &why);
            }
            // In the run's own scope, it can also go with an owner and be archived.
            if !reference.crosses_namespaces || self.wishes.archive {
                self.named(user, &["list"], &why);
            }
        }
    }

    fn extras(&mut self) {
        if self.wishes.archive {
            let needs = self.access.values_mut().flat_map(|needs| needs.values_mut());
            for need in needs.filter(|need| need.can_go && !need.verbs.contains("get")) {
                need.verbs.insert("get");
                need.reasons.push("manifests for --archive".into());
            }
            self.everywhere("", "pods/log", &["get"], "logs for --archive");
            if self.wishes.namespaces.is_empty() {
                self.add(None, &KindName::of(known::NODE), &["get"], "--archive tells a dropped log from a sick node");
            }
        }
        if self.wishes.events {
            self.everywhere("", "events", &["create"], "--events");
        }
    }

    fn places(&self) -> Vec<Where> {
        if self.wishes.namespaces.is_empty() {
            vec![None]
        } else {
            self.wishes.namespaces.iter().cloned().map(Some).collect()
        }
    }

    /// A kind that is read in the run's scope. With `-n`, cluster-scoped objects are not, but a
    /// Role can grant requests for its own Namespace by name.
    fn named(&mut self, name: &KindName, verbs: &[&'static str], why: &str) {
        self.some_of(name, &[], verbs, why);
    }

    /// As `named`, for only the objects with these names, if there are any.
    fn some_of(&mut self, name: &KindName, objects: &[String], verbs: &[&'static str], why: &str) {
        let is_namespace = name.guess().is(known::NAMESPACE);
        let can_go = !is_namespace || verbs.contains(&"delete");
        for place in self.places() {
            let by_name =
                |verb: &&'static str| if *verb == "list" && is_namespace && place.is_some() { "get" } else { *verb };
            let verbs: Vec<_> = verbs.iter().map(by_name).collect();
            if place.is_none() || is_namespace || name.guess().namespaced() != Some(false) {
                self.add_some(place, name, objects, &verbs, why).can_go |= can_go;
            }
        }
    }

    fn search(&mut self, place: &Place, name: &KindName, verbs: &[&'static str], why: &str) {
        let whole_cluster = self.wishes.namespaces.is_empty();
        self.add(place.namespace.clone().filter(|_| !whole_cluster), name, verbs, why);
    }

    fn add(&mut self, place: Where, name: &KindName, verbs: &[&'static str], why: &str) -> &mut Need {
        self.add_some(place, name, &[], verbs, why)
    }

    fn add_some(
        &mut self,
        place: Where,
        name: &KindName,
        names: &[String],
        verbs: &[&'static str],
        why: &str,
    ) -> &mut Need {
        let mut referrers =
            self.policies.references.all.iter().filter(|it| it.declared_by.is_none()).map(|it| &it.from);
        let builtin = self.policies.lifecycles.builtin_name(name.guess()).or(referrers.find(|it| it.same(name)));
        let kind = builtin.unwrap_or(name).guess();
        let objects = Objects { group: kind.group().into(), resource: kind.plural().into(), names: names.to_vec() };
        let need = self.grant(place, objects, verbs, why);
        need.plural_guessed |= builtin.is_none() && name.plural_is_guessed();
        need
    }

    fn everywhere(&mut self, group: &str, resource: &str, verbs: &[&'static str], why: &str) {
        for place in self.places() {
            self.grant(
                place,
                Objects { group: group.into(), resource: resource.into(), names: Vec::new() },
                verbs,
                why,
            );
        }
    }

    fn grant(&mut self, place: Where, objects: Objects, verbs: &[&'static str], why: &str) -> &mut Need {
        let need = self.access.entry(place).or_default().entry(objects).or_default();
        need.verbs.extend(verbs);
        if !need.reasons.iter().any(|reason| reason == why) {
            need.reasons.push(why.to_owned());
        }
        need
    }
}
