//! A schedule outlives its plan, so it keeps causes in words. Whoever asks for a schedule supplies those.

use crate::plan::{Plan, Verdict};
use crate::snapshot::{Doubt, Id};

pub type Wording = fn(&Plan, Topic) -> String;

#[derive(Debug)]
pub enum Topic<'a> {
    /// The verdict on this object.
    Verdict(Id, &'a Verdict),
    Doubt(&'a Doubt),
}
