//! Creates archived objects again. Nothing that exists is changed, but for the volume that a claim gets back.
//!
//! `selection` finds the copies, `restoration` says what becomes of each, and `creation` does the I/O with the cluster.

mod creation;
mod kinds;
mod manifest;
mod restoration;
mod selection;
mod volumes;

pub use creation::Creator;
pub use restoration::{Disposition, Item, Maker, Refusal, Restoration, Terms};
pub(crate) use selection::{Selection, of_history, with_contents};
