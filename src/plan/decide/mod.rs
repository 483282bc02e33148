//! Timers, thresholds and guards, which give each object a verdict with a typed cause. Its inner state is private.
//!
//! `plan` defines a [`Plan`], and `making` says in which order one is made.

mod absent_kinds;
mod afar;
mod amendment;
mod ancestry;
mod basis;
mod blind_spots;
mod cascade;
mod consequences;
mod effect;
mod expiry_marks;
mod forecast;
mod forecasting;
mod further_reads;
mod graph;
mod groups;
mod guards;
mod hold;
mod holders;
mod idleness;
mod latest_time;
mod leaving_users;
mod linked_owners;
mod links;
mod making;
mod mentions;
mod notice;
mod own_guards;
mod own_ttl;
mod owner_timers;
mod plan;
mod precedence;
mod preserve;
mod prospects;
mod queues;
mod reason;
mod relations;
mod releases;
mod remarks;
mod removal;
mod reservation;
mod threshold;
mod timers;
mod timing;
mod unmet_links;
mod unused;
mod unused_stamps;
mod usage;
mod verdict;
mod world;

pub use amendment::Amendment;
pub use basis::{Awaited, Basis, Ending, OwnTtl, Since};
pub use effect::Effect;

pub use graph::Ownership;
pub(super) use graph::closure;
pub use hold::{Hold, Obstacle, Stray, Use};
pub use idleness::{Evidence, Unused};

pub use mentions::path_of as path_of_mention;
pub use notice::{Notice, Stamping};
pub use plan::{Count, Plan};
pub(super) use prospects::{has_ended_long_enough, owners_beside};
pub use reason::Reason;
pub use remarks::Remark;
pub use reservation::{Reservation, Whereabouts};
pub use timing::Timing;
pub use unmet_links::UnmetLink;
pub use unused_stamps::UnusedStamping;
pub use verdict::{LivingOwner, Verdict, WhyDeleted, WhyKept};
