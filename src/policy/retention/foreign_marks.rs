//! Reads another cleaner's label or annotation as that cleaner would.

use std::time::Duration;

use crate::object::time::parse_duration;
use crate::object::{Asked, Cleaner, Due, LabelSource, Retention, Time};
use crate::policy::form::{NonEmpty, section, words};
use crate::policy::time_source::{FoundTime, TimeSource};
use crate::policy::{Selector, Subject};

section!(#[derive(Clone)] ForeignMark {
    /// Whose mark it is, as expiryMarks names that.
    cleaner = "cleaner" required: Cleaner,
    /// The mark's key, if it is an annotation.
    annotation = "annotation": String,
    /// The mark's key, if it is a label.
    label = "label": String,
    /// The ways in which its value may be written.
    holds = "holds" required: NonEmpty<Syntax>,
    /// The word that means never.
    never = "never": String,
    /// A duration of zero means never, and not now.
    zero_is_never = "zeroIsNever": bool,
    /// Where a duration counts from, if that is present and later than creation.
    counts_from = "countsFrom": TimeSource,
    /// A selector on the annotations, by which an object asks that its dependents stay.
    orphans_if = "orphansIf": Selector,
});

#[derive(Clone, Copy)]
pub enum Syntax {
    /// One integer, and one of s, m, h, d and w.
    OneUnitDuration,
    /// As Go writes a duration, with d and w besides: `1d12h`, `1.5h`.
    GoDuration,
    /// The same, and `1M` is a minute.
    GoDurationInAnyCase,
    Time,
}

words!(Syntax, "a syntax": "oneUnitDuration" => Self::OneUnitDuration, "goDuration" => Self::GoDuration,
    "goDurationInAnyCase" => Self::GoDurationInAnyCase, "time" => Self::Time);

enum Value {
    After(Duration),
    At(Time),
}

impl ForeignMark {
    pub(super) fn read(&self, subject: &Subject) -> serde_json::Result<Option<Retention>> {
        let metadata = &subject.envelope.metadata;
        let places = [(&self.annotation, &metadata.annotations), (&self.label, &metadata.labels)];
        let found = places.into_iter().find_map(|(key, map)| key.value.as_ref().and_then(|k| Some((k, map.label(k)?))));
        let Some((key, text)) = found else { return Ok(None) };
        let mut syntaxes = self.holds.value.iter().flat_map(|syntaxes| &syntaxes.0);
        let asked = match syntaxes.find_map(|syntax| syntax.parse(text)) {
            _ if self.never.value.as_ref().is_some_and(|never| text.trim().eq_ignore_ascii_case(never)) => {
                Asked::Until(Due::Never)
            }
            Some(Value::After(Duration::ZERO)) if self.zero_is_never.value == Some(true) => Asked::Until(Due::Never),
            Some(Value::After(duration)) => self.after_its_start(subject, duration)?,
            Some(Value::At(time)) => Asked::Until(Due::At(time)),
            None => Asked::Unreadable("the tool that this mark is for would not understand the value"),
        };
        let orphans = self.orphans_if.value.as_ref().is_some_and(|selector| selector.matches(&metadata.annotations));
        Ok(Some(Retention { source: key.clone(), asked, cleaner: self.cleaner.value, orphans }))
    }

    fn after_its_start(&self, subject: &Subject, duration: Duration) -> serde_json::Result<Asked> {
        let created = subject.envelope.metadata.creation_timestamp.0;
        let start =
            match self.counts_from.value.as_ref().map_or(Ok(FoundTime::Absent), |source| source.read(subject))? {
                FoundTime::Absent => created,
                FoundTime::At(time) => created.max(Some(time)),
                FoundTime::Unreadable => None,
            };
        let unknown = Asked::Unreadable("the time that it counts from is not recorded");
        Ok(start.map_or(unknown, |start| Asked::Until(start.plus(duration.into()))))
    }
}

impl Syntax {
    fn parse(self, text: &str) -> Option<Value> {
        match self {
            Self::OneUnitDuration => {
                let count = text.strip_suffix(['s', 'm', 'h', 'd', 'w'])?;
                count.bytes().all(|byte| byte.is_ascii_digit()).then(|| go_duration(text))?.map(Value::After)
            }
            Self::GoDuration => go_duration(text).map(Value::After),
            Self::GoDurationInAnyCase => go_duration(&text.to_lowercase()).map(Value::After),
            Self::Time => text.parse().ok().map(Value::At),
        }
    }
}

/// kube-gc's own durations have more units, which the other tools do not know.
fn go_duration(text: &str) -> Option<Duration> {
    let mut units = text.split(|c: char| c.is_ascii_digit() || c == '.').filter(|unit| !unit.is_empty());
    let known = units.all(|unit| ["ns", "us", "µs", "ms", "s", "m", "h", "d", "w"].contains(&unit));
    parse_duration(text).ok().filter(|_| known)
}
