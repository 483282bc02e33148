//! A story as it is printed: a headline, and titled sections that fit on one screen.

use std::io::{self, Write};

use crate::printable::Printable;
use crate::report::text::{BOLD, GREEN, RED};

/// Each section must leave room for the others on one screen.
pub(super) const MOST_LINES: usize = 8;

pub struct Story {
    pub(super) headline: String,
    goes: bool,
    sections: Vec<(&'static str, Vec<String>)>,
}

impl Story {
    pub(super) fn new(headline: String, goes: bool, sections: Vec<(&'static str, Vec<String>)>) -> Self {
        Self { headline, goes, sections }
    }

    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "{0}{1}{0:#}\n", if self.goes { RED } else { GREEN }, Printable(&self.headline))?;
        for (title, lines) in &self.sections {
            let shown = if lines.len() > MOST_LINES + 1 { MOST_LINES } else { lines.len() };
            let more = (shown < lines.len()).then(|| format!("and {} more", lines.len() - shown));
            for (index, line) in lines[..shown].iter().chain(&more).enumerate() {
                writeln!(out, "{BOLD}{:13}{BOLD:#} {}", if index == 0 { title } else { "" }, Printable(line))?;
            }
        }
        Ok(())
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
