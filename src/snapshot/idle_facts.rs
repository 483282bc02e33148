//! Reads from an object what `ttlAfter` and `unusedFor` will ask.

use super::entry::Match;
use super::id::Target;
use crate::object::{IdleFacts, Kind, SourcedTime, deploys, known, storage};
use crate::policy::{FoundTime, PolicySet, Subject, TimeSource};

/// Which of the facts the policies ask of one kind.
pub struct IdleInterest {
    rollouts: bool,
    use_of_it: bool,
    its_disk: bool,
    /// Something that is asked for lies outside the metadata.
    pub reads_body: bool,
}

impl IdleInterest {
    pub fn new(policies: &PolicySet, kind: &Kind) -> Self {
        let rules = || policies.collect.iter().filter(|rule| rule.matcher.takes_kind(kind));
        let rollouts = policies.times_deploys() && deploys::is_a_workload(kind);
        let use_of_it = policies.times_the_unused(kind);
        let its_disk = kind.is(known::VOLUME) && rules().next().is_some();
        let reads_body = (rollouts && kind.is(known::DEPLOYMENT))
            || (use_of_it && storage::is_storage(kind))
            || its_disk
            || rules().flat_map(|rule| rule.trigger.time_sources()).any(TimeSource::reads_body);
        Self { rollouts, use_of_it, its_disk, reads_body }
    }

    pub fn facts(
        &self,
        policies: &PolicySet,
        subject: &Subject,
        matches: &[Match],
        is_run: bool,
    ) -> serde_json::Result<IdleFacts> {
        let kind = &subject.resource.kind;
        let envelope = subject.envelope;
        let mut facts = IdleFacts { times: times(policies, subject, matches), ..IdleFacts::NONE };
        if self.rollouts {
            facts.last_rollout = deploys::last_rollout(kind, envelope)?;
        }
        if self.use_of_it {
            facts.managed_by = policies.recreators.manager(subject, is_run);
            facts.claimed_by = policies.recreators.claim(subject);
            facts.recorded_use = storage::recorded_use(kind, envelope)?;
        }
        if kind.is(known::VOLUME) && policies.keeps_volumes() {
            facts.volume = Some(storage::VolumeState::of(envelope)?);
        }
        if self.its_disk {
            facts.retained_disk = storage::retained_disk(envelope)?;
        }
        Ok(facts)
    }
}

fn times(policies: &PolicySet, subject: &Subject, matches: &[Match]) -> Vec<SourcedTime> {
    let mut times = Vec::new();
    for found in matches {
        let Target::Collect(rule) = found.target else { continue };
        let sources = policies.collect[rule].trigger.time_sources().iter().enumerate();
        for (index, source) in sources.filter(|(_, source)| **source != TimeSource::Creation) {
            let time = match source.read(subject) {
                Ok(FoundTime::Absent) => continue,
                Ok(FoundTime::At(time)) => Some(time),
                Ok(FoundTime::Unreadable) | Err(_) => None,
            };
            times.push(SourcedTime { rule: rule.index(), source: index, time });
        }
    }
    times
}
