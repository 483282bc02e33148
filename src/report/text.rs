//! The report for a terminal. The stream that it is written to drops the colours where they are not wanted.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};

use super::Report;
use super::digest::{self, Detail, Table, Tone, Topic};
use super::warnings::Warning;
use crate::printable::Printable;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const RED: Style = AnsiColor::Red.on_default().bold();
pub const YELLOW: Style = AnsiColor::Yellow.on_default().bold();
pub const GREEN: Style = AnsiColor::Green.on_default().bold();
/// For a command to paste, which must end its line. Where a terminal wraps it, each part ends in a backslash.
pub const COMMAND: Style = AnsiColor::Cyan.on_default();

/// One long name must not push every other row's reason off the screen.
const WIDEST_COLUMN: usize = 48;
/// A longer message is not repeated in the next row.
const LONGEST_REPEATED: usize = 100;

/// What is on the reader's screen already, and so is left out of a run's report.
#[derive(Clone, Copy, Default)]
pub struct Seen {
    /// The page above the question.
    pub plan: bool,
    /// The log, with a line for each deletion and one that names the cluster.
    pub deletions: bool,
    /// The log's line for each failure, too few to have scrolled away.
    pub failures: bool,
}

impl Seen {
    fn covers(self, topic: Topic) -> bool {
        match topic {
            Topic::Deletions => self.plan || self.deletions,
            Topic::FailedDeletions => self.failures,
            Topic::SkippedDeletions | Topic::UnwrittenStamps => false,
            Topic::Notices | Topic::Withdrawals | Topic::HeldBack | Topic::Kept => self.plan,
        }
    }
}

fn style(tone: Tone) -> Style {
    match tone {
        Tone::Delete | Tone::Trouble => RED,
        Tone::Held => YELLOW,
        Tone::Quiet => BOLD,
    }
}

pub(super) fn write(report: &Report, all: bool, out: &mut impl Write) -> io::Result<()> {
    write_the_rest(report, all, Seen::default(), out)
}

/// The report without what has been seen.
pub fn write_the_rest(report: &Report, all: bool, seen: Seen, out: &mut impl Write) -> io::Result<()> {
    match (seen.plan, seen.deletions) {
        (true, _) => {}
        (false, true) => writeln!(out, "\n{DIM}{}{DIM:#}", Printable(&digest::what_was_read(report)))?,
        (false, false) => write_heading(report, out)?,
    }
    let tables = digest::tables_on(report, Detail::all_if(all), &|topic| !seen.covers(topic));
    tables.iter().try_for_each(|table| write_table(table, out))?;
    let is_news = |warning: &Warning| !(seen.failures && warning.reason == Warning::NOT_DELIVERED);
    if seen.plan {
        let later = report.objects.swept.iter().flat_map(|swept| &swept.unread);
        let undelivered = report.warnings.iter().filter(|it| it.reason == Warning::NOT_DELIVERED && is_news(it));
        let lines: Vec<_> = later.chain(undelivered.map(|warning| &warning.message)).cloned().collect();
        write_lists(&[("Warnings", Tone::Trouble, lines)], out)?;
    } else {
        write_lists(&digest::lists(report, all, &is_news), out)?;
    }
    if tables.iter().any(|table| table.abridged) {
        writeln!(out, "\n{DIM}--all lists every object, and \"kube-gc why KIND/NAME\" explains one.{DIM:#}")?;
    }
    write_totals(report, out)
}

pub(super) fn write_heading(report: &Report, out: &mut impl Write) -> io::Result<()> {
    digest::heading(report).iter().try_for_each(|line| writeln!(out, "{DIM}{}{DIM:#}", Printable(line)))
}

pub(super) fn write_lists(lists: &[(&str, Tone, Vec<String>)], out: &mut impl Write) -> io::Result<()> {
    for (title, tone, lines) in lists.iter().filter(|(.., lines)| !lines.is_empty()) {
        writeln!(out, "\n{0}{title}{0:#}", style(*tone))?;
        lines.iter().try_for_each(|line| writeln!(out, "  {}", Printable(line)))?;
    }
    Ok(())
}

pub(super) fn write_totals(report: &Report, out: &mut impl Write) -> io::Result<()> {
    writeln!(out)?;
    report.freed_sentences().iter().try_for_each(|sentence| writeln!(out, "{sentence}"))?;
    writeln!(out, "{BOLD}{}{BOLD:#}", report.totals())
}

/// The first column becomes a heading for its rows.
pub(super) fn write_table(table: &Table, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "\n{0}{1}{0:#}", style(table.tone), table.title)?;
    let cell = |row: &[String; 4], column: usize| Printable(&row[column]).to_string();
    let width = |column| {
        let widths = table.rows.iter().map(|row| cell(row, column).chars().count());
        widths.filter(|width| *width <= WIDEST_COLUMN).max().unwrap_or(0)
    };
    let namespace_width = width(1);
    let object_width = width(2);
    for group in table.rows.chunk_by(|a, b| a[0] == b[0]) {
        if !group[0][0].is_empty() {
            writeln!(out, "  {BOLD}{}{BOLD:#}", cell(&group[0], 0))?;
        }
        let mut above = "";
        for row in group {
            let start = format!("    {:namespace_width$}  {:object_width$}", cell(row, 1), cell(row, 2));
            match &*cell(row, 3) {
                "" => writeln!(out, "{}", start.trim_end())?,
                why if why.len() > LONGEST_REPEATED && row[3] == above => {
                    writeln!(out, "{start}  {DIM}the same{DIM:#}")?
                }
                why => writeln!(out, "{start}  {DIM}{why}{DIM:#}")?,
            }
            above = &row[3];
        }
    }
    Ok(())
}
