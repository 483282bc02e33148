//! The report for a terminal. The stream that it is written to drops the colours where they are not wanted.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};

use super::Report;
use super::digest::{self, Table, Tone};
use crate::printable::Printable;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const RED: Style = AnsiColor::Red.on_default().bold();
pub const YELLOW: Style = AnsiColor::Yellow.on_default().bold();
pub const GREEN: Style = AnsiColor::Green.on_default().bold();

/// One long name must not push every other row's reason off the screen.
const WIDEST_COLUMN: usize = 48;

fn style(tone: Tone) -> Style {
    match tone {
        Tone::Delete | Tone::Trouble => RED,
        Tone::Held => YELLOW,
        Tone::Quiet => BOLD,
    }
}

pub(super) fn write(report: &Report, all: bool, out: &mut impl Write) -> io::Result<()> {
    for line in digest::heading(report) {
        writeln!(out, "{DIM}{}{DIM:#}", Printable(&line))?;
    }
    let tables = digest::tables(report, all);
    tables.iter().try_for_each(|table| write_table(table, out))?;
    for (title, tone, lines) in digest::lists(report) {
        writeln!(out, "\n{0}{title}{0:#}", style(tone))?;
        lines.iter().try_for_each(|line| writeln!(out, "  {}", Printable(line)))?;
    }
    if tables.iter().any(|table| table.abridged) {
        writeln!(out, "\n{DIM}--all lists every object, and \"kube-gc why KIND/NAME\" explains one.{DIM:#}")?;
    }
    write_totals(report, out)
}

/// For a person who has just seen the plan: only what did not go as planned, and the totals.
pub fn write_outcome(report: &Report, all: bool, out: &mut impl Write) -> io::Result<()> {
    let tables = digest::tables(report, all);
    tables.iter().filter(|table| table.tone == Tone::Trouble).try_for_each(|table| write_table(table, out))?;
    report
        .objects
        .swept
        .iter()
        .flat_map(|swept| &swept.unread)
        .try_for_each(|line| writeln!(out, "{}", Printable(line)))?;
    write_totals(report, out)
}

fn write_totals(report: &Report, out: &mut impl Write) -> io::Result<()> {
    writeln!(out)?;
    report.freed_sentences().iter().try_for_each(|sentence| writeln!(out, "{sentence}"))?;
    writeln!(out, "{BOLD}{}{BOLD:#}", report.totals())
}

/// The first column becomes a heading for its rows.
pub(super) fn write_table(table: &Table, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "\n{0}{1}{0:#}", style(table.tone), table.title)?;
    let cell = |row: &[String; 4], column: usize| Printable(&row[column]).to_string();
    let width =
        |column| table.rows.iter().map(|row| cell(row, column).chars().count()).max().unwrap_or(0).min(WIDEST_COLUMN);
    let (namespace_width, object_width) = (width(1), width(2));
    for group in table.rows.chunk_by(|a, b| a[0] == b[0]) {
        writeln!(out, "  {BOLD}{}{BOLD:#}", cell(&group[0], 0))?;
        for row in group {
            let start = format!("    {:namespace_width$}  {:object_width$}", cell(row, 1), cell(row, 2));
            match &*cell(row, 3) {
                "" => writeln!(out, "{}", start.trim_end())?,
                why => writeln!(out, "{start}  {DIM}{why}{DIM:#}")?,
            }
        }
    }
    Ok(())
}
