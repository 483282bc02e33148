//! Permissions, in the shape in which RBAC grants them.

use std::collections::{BTreeMap, BTreeSet};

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
    pub(super) fn all(group: &str, resource: &str) -> Self {
        Self { group: group.into(), resource: resource.into(), names: Vec::new() }
    }
}

impl Permission {
    pub(super) fn allow(&mut self, verbs: &[&'static str], why: &str) {
        self.verbs.extend(verbs);
        if !self.reasons.iter().any(|reason| reason == why) {
            self.reasons.push(why.to_owned());
        }
    }
}
