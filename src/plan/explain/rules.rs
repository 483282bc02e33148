//! What each rule makes of an object.

use crate::object::Object;
use crate::plan::{Plan, Timing, triggers};
use crate::policy::{CollectId, Matcher, PreserveId, Scope};
use crate::snapshot::{Id, Target};

impl<'a> Plan<'a> {
    /// For each collect rule that matches the object.
    pub fn timings(&self, id: Id) -> Vec<(CollectId, Timing)> {
        triggers::timings(&self.facts, id)
    }

    /// For a release's newest record: the release, which is judged in its place, and the rules that match the record in vain.
    pub fn judged_in_its_place(&self, id: Id) -> Option<(Id, Vec<CollectId>)> {
        let members = &self.facts.graph.members;
        let release = members.release_of(id).filter(|_| members.stands_for_its_unit(id))?;
        Some((release, self.facts.collect_rules(id).map(|(rule, _)| rule.id).collect()))
    }

    /// Whether deleting the object by this rule would take what is below it.
    pub fn cascades(&self, id: Id, rule: CollectId) -> bool {
        self.facts.case(id, rule).cascades()
    }

    /// A rule's name, scope and match. An `owners` entry is no rule.
    pub fn rule(&self, target: Target) -> Option<(&'a str, &'a Scope, &'a Matcher)> {
        self.facts.rule(target)
    }

    /// The collect rules, and then the preserve rules.
    pub fn all_rules(&self) -> impl Iterator<Item = Target> {
        let collect = self.policies().collect.iter().map(|rule| Target::Collect(rule.id));
        collect.chain(self.policies().preserve.iter().map(|rule| Target::Preserve(rule.id)))
    }

    /// Those that match the object, or might.
    pub fn preserve_rules_matching(&self, id: Id) -> impl Iterator<Item = PreserveId> {
        self.facts.preserve_rules(id).map(|(rule, _)| rule)
    }

    pub fn matched_by_preserve_rule(&self, rule: PreserveId) -> usize {
        self.facts.preserved.matched.get(&rule).copied().unwrap_or(0)
    }

    /// Whether the object's Namespace is known to fail the policy's `namespaces.selector`.
    pub fn fails_namespace_selector(&self, object: &Object, scope: &Scope) -> bool {
        self.facts.selected(object, scope) == Ok(false)
    }
}
