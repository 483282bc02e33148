//! The section "What to do". It names the narrowest change that works, and says what else a wider one would take.

mod effect;
mod guards;
mod keeping;
mod steps;
mod timers;

pub use keeping::keep_unread;
pub use steps::{collect, finish_deleting, lines, settle};
