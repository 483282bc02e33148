//! What follows from the deletions of a plan.

use super::Whereabouts;
use crate::object::{Object, RunState, known};
use crate::plan::facts::{Going, Removal, closure};
use crate::plan::{Decision, Plan, Unit, WhyDeleted};
use crate::snapshot::{Id, IdMap};

impl Plan<'_> {
    /// It goes by a rule of its own, or as a member of a Helm release. Kubernetes would remove neither by itself.
    pub fn is_due(&self, id: Id) -> bool {
        self.verdict(id)
            .is_some_and(|it| it.is_due() || matches!(it.decision(), Decision::Delete(WhyDeleted::WithRelease(_))))
    }

    /// The Helm release that is due, and of which the object is a member or a part.
    pub fn due_release_of(&self, id: Id) -> Option<Id> {
        self.facts.graph.members.release_of(id).filter(|release| self.is_due(*release))
    }

    /// Whether it goes, and does not orphan what is below it.
    pub fn takes_dependents(&self, id: Id) -> bool {
        self.solution.removal.cascades(id)
    }

    pub(in crate::plan) fn carrier(&self, id: Id) -> Option<Id> {
        self.solution.removal.carrier(&self.facts.graph, id)
    }

    /// The owner that takes the object along, the one that takes that, and so on.
    pub fn carriers(&self, id: Id) -> impl Iterator<Item = Id> {
        closure([id], |id| self.carrier(id).into_iter()).into_iter().filter(move |other| *other != id)
    }

    /// Whether the same would go if the object had no request of its own.
    pub(in crate::plan) fn would_follow_an_owner(&self, id: Id) -> bool {
        self.takes_dependents(id)
            && self.due_release_of(id).is_none()
            && Unit::of(self.facts.object(id)).is_known_to_kubernetes()
            && self.carrier(id).is_some()
    }

    /// A controller may start a missing child again, as a failed TrainJob does its JobSet, so a due run
    /// other than a pod is not deleted ahead of an owner that takes it anyway.
    pub(in crate::plan) fn is_left_to_its_owner(&self, id: Id) -> bool {
        let object = self.facts.object(id);
        object.state != RunState::NotARun
            && !object.kind.is(known::POD)
            && self.is_due(id)
            && self.would_follow_an_owner(id)
            && self.carrier(id).is_some_and(|carrier| Unit::of(self.facts.object(carrier)) != Unit::Namespace)
    }

    /// What goes along when only these objects are deleted, each by its verdict's rule.
    pub fn followers(&self, deleted: impl IntoIterator<Item = Id>) -> Vec<Id> {
        let going = |id| Going { id, cascades: self.verdict(id).is_none_or(|it| self.cascades(id, it.rule())) };
        let followers = Removal::default().remove(&self.facts.graph, deleted.into_iter().map(going));
        followers
            .into_iter()
            .map(|follower| follower.id)
            .filter(|id| !self.facts.graph.members.is_a_part(*id))
            .collect()
    }

    /// For an object that is not in the snapshot.
    pub fn takes_along(&self, object: &Object) -> bool {
        let existing = object.owners.iter().filter_map(|owner| match self.whereabouts(object, owner) {
            Whereabouts::Gone => None,
            Whereabouts::Found(id) => Some(Some(id)),
            Whereabouts::Failed(_) | Whereabouts::NotRead => Some(None),
        });
        let namespace = object.namespace().and_then(|name| self.snapshot().namespace(name).ok().flatten());
        namespace.is_some_and(|id| self.deletes(id)) || self.solution.removal.first_if_all_cascade(existing).is_some()
    }

    /// For each request, the due objects that must wait for it, because it removes one of their users.
    pub fn waiting_for_users(&self) -> IdMap<Vec<Id>> {
        let above = |id| self.facts.graph.above(id);
        let has_a_request = |id| self.is_due(id) && !self.is_left_to_its_owner(id);
        let carriers = |id| above(id).filter(move |it| !has_a_request(id) && self.solution.removal.goes(*it));
        let mut waiting = IdMap::<Vec<Id>>::default();
        for (id, verdict) in self.verdicts().filter(|(id, _)| self.is_due(*id)) {
            // A member goes before its release and its Namespace, whichever of its users those take.
            let comes_later = |other| self.due_release_of(id).is_some() && above(id).any(|it| it == other);
            let requests = closure(self.facts.case(id, verdict.rule()).users_in_the_way(), carriers).into_iter();
            let earlier = requests.filter(|other| *other != id && self.is_due(*other) && !comes_later(*other));
            earlier.for_each(|request| waiting.entry(request).or_default().push(id));
        }
        waiting
    }
}
