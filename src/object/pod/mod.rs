//! When a pod finished, and by which clock.

mod spec;

use serde::Deserialize;
pub use spec::{Container, Spec, is_scheduled};

use super::wire::{Condition, Envelope, Text, UsableTime, or_default, part};
use super::{Clock, Outcome, RunState, Time};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Status<'a> {
    #[serde(borrow, deserialize_with = "or_default")]
    phase: Text<'a>,
    #[serde(borrow, deserialize_with = "or_default")]
    reason: Text<'a>,
    start_time: UsableTime,
    #[serde(borrow, deserialize_with = "or_default")]
    conditions: Vec<Condition<'a>>,
    #[serde(borrow, deserialize_with = "or_default")]
    container_statuses: Vec<ContainerStatus<'a>>,
    /// Native sidecars are among these. Ephemeral containers do not count.
    #[serde(borrow, deserialize_with = "or_default")]
    init_container_statuses: Vec<ContainerStatus<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ContainerStatus<'a> {
    #[serde(borrow)]
    name: Text<'a>,
    #[serde(deserialize_with = "or_default")]
    state: State,
    #[serde(deserialize_with = "or_default")]
    last_state: State,
}

#[derive(Default, Deserialize)]
struct State {
    running: Option<Times>,
    terminated: Option<Times>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Times {
    started_at: UsableTime,
    finished_at: UsableTime,
    exit_code: Option<i64>,
}

impl ContainerStatus<'_> {
    fn started(&self) -> bool {
        self.state.running.is_some() || self.state.terminated.is_some() || self.last_state.terminated.is_some()
    }

    fn ended_at(&self) -> Option<Time> {
        self.state.terminated.as_ref()?.finished_at.0
    }

    fn latest_time(&self) -> Option<Time> {
        let states = [&self.state.running, &self.state.terminated, &self.last_state.terminated];
        // With `or` in place of `max`, Rust 1.95 at opt-level 1 compiles this into a read of an unset value.
        states.into_iter().flatten().filter_map(|times| times.finished_at.0.max(times.started_at.0)).max()
    }
}

impl<'a> Status<'a> {
    pub fn of(pod: &Envelope<'a>) -> serde_json::Result<Self> {
        part(pod.status)
    }

    /// In phase Succeeded or Failed, so that it uses nothing any more.
    pub fn is_terminal(&self) -> bool {
        self.outcome().is_some()
    }

    /// A container that runs on after another has exited. A native sidecar is stopped by the kubelet, and is none.
    pub fn lingering_container(&self) -> Option<&str> {
        self.container_statuses.iter().find(|container| container.state.terminated.is_some() && !self.is_terminal())?;
        self.container_statuses.iter().find(|container| container.state.running.is_some()).map(|it| &*it.name)
    }

    pub fn unready_since(&self) -> Option<Time> {
        let ready = self.conditions.iter().rfind(|condition| &*condition.kind == "Ready")?;
        ready.last_transition_time.0.filter(|_| &*ready.status == "False")
    }

    pub fn state(&self, pod: &Envelope) -> serde_json::Result<RunState> {
        let Some(outcome) = self.outcome() else { return Ok(RunState::Unfinished) };
        let time = match self.containers_ended_at() {
            Some(time) => Some((time, Clock::Containers)),
            None => self.fallback_time(pod)?,
        };
        Ok(RunState::finished(outcome, time, pod.metadata.creation_timestamp.0))
    }

    /// The state that one container gives the pod, or `None` when it has no say.
    pub fn state_by_container(&self, pod: &Envelope, spec: &Spec, name: &str) -> Option<RunState> {
        let container = self.container_statuses.iter().find(|container| &*container.name == name)?;
        if spec.may_restart(name) {
            return (spec.restart_policy_is_never() && !self.is_terminal()).then_some(RunState::Unfinished);
        }
        // Without a time of its own the exit is the kubelet's guess, and the container may still run.
        let Some(Times { finished_at: UsableTime(Some(at)), exit_code: Some(code), .. }) = container.state.terminated
        else {
            return (!self.is_terminal()).then_some(RunState::Unfinished);
        };
        let outcome = match (code, self.outcome()) {
            (_, Some(Outcome::Evicted)) => Outcome::Evicted,
            (0, _) => Outcome::Succeeded,
            _ => Outcome::Failed,
        };
        Some(RunState::finished(outcome, Some((at, Clock::MainContainer)), pod.metadata.creation_timestamp.0))
    }

    fn outcome(&self) -> Option<Outcome> {
        match (&*self.phase, &*self.reason) {
            ("Succeeded", _) => Some(Outcome::Succeeded),
            ("Failed", "Evicted") => Some(Outcome::Evicted),
            ("Failed", _) => Some(Outcome::Failed),
            _ => None,
        }
    }

    fn containers(&self) -> impl Iterator<Item = &ContainerStatus<'a>> {
        self.container_statuses.iter().chain(&self.init_container_statuses)
    }

    /// The pod was stopped from outside while a container still waited to start, perhaps for days.
    fn was_stopped_while_waiting(&self) -> bool {
        let never_started = |container: &ContainerStatus| !container.started();
        let waited = self.container_statuses.is_empty() || self.containers().any(never_started);
        // Under `Never`, the kubelet ends a pod at once when an init container fails, and gives no reason.
        let failed = |init: &ContainerStatus| init.state.terminated.as_ref().is_some_and(|end| end.exit_code > Some(0));
        waited && !(self.reason.is_empty() && self.init_container_statuses.iter().any(failed))
    }

    /// Only when the containers' ends are the pod's end, and every one that started has a usable time.
    fn containers_ended_at(&self) -> Option<Time> {
        if self.was_stopped_while_waiting() {
            return None;
        }
        let mut started = self.containers().filter(|container| container.started());
        started.try_fold(None, |latest, container| Some(latest.max(Some(container.ended_at()?))))?
    }

    fn fallback_time(&self, pod: &Envelope) -> serde_json::Result<Option<(Time, Clock)>> {
        let status_updates = pod.metadata.managed_fields.iter().filter(|writer| &*writer.subresource == "status");
        let status_updates = status_updates.map(|writer| part(writer.time)).collect::<Result<Vec<UsableTime>, _>>()?;
        let clocks = [
            (self.containers().filter_map(ContainerStatus::latest_time).max(), Clock::SomeContainer),
            (self.conditions.iter().filter_map(|c| c.last_transition_time.0).max(), Clock::PodCondition),
            (status_updates.iter().filter_map(|time| time.0).max(), Clock::StatusUpdate),
            (self.start_time.0, Clock::StartTime),
            (pod.metadata.creation_timestamp.0, Clock::Creation),
        ];
        Ok(clocks.into_iter().filter_map(|(time, clock)| Some((time?, clock))).max())
    }
}
