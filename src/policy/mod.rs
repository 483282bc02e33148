//! Policies: from YAML to types that cannot be wrong, and the matching of objects against them.

mod compile;
mod document;
mod expression;
mod form;
mod globs;
mod lifecycle;
mod lint;
mod matcher;
mod problem;
#[cfg(test)]
mod properties;
mod rule;
mod scalars;
mod selector;
mod sources;
mod subject;
mod test_file;

use std::collections::BTreeSet;

pub use lifecycle::{Lifecycles, Nature};
pub use matcher::{Matcher, Miss};
pub use problem::{Problem, Problems};
pub use rule::{
    Collect, Guard, Ignorable, Link, OutcomeTtl, OwnerEntry, Per, Place, Preserve, Propagation, Scope, Threshold,
    Trigger,
};
pub use selector::Selector;
pub use sources::Source;
pub use subject::Subject;
pub use test_file::{ObjectName, PolicyTest};

use crate::object::{KindName, known};

/// Every loaded policy. Rules are sorted by name, so the order of files and rules changes nothing.
#[derive(Default)]
pub struct PolicySet {
    pub policy_count: usize,
    pub collect: Vec<Collect>,
    pub preserve: Vec<Preserve>,
    pub lifecycles: Lifecycles,
}

/// A set of policies with no mistakes, and the doubts about rules that can never fire.
pub struct Loaded {
    pub policies: PolicySet,
    pub warnings: Vec<Problem>,
}

/// Reads each `-p` argument. Any mistake refuses the whole set.
pub fn load(arguments: &[String]) -> Result<Loaded, Problems> {
    let mut problems = Problems::default();
    let sources = sources::gather(arguments, &mut problems);
    compile::policies(&sources, problems)
}

#[cfg(test)]
pub fn from_texts(texts: &[String]) -> PolicySet {
    let sources: Vec<_> = texts.iter().map(|text| Source { name: "test".into(), text: text.clone() }).collect();
    compile::policies(&sources, Problems::default()).map(|loaded| loaded.policies).unwrap()
}

pub fn policy_schema() -> serde_json::Value {
    form::schema_of::<document::PolicyDocument>("A kube-gc retention policy")
}

pub fn test_schema() -> serde_json::Value {
    form::schema_of::<test_file::TestDocument>("A kube-gc policy test")
}

impl PolicySet {
    pub fn matchers(&self) -> impl Iterator<Item = &Matcher> {
        self.collect.iter().map(|rule| &rule.matcher).chain(self.preserve.iter().map(|rule| &rule.matcher))
    }

    pub fn owner_entries(&self) -> impl Iterator<Item = &OwnerEntry> {
        self.collect.iter().flat_map(|rule| rule.trigger.owners())
    }

    pub fn collected_kinds(&self) -> impl Iterator<Item = &KindName> {
        self.collect.iter().flat_map(|rule| &rule.matcher.kinds)
    }

    /// The kinds that rules match or take as owners, with repeats.
    pub fn named_kinds(&self) -> impl Iterator<Item = &KindName> {
        self.matchers().flat_map(|matcher| &matcher.kinds).chain(self.owner_entries().flat_map(|entry| &entry.kinds))
    }

    pub fn names(&self, kind: known::Known) -> bool {
        self.named_kinds().any(|name| name.guess().is(kind))
    }

    /// Whether a verdict in one namespace can depend on what is counted in another, or on a cluster-scoped owner.
    pub fn looks_beyond_a_namespace(&self) -> bool {
        let global = |name: &KindName| {
            name.guess().namespaced() != Some(true) && self.lifecycles.builtin_name(name.guess()).is_none()
        };
        self.groupings().any(|per| per.iter().all(|per| *per == Per::Outcome)) || self.collected_kinds().any(global)
    }

    /// The `per` of each threshold and each `last`.
    fn groupings(&self) -> impl Iterator<Item = &[Per]> {
        let thresholds = self.collect.iter().filter_map(|rule| Some(&*rule.trigger.threshold()?.per));
        thresholds.chain(self.preserve.iter().filter_map(|rule| Some(&*rule.last.as_ref()?.per)))
    }

    /// The labels that planning asks for after matching is done.
    pub fn label_keys(&self) -> BTreeSet<&str> {
        let linking = self.owner_entries().flat_map(|entry| match &entry.link {
            Link::SameLabels(keys) => keys.as_slice(),
            Link::NameInLabel(key) => std::slice::from_ref(key),
            _ => &[],
        });
        let grouping = self.groupings().flatten().filter_map(|per| match per {
            Per::Label(key) => Some(key),
            _ => None,
        });
        linking.chain(grouping).map(String::as_str).collect()
    }
}
