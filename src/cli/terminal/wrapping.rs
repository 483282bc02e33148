//! Breaks lines between words, so that the terminal does not break them in the middle of one.
//!
//! Two spaces part the columns of a table, and a wrapped row goes on under its last column. Nothing is left out.

use std::io::{self, Write};

use textwrap::core::display_width as width;

use crate::report::line_breaks::{self, Room};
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

fn wrap(line: &str, columns: usize) -> String {
    if width(line) <= columns {
        return line.to_owned();
    }
    let text = line.trim_start_matches(' ');
    let indent = line.len() - text.len();
    let hang = (indent + HANG).min(columns / 2);
    let (start, last_column) = line.split_at(text.trim_end().rfind("  ").map_or(indent, |gap| indent + gap + 2));
    let has_one_column = start.len() == indent;
    let longest_word = last_column.split(' ').map(width).max().unwrap_or(0);
    if has_one_column && indent <= 2 * HANG {
        fill(start, last_column, hang, columns)
    } else if width(start) + NARROWEST_COLUMN.max(longest_word + HANG) <= columns {
        fill(start, last_column, width(start) + HANG, columns)
    } else {
        let below = fill(&" ".repeat(hang), last_column, hang, columns);
        let row = (!has_one_column).then(|| fill(&line[..indent.min(hang)], start.trim(), hang, columns) + "\n");
        row.unwrap_or_default() + &below
    }
}

/// The text goes on after `start`, and its further lines are indented by `hang`.
fn fill(start: &str, text: &str, hang: usize, columns: usize) -> String {
    let room = |spare| Room { first: columns.saturating_sub(width(start) + spare), further: columns - hang - spare };
    // A command can still be pasted into a shell: no word is broken, and one with quotes is not wrapped.
    let (lines, ending) = match text.contains(&COMMAND.to_string()) {
        true if text.contains(['\'', '"']) => (vec![text.to_owned()], ""),
        true => (line_breaks::between(text.split_inclusive(' '), room(CONTINUATION.len())), CONTINUATION),
        false => (line_breaks::in_prose(text, room(0)), ""),
    };
    // A question ends in a space.
    let last_space = if text.ends_with(' ') { " " } else { "" };
    format!("{start}{}{last_space}", lines.join(&format!("{ending}\n{:hang$}", "")))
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
            prop_assert!(wrapped.lines().all(|line| width(line.trim_end()) <= columns), "{wrapped}");
            prop_assert_eq!(wrapped.replace([' ', '\n'], ""), line.replace(' ', ""));
        }
    }
}
