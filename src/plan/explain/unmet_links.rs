//! Finds links and references that lead nowhere. A slip in one makes everything look orphaned or unused.

use std::collections::HashSet;

use crate::object::Object;
use crate::plan::Plan;
use crate::policy::{BuiltinPolicy, Collect, Link};
use crate::snapshot::Target;

pub struct UnmetLink<'a> {
    /// `POLICY/RULE`. A reference belongs to no rule.
    pub rule: Option<&'a str>,
    pub message: String,
}

impl<'a> Plan<'a> {
    /// Each `sameLabels` that some of the rule's objects carry, and that none of its possible owners does.
    pub fn unmet_links(&self) -> Vec<UnmetLink<'a>> {
        let snapshot = self.snapshot();
        let mut unmet = Vec::new();
        let matching = |target| {
            let entries = snapshot.ids().map(|id| snapshot.entry(id));
            entries.filter(move |entry| entry.matches.iter().any(|found| found.target == target)).map(|it| &it.object)
        };
        // Beside a link to its release, an object is expected to have labels that no owner has.
        let is_of_a_release =
            |rule: &Collect| rule.trigger.owners().iter().any(|it| matches!(it.link, Link::HelmReleaseInLabel(_)));
        for rule in self.policies().collect.iter().filter(|rule| !is_of_a_release(rule)) {
            for entry in rule.trigger.owners() {
                let Link::SameLabels(keys) = &entry.link else { continue };
                let carries = |object: &Object| keys.iter().all(|key| object.labels.get(key).is_some());
                let owners = || matching(Target::Owner(entry.id));
                if !owners().any(carries)
                    && owners().next().is_some()
                    && matching(Target::Collect(rule.id)).any(carries)
                {
                    let kinds: Vec<_> = entry.kinds.iter().map(ToString::to_string).collect();
                    let message = format!(
                        "{} looks for owners by the labels [{}], but no {} has those labels, so it finds no owner; \
                         check sameLabels against the owners' labels",
                        rule.name,
                        keys.join(", "),
                        kinds.join(" or ")
                    );
                    unmet.push(UnmetLink { rule: Some(&rule.name), message });
                }
            }
        }
        unmet
    }

    /// Each declared reference whose kind has objects, in none of which its paths lead to a name.
    pub(super) fn references_that_find_nothing(&self) -> Vec<String> {
        let snapshot = self.snapshot();
        let references = &self.policies().references.all;
        if references.iter().all(|reference| reference.declared_by.is_none()) {
            return Vec::new();
        }
        let objects = || snapshot.ids().map(|id| snapshot.object(id));
        let kinds: HashSet<_> = objects().map(|object| &object.kind).collect();
        let found: HashSet<_> = objects().flat_map(|object| &object.usage.uses).map(|used| used.reference).collect();
        let unmet = references.iter().enumerate().filter(|(index, _)| !found.contains(index));
        let message = |(_, reference): (usize, &crate::policy::Reference)| {
            let policy = reference.declared_by.as_ref()?;
            let from = &reference.from;
            let to = &reference.to;
            // A built-in policy's paths are known to be right, and most workloads use only some of them.
            let is_built_in = BuiltinPolicy::ALL.iter().any(|builtin| builtin.name == policy);
            (kinds.contains(&snapshot.catalog.kind_named(from)) && !is_built_in).then(|| {
                format!("a reference in {policy} finds no name of a {to} in any {from}; check the path under at")
            })
        };
        unmet.filter_map(message).collect()
    }
}
