//! A volume that `keepVolumeFor` has kept goes only by getting its reclaim policy back. Deleting it would leak its disk.

use super::{Check, Deletion, Obstacle, Pin};
use crate::plan::facts::Facts;
use crate::snapshot::Id;

#[derive(Clone, Copy, Debug)]
pub struct RecycleBin;

impl Check for RecycleBin {
    const PINS: &[Pin] = &[Pin::new(is_in_it, |_, id| Some((id, Obstacle::InTheRecycleBin)))];

    fn check(deletion: &Deletion) -> impl IntoIterator<Item = Self> {
        is_in_it(deletion.facts, deletion.id).then_some(Self)
    }

    fn outlasts_further_reads(&self) -> bool {
        true
    }
}

fn is_in_it(facts: &Facts, id: Id) -> bool {
    facts.object(id).stamps().in_the_bin.is_some()
}
