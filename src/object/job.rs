//! When a Job finished.

use super::wire::{Conditions, Envelope, part};
use super::{Clock, Outcome, RunState};

/// Only Complete and Failed are final: SuccessCriteriaMet, FailureTarget and Suspended are not.
pub fn state(job: &Envelope) -> serde_json::Result<RunState> {
    let status: Conditions = part(job.status)?;
    let holds = |name: &str| status.conditions.iter().rfind(|c| &*c.kind == name && &*c.status == "True");
    let (outcome, condition) = match (holds("Failed"), holds("Complete")) {
        (Some(condition), _) => (Outcome::Failed, condition),
        (None, Some(condition)) => (Outcome::Succeeded, condition),
        (None, None) => return Ok(RunState::Unfinished),
    };
    let time = condition.last_transition_time.0.map(|time| (time, Clock::Condition));
    Ok(RunState::finished(outcome, time, job.metadata.creation_timestamp.0))
}
