//! What belongs to work that has not finished.

use super::{Check, Deletion, Pin};
use crate::policy::Ignorable;
use crate::snapshot::Id;

/// With the unfinished run.
#[derive(Clone, Copy, Debug)]
pub struct ActiveOwner(pub Id);

impl Check for ActiveOwner {
    const IGNORABLE_AS: Option<Ignorable> = Some(Ignorable::ActiveOwner);
    const PINS: &[Pin] = &[];

    fn check(deletion: &Deletion) -> impl IntoIterator<Item = Self> {
        let above = |id| deletion.facts.ancestry.active.nearest(&deletion.facts.graph, id);
        above(deletion.id).or_else(|| deletion.linked.find_map("an active run", above)).map(Self)
    }

    fn outlasts_further_reads(&self) -> bool {
        true
    }
}
