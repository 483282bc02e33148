//! `ttlAfterCreation`.

use super::{Timed, Timing};
use crate::object::{Time, Ttl};
use crate::plan::facts::Case;
use crate::snapshot::{Cause, Doubt};

/// With the time of its creation.
#[derive(Clone, Debug)]
pub struct AfterCreation(pub Time);

impl Timed for AfterCreation {
    type Settings = Ttl;

    fn timing(case: Case, ttl: &Ttl) -> Result<Timing, Doubt> {
        let created = case.object.created.ok_or(Cause::NoCreationTime)?;
        Ok(Timing::due(ttl.after(created), Self(created)))
    }
}
