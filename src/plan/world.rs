//! A snapshot and the policies, with the look-ups that every step of planning shares.

use std::collections::{HashMap, HashSet};

use super::amendment::Amendment;
use super::graph::Graph;
use super::needs::Needs;
use super::own_ttl;
use crate::object::{Object, RunState, Time, known};
use crate::policy::{Matcher, PolicySet, Propagation, Scope, Trigger};
use crate::snapshot::{Doubt, Id, Snapshot, Target};

pub struct World<'a> {
    pub snapshot: &'a Snapshot,
    pub policies: &'a PolicySet,
    pub now: Time,
    pub graph: Graph,
    pub(super) needs: Needs<'a>,
    /// `None` in every plan that is shown or carried out.
    pub(super) amendment: Option<Amendment>,
    namespaces: HashMap<&'a str, Result<Option<Id>, Doubt>>,
    asking_for_a_time: HashSet<Id>,
}

impl<'a> World<'a> {
    pub(super) fn new(snapshot: &'a Snapshot, policies: &'a PolicySet) -> Self {
        let mut namespaces = HashMap::new();
        for home in snapshot.ids().filter_map(|id| snapshot.object(id).home()) {
            namespaces.entry(home).or_insert_with(|| snapshot.namespace(home));
        }
        let graph = Graph::new(snapshot, policies);
        let asking_for_a_time = own_ttl::affected(snapshot, &graph);
        let needs = Needs::of(policies);
        Self { snapshot, policies, now: snapshot.now, graph, needs, amendment: None, namespaces, asking_for_a_time }
    }

    /// Whether the object, or a run above it, has a TTL field or another cleaner's mark.
    pub fn asks_for_a_time(&self, id: Id) -> bool {
        self.asking_for_a_time.contains(&id)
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
        matches.iter().filter(|found| !self.is_dropped(found.target)).filter_map(move |found| {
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
            (Some(wanted), state) => Ok(state.outcome().is_some_and(|actual| wanted.includes(actual))),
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

    /// Whether it goes although a kind that may stand between it and something that must stay is forbidden.
    /// No printed role grants such a kind, and the default set and the post-delete hook must work under theirs.
    pub fn may_go_unchecked(&self, id: Id, rule: usize) -> bool {
        let (kind, rule) = (&self.object(id).kind, &self.policies.collect[rule]);
        let is_like_the_hook =
            matches!(rule.trigger, Trigger::Orphaned { .. }) && rule.matcher.literal_names().is_some();
        kind.is(known::POD)
            || kind.is(known::JOB)
            || self.policies.lifecycles.builtin_name(kind).is_some()
            || (!kind.is_custom() && rule.in_default_set && rule.trigger.follows_owner_references())
            || (!kind.is_custom() && is_like_the_hook)
    }

    /// Whether deleting it takes what is below it. A Namespace is emptied whatever the policy.
    pub fn cascades(&self, id: Id, rule: usize) -> bool {
        self.propagation(id, rule) != Propagation::Orphan || self.object(id).kind.is(known::NAMESPACE)
    }
}
