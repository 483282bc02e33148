//! Small names for rules. Each sort of rule has a type of its own, so that one cannot be looked up among the others.

use std::ops::Index;

use super::{Collect, PolicySet, Preserve};

/// A collect rule's place in its [`PolicySet`]. Ids follow the rules' names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct CollectId(u32);

/// The same, for a preserve rule.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PreserveId(u32);

impl PolicySet {
    pub(super) fn number_rules(&mut self) {
        self.collect.iter_mut().zip(0..).for_each(|(rule, place)| rule.id = CollectId(place));
        self.preserve.iter_mut().zip(0..).for_each(|(rule, place)| rule.id = PreserveId(place));
    }
}

impl CollectId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Index<CollectId> for Vec<Collect> {
    type Output = Collect;

    fn index(&self, id: CollectId) -> &Collect {
        &self[id.index()]
    }
}

impl Index<PreserveId> for Vec<Preserve> {
    type Output = Preserve;

    fn index(&self, id: PreserveId) -> &Preserve {
        &self[id.0 as usize]
    }
}
