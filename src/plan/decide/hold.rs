//! Why a guard holds an object. `report` puts it into words.

use crate::policy::Guard;
use crate::snapshot::{Doubt, Id, OwnerId};

/// At least one variant for each [`Guard`]. A fact of the held object itself, such as its mark, is not repeated here.
#[derive(Clone, Debug)]
pub enum Hold {
    Terminating,
    /// The mark is on this Namespace, run or volume, or else on the object.
    MarkedKeep {
        above: Option<Id>,
    },
    /// With the index of the preserve rule.
    Preserved(usize),
    SystemNamespace,
    Active,
    ActiveOwner(Id),
    UnknownOwner(OwnerId),
    InUse(Use),
    GitOps,
    /// Another tool manages this member of the Helm release.
    GitOpsMember(Id),
    DeleteHooks,
    Managed,
    /// With the object that mentions it.
    Mentioned(Id),
    /// With its place in the release's manifest.
    StrayMember {
        listed: u32,
        why: Stray,
    },
    Cascade {
        dependent: Id,
        obstacle: Obstacle,
    },
    Undetermined(Doubt),
}

#[derive(Clone, Copy, Debug)]
pub enum Use {
    By(Id),
    /// With no user to show for it, such as a Helm release's record.
    Always,
    /// The rest are only for `unusedFor`, which takes more for a use than the guard does.
    ByItsOwner,
    ByItsManager,
    /// Kubernetes says so of a claim.
    Recorded,
    /// A Service with no selector leads somewhere that kube-gc cannot see.
    Unseen,
}

/// Why an object of a release's manifest may not go with it.
#[derive(Clone, Copy, Debug)]
pub enum Stray {
    /// The rule's `members` does not have its kind.
    OfAnotherKind,
    InAnotherNamespace,
    /// And `-n` was given.
    ClusterScoped,
}

/// Why a dependent must not go with its owner.
#[derive(Clone, Copy, Debug)]
pub enum Obstacle {
    MarkedOrPreserved,
    Unfinished,
    InUse(Use),
    /// With the object that mentions it.
    Mentioned(Id),
    /// The rule has `spareBoundClaims`.
    BoundClaim,
    OutOfScope,
    InSystemNamespace,
    /// It is due, and its notice has not run out.
    NoticePending,
    /// Preserved only by rules that yield to a threshold.
    PreservedButYields,
}

impl Hold {
    pub fn guard(&self) -> Guard {
        match self {
            Self::Terminating => Guard::Terminating,
            Self::MarkedKeep { .. } => Guard::MarkedKeep,
            Self::Preserved(_) => Guard::Preserved,
            Self::SystemNamespace => Guard::SystemNamespace,
            Self::Active => Guard::Active,
            Self::ActiveOwner(_) => Guard::ActiveOwner,
            Self::UnknownOwner(_) => Guard::UnknownOwner,
            Self::InUse(_) => Guard::InUse,
            Self::GitOps | Self::GitOpsMember(_) => Guard::GitOps,
            Self::DeleteHooks => Guard::DeleteHooks,
            Self::Managed => Guard::Managed,
            Self::Mentioned(_) => Guard::Mentioned,
            Self::Cascade { .. } | Self::StrayMember { .. } => Guard::Cascade,
            Self::Undetermined(_) => Guard::Undetermined,
        }
    }

    pub(super) fn doubt(&self) -> Option<&Doubt> {
        match self {
            Self::Undetermined(doubt) => Some(doubt),
            _ => None,
        }
    }

    /// Whether it can change when a user goes.
    pub(super) fn may_be_by_users(&self) -> bool {
        matches!(self, Self::InUse(_) | Self::Mentioned(_) | Self::Cascade { .. })
    }
}
