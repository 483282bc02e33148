//! What one collect rule makes of an object that it matches, before any guard is asked.

use super::{AfterFinished, AfterOwnerFinished, ExpiryMarks, Mark, OwnTtl, ShownBy, Start, TimerKind, Unused};
use crate::object::{Due, Finish, Outcome, Time, Ttl};
use crate::plan::facts::{Case, LinkedOwners};
use crate::plan::{Decision, Reason, WhyDeleted, WhyKept};
use crate::policy::OutcomeTtl;
use crate::snapshot::{Cause, Doubt, Id, OwnerId};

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

#[derive(Clone)]
pub struct Timer {
    pub due: Due,
    /// The rule's `maxDelay` after the time at which it would be due without any mark.
    pub marks_end: Due,
    pub(in crate::plan) basis: Basis,
    /// Those that the rule's `owners` found.
    pub(in crate::plan) owners: LinkedOwners,
}

/// What a timer counts from, and what has put it off.
#[derive(Clone, Debug)]
pub enum Basis {
    From(Start),
    /// There is nothing to count from yet, so the timer is never due.
    Waiting(Awaited),
    /// `deferToOwnTTL` has put the timer off.
    Deferred(Box<(Basis, OwnTtl)>),
    /// The object's expiry mark is later than this timer.
    HeldBackByMark(Box<Basis>),
    /// A mark or an own TTL asks for more than `maxDelay` allows.
    MarkRunsOut(Box<Basis>),
}

/// How the object, or its owners, finished.
#[derive(Clone, Copy, Debug)]
pub enum Ending {
    Own(Finish),
    OwnUntimed(Outcome),
    /// The owner that finished last.
    Owner(Id, Finish),
    /// An owner that records no time for its finish.
    OwnerUntimed(Id),
}

/// What has not finished.
#[derive(Clone, Copy, Debug)]
pub enum Awaited {
    Itself,
    /// The object itself, from whose finish its `kube-gc/ttl` counts.
    ItselfForItsMark,
    Owner(Id),
    OwnerThatNeverFinishes(OwnerId),
}

impl Timing {
    pub(super) fn due(due: Due, basis: impl Into<Basis>) -> Self {
        Self::Applies(Timer::new(due, basis))
    }

    /// By the TTL for the outcome, counted from the ending, or from `not_before` if that is later.
    pub(super) fn after(ending: Ending, outcome: Outcome, ttl: &OutcomeTtl, not_before: Option<Time>) -> Self {
        let basis = match ending {
            Ending::Own(finish) => Basis::from(AfterFinished::At(finish)),
            Ending::OwnUntimed(outcome) => Basis::from(AfterFinished::Untimed(outcome)),
            Ending::Owner(..) | Ending::OwnerUntimed(_) => Basis::from(AfterOwnerFinished(Box::new(ending))),
        };
        match (ttl.of(outcome), ending) {
            (None, _) => Self::Idle(WhyKept::NoTtlForOutcome(Box::new(ending))),
            (Some(ttl), Ending::Own(finish) | Ending::Owner(_, finish)) => {
                Self::due(ttl.after(not_before.map_or(finish.at, |time| time.max(finish.at))), basis)
            }
            (Some(Ttl::Never), _) => Self::due(Due::Never, basis),
            (Some(_), Ending::OwnUntimed(outcome)) => Self::Untimed(Cause::NoFinishTime(outcome).into()),
            (Some(_), Ending::OwnerUntimed(owner)) => Self::Untimed(Cause::OwnerHasNoFinishTime(owner).into()),
        }
    }

    pub(in crate::plan) fn into_owners(self) -> LinkedOwners {
        match self {
            Self::Applies(timer) => timer.owners,
            _ => LinkedOwners::default(),
        }
    }
}

impl Timer {
    pub(super) fn new(due: Due, basis: impl Into<Basis>) -> Self {
        Self { due, marks_end: Due::Never, basis: basis.into(), owners: LinkedOwners::default() }
    }

    /// Puts it off for what a tenant has written, as far as the rule allows that.
    pub(super) fn put_off(self, case: Case, until: Due, why: impl FnOnce(Basis) -> Basis) -> Self {
        let asks_too_much = self.bounds_marks(case) && until > self.marks_end;
        match self.basis {
            Basis::MarkRunsOut(_) => self,
            basis if asks_too_much => Self { due: self.marks_end, basis: Basis::MarkRunsOut(Box::new(basis)), ..self },
            basis => Self { due: until, basis: why(basis), ..self },
        }
    }

    /// If so, a mark that cannot be read counts as one that asks for ever.
    pub(super) fn bounds_marks(&self, case: Case) -> bool {
        self.marks_end != Due::Never && !case.object.has_lasting_marks()
    }

    pub(in crate::plan) fn cuts_a_mark_short(&self) -> bool {
        matches!(self.basis, Basis::MarkRunsOut(_))
    }

    /// The field or mark for which `deferToOwnTTL` has put it off.
    pub fn deferred_to(&self) -> Option<&OwnTtl> {
        match &self.basis {
            Basis::Deferred(deferral) => Some(&deferral.1),
            _ => None,
        }
    }

    /// The mark of another cleaner that has set it.
    pub fn foreign_mark(&self) -> Option<&OwnTtl> {
        match &self.basis {
            Basis::From(Start::ExpiryMarks(ExpiryMarks(mark))) if let Mark::Foreign(mark) = &**mark => Some(mark),
            _ => None,
        }
    }

    /// At this time, if nothing else had a say.
    pub fn decision(&self, now: Time) -> Decision {
        match self.due.reached(now) {
            true => Decision::Delete(WhyDeleted::Due(self.basis.clone())),
            false => Decision::Keep(self.why_not_due()),
        }
    }

    pub(in crate::plan) fn why_not_due(&self) -> WhyKept {
        match self.basis.clone() {
            Basis::Waiting(awaited) => WhyKept::NotFinished(awaited),
            basis => WhyKept::NotDue(basis),
        }
    }
}

impl Basis {
    /// For `unusedFor`, unless the object has only now been seen.
    pub(super) fn last_use(&self) -> Option<Time> {
        match self {
            Self::From(Start::Unused(Unused(disuse))) if disuse.shown_by != ShownBy::FirstSeen => Some(disuse.since),
            Self::Deferred(deferral) => deferral.0.last_use(),
            Self::MarkRunsOut(timer) => timer.last_use(),
            _ => None,
        }
    }

    /// The reason once the timer is due.
    pub(in crate::plan) fn reason(&self) -> Reason {
        match self {
            Self::From(start) => Reason::Due(start.kind()),
            Self::Waiting(_) => Reason::NotFinished,
            Self::Deferred(deferral) => deferral.0.reason(),
            Self::MarkRunsOut(timer) => timer.reason(),
            Self::HeldBackByMark(_) => Reason::Due(TimerKind::ExpiryMarks),
        }
    }
}
