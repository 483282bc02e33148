//! Stops a dead server or store from costing every object its full round of retries.

use std::cell::Cell;

/// Counts the objects in a row that failed in a way that looks like an outage.
#[derive(Default)]
pub struct Breaker(Cell<u32>);

/// After this many, each object gets one attempt.
const NO_RETRIES: u32 = 8;
/// After this many, the rest fail unasked.
const GIVE_UP: u32 = 32;

impl Breaker {
    pub fn note(&self, outage: bool) {
        self.0.set(if outage { self.0.get().saturating_add(1) } else { 0 });
    }

    pub fn allows_retries(&self) -> bool {
        self.0.get() < NO_RETRIES
    }

    pub fn has_given_up(&self) -> bool {
        self.0.get() >= GIVE_UP
    }
}
