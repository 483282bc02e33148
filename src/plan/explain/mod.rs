//! Questions that are put to a finished plan, for the report, `why`, `survey`, `--compare` and the schedule.

mod absent_kinds;
mod consequences;
mod effect;
mod holders;
mod notices;
mod owners;
mod patches;
mod recycle_bin;
mod remarks;
mod reservation;
mod rules;
mod unmet_links;

pub use effect::Effect;
pub use notices::Notice;
pub use owners::Whereabouts;
pub use patches::{Patch, Stamping, UnusedStamping};
pub use recycle_bin::is_for_the_bin;
pub use remarks::Remark;
pub use reservation::Reservation;
pub use unmet_links::UnmetLink;
