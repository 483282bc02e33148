//! Creates archived objects again. It only ever creates: nothing that exists is changed.
//!
//! `selection` finds the copies, `restoration` says what becomes of each, and `creation` does the I/O with the cluster.

mod creation;
mod kinds;
mod manifest;
mod restoration;
mod selection;

pub use creation::Creator;
pub use restoration::{Disposition, Item, Maker, Refusal, Restoration, Terms};
pub use selection::{Selection, of_run, with_contents};
