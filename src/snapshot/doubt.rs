//! Why something cannot be told. `report` puts it into words.

use std::sync::Arc;

use super::failure::Failure;
use super::id::{Id, OwnerId, Target};
use crate::object::{Kind, Outcome, OwnerRef, Query};
use crate::policy::PreserveId;

/// A shared [`Cause`]: one failed read can put every object in doubt. Its ids are those of the snapshot that it came
/// from. A doubt in an entry has no ids, as an entry outlives them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Doubt(Arc<Cause>);

#[derive(Debug, PartialEq, Eq, Hash)]
pub enum Cause {
    Failed(Failure),
    NotRead(Query),
    /// The read was not made, and `-n` was given.
    OutOfScope(Query),
    /// With the path, whose limit has the object's namespace.
    PolicyStopped(String),
    /// The object could not be parsed in full.
    Malformed,
    /// With the error of the CEL expression.
    WhereFailed(String),
    /// With what the lifecycle reported.
    Lifecycle(Arc<str>),
    /// The rule would take every object of a cluster-scoped kind.
    RuleTooWide {
        rule: Target,
        kind: Kind,
    },
    NoCreationTime,
    NoFinishTime(Outcome),
    /// The preserve rule has no time to count from.
    NoTimeToPreserveFrom(PreserveId),
    /// With the parser's error.
    UnreadableExpiryMark(String),
    /// With the source of `ttlAfter` that holds something else than a time.
    UnreadableTime(String),
    /// The TTL field or mark of the object, or of a run above it.
    UnreadableOwnTtl {
        run_above: Option<Id>,
        field: String,
        problem: &'static str,
    },
    /// The body of a release's newest record, with a clause about that.
    UnreadableRelease {
        record: Box<str>,
        flaw: &'static str,
    },
    NoOwner,
    OwnerHasNoFinishTime(Id),
    OwnerHasNoLifecycle(Id),
    OwnerKindNotServed(Kind),
    /// It is not known all that this referrer uses.
    PossibleUser {
        user: Id,
        flaw: &'static str,
    },
    /// Another doubt, and what that means here.
    Follows(Consequence, Doubt),
}

/// What one doubt leaves open about another object or a rule.
#[derive(Debug, PartialEq, Eq, Hash)]
pub enum Consequence {
    RuleCannotBeApplied(Target),
    RuleCannotCount(Target),
    OwnerCannotBeJudged(Id),
    /// The same, for an owner that is named as the ownerReference names it.
    ReferencedOwnerCannotBeJudged(OwnerId),
    MayBeOwnedBy(Id),
    MayBeAHelmRecord(Id),
    DependentCannotBeJudged(Id),
    DependentsUnknown,
    MentionsUnknown,
    MarkOnItsVolumeUnknown,
    LastDeployUnknown,
    /// The object may own this owner of something that must stay.
    MayOwn {
        owner: OwnerRef,
        dependent: Id,
    },
    CountedAmongDoubtful,
    DependsOn(Id),
    MayGoWithOwner(OwnerRef),
    MayGoWithWhatIsAbove(OwnerRef),
    MayGoWithNamespace,
}

impl From<Cause> for Doubt {
    fn from(cause: Cause) -> Self {
        Self(Arc::new(cause))
    }
}

impl Doubt {
    pub fn cause(&self) -> &Cause {
        &self.0
    }

    /// The doubt that follows from this one.
    pub fn so(&self, consequence: Consequence) -> Self {
        Cause::Follows(consequence, self.clone()).into()
    }

    /// The cause that all the rest follows from.
    pub fn root(&self) -> &Cause {
        match self.cause() {
            Cause::Follows(_, earlier) => earlier.root(),
            cause => cause,
        }
    }

    /// The failed read that it comes from.
    pub fn failure(&self) -> Option<&Failure> {
        match self.root() {
            Cause::Failed(failure) => Some(failure),
            _ => None,
        }
    }

    /// Whether it comes from a read that was cut off or forbidden, or from a custom kind. One such fault holds a great
    /// many objects, and its own warning says all that there is to say.
    pub fn is_from_a_wide_fault(&self) -> bool {
        self.is_for_a_stopped_policy()
            || self.failure().is_some_and(|failure| match failure {
                Failure::OutOfTime(_) | Failure::Forbidden { .. } => true,
                Failure::Read { query, .. } => query.kind.is_custom(),
                Failure::Malformed(_) => false,
            })
    }

    /// Whether it comes from a read that failed or was not made, and so says nothing of the object.
    pub fn is_for_lack_of_a_read(&self) -> bool {
        self.is_for_a_failed_read() || self.is_for_a_read_not_made() || self.is_for_a_stopped_policy()
    }

    pub fn is_for_a_stopped_policy(&self) -> bool {
        matches!(self.root(), Cause::PolicyStopped(_))
    }

    /// Whether it comes from something unreadable that the object's own team has written, and only that team can fix.
    pub fn is_for_an_unreadable_mark(&self) -> bool {
        matches!(
            self.root(),
            Cause::UnreadableExpiryMark(_) | Cause::UnreadableTime(_) | Cause::UnreadableOwnTtl { .. }
        )
    }

    pub fn is_for_a_read_not_made(&self) -> bool {
        matches!(self.root(), Cause::NotRead(_) | Cause::OutOfScope(_))
    }

    /// Whether it comes from a read that failed or gave a malformed object.
    pub fn is_for_a_failed_read(&self) -> bool {
        matches!(self.root(), Cause::Failed(_) | Cause::Malformed)
    }
}
