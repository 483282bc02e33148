//! Timers, thresholds and guards, which give each object a verdict with a typed cause. Its inner state is private.
//!
//! `plan` defines a [`Plan`], and `making` says in which order one is made.

mod amendment;
mod ancestry;
mod basis;
mod blind_spots;
mod cascade;
mod consequences;
mod effect;
mod expiry_marks;
mod further_reads;
mod graph;
mod groups;
mod guards;
mod hold;
mod holders;
mod later_checks;
mod leaving_users;
mod linked_owners;
mod links;
mod making;
mod notices;
mod own_guards;
mod own_ttl;
mod owner_timers;
mod plan;
mod precedence;
mod preserve;
mod prospects;
mod reason;
mod relations;
mod removal;
mod reservation;
mod threshold;
mod timers;
mod timing;
mod unmet_links;
mod usage;
mod verdict;
mod world;

pub use amendment::Amendment;
pub use basis::{Awaited, Basis, Ending, OwnTtl};
pub use effect::Effect;
pub(super) use further_reads::further_reads;
pub use graph::Ownership;
pub(super) use graph::closure;
pub use hold::{Hold, Obstacle, Use};
pub use later_checks::LaterChecks;
pub use notices::Notice;
pub use plan::{Count, Plan};
pub(super) use prospects::{has_ended_long_enough, owners_beside};
pub use reason::Reason;
pub use reservation::{Reservation, Whereabouts};
pub use timing::Timing;
pub use unmet_links::UnmetLink;
pub use verdict::{LivingOwner, Verdict, WhyDeleted, WhyKept};
