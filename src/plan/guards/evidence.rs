//! Finished work that shows a last use or a last deploy stays until another installation has recorded that. Where this run
//! records it, the schedule puts the patch before the delete.

use super::{Check, Deletion, Obstacle, Pin};
use crate::plan::Waits;
use crate::plan::facts::Facts;
use crate::snapshot::Id;

/// With the object whose stamp is out of date.
#[derive(Clone, Copy, Debug)]
pub struct Evidence(pub Id);

impl Check for Evidence {
    const PINS: &[Pin] = &[Pin::new(
        |facts, id| stamped(facts, id).is_some(),
        |deletion, id| {
            let stamped = stamped(deletion.facts, id)?;
            // A Namespace takes the stamp along too.
            (deletion.object.namespace.is_some() || deletion.facts.object(stamped).home() != deletion.object.home())
                .then_some((id, Obstacle::Evidence(stamped)))
        },
    )];

    fn check(deletion: &Deletion) -> impl IntoIterator<Item = Self> {
        stamped(deletion.facts, deletion.id).map(Self)
    }
}

fn stamped(facts: &Facts, id: Id) -> Option<Id> {
    facts.unrecorded_evidence.get(&id).copied().filter(|_| facts.assumptions.waits != Waits::AllAreOver)
}
