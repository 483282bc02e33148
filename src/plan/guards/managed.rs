//! What a label shows to be some program's. That counts only as a use, so `triggers/unused.rs` finds it,
//! and no other rule is held.

use super::{Check, Deletion, Pin};
use crate::policy::Ignorable;

#[derive(Clone, Copy, Debug)]
pub struct Managed;

impl Check for Managed {
    const IGNORABLE_AS: Option<Ignorable> = Some(Ignorable::Managed);
    const PINS: &[Pin] = &[];

    fn check(_: &Deletion) -> impl IntoIterator<Item = Self> {
        None
    }
}
