//! What a timer counts from, and what has put it off.

use super::idleness::Unused;
use super::reason::Reason;
use crate::object::{Due, Finish, Outcome, Time};
use crate::snapshot::{Id, OwnerId};

#[derive(Clone, Debug)]
pub enum Basis {
    Ended(Ending),
    Created(Time),
    /// No owner of it exists. The timer counts from its creation.
    Orphaned {
        created: Time,
    },
    /// With the time that the mark gives.
    ExpiryMark(Due),
    /// The same, by another cleaner's mark.
    ForeignMark(Box<OwnTtl>),
    Since(Box<Since>),
    Unused(Box<Unused>),
    /// There is nothing to count from yet, so the timer is never due.
    Waiting(Awaited),
    /// `deferToOwnTTL` has put the timer off.
    Deferred(Box<Deferral>),
    /// The object's expiry mark is later than this timer.
    HeldBackByMark(Box<Basis>),
}

/// The latest of the times that a `ttlAfter` names.
#[derive(Clone, Debug)]
pub struct Since {
    pub time: Time,
    /// As the rule writes it.
    pub source: String,
    /// For the `lastDeploy` of a Namespace, the object in it that shows the deploy.
    pub sign: Option<Id>,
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

#[derive(Clone, Debug)]
pub struct Deferral {
    pub basis: Basis,
    pub to: OwnTtl,
}

/// The time that a field or another cleaner's mark asks for.
#[derive(Clone, Debug)]
pub struct OwnTtl {
    pub until: Due,
    pub field: String,
    /// The run that has the field, unless the object itself does.
    pub run_above: Option<Id>,
}

impl Basis {
    /// The reason once the timer is due.
    pub(super) fn reason(&self) -> Reason {
        match self {
            Self::Ended(Ending::Own(_) | Ending::OwnUntimed(_)) => Reason::TtlAfterFinished,
            Self::Ended(Ending::Owner(..) | Ending::OwnerUntimed(_)) => Reason::TtlAfterOwnerFinished,
            Self::Created(_) => Reason::TtlAfterCreation,
            Self::Orphaned { .. } => Reason::Orphaned,
            Self::Since(_) => Reason::TtlAfter,
            Self::Unused(_) => Reason::Unused,
            Self::ExpiryMark(_) | Self::ForeignMark(_) | Self::HeldBackByMark(_) => Reason::ExpiryMark,
            Self::Waiting(_) => Reason::NotFinished,
            Self::Deferred(deferral) => deferral.basis.reason(),
        }
    }
}
