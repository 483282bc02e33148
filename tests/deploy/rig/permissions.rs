//! RBAC as a set of single permissions, so that roles compare however their rules are grouped.

use std::collections::BTreeSet;

use serde_json::Value;

use super::render::{documents, items, text};
use crate::kube_gc;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Permission {
    /// `None` is everywhere.
    pub namespace: Option<String>,
    pub group: String,
    pub resource: String,
    /// `None` is any.
    pub name: Option<String>,
    pub verb: String,
}

impl Permission {
    fn covers(&self, other: &Self) -> bool {
        let any_or = |mine: &Option<String>, theirs| mine.is_none() || mine == theirs;
        let star_or = |mine: &String, theirs| mine == "*" || mine == theirs;
        any_or(&self.namespace, &other.namespace)
            && star_or(&self.group, &other.group)
            && star_or(&self.resource, &other.resource)
            && any_or(&self.name, &other.name)
            && self.verb == other.verb
    }
}

/// What `kube-gc rbac` asks for with these arguments.
#[track_caller]
pub fn needed(arguments: &str) -> BTreeSet<Permission> {
    let printed = kube_gc("rbac").words(arguments).succeeds().stdout;
    granted(&documents(&printed))
}

/// What the roles among these objects allow, less what a wider permission repeats.
pub fn granted(objects: &[Value]) -> BTreeSet<Permission> {
    let all: BTreeSet<_> = objects.iter().flat_map(of_role).collect();
    let is_repeated = |it: &Permission| all.iter().any(|wider| wider != it && wider.covers(it));
    all.iter().filter(|it| !is_repeated(it)).cloned().collect()
}

fn of_role(role: &Value) -> Vec<Permission> {
    let mut permissions = Vec::new();
    for rule in items(&role["rules"]) {
        let list = |key| items(&rule[key]).iter().map(|it| text(it).to_owned());
        let mut names: Vec<_> = list("resourceNames").map(Some).collect();
        if names.is_empty() {
            names.push(None);
        }
        for group in list("apiGroups") {
            for resource in list("resources") {
                for verb in list("verbs") {
                    permissions.extend(names.iter().map(|name| Permission {
                        namespace: role["metadata"]["namespace"].as_str().map(String::from),
                        group: group.clone(),
                        resource: resource.clone(),
                        name: name.clone(),
                        verb: verb.clone(),
                    }));
                }
            }
        }
    }
    permissions
}
