//! What a preserve rule keeps.

use super::{Check, Deletion, Obstacle, Pin, Strength};
use crate::policy::PreserveId;

#[derive(Clone, Copy, Debug)]
pub struct Preserved {
    pub rule: PreserveId,
    yields: bool,
}

impl Check for Preserved {
    const PINS: &[Pin] = &[
        Pin::new(
            |facts, id| facts.preserved.against_owners(id).is_some_and(|keeper| !keeper.yields),
            |_, id| Some((id, Obstacle::MarkedOrPreserved)),
        ),
        Pin::new(
            |facts, id| facts.preserved.against_owners(id).is_some_and(|keeper| keeper.yields),
            |_, id| Some((id, Obstacle::PreservedButYields)),
        ),
    ];

    fn check(deletion: &Deletion) -> impl IntoIterator<Item = Self> {
        deletion.facts.preserved.by(deletion.id).map(|keeper| Self { rule: keeper.rule, yields: keeper.yields })
    }

    fn strength(&self) -> Strength {
        if self.yields { Strength::Yields } else { Strength::Firm }
    }

    fn outlasts_further_reads(&self) -> bool {
        true
    }
}
