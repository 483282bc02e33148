//! Which rules match an object. The snapshot has tested all that needs only the object, and this tests the rest.

use super::Facts;
use crate::object::{Object, RunState};
use crate::plan::Amendment;
use crate::policy::{Collect, Matcher, PreserveId, Scope};
use crate::snapshot::{Cause, Consequence, Doubt, Id, Target};

impl<'a> Facts<'a> {
    /// The collect rules that match the object, and with a doubt those that might.
    pub fn collect_rules(&self, id: Id) -> impl Iterator<Item = (&'a Collect, Option<Doubt>)> {
        self.matches(id).filter_map(|(target, doubt)| match target {
            Target::Collect(rule) => Some((&self.policies.collect[rule], doubt)),
            _ => None,
        })
    }

    /// The same, for preserve rules.
    pub fn preserve_rules(&self, id: Id) -> impl Iterator<Item = (PreserveId, Option<Doubt>)> {
        self.matches(id).filter_map(|(target, doubt)| match target {
            Target::Preserve(rule) => Some((rule, doubt)),
            _ => None,
        })
    }

    fn matches(&self, id: Id) -> impl Iterator<Item = (Target, Option<Doubt>)> {
        let entry = self.snapshot.entry(id);
        let object = self.object(id);
        let matches = if self.snapshot.in_scope(object) { &entry.matches[..] } else { &[] };
        matches.iter().filter(|found| !self.is_dropped(found.target)).filter_map(move |found| {
            let (_, scope, matcher) = self.rule(found.target)?;
            let collects = matches!(found.target, Target::Collect(_));
            let doubt = match (self.rest_of_match(object, scope, matcher), &found.doubt) {
                (Ok(false), _) => return None,
                (Err(doubt), _) => Some(doubt),
                (Ok(true), Some(doubt)) => Some(doubt.so(Consequence::RuleCannotBeApplied(found.target))),
                // Only a cluster shows that a custom kind is cluster-scoped, so loading cannot refuse this.
                (Ok(true), None) if collects && object.home().is_none() && !matcher.is_narrowed() => {
                    Some(Cause::RuleTooWide { rule: found.target, kind: object.kind.clone() }.into())
                }
                (Ok(true), None) => None,
            };
            Some((found.target, doubt))
        })
    }

    /// A rule's name, scope and match. An `owners` entry is no rule.
    pub fn rule(&self, target: Target) -> Option<(&'a str, &'a Scope, &'a Matcher)> {
        match target {
            Target::Collect(id) => Some(&self.policies.collect[id]).map(|it| (&*it.name, &*it.scope, &it.matcher)),
            Target::Preserve(id) => Some(&self.policies.preserve[id]).map(|it| (&*it.name, &*it.scope, &it.matcher)),
            Target::Owner(_) => None,
        }
    }

    /// Whether the object's Namespace passes the policy's `namespaces.selector`.
    pub fn selected(&self, object: &Object, scope: &Scope) -> Result<bool, Doubt> {
        if scope.selector.is_none() || object.home().is_none() {
            return Ok(true);
        }
        self.snapshot.selected(scope, self.namespace_of(object))
    }

    fn rest_of_match(&self, object: &Object, scope: &Scope, matcher: &Matcher) -> Result<bool, Doubt> {
        let outcome = match (matcher.outcome, &object.state) {
            (None, _) => Ok(true),
            (Some(_), RunState::Unknown(why)) => Err(self.snapshot.doubt_about_state(object, why)),
            (Some(wanted), state) => Ok(state.outcome().is_some_and(|actual| wanted.includes(actual))),
        };
        match (self.selected(object, scope), outcome) {
            (Ok(false), _) | (_, Ok(false)) => Ok(false),
            (selected, outcome) => selected.and(outcome),
        }
    }

    fn is_dropped(&self, target: Target) -> bool {
        matches!(self.assumptions.amendment, Some(Amendment::DropPreserve(rule)) if target == Target::Preserve(rule))
    }
}
