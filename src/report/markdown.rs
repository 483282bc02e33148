//! The report for a pull request comment.

use std::io::{self, Write};

use super::{Report, digest};
use crate::printable::Printable;

pub(super) fn write(report: &Report, all: bool, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "### kube-gc {}\n\n**{}**\n", report.mode, report.totals())?;
    report.freed_sentences().iter().try_for_each(|sentence| writeln!(out, "{sentence}\n"))?;
    digest::heading(report).iter().try_for_each(|line| writeln!(out, "- {}", code(line)))?;
    for table in digest::tables(report, all) {
        writeln!(out, "\n#### {}\n\n| {} |\n|---|---|---|---|", table.title, table.headers.join(" | "))?;
        for row in &table.rows {
            writeln!(out, "| {} |", row.each_ref().map(|text| cell(text)).join(" | "))?;
        }
    }
    for (title, _, lines) in digest::lists(report, all, &|_| true) {
        writeln!(out, "\n#### {title}\n")?;
        lines.iter().try_for_each(|line| writeln!(out, "- {}", code(line)))?;
    }
    Ok(())
}

/// Only a code span also stops a forge from making links, mentions and emoji of the text.
pub(super) fn code(text: &str) -> String {
    let text = Printable(text).to_string();
    let harmless = |c: char| c.is_ascii_alphanumeric() || " ,;()/-.:".contains(c);
    let plain_word =
        |word: &str| !word.trim_end_matches([':', '.']).contains([':', '.']) || word == "e.g." || word.ends_with('Z');
    if text.is_empty()
        || (text.starts_with(char::is_alphanumeric)
            && text.chars().all(harmless)
            && text.split(' ').all(plain_word)
            && !text.contains("://"))
    {
        return text;
    }
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run + 1);
    let pad = if longest_run > 0 { " " } else { "" };
    format!("{fence}{pad}{text}{pad}{fence}")
}

/// A table is split at its bars before code spans are seen. A backslash before one is doubled, so
/// that it cannot take the bar's own escape away.
pub(super) fn cell(text: &str) -> String {
    let code = code(text);
    if code.contains("\\|") { code.replace('\\', "\\\\").replace('|', "\\|") } else { code.replace('|', "\\|") }
}
