//! The terminal that a person is looking at, if there is one.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use terminal_size::{Height, Width, terminal_size_of};

use super::wrapping::Wrapping;

/// For a terminal that does not say.
const USUAL_ROWS: usize = 24;

static REPORT_FOLLOWS: AtomicBool = AtomicBool::new(false);

pub fn stdout_columns() -> Option<usize> {
    terminal_size_of(io::stdout()).map(|(Width(columns), _)| columns.into())
}

pub fn stderr_columns() -> Option<usize> {
    terminal_size_of(io::stderr()).map(|(Width(columns), _)| columns.into())
}

pub fn rows() -> usize {
    terminal_size_of(io::stderr()).map_or(USUAL_ROWS, |(_, Height(rows))| rows.into())
}

/// Whether all of the text would be on the screen, once it has been wrapped.
pub fn fits(text: &[u8]) -> bool {
    let mut wrapped = Vec::new();
    let mut wrapping = Wrapping::new(&mut wrapped, stderr_columns());
    let written = wrapping.write_all(text).and_then(|()| wrapping.flush());
    written.is_ok() && wrapped.split(|byte| *byte == b'\n').count() <= rows()
}

/// Notes that a text report will follow the log. If both go to the screen, neither repeats the other.
pub fn expect_a_text_report() {
    REPORT_FOLLOWS.store(io::stdout().is_terminal() && io::stderr().is_terminal(), Ordering::Relaxed);
}

/// Whether the log and a text report go to the one screen.
pub fn is_shared() -> bool {
    REPORT_FOLLOWS.load(Ordering::Relaxed)
}
