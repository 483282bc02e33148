//! Kubernetes' own namespaces are open only to a policy that names them.

use super::{Check, Deletion, Obstacle, Pin};
use crate::object::SYSTEM_NAMESPACES;

#[derive(Clone, Copy, Debug)]
pub struct SystemNamespace;

impl Check for SystemNamespace {
    const PINS: &[Pin] = &[pin::<0>(), pin::<1>(), pin::<2>()];

    fn check(deletion: &Deletion) -> impl IntoIterator<Item = Self> {
        deletion.object.home().filter(|home| deletion.is_barred_from(home)).map(|_| Self)
    }

    fn outlasts_further_reads(&self) -> bool {
        true
    }
}

const _: () = assert!(SystemNamespace::PINS.len() == SYSTEM_NAMESPACES.len());

/// One for each system namespace, as a policy may name only some.
const fn pin<const PLACE: usize>() -> Pin {
    let pin = Pin::new(
        |facts, id| facts.object(id).home() == Some(SYSTEM_NAMESPACES[PLACE]),
        |deletion, id| {
            deletion.is_barred_from(SYSTEM_NAMESPACES[PLACE]).then_some((id, Obstacle::InSystemNamespace(PLACE as u8)))
        },
    );
    Pin { is_for_a_whole_place: true, ..pin }
}
