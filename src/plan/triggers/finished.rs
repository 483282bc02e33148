//! `ttlAfterFinished`.

use super::{Awaited, Ending, Timed, Timing};
use crate::object::{Finish, Outcome, RunState};
use crate::plan::WhyKept;
use crate::plan::facts::Case;
use crate::policy::OutcomeTtl;
use crate::snapshot::{Cause, Doubt};

#[derive(Clone, Debug)]
pub enum AfterFinished {
    At(Finish),
    /// The rule's TTL is `never`, so it does not matter when.
    Untimed(Outcome),
}

impl Timed for AfterFinished {
    type Settings = OutcomeTtl;

    fn timing(case: Case, ttl: &OutcomeTtl) -> Result<Timing, Doubt> {
        match case.object.state {
            RunState::Untimed(outcome) => Ok(Timing::after(Ending::OwnUntimed(outcome), outcome, ttl, None)),
            _ => once_it_has(case, |finish| Timing::after(Ending::Own(finish), finish.outcome, ttl, None)),
        }
    }
}

pub fn once_it_has(Case { facts, object, .. }: Case, then: impl FnOnce(Finish) -> Timing) -> Result<Timing, Doubt> {
    match &object.state {
        RunState::Finished(finish) => Ok(then(*finish)),
        RunState::Untimed(outcome) => Ok(Timing::Untimed(Cause::NoFinishTime(*outcome).into())),
        RunState::Unknown(why) => Err(facts.snapshot.doubt_about_state(object, why)),
        RunState::Unfinished | RunState::NotARun => Ok(Timing::Idle(WhyKept::NotFinished(Awaited::Itself))),
    }
}
