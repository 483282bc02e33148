//! Work that has not finished.

use super::{Check, Deletion, Obstacle, Pin};
use crate::object::RunState;
use crate::plan::Unit;
use crate::policy::Ignorable;

#[derive(Clone, Copy, Debug)]
pub struct Active;

impl Check for Active {
    const IGNORABLE_AS: Option<Ignorable> = Some(Ignorable::Active);
    const PINS: &[Pin] = &[Pin::new(
        |facts, id| facts.object(id).state == RunState::Unfinished,
        |deletion, id| {
            let is_heeded =
                deletion.heeds(Ignorable::Active) && Unit::of(deletion.object).is_held_by_unfinished_members();
            is_heeded.then_some((id, Obstacle::Unfinished))
        },
    )];

    fn check(deletion: &Deletion) -> impl IntoIterator<Item = Self> {
        (deletion.object.state == RunState::Unfinished).then_some(Self)
    }

    fn outlasts_further_reads(&self) -> bool {
        true
    }
}
