//! What "finished" means for each kind.

use std::sync::Arc;

use serde_json::Value as Json;

use super::document::{EndingSection, LifecycleSection};
use super::expression::{Expression, Failure};
use super::form::{Each, Field, Form, section};
use super::problem::{Notes, Problems};
use super::scalars::FieldPath;
use super::{Scope, Selector, Source, Subject, sources};
use crate::object::wire::{Conditions, part};
use crate::object::{Clock, Kind, KindName, Outcome, RunState, Time, job, known, pod};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Nature {
    /// It finishes.
    Run,
    /// It never finishes, and does not hold on to what has finished under it.
    Standing,
    /// Nothing is known of it.
    Other,
}

#[derive(Default)]
pub struct Lifecycles {
    declared: Vec<(KindName, Lifecycle)>,
    builtin: Vec<(KindName, Lifecycle)>,
    pub main_containers: Vec<MainContainer>,
}

/// A lifecycle for Pod. It holds only in its policy's namespaces.
pub struct MainContainer {
    pub scope: Arc<Scope>,
    pub selector: Option<Selector>,
    pub container: String,
}

#[derive(PartialEq)]
enum Lifecycle {
    Standing,
    Run(Box<Endings>),
}

#[derive(PartialEq)]
struct Endings {
    succeeded: Option<Ending>,
    failed: Option<Ending>,
    finished_at: Option<FieldPath>,
}

/// Both must hold, where both are given.
#[derive(PartialEq)]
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
        let source = Source { name: "builtin:lifecycles".into(), text: include_str!("lifecycles.yaml").into() };
        let mut notes = Notes { source: &source, problems };
        let mut all = Self::default();
        for document in sources::documents(&mut notes) {
            let sections = BuiltinFile::read(&document, &mut notes).and_then(|file| file.lifecycles.value);
            for section in sections.into_iter().flat_map(|each| each.0) {
                all.declare(section, &Arc::default(), &mut notes);
            }
        }
        Self { builtin: all.declared, ..Self::default() }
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
            let container = main_container.value?.0;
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
            let (succeeded, failed) = (ending(succeeded, notes), ending(failed, notes));
            Lifecycle::Run(Box::new(Endings { succeeded, failed, finished_at: finished_at.value }))
        };
        match self.declared.iter().find(|(name, _)| name.same(&kind)) {
            Some((_, earlier)) if *earlier == lifecycle => {}
            Some(_) => {
                notes.add(at, format!("{kind} already has a different lifecycle; one serves all policies, so keep one"))
            }
            None => self.declared.push((kind, lifecycle)),
        }
        Some(())
    }

    fn find(&self, kind: &Kind) -> Option<&Lifecycle> {
        let mut all = self.declared.iter().chain(&self.builtin);
        all.find(|(name, _)| name.same_as_kind(kind)).map(|(_, lifecycle)| lifecycle)
    }

    pub fn nature(&self, kind: &Kind) -> Nature {
        match self.find(kind) {
            Some(Lifecycle::Standing) => Nature::Standing,
            Some(Lifecycle::Run(_)) => Nature::Run,
            None if kind.is(known::POD) || kind.is(known::JOB) => Nature::Run,
            None => Nature::Other,
        }
    }

    /// The kind's `finishedAt`.
    pub fn finish_field(&self, kind: &Kind) -> Option<String> {
        let Lifecycle::Run(endings) = self.find(kind)? else { return None };
        Some(endings.finished_at.as_ref()?.0.join("."))
    }

    /// The kind as the built-in lifecycles spell it, if it is among them.
    pub fn builtin_name(&self, kind: &Kind) -> Option<&KindName> {
        self.builtin.iter().map(|(name, _)| name).find(|name| name.same_as_kind(kind))
    }

    /// The run and standing kinds, besides Pod and Job.
    pub fn kinds(&self) -> impl Iterator<Item = &KindName> {
        self.builtin.iter().chain(&self.declared).map(|(name, _)| name)
    }

    /// A pod's state here is that of its phase. Main containers are applied by the caller.
    pub fn state(&self, subject: &Subject) -> serde_json::Result<RunState> {
        let (kind, envelope) = (&subject.resource.kind, subject.envelope);
        match self.find(kind) {
            Some(Lifecycle::Run(endings)) => endings.state(subject),
            None if kind.is(known::POD) => pod::Status::of(envelope)?.state(envelope),
            None if kind.is(known::JOB) => job::state(envelope),
            _ => Ok(RunState::NotARun),
        }
    }
}

fn ending(field: Field<EndingSection>, notes: &mut Notes) -> Option<Ending> {
    let EndingSection { at, misspelt, condition, status, expression } = field.value?;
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
            // Some controllers append, so the last entry of a type is the current one.
            let status: Conditions = part(subject.envelope.status)?;
            match status.conditions.iter().rfind(|condition| *condition.kind == **kind) {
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
                    return Ok(RunState::Unknown(format!("its lifecycle failed: {cause}").into()));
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
        let field = self.finished_at.as_ref().map_or(Ok(Json::Null), |path| subject.field(&path.0))?;
        let field_time = match field.as_str().map(str::parse::<Time>) {
            _ if field.is_null() || field == "" => None,
            Some(Ok(time)) => time.if_usable(),
            _ => return Ok(RunState::Unknown("its lifecycle's finishedAt field does not hold a time".into())),
        };
        let time = field_time.map(|time| (time, Clock::Field)).or(condition_time.map(|time| (time, Clock::Condition)));
        Ok(RunState::finished(outcome, time, subject.envelope.metadata.creation_timestamp.0))
    }
}
