//! What something that stays has by its name, where that could be a reference.

use super::{Check, Deletion, Obstacle, Pin};
use crate::plan::facts::By;
use crate::policy::Ignorable;
use crate::snapshot::Id;

/// With the object that mentions it.
#[derive(Clone, Copy, Debug)]
pub struct Mentioned(pub Id);

impl Check for Mentioned {
    const IGNORABLE_AS: Option<Ignorable> = Some(Ignorable::Mentioned);
    const PINS: &[Pin] = &[Pin::new(
        |facts, id| !facts.users.of(id, By::Mention).is_empty(),
        |deletion, _| first_mention_below(deletion),
    )];

    fn check(deletion: &Deletion) -> impl IntoIterator<Item = Self> {
        deletion
            .facts
            .users
            .of(deletion.id, By::Mention)
            .iter()
            .copied()
            .find(|user| !(deletion.leaves)(*user))
            .map(Self)
    }
}

fn first_mention_below(deletion: &Deletion) -> Option<(Id, Obstacle)> {
    if !deletion.heeds(Ignorable::Mentioned) {
        return None;
    }
    let used = deletion.facts.used_below(deletion.id, By::Mention).find(|used| !(deletion.leaves)(used.user))?;
    Some((used.dependent, Obstacle::Mentioned(used.user)))
}
