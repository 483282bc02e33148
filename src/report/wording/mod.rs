//! Puts the planner's causes into words. Each is a clause about the object, which it calls "it".

mod doubts;
mod holds;
mod timers;
mod verdicts;

pub use doubts::doubt;
pub use holds::hold;
pub use timers::own_ttl;
pub use verdicts::{NO_RULE, decision, no_verdict, of, verdict, why_kept};
