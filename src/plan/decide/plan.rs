//! A plan, and what it says of each object and each rule.

use std::collections::HashMap;

use super::guards::{Guards, Leaving, Veto};
use super::hold::Hold;
use super::linked_owners::LinkedOwners;
use super::links::Links;
use super::removal::{Going, Removal};
use super::timers;
use super::timing::Timing;
use super::verdict::Verdict;
use super::world::World;
use crate::object::{Object, Time};
use crate::policy::{Matcher, PolicySet, Propagation, Scope};
use crate::snapshot::{Id, Role, Snapshot, Target};

/// The verdicts on one snapshot under one set of policies. It does not change once it is made, and its ids are that
/// snapshot's.
pub struct Plan<'a> {
    pub(super) world: World<'a>,
    pub(super) links: Links<'a>,
    pub(super) guards: Guards,
    pub(super) verdicts: Vec<Option<Verdict>>,
    pub(super) removal: Removal,
    /// What goes, and also what might have gone if every read had worked. Thresholds count by this.
    pub(super) discounted: Removal,
    /// For each collect rule, the objects that it would take if nothing were in its way.
    pub(super) wanted: Vec<Vec<Id>>,
    pub(super) in_use: Vec<HeldByUsers>,
    /// For an object with a request, those that must not go unless it does, as it is or takes along their user.
    pub(super) used: HashMap<Id, Vec<Id>>,
    /// How many objects each collect rule matched.
    pub(super) collected: Vec<usize>,
    pub(super) counts: Vec<Count>,
}

/// What one threshold counted.
pub struct Count {
    pub rule: usize,
    pub max: usize,
    pub target: usize,
    /// The finished objects that match and are not terminating, whether or not they go.
    pub groups: Vec<Vec<Id>>,
}

/// An object that a timer has made due, and that its referrers hold, or those of something below it.
pub(super) struct HeldByUsers {
    pub id: Id,
    pub without_them: Without,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Without {
    Goes,
    /// Only a doubt would still keep it.
    MightGo,
    AnotherGuardHolds,
}

impl<'a> Plan<'a> {
    pub fn snapshot(&self) -> &'a Snapshot {
        self.world.snapshot
    }

    pub fn policies(&self) -> &'a PolicySet {
        self.world.policies
    }

    /// `None` when no collect rule matched the object, and it does not go with an owner.
    pub fn verdict(&self, id: Id) -> Option<&Verdict> {
        self.verdicts[id.index()].as_ref()
    }

    pub fn verdicts(&self) -> impl Iterator<Item = (Id, &Verdict)> {
        self.snapshot().ids().filter_map(|id| Some((id, self.verdict(id)?)))
    }

    pub fn deletes(&self, id: Id) -> bool {
        self.verdict(id).is_some_and(Verdict::deletes)
    }

    /// Whether it goes, and does not orphan what is below it.
    pub fn takes_dependents(&self, id: Id) -> bool {
        self.removal.cascades(id)
    }

    /// Whether deleting the object by this rule would take what is below it.
    pub fn cascades(&self, id: Id, rule: usize) -> bool {
        self.world.cascades(id, rule)
    }

    /// What each collect rule that matches the object makes of it.
    pub fn timings(&self, id: Id) -> Vec<(usize, Timing)> {
        let collecting = self.world.matches(id).filter_map(|(target, doubt)| match target {
            // Its release is judged in its place. Without it, Helm could no longer remove the members.
            Target::Collect(_) if self.snapshot().has_role(id, Role::NewestRecord) => None,
            Target::Collect(rule) => Some((rule, doubt)),
            _ => None,
        });
        let time = |(rule, doubt): (usize, Option<_>)| {
            (rule, doubt.map_or_else(|| timers::timing(&self.world, &self.links, id, rule), Timing::Unknown))
        };
        collecting.map(time).collect()
    }

    /// Every guard that holds the object against the rule, in order.
    pub fn holds(&self, id: Id, rule: usize) -> Vec<Hold> {
        self.vetoes(id, rule).into_iter().map(|veto| veto.hold).collect()
    }

    /// Whether its own state, or that of its Namespace or of an owner, is not known. Other doubts are of what would
    /// go with it, or of what may use it.
    pub fn is_itself_in_doubt(&self, id: Id) -> bool {
        self.guards.own.doubt(&self.world, id).is_some()
    }

    pub(super) fn vetoes(&self, id: Id, rule: usize) -> Vec<Veto> {
        self.vetoes_now(id, rule, &timers::timing(&self.world, &self.links, id, rule).into_owners())
    }

    /// Every veto against the rule, with the users that go so far left out.
    pub(super) fn vetoes_now(&self, id: Id, rule: usize, linked: &LinkedOwners) -> Vec<Veto> {
        self.guards.vetoes(&self.world, id, rule, linked, Leaving::These(&|user| self.removal.goes(user)))
    }

    /// When the last preserve rule that holds the object runs out, if all of them do.
    pub fn preserved_until(&self, id: Id) -> Option<Time> {
        self.guards.own.preserved.until(id)
    }

    /// How many objects each preserve rule matched.
    pub fn preserved_counts(&self) -> &[usize] {
        &self.guards.own.preserved.matched
    }

    /// How many objects each collect rule matched.
    pub fn collected_counts(&self) -> &[usize] {
        &self.collected
    }

    pub fn threshold_counts(&self) -> &[Count] {
        &self.counts
    }

    /// A rule's name, scope and match. An `owners` entry is no rule.
    pub fn rule(&self, target: Target) -> Option<(&'a str, &'a Scope, &'a Matcher)> {
        self.world.rule(target)
    }

    /// The indices of the preserve rules that match the object, or might.
    pub fn preserve_rules_matching(&self, id: Id) -> impl Iterator<Item = usize> {
        self.world.matches(id).filter_map(|(target, _)| match target {
            Target::Preserve(rule) => Some(rule),
            _ => None,
        })
    }

    /// Whether the object's Namespace is known to fail the policy's `namespaces.selector`.
    pub fn fails_namespace_selector(&self, object: &Object, scope: &Scope) -> bool {
        self.world.selected(object, scope) == Ok(false)
    }

    /// What a delete by this rule must ask of Kubernetes.
    pub fn propagation(&self, id: Id, rule: usize) -> Propagation {
        self.world.propagation(id, rule)
    }

    pub(super) fn going(&self, id: Id, rule: usize) -> Going {
        Going { id, cascades: self.cascades(id, rule) }
    }
}
