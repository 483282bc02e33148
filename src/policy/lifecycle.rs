//! What "finished" means for each kind.

use std::sync::Arc;

use super::document::{EndingSection, LifecycleSection};
use super::expression::{Expression, Failure};
use super::form::{Each, Field, NonEmpty, section};
use super::main_container::MainContainer;
use super::problem::{Notes, Problems};
use super::time_source::{FoundTime, TimeSource};
use super::{Limit, Scope, Subject, builtin_data};
use crate::object::wire::{Conditions, part};
use crate::object::{Clock, Kind, KindName, Object, Outcome, RunState, Time, job, known, pod};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Nature {
    /// It finishes.
    Run,
    /// It never finishes, and does not hold on to what has finished under it.
    Standing,
    /// Nothing is known of it.
    Other,
}

#[derive(Clone, Default)]
pub struct Lifecycles {
    declared: Vec<Declared>,
    builtin: Vec<Declared>,
    pub main_containers: Vec<MainContainer>,
}

#[derive(Clone)]
struct Declared {
    kind: KindName,
    lifecycle: Lifecycle,
    /// That of its file.
    limit: Limit,
}

#[derive(Clone, PartialEq)]
enum Lifecycle {
    Standing,
    Run(Box<Endings>),
}

#[derive(Clone, PartialEq)]
struct Endings {
    succeeded: Option<Ending>,
    failed: Option<Ending>,
    /// Each with the one outcome that it is for, if it is not for both.
    finished_at: Vec<(TimeSource, Option<Outcome>)>,
}

/// Both must hold, where both are given.
#[derive(Clone, PartialEq)]
struct Ending {
    condition: Option<(String, &'static str)>,
    expression: Option<Expression>,
}

section!(BuiltinFile {
    /// As under a policy's spec.
    lifecycles = "lifecycles" required: Each<LifecycleSection>,
});

impl Lifecycles {
    pub(super) fn builtin(problems: &mut Problems) -> Self {
        builtin_data::read("lifecycles", include_str!("lifecycles.yaml"), problems, |file: BuiltinFile, notes| {
            let mut all = Self::default();
            for section in file.lifecycles.value?.0 {
                all.declare(section, &Arc::default(), notes);
            }
            Some(Self { builtin: all.declared, ..Self::default() })
        })
    }

    pub(super) fn declare(&mut self, section: LifecycleSection, scope: &Arc<Scope>, notes: &mut Notes) -> Option<()> {
        let LifecycleSection { at, misspelt, kind, succeeded, failed, finished_at, standing, selector, main_container } =
            section;
        let kind = kind.value?;
        let ending_keys = succeeded.at.or(failed.at).or(finished_at.at);
        if kind.guess().is(known::POD) {
            if ending_keys.or(standing.at).is_some() || !(main_container.given() || misspelt) {
                return notes
                    .refuse(at, "a lifecycle for Pod needs mainContainer, and takes only a selector beside it");
            }
            let container = main_container.value?;
            self.main_containers.push(MainContainer { scope: scope.clone(), selector: selector.value, container });
            return Some(());
        }
        if let Some(at) = selector.at.or(main_container.at) {
            notes.add(at, "selector and mainContainer are only for the kind Pod");
        }
        let lifecycle = if standing.value == Some(true) {
            if let Some(at) = ending_keys {
                notes.add(at, "a standing kind never finishes; remove standing, or the keys that say how it finishes");
            }
            Lifecycle::Standing
        } else {
            if !(succeeded.given() || failed.given() || misspelt) {
                notes.add(at, "a lifecycle needs succeeded or failed, or else standing: true");
            }
            let mut finished_at: Vec<_> = time_sources(finished_at, None).collect();
            let succeeded = ending(succeeded, Outcome::Succeeded, &mut finished_at, notes);
            let failed = ending(failed, Outcome::Failed, &mut finished_at, notes);
            Lifecycle::Run(Box::new(Endings { succeeded, failed, finished_at }))
        };
        let contradicts = |other: &Declared| {
            other.kind.same(&kind) && other.lifecycle != lifecycle && other.limit.may_overlap(&scope.limit)
        };
        match self.declared.iter().any(contradicts) {
            true => notes.add(
                at,
                format!(
                    "{kind} already has a different lifecycle. A lifecycle applies to all policies, so keep only one"
                ),
            ),
            false => self.declared.push(Declared { kind, lifecycle, limit: scope.limit.clone() }),
        }
        Some(())
    }

