//! What follows from the deletions of a plan.

use std::collections::HashSet;

use super::Plan;
use super::graph::closure;
use super::linked_owners::Question;
use super::removal::{Going, Removal};
use super::verdict::{Verdict, WhyDeleted};
use crate::object::{RunState, known};
use crate::snapshot::{Id, Match, Target};

impl Plan<'_> {
    /// As a token Secret names its ServiceAccount.
    pub fn names_its_user(&self, id: Id) -> bool {
        self.world.object(id).usage.uses.iter().any(|used| self.policies().references.all[used.reference].is_reversed)
    }

    /// It goes by a rule of its own, or as a member of a Helm release. Kubernetes would remove neither by itself.
    pub fn is_due(&self, id: Id) -> bool {
        self.verdict(id)
            .is_some_and(|it| it.is_due() || matches!(it, Verdict::Delete { why: WhyDeleted::WithRelease(_), .. }))
    }

    /// The Helm release that is due, and of which the object is a member or a record.
    pub fn due_release_of(&self, id: Id) -> Option<Id> {
        self.world.graph.release(id).filter(|release| self.is_due(*release))
    }

    /// A controller may start a missing child again, as a failed TrainJob does its JobSet, so a due run
    /// other than a pod is not deleted ahead of an owner that takes it anyway.
    pub fn is_left_to_its_owner(&self, id: Id) -> bool {
        let object = self.world.object(id);
        let carrier = || self.removal.carrier(&self.world.graph, id);
        object.state != RunState::NotARun
            && object.release().is_none()
            && !object.kind.is(known::POD)
            && self.is_due(id)
            && self.takes_dependents(id)
            && self.due_release_of(id).is_none()
            && carrier().is_some_and(|carrier| !self.world.object(carrier).kind.is(known::NAMESPACE))
    }

    /// Whether the same would go if the object had no request of its own.
    pub fn would_follow_an_owner(&self, id: Id) -> bool {
        self.takes_dependents(id)
            && self.due_release_of(id).is_none()
            && self.world.object(id).release().is_none()
            && self.removal.carrier(&self.world.graph, id).is_some()
    }

    /// Whether all its owners go, and take it along.
    pub fn follows_its_owners(&self, id: Id) -> bool {
        let graph = &self.world.graph;
        self.removal.carrier(graph, id).is_some_and(|carrier| graph.owners(id).any(|owner| owner == carrier))
    }

    /// The due objects that were in use by this one, or by something that goes with it.
    pub fn used_by(&self, id: Id) -> impl Iterator<Item = Id> {
        self.used.get(&id).into_iter().flatten().copied()
    }

    pub fn may_have_linked_owners(&self, id: Id) -> bool {
        let has_owners = |found: &Match| match found.target {
            Target::Collect(rule) => !self.policies().collect[rule].trigger.owners().is_empty(),
            _ => false,
        };
        self.snapshot().entry(id).matches.iter().any(has_owners)
    }

    /// The owners that the object's timers found.
    pub fn linked_owners(&self, id: Id) -> Vec<Id> {
        self.timings(id).into_iter().flat_map(|(_, timing)| timing.into_owners().all().to_vec()).collect()
    }

    /// The same, with only one of those that have no request and are tied to the same others.
    pub fn linked_owners_that_must_wait(&self, id: Id) -> Vec<Id> {
        let telling = |all: &[Id]| {
            let mut seen = HashSet::new();
            let ties = |owner| Vec::from_iter(self.above(owner).chain(self.used_by(owner)));
            all.iter().copied().filter(|owner| self.is_due(*owner) || seen.insert(ties(*owner))).collect()
        };
        let owners = self.timings(id).into_iter().map(|(_, timing)| timing.into_owners());
        owners.flat_map(|owners| owners.witnesses(Question::WhatMustWait, telling).to_vec()).collect()
    }

    /// The due runs that go by this object's request. What is below another request is left to that one.
    pub fn runs_left_to(&self, id: Id) -> Vec<Id> {
        let graph = &self.world.graph;
        let removal = &self.removal;
        let has_no_request = |dependent: &Id| !self.is_due(*dependent) || self.is_left_to_its_owner(*dependent);
        let follows = |dependent: &Id| removal.carrier(graph, *dependent).is_some() && has_no_request(dependent);
        if graph.below(id).next().is_none() {
            return Vec::new();
        }
        let mut ids =
            closure([id], |owner| graph.below(owner).filter(move |_| removal.cascades(owner)).filter(follows));
        ids.retain(|other| *other != id && self.is_left_to_its_owner(*other));
        ids
    }

    /// What Kubernetes removes after these objects are deleted, each by its verdict's rule.
    pub fn followers(&self, deleted: impl IntoIterator<Item = Id>) -> Vec<Id> {
        let cascades = |id| self.verdict(id).is_none_or(|verdict| self.world.cascades(id, verdict.rule()));
        let going: Vec<_> = deleted.into_iter().map(|id| Going { id, cascades: cascades(id) }).collect();
        let is_a_record = |id| self.snapshot().part(id).is_some_and(|part| part.role.is_a_record());
        Removal::new(self.snapshot().len())
            .remove(&self.world.graph, &going)
            .into_iter()
            .map(|follower| follower.id)
            .filter(|id| !is_a_record(*id))
            .collect()
    }

    /// The owner that takes the object along, the one that takes that, and so on.
    pub fn carriers(&self, id: Id) -> impl Iterator<Item = Id> {
        let ids = closure([id], |id| self.removal.carrier(&self.world.graph, id).into_iter());
        ids.into_iter().filter(move |other| *other != id)
    }

    /// The object, and all whose deletion could take it along.
    pub fn with_all_above(&self, id: Id) -> Vec<Id> {
        closure([id], |id| self.world.graph.above(id))
    }
}
