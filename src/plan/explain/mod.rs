//! Questions that are put to a finished plan, for the report, `why`, `survey`, `--compare` and the schedule.

mod absent_kinds;
mod consequences;
mod effect;
mod holders;
mod owners;
mod remarks;
mod reservation;
mod rules;
mod stamps;
mod unmet_links;

pub use effect::Effect;
pub use owners::Whereabouts;
pub use remarks::Remark;
pub use reservation::Reservation;
pub use stamps::{Notice, Patch, Stamping, UnusedStamping};
pub use unmet_links::UnmetLink;