    fn find(&self, kind: &Kind, applies: impl Fn(&Limit) -> bool) -> Option<&Lifecycle> {
        let mut all = self.declared.iter().chain(&self.builtin);
        all.find(|it| it.kind.same_as_kind(kind) && applies(&it.limit)).map(|it| &it.lifecycle)
    }

    fn nature(&self, kind: &Kind, applies: impl Fn(&Limit) -> bool) -> Nature {
        match self.find(kind, applies) {
            Some(Lifecycle::Standing) => Nature::Standing,
            Some(Lifecycle::Run(_)) => Nature::Run,
            None if kind.is(known::POD) || kind.is(known::JOB) => Nature::Run,
            None => Nature::Other,
        }
    }

    pub fn nature_in(&self, kind: &Kind, namespace: Option<&str>) -> Nature {
        self.nature(kind, |limit| limit.admits(namespace))
    }

    /// Whether a file with a limit says when the kind finishes in that namespace.
    pub fn has_a_limited_one_for(&self, kind: &Kind, namespace: Option<&str>) -> bool {
        let reaches = |limit: &Limit| limit.is_set() && limit.admits(namespace);
        self.declared.iter().any(|it| it.kind.same_as_kind(kind) && reaches(&it.limit))
            || (kind.is(known::POD) && self.main_containers.iter().any(|it| reaches(&it.scope.limit)))
    }

    /// As the rules of a file with this limit can rely on it.
    pub(super) fn nature_under(&self, kind: &Kind, limit: &Limit) -> Nature {
        self.nature(kind, |other| !other.is_set() || other == limit)
    }

    /// Whether it is a run in any namespace.
    pub fn may_finish(&self, kind: &Kind) -> bool {
        self.nature_in(kind, None) == Nature::Run
            || self.declared.iter().any(|it| it.lifecycle != Lifecycle::Standing && it.kind.same_as_kind(kind))
    }

    /// The entry of the kind's `finishedAt` that a finish time came from, if it did.
    pub fn finish_source(&self, object: &Object, clock: Clock) -> Option<String> {
        let (Lifecycle::Run(endings), Clock::Source(index)) =
            (self.find(&object.kind, |limit| limit.admits(object.namespace()))?, clock)
        else {
            return None;
        };
        endings.finished_at.get(usize::from(index)).map(|(source, _)| source.to_string())
    }

    /// Whether a policy has given the kind another lifecycle than the one that kube-gc has for it.
    pub(super) fn is_replaced(&self, name: &KindName) -> bool {
        let builtin = self.builtin.iter().find(|it| it.kind.same(name));
        builtin.map_or(name.guess().is(known::JOB), |it| {
            Some(&it.lifecycle) != self.find(name.guess(), |limit| !limit.is_set())
        })
    }

    /// The kind as the built-in lifecycles spell it, if it is among them.
    pub fn builtin_name(&self, kind: &Kind) -> Option<&KindName> {
        self.builtin.iter().map(|it| &it.kind).find(|name| name.same_as_kind(kind))
    }

    /// The run and standing kinds, besides Pod and Job.
    pub fn kinds(&self) -> impl Iterator<Item = &KindName> {
        self.builtin.iter().chain(&self.declared).map(|it| &it.kind)
    }

