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
    Unknown(Arc<str>),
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
    Field,
}

impl RunState {
    pub fn finish(&self) -> Option<Finish> {
        match self {
            Self::Finished(finish) => Some(*finish),
            _ => None,
        }
    }

    /// A finished state, whose time is never before the object's creation.
    pub fn finished(outcome: Outcome, time: Option<(Time, Clock)>, created: Option<Time>) -> Self {
        let Some(time) = time else {
            return Self::Unknown(format!("it has {outcome}, but records no time for that").into());
        };
        let (at, clock) = created.map_or(time, |created| time.max((created, Clock::Creation)));
        Self::Finished(Finish { outcome, at, clock })
    }
}

impl Outcome {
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
            Clock::Containers | Clock::Condition | Clock::Field => format!("{} {when}", self.outcome),
            clock => format!("{} {when} (by {clock})", self.outcome),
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
            Self::Field => "the finishedAt field of its lifecycle",
        })
    }
}
