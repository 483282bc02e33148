//! One titled part of a story.

use std::io::{self, Write};

use serde::{Serialize, Serializer};

use crate::printable::Printable;
use crate::report::count;
use crate::report::text::{BOLD, COMMAND, DIM};

/// Each section must leave room for the others on one screen.
pub(super) const MOST_LINES: usize = 8;
const TITLE_WIDTH: usize = 12;

pub struct Section {
    title: &'static str,
    /// Its name in JSON.
    pub key: &'static str,
    pub lines: Vec<Line>,
    /// For the rules that nearly match: the text only counts them, unless it is asked for everything.
    is_on_request: bool,
}

pub enum Line {
    Text(String),
    /// To paste into a shell.
    Command(String),
    /// The headline has said it, so the text has this shorter form, or nothing.
    Repeat {
        full: String,
        brief: Option<String>,
    },
}

/// How much of a story is printed, from the most to the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Length {
    Whole,
    Usual,
    /// One line of each section of facts.
    FirstFacts,
    NoFacts,
}

impl Section {
    pub fn new(title: &'static str, key: &'static str, lines: impl IntoIterator<Item: Into<Line>>) -> Self {
        Self { title, key, lines: lines.into_iter().map(Into::into).collect(), is_on_request: false }
    }

    pub fn on_request_if(self, is_on_request: bool) -> Self {
        Self { is_on_request, ..self }
    }

    fn write(&self, length: Length, out: &mut impl Write) -> io::Result<()> {
        let mut lines: Vec<_> = self.lines.iter().filter_map(Line::shown).collect();
        match (length, lines.len()) {
            (Length::Whole, _) | (_, 0) => {}
            (_, hidden) if self.is_on_request => {
                let rules = count(hidden, "rule that nearly matches", "rules that nearly match");
                lines = vec![format!("{DIM}--all shows {rules}{DIM:#}")];
            }
            (Length::FirstFacts, all @ 2..) => {
                lines = vec![format!("{} {DIM}(--all shows {} more){DIM:#}", lines[0], all - 1)]
            }
            (_, all) if all > MOST_LINES + 1 => {
                lines.truncate(MOST_LINES);
                lines.push(format!("and {} more; --all lists them", all - MOST_LINES));
            }
            _ => {}
        }
        let padding = " ".repeat(TITLE_WIDTH.saturating_sub(self.title.len()));
        for (index, line) in lines.iter().enumerate() {
            match index {
                0 => writeln!(out, "{BOLD}{}{BOLD:#}{padding}  {line}", self.title)?,
                _ => writeln!(out, "{:TITLE_WIDTH$}  {line}", "")?,
            }
        }
        Ok(())
    }
}

impl Line {
    fn shown(&self) -> Option<String> {
        match self {
            Self::Text(text) => Some(Printable(text).to_string()),
            Self::Command(command) => Some(format!("{COMMAND}{}{COMMAND:#}", Printable(command))),
            Self::Repeat { brief, .. } => brief.as_deref().map(|brief| Printable(brief).to_string()),
        }
    }
}

impl From<String> for Line {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl Serialize for Line {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (Self::Text(text) | Self::Command(text) | Self::Repeat { full: text, .. }) = self;
        serializer.serialize_str(text)
    }
}

/// After an empty line, unless there is nothing to write.
pub fn write_block(sections: &[Section], length: Length, out: &mut impl Write) -> io::Result<()> {
    let mut block = Vec::new();
    sections.iter().try_for_each(|section| section.write(length, &mut block))?;
    if block.is_empty() { Ok(()) } else { writeln!(out).and_then(|()| out.write_all(&block)) }
}
