//! A survey for an issue or a wiki.

use std::io::{self, Write};

use super::table::NONE;
use super::{Figures, Finding, SurveyReport};
use crate::report::markdown::{cell, code};
use crate::report::numbers::grouped;

const COLUMNS: &str = "Category | Objects | Due | Oldest | CPUs | Memory | GPUs | Storage | See them with |";
const ALIGNMENTS: &str = "---|--:|--:|--:|--:|--:|--:|--:|---|";

pub fn write(report: &SurveyReport, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "### kube-gc survey\n")?;
    let pods = report.nearness_to_the_threshold().map(|nearness| format!("Terminated pods: {nearness}"));
    for line in report.cluster.describe().into_iter().chain([report.what_was_read()]).chain(pods) {
        writeln!(out, "- {}", code(&line))?;
    }
    let figures = |figures: &Figures| [&figures.counts(report.at)[..], &figures.resources()].concat().join(" | ");
    let row = |finding: &Finding| {
        let command = finding.command.as_ref().map_or(NONE.to_owned(), |command| in_a_code_span(cell(command)));
        format!("| {} | {} | {command} |", finding.category, figures(&finding.figures))
    };
    if report.findings.is_empty() {
        writeln!(out, "\n{}", report.nothing_found())?;
    } else {
        writeln!(out, "\n#### By category\n\n| {COLUMNS}\n|{ALIGNMENTS}")?;
        report.categories.iter().try_for_each(|finding| writeln!(out, "{}", row(finding)))?;
        writeln!(out, "| **Total** | {} | |", figures(&report.totals))?;
        writeln!(out, "\n#### By {}\n\n| Group | {COLUMNS}\n|---|{ALIGNMENTS}", code(&report.by))?;
        for finding in &report.findings {
            writeln!(out, "| {} {}", cell(finding.group.unwrap_or_default()), row(finding))?;
        }
    }
    if !report.kept.is_empty() {
        writeln!(
            out,
            "\n#### Kept by marks\n\n| Group | Objects | Oldest | CPUs | Memory | GPUs | Storage |\n|---|--:|--:|--:|--:|--:|--:|"
        )?;
    }
    for kept in &report.kept {
        let [objects, _, oldest] = kept.figures().counts(report.at);
        writeln!(out, "| {} | {objects} | {oldest} | {} |", cell(kept.group), kept.figures().resources().join(" | "))?;
    }
    if !report.largest_kinds.is_empty() {
        writeln!(out, "\n#### Largest kinds\n\n| Kind | Objects |\n|---|--:|")?;
    }
    report.largest_kinds.iter().try_for_each(|it| writeln!(out, "| {} | {} |", cell(&it.kind), grouped(it.objects)))?;
    let notes = Vec::from_iter(report.notes.iter().map(|note| &note.message).chain(&report.unreadable));
    if !notes.is_empty() {
        writeln!(out, "\n#### Notes\n")?;
    }
    notes.into_iter().try_for_each(|note| writeln!(out, "- {}", code(note)))
}

/// A harmless command is left bare by `cell`.
fn in_a_code_span(cell: String) -> String {
    if cell.starts_with('`') { cell } else { format!("`{cell}`") }
}
