//! What one collect rule makes of an object that it matches, before any guard is asked.

use super::basis::{Basis, Ending, OwnTtl};
use super::linked_owners::LinkedOwners;
use super::verdict::{Verdict, WhyDeleted, WhyKept};
use crate::object::{Due, Object, Outcome, Time, Ttl};
use crate::policy::OutcomeTtl;
use crate::snapshot::{Cause, Doubt};

pub enum Timing {
    Applies(Timer),
    /// The trigger does not apply, or is a threshold.
    Idle(WhyKept),
    /// The rule's `owners` do not link the object.
    Unlinked,
    /// It would count from a finish that records no time.
    Untimed(Doubt),
    Unknown(Doubt),
}

pub struct Timer {
    pub due: Due,
    pub(super) basis: Basis,
    /// Those that the rule's `owners` found.
    pub(super) owners: LinkedOwners,
}

impl Timing {
    pub(super) fn due(due: Due, basis: Basis) -> Self {
        Self::Applies(Timer::new(due, basis))
    }

    /// By the TTL for the outcome, counted from the ending, or from `not_before` if that is later.
    pub(super) fn after(ending: Ending, outcome: Outcome, ttl: &OutcomeTtl, not_before: Option<Time>) -> Self {
        match (ttl.of(outcome), ending) {
            (None, _) => Self::Idle(WhyKept::NoTtlForOutcome(Box::new(ending))),
            (Some(ttl), Ending::Own(finish) | Ending::Owner(_, finish)) => {
                Self::due(ttl.after(not_before.map_or(finish.at, |time| time.max(finish.at))), Basis::Ended(ending))
            }
            (Some(Ttl::Never), _) => Self::due(Due::Never, Basis::Ended(ending)),
            (Some(_), Ending::OwnUntimed(outcome)) => Self::Untimed(Cause::NoFinishTime(outcome).into()),
            (Some(_), Ending::OwnerUntimed(owner)) => Self::Untimed(Cause::OwnerHasNoFinishTime(owner).into()),
        }
    }

    pub(super) fn into_owners(self) -> LinkedOwners {
        match self {
            Self::Applies(timer) => timer.owners,
            _ => LinkedOwners::default(),
        }
    }
}

impl Timer {
    pub(super) fn new(due: Due, basis: Basis) -> Self {
        Self { due, basis, owners: LinkedOwners::default() }
    }

    /// The field or mark for which `deferToOwnTTL` has put it off.
    pub fn deferred_to(&self) -> Option<&OwnTtl> {
        match &self.basis {
            Basis::Deferred(deferral) => Some(&deferral.to),
            _ => None,
        }
    }

    /// The mark of another cleaner that has set it.
    pub fn foreign_mark(&self) -> Option<&OwnTtl> {
        match &self.basis {
            Basis::ForeignMark(mark) => Some(mark),
            _ => None,
        }
    }

    /// The verdict if nothing else had a say.
    pub fn verdict(&self, rule: usize, now: Time) -> Verdict {
        let due = self.due.time();
        match self.basis.clone() {
            Basis::Waiting(awaited) => Verdict::keep(WhyKept::NotFinished(awaited), rule, due),
            basis if self.due.reached(now) => Verdict::delete(WhyDeleted::Due(basis), rule, due),
            basis => Verdict::keep(WhyKept::NotDue(basis), rule, due),
        }
    }
}

pub(super) fn creation_time(object: &Object) -> Result<Time, Doubt> {
    object.created.ok_or_else(|| Cause::NoCreationTime.into())
}
