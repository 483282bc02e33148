//! Breaks lines between words, so that the terminal does not break them in the middle of one.
//!
//! Two spaces part the columns of a table, and a wrapped row goes on under its last column. Nothing is left out.

use std::io::{self, Write};

use unicode_width::UnicodeWidthChar;

use crate::report::text::COMMAND;

/// In a narrower column the text is hard to read, so it goes below its row instead.
const NARROWEST_COLUMN: usize = 28;
/// How far the further parts of a line, or of its last column, are indented.
const HANG: usize = 2;
/// A terminal that claims to be narrower than this is left to wrap by itself.
const NARROWEST_SCREEN: usize = 30;
const CONTINUATION: &str = " \\";

/// Wraps each whole line that is written to it. `flush` also passes on a line that has no end, such as a question.
pub struct Wrapping<W: Write> {
    out: W,
    /// `None` passes everything on as it is.
    columns: Option<usize>,
    line: Vec<u8>,
}

impl<W: Write> Wrapping<W> {
    pub fn new(out: W, columns: Option<usize>) -> Self {
        Self { out, columns: columns.filter(|columns| *columns >= NARROWEST_SCREEN), line: Vec::new() }
    }

    fn pass_on(&mut self) -> io::Result<()> {
        let Some(columns) = self.columns else { return Ok(()) };
        let line = std::mem::take(&mut self.line);
        self.out.write_all(wrap(&String::from_utf8_lossy(&line), columns).as_bytes())
    }
}

impl<W: Write> Write for Wrapping<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.columns.is_none() {
            return self.out.write(bytes);
        }
        for part in bytes.split_inclusive(|byte| *byte == b'\n') {
            self.line.extend(part.strip_suffix(b"\n").unwrap_or(part));
            if part.ends_with(b"\n") {
                self.pass_on()?;
                self.out.write_all(b"\n")?;
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.pass_on()?;
        self.out.flush()
    }
}

/// Each character with its offset and the columns that it takes. Those of a colour code take none.
fn cells(text: &str) -> impl Iterator<Item = (usize, char, usize)> {
    let mut in_a_code = false;
    text.char_indices().map(move |(offset, c)| {
        let is_hidden = in_a_code || c == '\x1b';
        in_a_code = is_hidden && c != 'm';
        (offset, c, if is_hidden { 0 } else { c.width().unwrap_or(0) })
    })
}

fn width(text: &str) -> usize {
    cells(text).map(|(.., columns)| columns).sum()
}

fn wrap(line: &str, columns: usize) -> String {
    if width(line) <= columns {
        return line.to_owned();
    }
    let text = line.trim_start_matches(' ');
    let indent = line.len() - text.len();
    let mut page = Page { text: String::new(), columns, used: 0, hang: (indent + HANG).min(columns / 2) };
    let (start, last_column) = line.split_at(text.trim_end().rfind("  ").map_or(indent, |gap| indent + gap + 2));
    let is_command = last_column.contains(&COMMAND.to_string());
    let longest_word = last_column.split(' ').map(width).max().unwrap_or(0);
    let is_prose = start.len() == indent && indent <= 2 * HANG;
    if is_prose || width(start) + NARROWEST_COLUMN.max(longest_word + HANG) <= columns {
        page.push(start);
        page.hang = if is_prose { page.hang } else { page.used + HANG };
    } else if start.len() == indent {
        page.push(&" ".repeat(page.hang));
    } else {
        page.push(&line[..indent.min(page.hang)]);
        page.fill(start.trim());
        page.new_line();
    }
    if is_command {
        page.fill_with_a_command(last_column);
    } else {
        page.fill(last_column);
    }
    page.text
}

/// The lines that one long line becomes.
struct Page {
    text: String,
    columns: usize,
    /// Of the last line.
    used: usize,
    /// The indent of each new line.
    hang: usize,
}

impl Page {
    fn push(&mut self, text: &str) {
        self.text += text;
        self.used += width(text);
    }

    fn new_line(&mut self) {
        self.text.truncate(self.text.trim_end_matches(' ').len());
        self.text.push('\n');
        self.used = 0;
        self.push(&" ".repeat(self.hang));
    }

    fn fill(&mut self, text: &str) {
        for (index, mut word) in text.split(' ').enumerate() {
            if index > 0 {
                self.push(" ");
            }
            if self.used + width(word) > self.columns && self.used > self.hang && !self.may_break_here(word) {
                self.new_line();
            }
            while self.used + width(word) > self.columns {
                let (start, rest) = word.split_at(place_to_break(word, self.columns - self.used));
                self.push(start);
                self.new_line();
                word = rest;
            }
            self.push(word);
        }
    }

    /// Whether the word is too wide for a line of its own too, and has a slash that fits on this one.
    fn may_break_here(&self, word: &str) -> bool {
        let start = word.find('/').map(|slash| &word[..=slash]);
        self.hang + width(word) > self.columns && start.is_some_and(|start| self.used + width(start) <= self.columns)
    }

    /// It can still be pasted into a shell: no word is broken, and no quoted one is wrapped.
    fn fill_with_a_command(&mut self, command: &str) {
        if command.contains(['\'', '"']) {
            return self.push(command);
        }
        for (index, word) in command.split(' ').enumerate() {
            if index > 0 && self.used + 1 + width(word) + CONTINUATION.len() > self.columns {
                self.push(CONTINUATION);
                self.new_line();
            } else if index > 0 {
                self.push(" ");
            }
            self.push(word);
        }
    }
}

/// For a word that is wider than a line, such as a long name: after a slash if one fits, or else after other punctuation.
fn place_to_break(word: &str, room: usize) -> usize {
    let mut used = 0;
    let fitting = cells(word).take_while(|(.., columns)| {
        used += columns;
        used <= room
    });
    let fitting = &word[..fitting.last().map_or(0, |(offset, c, _)| offset + c.len_utf8())];
    let after = fitting.rfind('/').or_else(|| fitting.rfind(['-', '.', ',', '_'])).map(|offset| offset + 1);
    after.unwrap_or(fitting.len())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_row_goes_on_under_its_last_column_or_below_if_that_is_too_narrow() {
        let why = "it failed 3d ago, and its owner is gone";
        assert_eq!(
            wrap(&format!("  ci  x  {why}"), 40),
            "  ci  x  it failed 3d ago, and its owner\n           is gone"
        );
        assert_eq!(
            wrap(&format!("  ci  Pod/a-much-longer-name  {why}"), 40),
            "  ci  Pod/a-much-longer-name\n    it failed 3d ago, and its owner is\n    gone"
        );
    }

    #[test]
    fn a_command_is_wrapped_with_backslashes() {
        assert_eq!(
            wrap(&format!("{COMMAND}kubectl annotate -n data pods/etl kube-gc/keep=true"), 40),
            format!("{COMMAND}kubectl annotate -n data pods/etl \\\n  kube-gc/keep=true")
        );
    }

    proptest! {
        #[test]
        fn every_line_fits_and_nothing_is_lost(line in "( {0,50}[a-z/語-]{1,90}){0,8} ?", columns in NARROWEST_SCREEN..100) {
            let wrapped = wrap(&line, columns);
            prop_assert!(wrapped.lines().all(|line| width(line) <= columns), "{wrapped}");
            prop_assert_eq!(wrapped.replace([' ', '\n'], ""), line.replace(' ', ""));
        }
    }
}
