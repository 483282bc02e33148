//! Whether an object may go now, or get its notice, when little but the object itself has been read.
//!
//! The answer is no only for a cause that no further read can remove.

use super::guards::{Leaving, Strength, Veto};
use super::hold::{Hold, Obstacle};
use super::linked_owners::LinkedOwners;
use super::plan::Plan;
use super::timing::Timing;
use super::{expiry_marks, timers};
use crate::object::{KindName, Object, RunState, Time};
use crate::policy::{Collect, Link, OutcomeTtl, OwnerEntry, Trigger};
use crate::snapshot::{Id, Snapshot, Target};

/// What one rule may make of an object.
#[derive(PartialEq)]
enum Prospect {
    /// The rule does not take it now. Whether the rule applies may be unknown.
    NotDue,
    /// The rule surely applies, and is not due. So it overrules those of no higher priority.
    Waits,
    MayBeDue,
    /// A full plan would report it as `Undetermined`, or might stamp it. That must not go unseen.
    InDoubt,
}

/// For a rule that waits for owners which can only be in the namespace of their dependent.
pub fn owners_beside<'r>(snapshot: &Snapshot, rule: &'r Collect) -> Option<(&'r OutcomeTtl, &'r [OwnerEntry])> {
    let Trigger::AfterOwnerFinished { ttl, owners } = &rule.trigger else { return None };
    let are_namespaced = |kinds: &[KindName]| {
        kinds.iter().all(|name| snapshot.catalog.is_namespaced(&snapshot.catalog.kind_named(name)))
    };
    let is_beside = |entry: &OwnerEntry| {
        matches!(entry.link, Link::References | Link::SameLabels(_) | Link::NameInLabel(_) | Link::NameInAnnotation(_))
            && are_namespaced(&entry.kinds)
    };
    (are_namespaced(&rule.matcher.kinds) && owners.iter().all(is_beside)).then_some((ttl, owners))
}

/// Whether the owner may make a dependent due, or `Undetermined`. Other owners can change the outcome that counts.
pub fn has_ended_long_enough(owner: &Object, ttl: &OutcomeTtl, now: Time) -> bool {
    ttl.shortest().is_some_and(|shortest| match &owner.state {
        RunState::Finished(finish) => finish.at.plus(shortest).reached(now),
        RunState::Unfinished => false,
        RunState::Untimed(_) | RunState::Unknown(_) | RunState::NotARun => true,
    })
}

impl Plan<'_> {
    /// The snapshot must hold every finished owner of the rules that have [`owners_beside`].
    pub fn may_go_by_a_timer(&self, id: Id) -> bool {
        let prospects = self.world.matches(id).filter_map(|(target, doubt)| match target {
            Target::Collect(rule) if doubt.is_some() => Some((rule, Prospect::InDoubt)),
            Target::Collect(rule) => Some((rule, self.prospect(id, rule))),
            _ => None,
        });
        let prospects = Vec::from_iter(prospects);
        let priority = |rule: usize| self.policies().collect[rule].priority;
        let with = |wanted| prospects.iter().filter(move |(_, prospect)| *prospect == wanted).map(|(rule, _)| *rule);
        // At one priority the later time decides, and a rule with a long notice can be the later one.
        let is_overruled = |rule: usize| {
            let loses_a_tie = self.policies().collect[rule].notice.is_none();
            with(Prospect::Waits).any(|other| (priority(other), loses_a_tie) > (priority(rule), false))
        };
        let is_held =
            |rule| self.guards.vetoes(&self.world, id, rule, &LinkedOwners::default(), Leaving::All).iter().any(lasts);
        let is_marked_for_later = |rule: usize| {
            let horizon = self.policies().collect[rule].notice_horizon(self.world.now);
            let mark = expiry_marks::timer(&self.world, self.world.object(id));
            mark.is_ok_and(|mark| mark.is_some_and(|mark| !mark.due.reached(horizon)))
        };
        with(Prospect::InDoubt).next().is_some()
            || with(Prospect::MayBeDue).any(|rule| !is_overruled(rule) && !is_marked_for_later(rule) && !is_held(rule))
    }

    fn prospect(&self, id: Id, index: usize) -> Prospect {
        let world = &self.world;
        let rule = &self.policies().collect[index];
        let horizon = rule.notice_horizon(world.now);
        let may_be_due_if = |is_possible| if is_possible { Prospect::MayBeDue } else { Prospect::NotDue };
        if let Some((ttl, entries)) = owners_beside(world.snapshot, rule) {
            let has_ended = |owner| has_ended_long_enough(world.object(owner), ttl, horizon);
            return may_be_due_if(entries.iter().any(|entry| self.links.any_seen(world, id, entry, has_ended)));
        }
        match (&rule.trigger, timers::timing(world, &self.links, id, index)) {
            (Trigger::AfterOwnerFinished { .. }, _) => Prospect::MayBeDue,
            (_, Timing::Idle(_) | Timing::Unlinked) => Prospect::NotDue,
            (Trigger::Orphaned { min_age, .. }, _) => {
                may_be_due_if(world.object(id).created.is_none_or(|created| created.plus(*min_age).reached(horizon)))
            }
            // Scouting does not look into a Namespace, and no deploy is earlier than its creation.
            (Trigger::After { ttl, .. }, Timing::Unknown(doubt)) if doubt.is_for_lack_of_a_read() => {
                may_be_due_if(world.object(id).created.is_none_or(|created| ttl.after(created).reached(horizon)))
            }
            // Its stamp may have to be written, whenever it is due.
            (Trigger::Unused(_), _) => Prospect::InDoubt,
            // A run above that was not read can only put the time off.
            (_, Timing::Applies(timer)) if timer.due.reached(horizon) => Prospect::MayBeDue,
            (_, Timing::Applies(_)) => Prospect::Waits,
            (_, Timing::Untimed(_) | Timing::Unknown(_)) => Prospect::InDoubt,
        }
    }
}

/// Whether the veto stands against every timer, whatever else is read.
fn lasts(veto: &Veto) -> bool {
    match veto.hold {
        Hold::Terminating
        | Hold::MarkedKeep { .. }
        | Hold::Preserved(_)
        | Hold::SystemNamespace
        | Hold::Active
        | Hold::ActiveOwner(_)
        | Hold::GitOps
        | Hold::Cascade { obstacle: Obstacle::MarkedOrPreserved | Obstacle::Unfinished, .. } => true,
        Hold::UnknownOwner(_) => veto.strength == Strength::Firm,
        Hold::GitOpsMember(_)
        | Hold::DeleteHooks
        | Hold::StrayMember { .. }
        | Hold::InUse(_)
        | Hold::Managed
        | Hold::Mentioned(_)
        | Hold::Cascade { .. }
        | Hold::Undetermined(_) => false,
    }
}