    /// A pod's state here is that of its phase. Main containers are applied by the caller.
    pub fn state(&self, subject: &Subject) -> serde_json::Result<RunState> {
        let kind = &subject.resource.kind;
        let envelope = subject.envelope;
        match self.find(kind, |limit| limit.admits(subject.namespace)) {
            Some(Lifecycle::Run(endings)) => endings.state(subject),
            None if kind.is(known::POD) => pod::Status::of(envelope)?.state(envelope),
            None if kind.is(known::JOB) => job::state(envelope),
            _ => Ok(RunState::NotARun),
        }
    }
}

fn time_sources(
    field: Field<NonEmpty<TimeSource>>,
    only_for: Option<Outcome>,
) -> impl Iterator<Item = (TimeSource, Option<Outcome>)> {
    field.value.into_iter().flat_map(|sources| sources.0).map(move |source| (source, only_for))
}

/// Adds the ending's own time sources to `sources`.
fn ending(
    field: Field<EndingSection>,
    outcome: Outcome,
    sources: &mut Vec<(TimeSource, Option<Outcome>)>,
    notes: &mut Notes,
) -> Option<Ending> {
    let EndingSection { at, misspelt, condition, status, expression, finished_at } = field.value?;
    sources.extend(time_sources(finished_at, Some(outcome)));
    if !condition.given() && (status.given() || !expression.given()) && !misspelt {
        return notes.refuse(at, "give a condition (with its status, if that is not True), or a where");
    }
    let status = status.value.map_or("True", |status| status.0);
    Some(Ending { condition: condition.value.map(|name| (name.0, status)), expression: expression.value })
}

enum Reached {
    No,
    /// With the condition's time.
    Yes(Option<Time>),
    Unknown(String),
}

impl Ending {
    fn reached(&self, subject: &Subject) -> serde_json::Result<Reached> {
        let mut time = None;
        if let Some((kind, wanted)) = &self.condition {
            let status: Conditions = part(subject.envelope.status)?;
            match status.current(kind) {
                Some(condition) if *condition.status == **wanted => time = condition.last_transition_time.0,
                _ => return Ok(Reached::No),
            }
        }
        Ok(match self.expression.as_ref().map_or(Ok(true), |expression| expression.holds(subject)) {
            Ok(true) => Reached::Yes(time),
            Ok(false) | Err(Failure::MissingField(_)) => Reached::No,
            Err(Failure::Other(cause)) => Reached::Unknown(cause),
        })
    }
}

impl Endings {
    fn state(&self, subject: &Subject) -> serde_json::Result<RunState> {
        for (ending, outcome) in [(&self.failed, Outcome::Failed), (&self.succeeded, Outcome::Succeeded)] {
            match ending.as_ref().map_or(Ok(Reached::No), |ending| ending.reached(subject))? {
                Reached::No => {}
                Reached::Unknown(cause) => {
                    return Ok(RunState::unknown(format!("the where expression of its lifecycle failed: {cause}")));
                }
                Reached::Yes(condition_time) => return self.finish(subject, outcome, condition_time),
            }
        }
        Ok(RunState::Unfinished)
    }

    fn finish(
        &self,
        subject: &Subject,
        outcome: Outcome,
        condition_time: Option<Time>,
    ) -> serde_json::Result<RunState> {
        let mut time = condition_time.map(|time| (time, Clock::Condition));
        for ((source, only_for), index) in self.finished_at.iter().zip(0..=u8::MAX) {
            if only_for.is_some_and(|only_for| only_for != outcome) {
                continue;
            }
            match source.read(subject)? {
                FoundTime::Absent => continue,
                FoundTime::At(at) => time = Some((at, Clock::Source(index))),
                FoundTime::Unreadable => {
                    let cause =
                        format!("its lifecycle reads the finish time from {source}, which does not hold a time");
                    return Ok(RunState::unknown(cause));
                }
            }
            break;
        }
        Ok(RunState::finished(outcome, time, subject.envelope.metadata.creation_timestamp.0))
    }
}
