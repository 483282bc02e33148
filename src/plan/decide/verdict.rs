//! What happens to an object, and why. `report` puts it into words.

use super::basis::{Awaited, Basis, Ending};
use super::hold::Hold;
use super::reason::Reason;
use crate::object::{Finish, Span, Time};
use crate::snapshot::{Doubt, Id, OwnerId};

/// Its ids are those of the snapshot that was planned on.
#[derive(Clone, Debug)]
pub enum Verdict {
    Delete { why: WhyDeleted, rule: u32, due: Option<Time> },
    Keep { why: WhyKept, rule: u32, due: Option<Time> },
}

// A plan holds 150,000 at once. Box a variant that would make this larger.
const _: () = assert!(size_of::<Option<Verdict>>() <= 48);

#[derive(Clone, Debug)]
pub enum WhyDeleted {
    /// A timer has run out.
    Due(Basis),
    OverThreshold(Box<Excess>),
    /// Kubernetes removes it after this owner or Namespace.
    WithOwner(Id),
    /// It is a member of this Helm release. Kubernetes does not know that, so it needs a request of its own.
    WithRelease(Id),
}

#[derive(Clone, Debug)]
pub enum WhyKept {
    Held(Hold),
    /// It is due, and its rule's notice has not been given, or has not run out.
    NoticePending(Box<Basis>),
    NotDue(Basis),
    /// A threshold needs it, and waits for its `minAge`.
    TooYoung(Box<Youth>),
    NotFinished(Awaited),
    OwnerExists(LivingOwner),
    UnderThreshold(Finish),
    NoTtlForOutcome(Box<Ending>),
    NoExpiryMark,
    /// None of the sources of `ttlAfter` is present.
    NoTime,
}

#[derive(Clone, Debug)]
pub struct Excess {
    pub finish: Finish,
    /// How many its group had before the threshold took any.
    pub count: usize,
    pub target: usize,
}

#[derive(Clone, Debug)]
pub struct Youth {
    pub finish: Finish,
    pub min_age: Span,
}

/// What shows that an object is no orphan.
#[derive(Clone, Copy, Debug)]
pub enum LivingOwner {
    /// The release that the `owners` entry with this id names.
    HelmRelease(usize),
    Linked(Id),
    Referenced(OwnerId),
}

impl Verdict {
    pub(super) fn delete(why: WhyDeleted, rule: usize, due: Option<Time>) -> Self {
        Self::Delete { why, rule: rule as u32, due }
    }

    pub(super) fn keep(why: WhyKept, rule: usize, due: Option<Time>) -> Self {
        Self::Keep { why, rule: rule as u32, due }
    }

    pub(super) fn undetermined(rule: usize, doubt: &Doubt) -> Self {
        Self::keep(WhyKept::Held(Hold::Undetermined(doubt.clone())), rule, None)
    }

    /// The index of the collect rule that decided: for `WithOwner`, the owner's.
    pub fn rule(&self) -> usize {
        let (Self::Delete { rule, .. } | Self::Keep { rule, .. }) = self;
        *rule as usize
    }

    pub fn due(&self) -> Option<Time> {
        let (Self::Delete { due, .. } | Self::Keep { due, .. }) = self;
        *due
    }

    pub fn deletes(&self) -> bool {
        matches!(self, Self::Delete { .. })
    }

    /// It goes by a rule of its own.
    pub fn is_due(&self) -> bool {
        matches!(self, Self::Delete { why: WhyDeleted::Due(_) | WhyDeleted::OverThreshold(_), .. })
    }

    pub fn hold(&self) -> Option<&Hold> {
        match self {
            Self::Keep { why: WhyKept::Held(hold), .. } => Some(hold),
            _ => None,
        }
    }

    /// Why it cannot be judged, if that is why it is kept.
    pub fn doubt(&self) -> Option<&Doubt> {
        self.hold()?.doubt()
    }

    pub fn is_undetermined(&self) -> bool {
        self.doubt().is_some()
    }

    /// It is in use, or something below it is in the way, which may be because that is in use.
    pub(super) fn may_be_held_by_users(&self) -> bool {
        self.hold().is_some_and(Hold::may_be_by_users)
    }

    pub fn reason(&self) -> Reason {
        match self {
            Self::Delete { why: WhyDeleted::Due(basis), .. } => basis.reason(),
            Self::Delete { why: WhyDeleted::OverThreshold(_), .. } => Reason::OverThreshold,
            Self::Delete { why: WhyDeleted::WithOwner(_) | WhyDeleted::WithRelease(_), .. } => Reason::WithOwner,
            Self::Keep { why, .. } => why.reason(),
        }
    }
}

impl WhyKept {
    pub(super) fn reason(&self) -> Reason {
        match self {
            Self::Held(hold) => Reason::Held(hold.guard()),
            Self::NoticePending(_) => Reason::NoticePending,
            Self::NotDue(_) | Self::TooYoung(_) => Reason::NotDue,
            Self::NotFinished(_) => Reason::NotFinished,
            Self::OwnerExists(_) => Reason::OwnerExists,
            Self::UnderThreshold(_) => Reason::UnderThreshold,
            Self::NoTtlForOutcome(_) | Self::NoExpiryMark | Self::NoTime => Reason::NoRule,
        }
    }
}
