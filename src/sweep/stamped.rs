//! What became of the stamps that a run had to write or remove.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use crate::object::Object;
use crate::plan::schedule::StampStep;
use crate::snapshot::ByUid;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum StampFate {
    Done,
    DryRun,
    Gone,
    Changed,
    Deferred,
    Failed,
}

#[derive(Clone, Debug, PartialEq)]
pub struct StampOutcome {
    pub fate: StampFate,
    /// Why it was not done.
    pub detail: Option<Arc<str>>,
}

#[derive(Default)]
pub struct Stamped(HashMap<ByUid, StampOutcome>);

impl StampFate {
    /// It was done, or only a dry run kept it from being done.
    pub fn is_as_planned(self) -> bool {
        matches!(self, Self::Done | Self::DryRun)
    }

    pub fn because(self, detail: impl Into<Arc<str>>) -> StampOutcome {
        StampOutcome { fate: self, detail: Some(detail.into()) }
    }
}

impl From<StampFate> for StampOutcome {
    fn from(fate: StampFate) -> Self {
        Self { fate, detail: None }
    }
}

impl Stamped {
    pub fn record(&mut self, step: &StampStep, outcome: StampOutcome) {
        self.0.insert(ByUid(step.entry.clone()), outcome);
    }

    pub fn of(&self, object: &Object) -> Option<&StampOutcome> {
        self.0.get(&*object.uid)
    }
}

impl fmt::Display for StampFate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Done => "done",
            Self::DryRun => "dry-run",
            Self::Gone => "gone",
            Self::Changed => "changed",
            Self::Deferred => "deferred",
            Self::Failed => "failed",
        })
    }
}

impl Serialize for StampFate {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
