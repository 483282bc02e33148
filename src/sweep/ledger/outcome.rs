//! What became of an object that the plan deletes or stamps.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use crate::object::Object;
use crate::plan::schedule::Dropped;
use crate::snapshot::ByUid;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fate {
    /// Its stamps were written or removed.
    Done,
    Deleted,
    /// Accepted. A finalizer, a grace period or Kubernetes' cascade still holds it.
    Terminating,
    Gone,
    DryRun,
    Changed,
    Deferred,
    Failed,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    pub fate: Fate,
    /// Why it is not the plain one.
    pub detail: Option<Arc<str>>,
}

/// One outcome for each object that the first plan deletes, or for each that it stamps.
#[derive(Default)]
pub struct Outcomes(pub(super) HashMap<ByUid, Outcome>);

impl Fate {
    /// This run removed it, or set its removal going.
    pub fn removed(self) -> bool {
        matches!(self, Self::Deleted | Self::Terminating)
    }

    /// It was done, or only a dry run kept it from being done.
    pub fn is_as_planned(self) -> bool {
        self.removed() || matches!(self, Self::Done | Self::DryRun)
    }

    pub fn stays(self) -> bool {
        matches!(self, Self::Changed | Self::Deferred | Self::Failed)
    }

    pub fn because(self, detail: impl Into<Arc<str>>) -> Outcome {
        Outcome { fate: self, detail: Some(detail.into()) }
    }
}

impl Outcome {
    pub fn detail(&self) -> &str {
        self.detail.as_deref().unwrap_or_default()
    }
}

impl From<Fate> for Outcome {
    fn from(fate: Fate) -> Self {
        Self { fate, detail: None }
    }
}

impl From<Dropped> for Outcome {
    fn from(dropped: Dropped) -> Self {
        match dropped {
            Dropped::Gone => Fate::Gone.into(),
            Dropped::Replaced => Fate::Changed.because("it was replaced"),
            Dropped::Kept(message) => {
                Fate::Changed.because(format!("something changed, and a new plan keeps it: {message}"))
            }
            Dropped::Undetermined(cause) => Fate::Failed.because(cause),
            Dropped::LeftToItsOwner => Fate::Changed.because("what it goes with has changed"),
            Dropped::Restamped => {
                Fate::Changed.because("its stamps have changed since it was read; another run may have written them")
            }
            Dropped::Unneeded => Fate::Changed.because("something changed, and a new plan does not stamp it so"),
            Dropped::Unmatched => Fate::Changed.because("no rule matches it any more"),
        }
    }
}

impl Outcomes {
    pub fn of(&self, object: &Object) -> Option<&Outcome> {
        self.0.get(&*object.uid)
    }

    pub fn count(&self, fate: Fate) -> usize {
        self.0.values().filter(|outcome| outcome.fate == fate).count()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&Object, &mut Outcome)> {
        self.0.iter_mut().map(|(key, outcome)| (&key.0.object, outcome))
    }
}

impl fmt::Display for Fate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Done => "done",
            Self::Deleted => "deleted",
            Self::Terminating => "terminating",
            Self::Gone => "gone",
            Self::DryRun => "dry-run",
            Self::Changed => "changed",
            Self::Deferred => "deferred",
            Self::Failed => "failed",
        })
    }
}

impl Serialize for Fate {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
