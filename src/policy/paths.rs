//! Paths into an object, such as `spec.listeners[].tls.certificateRefs[]`.

use std::str::FromStr;

use serde_json::{Value as Json, json};

use super::form::{Form, NonEmpty, scalar};
use super::problem::Notes;
use crate::yaml::Node;

/// Following a path recurses, so its length is bounded before the stack is.
const MOST_STEPS: usize = 32;
/// Each pair of braces multiplies the paths.
const MOST_ALTERNATIVES: usize = 256;
const LONGEST: usize = 1024;

#[derive(Clone, Debug, PartialEq)]
pub struct Path(pub Vec<Step>);

#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Key(String),
    /// `[]`: every item of a list, or every value of a map.
    Each,
}

/// One path or a list of them, with each `{a,b}` written out as a shell would.
#[derive(Clone)]
pub struct Paths(pub Vec<Path>);

impl Path {
    pub fn is_in_metadata(&self) -> bool {
        matches!(self.0.first(), Some(Step::Key(key)) if key == "metadata")
    }

    pub fn then(&self, rest: &Self) -> Self {
        Self([&self.0[..], &rest.0[..]].concat())
    }

    /// The keys, without the `[]` between them.
    pub fn keys(&self) -> Vec<String> {
        let key = |step: &Step| if let Step::Key(key) = step { Some(key.clone()) } else { None };
        self.0.iter().filter_map(key).collect()
    }
}

impl FromStr for Path {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let malformed = || {
            format!(
                "{text:?} is not a path; join keys with dots, and write [] for every item, like spec.tls[].secretName. \
                 Quote a key that has dots, like metadata.annotations[\"example.org/secret\"]"
            )
        };
        let mut rest = text.trim().trim_start_matches("object.");
        let mut steps = Vec::new();
        while !rest.is_empty() {
            let (step, after) = next_step(rest, steps.is_empty()).ok_or_else(malformed)?;
            steps.push(step);
            rest = after;
        }
        match steps.first() {
            _ if steps.len() > MOST_STEPS => Err(format!("the path has more than the limit of {MOST_STEPS} steps")),
            Some(Step::Key(_)) => Ok(Self(steps)),
            _ => Err(malformed()),
        }
    }
}

fn next_step(text: &str, is_first: bool) -> Option<(Step, &str)> {
    if let Some(rest) = text.strip_prefix("[]").or(text.strip_prefix("[*]")) {
        return Some((Step::Each, rest));
    }
    for (open, close) in [("[\"", "\"]"), ("['", "']")] {
        if let Some(quoted) = text.strip_prefix(open) {
            return quoted.split_once(close).map(|(key, rest)| (Step::Key(key.to_owned()), rest));
        }
    }
    let text = text.strip_prefix('.').or(is_first.then_some(text))?;
    let (key, rest) = text.split_at(text.find(['.', '[']).unwrap_or(text.len()));
    let is_plain = !key.is_empty() && key.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    is_plain.then(|| (Step::Key(key.to_owned()), rest))
}

/// `a.{b,c}` is `a.b` and `a.c`. Braces do not nest.
fn alternatives(text: &str) -> Result<Vec<String>, String> {
    if text.len() > LONGEST {
        return Err(format!("the path is longer than the limit of {LONGEST} bytes"));
    }
    let mut written = vec![String::new()];
    let mut rest = text;
    while let Some((before, (choices, after))) =
        rest.split_once('{').and_then(|(before, inside)| Some((before, inside.split_once('}')?)))
    {
        let longer = |start: &String| {
            choices.split(',').map(|choice| format!("{start}{before}{}", choice.trim())).collect::<Vec<_>>()
        };
        written = written.iter().flat_map(longer).take(MOST_ALTERNATIVES + 1).collect();
        rest = after;
        if written.len() > MOST_ALTERNATIVES {
            return Err(format!("the braces give more than the limit of {MOST_ALTERNATIVES} paths"));
        }
    }
    Ok(written.into_iter().map(|start| start + rest).collect())
}

struct Written(Vec<Path>);

impl Form for Written {
    fn read(node: &Node, notes: &mut Notes) -> Option<Self> {
        scalar(node, notes, "a path such as spec.secretName", |text| {
            alternatives(text)?.iter().map(|path| path.parse()).collect::<Result<_, _>>().map(Self)
        })
    }

    fn schema() -> Json {
        json!({"type": "string", "examples": ["spec.secretName", "spec.listeners[].tls.certificateRefs[]"]})
    }
}

impl Form for Paths {
    fn read(node: &Node, notes: &mut Notes) -> Option<Self> {
        Some(Self(NonEmpty::<Written>::read(node, notes)?.0.into_iter().flat_map(|written| written.0).collect()))
    }

    fn schema() -> Json {
        NonEmpty::<Written>::schema()
    }
}
