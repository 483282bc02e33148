//! A story as it is printed: the answer, when, and what to do, and then the facts behind those.

use std::io::{self, Write};

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::section::{Length, Section, write_block};
use crate::object::{Object, Time};
use crate::printable::Printable;
use crate::report::text::{DIM, GREEN, RED, YELLOW};
use crate::report::yaml;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Story {
    api_version: &'static str,
    kind: &'static str,
    object: Subject,
    #[serde(flatten)]
    pub(super) headline: Headline,
    #[serde(flatten)]
    sections: Sections,
}

#[derive(Serialize)]
pub struct Subject {
    pub kind: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub group: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
    pub name: String,
    pub uid: String,
}

/// The first line, and what it says in a form that a program can match.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Headline {
    pub answer: Answer,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub due_at: Option<Time>,
    #[serde(rename = "message")]
    pub text: String,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Answer {
    Goes,
    Stays,
    /// A read that could change the verdict failed.
    Unknown,
    Terminating,
    /// No policy names its kind, and it has owners.
    NoVerdict,
    Archived,
}

struct Sections {
    leading: Vec<Section>,
    facts: Vec<Section>,
}

impl Story {
    /// `leading` says when and what to do. `facts` are the grounds for that.
    pub(super) fn new(object: Subject, headline: Headline, leading: Vec<Section>, facts: Vec<Section>) -> Self {
        Self { api_version: "kube-gc/v1", kind: "Explanation", object, headline, sections: Sections { leading, facts } }
    }

    /// Whether the first line holds this text.
    pub fn leads_with(&self, text: &str) -> bool {
        self.headline.text.contains(text)
    }

    /// `all` cuts no section short, and leaves none out. Otherwise the facts are cut until the page `fits`, so that
    /// the answer does not scroll away.
    pub fn write_text(&self, all: bool, fits: &dyn Fn(&[u8]) -> bool, out: &mut impl Write) -> io::Result<()> {
        let mut page = Vec::new();
        for length in if all { &[Length::Whole][..] } else { &[Length::Usual, Length::FirstFacts, Length::NoFacts] } {
            page.clear();
            self.write_page(*length, &mut page)?;
            if fits(&page) {
                break;
            }
        }
        out.write_all(&page)
    }

    fn write_page(&self, length: Length, out: &mut impl Write) -> io::Result<()> {
        let style = match self.headline.answer {
            Answer::Goes | Answer::Archived => RED,
            Answer::Stays => GREEN,
            Answer::Unknown | Answer::Terminating | Answer::NoVerdict => YELLOW,
        };
        writeln!(out, "{style}{}{style:#}", Printable(&self.headline.text))?;
        let Sections { leading, facts } = &self.sections;
        write_block(leading, length.min(Length::Usual), out)?;
        match length {
            Length::NoFacts => writeln!(out, "\n{DIM}--all shows the facts behind this answer.{DIM:#}"),
            _ => write_block(facts, length, out),
        }
    }

    pub fn write_json(&self, out: &mut impl Write) -> io::Result<()> {
        serde_json::to_writer_pretty(&mut *out, self).map_err(io::Error::from).and_then(|()| writeln!(out))
    }

    pub fn write_yaml(&self, out: &mut impl Write) -> io::Result<()> {
        yaml::write(self, out)
    }
}

impl From<&Object> for Subject {
    fn from(object: &Object) -> Self {
        Self {
            kind: object.kind.name().to_owned(),
            group: object.kind.group().to_owned(),
            namespace: object.namespace().map(str::to_owned),
            name: object.name.to_string(),
            uid: object.uid.to_string(),
        }
    }
}

impl Headline {
    pub fn new(answer: Answer, reason: impl ToString, text: String) -> Self {
        Self { answer, reason: Some(reason.to_string()), rule: None, due_at: None, text }
    }
}

impl Serialize for Sections {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        self.leading.iter().chain(&self.facts).try_for_each(|it| map.serialize_entry(it.key, &it.lines))?;
        map.end()
    }
}

/// `a, b, c and 4 more`, so that a line stays short however many there are.
pub(super) fn some_of(names: impl IntoIterator<Item = String>) -> String {
    const MOST_NAMES: usize = 3;
    let mut names = names.into_iter();
    let shown = names.by_ref().take(MOST_NAMES).collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}
