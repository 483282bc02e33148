//! How long an object asks to stay: by its controller's TTL field, or by another cleaner's mark.

mod foreign_marks;

use std::time::Duration;

use serde_json::Value as Json;

use self::foreign_marks::ForeignMark;
use super::document::MatchSection;
use super::form::{Each, section};
use super::paths::Paths;
use super::problem::Problems;
use super::{Matcher, Subject, builtin_data};
use crate::object::{Asked, Kind, Retention, RunState};

#[derive(Clone, Default)]
pub struct Retentions {
    fields: Vec<TtlField>,
    marks: Vec<ForeignMark>,
}

#[derive(Clone)]
struct TtlField {
    matcher: Matcher,
    /// The keys of each path. The first that is present counts.
    paths: Vec<Vec<String>>,
    unit: fn(u64) -> Duration,
}

section!(BuiltinFile {
    /// TTLs that count from a run's finish.
    fields = "fields" required: Each<FieldSection>,
    /// Labels and annotations of other cleaners.
    marks = "marks" required: Each<ForeignMark>,
});

section!(FieldSection {
    /// As in a rule.
    matcher = "match" required: MatchSection,
    /// Where the number is.
    paths = "at" required: Paths,
    /// The default is seconds.
    in_milliseconds = "inMilliseconds": bool,
});

impl Retentions {
    pub(super) fn builtin(problems: &mut Problems) -> Self {
        builtin_data::read("retentions", include_str!("../retentions.yaml"), problems, |file: BuiltinFile, _| {
            let field = |section: FieldSection| {
                let in_milliseconds = section.in_milliseconds.value == Some(true);
                Some(TtlField {
                    matcher: section.matcher.value?.into_matcher()?,
                    paths: section.paths.value?.0.iter().map(|path| path.keys()).collect(),
                    unit: if in_milliseconds { Duration::from_millis } else { Duration::from_secs },
                })
            };
            let fields = file.fields.value?.0.into_iter().map(field).collect::<Option<_>>()?;
            Some(Self { fields, marks: file.marks.value?.0 })
        })
    }

    /// All that the object asks for. Most ask for nothing.
    pub fn of(&self, subject: &Subject, owners: &[Kind], state: &RunState) -> serde_json::Result<Vec<Retention>> {
        let mut all = Vec::new();
        for field in self.fields.iter().filter(|field| field.applies(subject, owners, state)) {
            all.extend(field.read(subject, state)?);
        }
        for mark in &self.marks {
            all.extend(mark.read(subject)?);
        }
        Ok(all)
    }
}

impl TtlField {
    /// Until a run has an outcome, the TTL of any outcome may come to apply.
    fn applies(&self, subject: &Subject, owners: &[Kind], state: &RunState) -> bool {
        self.matcher.takes_kind(&subject.resource.kind)
            && self.matcher.outcome.zip(state.outcome()).is_none_or(|(wanted, actual)| wanted.includes(actual))
            && self.matcher.test(subject, owners) != Ok(false)
    }

    fn read(&self, subject: &Subject, state: &RunState) -> serde_json::Result<Option<Retention>> {
        for path in &self.paths {
            let asked = match (subject.field(path)?, state) {
                (Json::Null, _) => continue,
                // Operators write -1 for "no TTL".
                (number, _) if number.as_i64().is_some_and(i64::is_negative) => return Ok(None),
                (number, _) if !number.is_u64() => Asked::Unreadable("it is not a whole number"),
                (number, RunState::Finished(finish)) => {
                    Asked::Until(finish.at.plus((self.unit)(number.as_u64().unwrap_or_default()).into()))
                }
                (_, RunState::Unfinished | RunState::NotARun) => Asked::AfterItFinishes,
                (_, RunState::Untimed(_) | RunState::Unknown(_)) => {
                    Asked::Unreadable("the time that it counts from is not recorded")
                }
            };
            return Ok(Some(Retention { source: path.join("."), asked, cleaner: None, orphans: false }));
        }
        Ok(None)
    }
}
