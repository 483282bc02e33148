//! What happens to an object, and why. `report` puts it into words.

use std::fmt;

use serde::{Serialize, Serializer};

use super::guards::{Cleared, Guard, Hold, Undetermined};
use super::triggers::{Awaited, Basis, Ending, TimerKind};
use crate::object::{Finish, Object, RunState, Span, Time};
use crate::policy::{CollectId, Threshold};
use crate::snapshot::{Doubt, Id, OwnerId};

/// Its ids are those of the snapshot that was planned on.
#[derive(Clone, Debug)]
pub struct Verdict {
    decision: Decision,
    rule: CollectId,
    due: Option<Time>,
}

// A plan holds 150,000 at once. Box a variant that would make this larger.
const _: () = assert!(size_of::<Option<Verdict>>() <= 48);

/// By itself it is only an opinion, such as what one rule would do if no guard had a say.
#[derive(Clone, Debug)]
pub enum Decision {
    Delete(WhyDeleted),
    Keep(WhyKept),
}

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
    UnderThreshold(Age),
    NoTtlForOutcome(Box<Ending>),
    NoExpiryMark,
    /// None of the sources of `ttlAfter` is present.
    NoTime,
}

/// What a threshold ranks an object by.
#[derive(Clone, Copy, Debug)]
pub enum Age {
    Finished(Finish),
    /// Its kind never finishes.
    Created(Time),
}

impl Age {
    /// `None` if the threshold does not count the object.
    pub(super) fn of(object: &Object, threshold: &Threshold) -> Option<Self> {
        match object.state {
            RunState::NotARun if threshold.unfinishing.iter().any(|name| name.names(&object.kind)) => {
                object.created.map(Self::Created)
            }
            _ => object.state.finish().map(Self::Finished),
        }
    }

    pub(super) fn since(self) -> Time {
        match self {
            Self::Finished(finish) => finish.at,
            Self::Created(time) => time,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Excess {
    pub age: Age,
    /// How many its group had before the threshold took any.
    pub count: usize,
    pub target: usize,
}

#[derive(Clone, Debug)]
pub struct Youth {
    pub age: Age,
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

/// The released name of a verdict. Reports list reasons in this order. Where no timer applies, the first is the most telling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    Due(TimerKind),
    OverThreshold,
    WithOwner,
    Held(Guard),
    NoticePending,
    NotDue,
    NotFinished,
    OwnerExists,
    UnderThreshold,
    NoRule,
}

impl Verdict {
    pub(super) fn delete(cleared: Cleared, why: WhyDeleted, due: Option<Time>) -> Self {
        Self { decision: Decision::Delete(why), rule: cleared.rule(), due }
    }

    pub(super) fn keep(why: WhyKept, rule: CollectId, due: Option<Time>) -> Self {
        Self { decision: Decision::Keep(why), rule, due }
    }

    pub(super) fn undetermined(rule: CollectId, doubt: &Doubt) -> Self {
        Self::keep(WhyKept::Held(Undetermined(doubt.clone()).into()), rule, None)
    }

    pub fn decision(&self) -> &Decision {
        &self.decision
    }

    /// The rule that decided. For what goes along, it is the rule of what takes it.
    pub fn rule(&self) -> CollectId {
        self.rule
    }

    pub fn due(&self) -> Option<Time> {
        self.due
    }

    pub fn deletes(&self) -> bool {
        matches!(self.decision, Decision::Delete(_))
    }

    /// It goes by a rule of its own.
    pub fn is_due(&self) -> bool {
        self.reason().is_due()
    }

    pub fn hold(&self) -> Option<&Hold> {
        match &self.decision {
            Decision::Keep(WhyKept::Held(hold)) => Some(hold),
            _ => None,
        }
    }

    /// Why it cannot be judged, if that is why it is kept.
    pub fn doubt(&self) -> Option<&Doubt> {
        match self.hold()? {
            Hold::Undetermined(Undetermined(doubt)) => Some(doubt),
            _ => None,
        }
    }

    pub fn is_undetermined(&self) -> bool {
        self.doubt().is_some()
    }

    pub fn reason(&self) -> Reason {
        match &self.decision {
            Decision::Delete(WhyDeleted::Due(basis)) => basis.reason(),
            Decision::Delete(WhyDeleted::OverThreshold(_)) => Reason::OverThreshold,
            Decision::Delete(WhyDeleted::WithOwner(_) | WhyDeleted::WithRelease(_)) => Reason::WithOwner,
            Decision::Keep(why) => why.reason(),
        }
    }
}

impl WhyKept {
    pub(super) fn reason(&self) -> Reason {
        match self {
            Self::Held(Hold::Promised(_)) | Self::NoticePending(_) => Reason::NoticePending,
            Self::Held(hold) => Reason::Held(hold.guard()),
            Self::NotDue(_) | Self::TooYoung(_) => Reason::NotDue,
            Self::NotFinished(_) => Reason::NotFinished,
            Self::OwnerExists(_) => Reason::OwnerExists,
            Self::UnderThreshold(_) => Reason::UnderThreshold,
            Self::NoTtlForOutcome(_) | Self::NoExpiryMark | Self::NoTime => Reason::NoRule,
        }
    }
}

impl Reason {
    pub fn deletes(self) -> bool {
        self.is_due() || self == Self::WithOwner
    }

    /// It goes by a rule of its own.
    pub fn is_due(self) -> bool {
        matches!(self, Self::Due(_) | Self::OverThreshold)
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Due(timer) => timer.name(),
            Self::OverThreshold => "OverThreshold",
            Self::WithOwner => "WithOwner",
            Self::Held(guard) => guard.name(),
            Self::NoticePending => "NoticePending",
            Self::NotDue => "NotDue",
            Self::NotFinished => "NotFinished",
            Self::OwnerExists => "OwnerExists",
            Self::UnderThreshold => "UnderThreshold",
            Self::NoRule => "NoRule",
        })
    }
}

impl Serialize for Reason {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
