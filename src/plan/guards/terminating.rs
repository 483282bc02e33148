//! An object that is already being deleted is left alone.

use super::{Check, Deletion, Pin};

#[derive(Clone, Copy, Debug)]
pub struct Terminating;

impl Check for Terminating {
    const PINS: &[Pin] = &[];

    fn check(deletion: &Deletion) -> impl IntoIterator<Item = Self> {
        deletion.object.terminating.then_some(Self)
    }

    fn outlasts_further_reads(&self) -> bool {
        true
    }
}
