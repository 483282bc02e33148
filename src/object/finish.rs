//! Whether, how and when a run finished.

use std::fmt;
use std::sync::Arc;

use super::Time;

#[derive(Clone, Debug, PartialEq)]
pub enum RunState {
    /// Its kind never finishes.
    NotARun,
    Unfinished,
    Finished(Finish),
    /// It has finished, and records no time for that. Only what counts from the finish is held by this.
    Untimed(Outcome),
    Unknown(Arc<WhyUnknown>),
}

/// Why it cannot be told whether a run has finished.
#[derive(Clone, Debug, PartialEq)]
pub enum WhyUnknown {
    /// What its lifecycle reported.
    Lifecycle(Arc<str>),
    /// The object could not be parsed in full.
    Malformed,
    /// Which container ends the pod depends on the labels of its Namespace, and those are not known.
    NamespaceInDoubt,
}

impl From<String> for WhyUnknown {
    fn from(report: String) -> Self {
        Self::Lifecycle(report.into())
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Finish {
    pub outcome: Outcome,
    pub at: Time,
    pub clock: Clock,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Outcome {
    Succeeded,
    Evicted,
    Failed,
}

/// Where a finish time came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Clock {
    Creation,
    StartTime,
    StatusUpdate,
    PodCondition,
    SomeContainer,
    Containers,
    MainContainer,
    Condition,
    /// The entry of its lifecycle's `finishedAt` with this index.
    Source(u8),
}

impl RunState {
    pub fn unknown(why: impl Into<WhyUnknown>) -> Self {
        Self::Unknown(Arc::new(why.into()))
    }

    pub fn finish(&self) -> Option<Finish> {
        match self {
            Self::Finished(finish) => Some(*finish),
            _ => None,
        }
    }

    pub fn outcome(&self) -> Option<Outcome> {
        match self {
            Self::Finished(Finish { outcome, .. }) | Self::Untimed(outcome) => Some(*outcome),
            _ => None,
        }
    }

    /// A finished state, whose time is never before the object's creation.
    pub fn finished(outcome: Outcome, time: Option<(Time, Clock)>, created: Option<Time>) -> Self {
        let Some(time) = time else { return Self::Untimed(outcome) };
        let (at, clock) = created.map_or(time, |created| time.max((created, Clock::Creation)));
        Self::Finished(Finish { outcome, at, clock })
    }
}

impl Outcome {
    /// Why nothing can count from the finish of a run that is [`RunState::Untimed`].
    pub fn lacks_a_time(self) -> String {
        format!("it {}, but does not record when", self.as_a_verb())
    }

    /// To follow "it": `failed`, `was evicted`.
    pub fn as_a_verb(self) -> String {
        if self == Self::Evicted { format!("was {self}") } else { self.to_string() }
    }

    /// Whether `actual` counts as this outcome: `failed` includes evicted.
    pub fn includes(self, actual: Self) -> bool {
        self == actual || (self, actual) == (Self::Failed, Self::Evicted)
    }
}

impl Finish {
    /// `succeeded 1h ago`, naming the clock when it is not the usual one.
    pub fn describe(self, now: Time) -> String {
        let when = if self.at > now { format!("at {}", self.at) } else { format!("{} ago", now.since(self.at)) };
        match self.clock {
            Clock::Containers | Clock::Condition | Clock::Source(_) => format!("{} {when}", self.outcome.as_a_verb()),
            clock => format!("{} {when} (going by {clock})", self.outcome.as_a_verb()),
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Succeeded => "succeeded",
            Self::Failed => "failed",
            Self::Evicted => "evicted",
        })
    }
}

impl fmt::Display for Clock {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Creation => "its creation time",
            Self::StartTime => "its startTime",
            Self::StatusUpdate => "its last status update in managedFields",
            Self::PodCondition => "its latest condition",
            Self::SomeContainer => "the latest time that a container recorded",
            Self::Containers => "its containers' finishedAt",
            Self::MainContainer => "its main container's exit",
            Self::Condition => "its final condition",
            Self::Source(_) => "the finishedAt of its lifecycle",
        })
    }
}
