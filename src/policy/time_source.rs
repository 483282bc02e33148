//! Where a time is read from: `creation`, a path, `condition:TYPE`, `annotation:KEY`, `label:KEY` or `lastDeploy`.

use std::fmt;
use std::str::FromStr;

use serde_json::Value as Json;

use super::Subject;
use super::labels::check_label_key;
use super::subject::is_body;
use crate::object::wire::{Conditions, part};
use crate::object::{LabelSource, Time};

#[derive(Clone, PartialEq)]
pub enum TimeSource {
    Creation,
    /// The keys of a path such as `status.completionTime`.
    Field(Vec<String>),
    /// When the condition of this type became True.
    Condition(String),
    Annotation(String),
    Label(String),
    /// Of a Namespace or a Helm release. No object holds it by itself, so the planner works it out.
    LastDeploy,
}

pub enum FoundTime {
    Absent,
    At(Time),
    /// Something is there, and it is no time.
    Unreadable,
}

impl TimeSource {
    pub fn reads_body(&self) -> bool {
        match self {
            Self::Field(keys) => keys.first().is_some_and(|key| is_body(key)),
            Self::Condition(_) => true,
            Self::Creation | Self::Annotation(_) | Self::Label(_) | Self::LastDeploy => false,
        }
    }

    pub fn read(&self, subject: &Subject) -> serde_json::Result<FoundTime> {
        let metadata = &subject.envelope.metadata;
        let stamped = |time: Option<Time>| time.map_or(FoundTime::Absent, FoundTime::At);
        let written = |text: &str| {
            let time = text.parse().ok().or_else(|| since_the_epoch(text));
            time.map_or(FoundTime::Unreadable, |time| stamped(time.if_usable()))
        };
        Ok(match self {
            Self::LastDeploy => FoundTime::Absent,
            Self::Creation => stamped(metadata.creation_timestamp.0),
            Self::Annotation(key) => metadata.annotations.label(key).map_or(FoundTime::Absent, written),
            Self::Label(key) => metadata.labels.label(key).map_or(FoundTime::Absent, written),
            Self::Field(keys) => match subject.field(keys)? {
                Json::Null => FoundTime::Absent,
                Json::String(text) if text.is_empty() => FoundTime::Absent,
                Json::String(text) => written(&text),
                Json::Number(number) => {
                    since_the_epoch(&number.to_string()).map_or(FoundTime::Unreadable, FoundTime::At)
                }
                _ => FoundTime::Unreadable,
            },
            Self::Condition(kind) => {
                let status: Conditions = part(subject.envelope.status)?;
                let holding = status.current(kind).filter(|condition| &*condition.status == "True");
                stamped(holding.and_then(|condition| condition.last_transition_time.0))
            }
        })
    }
}

/// Seconds have ten digits and milliseconds thirteen, from 2001 to 2286. Any other number is more likely a count than a time.
fn since_the_epoch(text: &str) -> Option<Time> {
    let (whole, fraction) = text.trim().split_once('.').unwrap_or((text.trim(), ""));
    let is_a_number =
        whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit()) && !whole.starts_with('0');
    let seconds = whole.get(..10).filter(|_| is_a_number && [10, 13].contains(&whole.len()))?;
    jiff::Timestamp::from_second(seconds.parse().ok()?).ok().map(Time::from_timestamp)
}

impl FromStr for TimeSource {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let key = |key: &str| check_label_key(key.trim()).map(|()| key.trim().to_owned());
        match text.split_once(':') {
            None if text == "creation" => return Ok(Self::Creation),
            None if text == "lastDeploy" => return Ok(Self::LastDeploy),
            Some(("condition", kind)) if !kind.trim().is_empty() => return Ok(Self::Condition(kind.trim().into())),
            Some(("annotation", rest)) => return key(rest).map(Self::Annotation),
            Some(("label", rest)) => return key(rest).map(Self::Label),
            _ => {}
        }
        let keys: Vec<_> =
            text.trim_start_matches("object.").trim_start_matches('.').split('.').map(str::to_owned).collect();
        // No object has a top-level key with a colon, so that is a misspelt prefix.
        if keys[0].contains(':') || keys.iter().any(|key| key.is_empty() || key.contains([' ', '[', '{'])) {
            return Err(format!(
                "{text:?} is not a field; join its keys with dots, like status.completionTime, \
                 or write creation, lastDeploy, condition:TYPE, annotation:KEY or label:KEY"
            ));
        }
        Ok(Self::Field(keys))
    }
}

impl fmt::Display for TimeSource {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Creation => f.write_str("creation"),
            Self::LastDeploy => f.write_str("lastDeploy"),
            Self::Field(keys) => f.write_str(&keys.join(".")),
            Self::Condition(kind) => write!(f, "condition:{kind}"),
            Self::Annotation(key) => write!(f, "annotation:{key}"),
            Self::Label(key) => write!(f, "label:{key}"),
        }
    }
}
