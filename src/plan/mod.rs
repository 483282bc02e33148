//! What still has to be read, then the verdicts, then the steps. Pure: no I/O, no async, no clock.

mod decide;
pub mod lean;
pub mod needs;
#[cfg(test)]
mod properties;
pub mod reads;
pub mod schedule;

pub use decide::{
    Amendment, Awaited, Basis, Count, Effect, Ending, Evidence, Hold, LivingOwner, Notice, Obstacle, OwnTtl, Ownership,
    Plan, Reason, Remark, Reservation, Since, Stamping, Stray, Timing, UnmetLink, Unused, UnusedStamping, Use, Verdict,
    Whereabouts, WhyDeleted, WhyKept, path_of_mention,
};
