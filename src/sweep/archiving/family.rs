//! An object that is to be deleted, with the dependents to store.

use tokio::sync::OnceCell;

use super::trouble::Unarchived;
use crate::observe::Following;
use crate::plan::schedule::Planned;
use crate::sweep::slots::Slot;

pub struct Family<'a, 'sweep> {
    pub target: &'a Planned,
    pub dependents: Vec<&'a Planned>,
    pub following: &'a Following<'sweep>,
    pub step_slot: &'a Slot,
    /// How the rehearsals went. Each is done at most once.
    pub delete: OnceCell<Result<(), Unarchived>>,
    pub logs: OnceCell<Result<(), Unarchived>>,
}

impl<'a, 'sweep> Family<'a, 'sweep> {
    pub fn new(
        target: &'a Planned,
        dependents: Vec<&'a Planned>,
        following: &'a Following<'sweep>,
        step_slot: &'a Slot,
    ) -> Self {
        Self { target, dependents, following, step_slot, delete: OnceCell::new(), logs: OnceCell::new() }
    }
}
