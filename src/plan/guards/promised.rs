//! A date that was announced holds, whichever rule announced it, and whichever would take the object sooner.

use super::{Check, Deletion, Obstacle, Pin};
use crate::object::Time;
use crate::plan::Waits;
use crate::plan::facts::Facts;
use crate::snapshot::Id;

/// With that date.
#[derive(Clone, Copy, Debug)]
pub struct Promised(pub Time);

impl Check for Promised {
    /// An object that is due, and has yet to get its notice, has the pin too.
    const PINS: &[Pin] = &[Pin {
        adjust: |facts, held| held.extend(&facts.forecast.linked_to_pending),
        ..Pin::new(
            |facts, id| promise(facts, id).is_some() || facts.forecast.pending.contains(&id),
            |_, id| Some((id, Obstacle::NoticePending)),
        )
    }];

    fn check(deletion: &Deletion) -> impl IntoIterator<Item = Self> {
        promise(deletion.facts, deletion.id).map(Self)
    }
}

fn promise(facts: &Facts, id: Id) -> Option<Time> {
    facts.promise(id).filter(|_| facts.assumptions.waits == Waits::AsTheyAre)
}
