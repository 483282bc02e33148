//! Small names for an object, an ownerReference and a rule.

use std::num::NonZeroU32;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::policy::{CollectId, PreserveId};

/// Ids are places in a list, which nobody can choose to collide, so a quick hash will do.
pub type IdMap<T> = FxHashMap<Id, T>;
pub type IdSet = FxHashSet<Id>;

/// An object's place in a settled snapshot. Ids follow namespace, kind and name, not the order of reading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Id(
    /// One more than the place, so that an `Option<Id>` is no larger.
    NonZeroU32,
);

/// One ownerReference of an object in a settled snapshot. The owner need not have been read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct OwnerId {
    pub(super) dependent: Id,
    pub(super) position: u32,
}

/// A rule, or the `owners` entry with this place among all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    Collect(CollectId),
    Preserve(PreserveId),
    Owner(usize),
}

impl Id {
    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

pub(super) fn ids(range: Range<usize>) -> impl Iterator<Item = Id> {
    let [start, end] = [range.start, range.end].map(|index| u32::try_from(index).unwrap_or(u32::MAX));
    (start..end).map(|index| Id(NonZeroU32::MIN.saturating_add(index)))
}
