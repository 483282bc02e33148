//! A snapshot and the policies, with the look-ups that every step of planning shares.

use std::collections::HashMap;

use super::graph::Graph;
use crate::object::{Object, RunState, Time, known};
use crate::policy::{Matcher, PolicySet, Propagation, Scope};
use crate::snapshot::{Doubt, Id, Snapshot, Target};

pub struct World<'a> {
    pub snapshot: &'a Snapshot,
    pub policies: &'a PolicySet,
    pub now: Time,
    pub graph: Graph,
    namespaces: HashMap<&'a str, Result<Option<Id>, Doubt>>,
}

impl<'a> World<'a> {
    pub(super) fn new(snapshot: &'a Snapshot, policies: &'a PolicySet) -> Self {
        let mut namespaces = HashMap::new();
        for home in snapshot.ids().filter_map(|id| snapshot.object(id).home()) {
            namespaces.entry(home).or_insert_with(|| snapshot.namespace(home));
        }
        Self { snapshot, policies, now: snapshot.now, graph: Graph::new(snapshot, policies), namespaces }
    }

    pub fn object(&self, id: Id) -> &'a Object {
        self.snapshot.object(id)
    }

    /// The Namespace that the object is in, or is.
    pub fn namespace_of(&self, object: &Object) -> &Result<Option<Id>, Doubt> {
        object.home().and_then(|home| self.namespaces.get(home)).unwrap_or(&Ok(None))
    }

    /// The collect and preserve rules that match the object, or might.
    pub fn matches(&self, id: Id) -> impl Iterator<Item = (Target, Option<Doubt>)> {
        let (entry, object) = (self.snapshot.entry(id), self.object(id));
        let matches = if self.snapshot.in_scope(object) { &entry.matches[..] } else { &[] };
        matches.iter().filter_map(move |found| {
            let (name, scope, matcher) = self.rule(found.target)?;
            let collects = matches!(found.target, Target::Collect(_));
            let doubt = match (self.rest_of_match(object, scope, matcher), &found.doubt) {
                (Ok(false), _) => return None,
                (Err(doubt), _) => Some(doubt),
                (Ok(true), Some(doubt)) => Some(format!("{name} cannot be applied: {doubt}").into()),
                // Only a cluster shows that a custom kind is cluster-scoped, so loading cannot refuse this.
                (Ok(true), None) if collects && object.home().is_none() && !matcher.is_narrowed() => {
                    Some(format!("{} is cluster-scoped, so {name} needs selector, names or where", object.kind).into())
                }
                (Ok(true), None) => None,
            };
            Some((found.target, doubt))
        })
    }

    /// A rule's name, scope and match. An `owners` entry is no rule.
    pub fn rule(&self, target: Target) -> Option<(&'a str, &'a Scope, &'a Matcher)> {
        match target {
            Target::Collect(index) => self.policies.collect.get(index).map(|r| (&*r.name, &*r.scope, &r.matcher)),
            Target::Preserve(index) => self.policies.preserve.get(index).map(|r| (&*r.name, &*r.scope, &r.matcher)),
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
            (Some(_), RunState::Unknown(doubt)) => Err(doubt.clone()),
            (Some(wanted), state) => Ok(state.finish().is_some_and(|finish| wanted.includes(finish.outcome))),
        };
        match (self.selected(object, scope), outcome) {
            (Ok(false), _) | (_, Ok(false)) => Ok(false),
            (selected, outcome) => selected.and(outcome),
        }
    }

    /// An explicit Background or Foreground would strip an `orphan` finalizer, so that wins.
    pub fn propagation(&self, id: Id, rule: usize) -> Propagation {
        if self.object(id).has_orphan_finalizer { Propagation::Orphan } else { self.policies.collect[rule].propagation }
    }

    /// Whether deleting it takes what is below it. A Namespace is emptied whatever the policy.
    pub fn cascades(&self, id: Id, rule: usize) -> bool {
        self.propagation(id, rule) != Propagation::Orphan || self.object(id).kind.is(known::NAMESPACE)
    }
}
