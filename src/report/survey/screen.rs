//! A survey on one screen of 80 by 24.

use std::io::{self, Write};

use super::{Figures, Finding, Kept, SurveyReport};
use crate::printable::Printable;
use crate::report::line_breaks::{self, Room};
use crate::report::numbers::grouped;
use crate::report::text::{BOLD, DIM, GREEN, RED, YELLOW};

const WIDTH: usize = 80;
/// The last line of the screen is the prompt's.
const HEIGHT: usize = 23;
/// As wide as the longest category.
const NAME: usize = 20;
const BAR: usize = 16;
const MOST_GROUPS: usize = 8;
const MOST_KEPT: usize = 3;

/// How much is shown of what can be left out. Every category always is.
#[derive(Clone, Copy)]
struct Extent {
    groups: usize,
    commands: usize,
    notes: usize,
    /// Of the groups in which marks keep something.
    kept: usize,
    has_largest_kinds: bool,
    has_blank_lines: bool,
    has_details: bool,
}

pub fn write(report: &SurveyReport, all: bool, out: &mut impl Write) -> io::Result<()> {
    let groups = report.groups.len();
    let commands = commands(report);
    let notes = report.notes.len();
    let mut extent = Extent {
        groups,
        commands: commands.len(),
        notes,
        kept: report.kept.len(),
        has_largest_kinds: true,
        has_blank_lines: true,
        has_details: all,
    };
    while !all
        && (extent.groups > MOST_GROUPS || extent.kept > MOST_KEPT || lines(report, &commands, extent).len() > HEIGHT)
        && let Some(smaller) = extent.smaller()
    {
        extent = smaller;
    }
    lines(report, &commands, extent).iter().try_for_each(|line| writeln!(out, "{line}"))
}

impl Extent {
    /// Without what would be missed least.
    fn smaller(self) -> Option<Self> {
        Some(match self {
            Self { kept: 4.., .. } => Self { kept: MOST_KEPT, ..self },
            Self { groups: 4.., .. } => Self { groups: (self.groups - 1).min(MOST_GROUPS), ..self },
            Self { has_blank_lines: true, .. } => Self { has_blank_lines: false, ..self },
            Self { kept: 2.., .. } => Self { kept: self.kept - 1, ..self },
            Self { notes: 3.., .. } => Self { notes: self.notes - 1, ..self },
            Self { commands: 2.., .. } => Self { commands: self.commands - 1, ..self },
            Self { has_largest_kinds: true, .. } => Self { has_largest_kinds: false, ..self },
            Self { groups: 2.., .. } => Self { groups: self.groups - 1, ..self },
            Self { notes: 2.., .. } => Self { notes: self.notes - 1, ..self },
            Self { kept: 1, .. } => Self { kept: 0, ..self },
            Self { groups: 1, .. } => Self { groups: 0, ..self },
            _ => return None,
        })
    }
}

/// Each once, and that of the weightiest category first.
fn commands<'r>(report: &'r SurveyReport) -> Vec<&'r str> {
    let mut categories = Vec::from_iter(&report.categories);
    categories.sort_by(|a, b| b.figures.share_of(&report.totals).total_cmp(&a.figures.share_of(&report.totals)));
    let mut commands = Vec::new();
    for command in categories.into_iter().filter_map(|finding| finding.command.as_deref()) {
        if !commands.contains(&command) {
            commands.push(command);
        }
    }
    commands
}

fn lines(report: &SurveyReport, commands: &[&str], extent: Extent) -> Vec<String> {
    let has_every_command = extent.commands == commands.len();
    let label = |place: usize| if has_every_command { format!("[{}]", place + 1) } else { "e.g.".to_owned() };
    let shown = commands.iter().enumerate().take(extent.commands);
    let notes = report.notes.iter().take(extent.notes).map(|note| &note.message);
    let notes = notes.chain(report.unreadable.iter().filter(|_| extent.has_details));
    let sections = [
        vec![heading(report)],
        categories(report, has_every_command.then_some(commands)),
        groups(report, extent.groups),
        kept(report, extent.kept),
        terminated_pods(report).into_iter().chain(largest_kinds(report, extent)).collect(),
        shown.flat_map(|(place, command)| command_lines(&label(place), command)).collect(),
        notes.flat_map(|note| sentence_lines(note)).chain(what_is_left_out(report, commands, extent)).collect(),
    ];
    let sections = Vec::from_iter(sections.into_iter().filter(|lines| !lines.is_empty()));
    if extent.has_blank_lines { sections.join(&String::new()) } else { sections.concat() }
}

fn heading(report: &SurveyReport) -> String {
    let context = report.cluster.context.as_ref().map(|context| format!(", from {context}")).unwrap_or_default();
    format!("{DIM}{}{DIM:#}", cut(&format!("{}{context}", report.what_was_read()), WIDTH))
}

/// A row ends with the number of its command. Where there is no room for all `commands`, it ends with its policy.
fn categories(report: &SurveyReport, commands: Option<&[&str]>) -> Vec<String> {
    if report.categories.is_empty() {
        return vec![format!("{BOLD}{}{BOLD:#}", report.nothing_found())];
    }
    let due_and_age = |figures: &Figures| {
        let [_, due, oldest] = figures.counts(report.at);
        format!("{due:>6} {oldest:>6}")
    };
    let end = |finding: &Finding| {
        let Some(commands) = commands else { return policy(finding) };
        let place = commands.iter().position(|command| Some(*command) == finding.command.as_deref());
        due_and_age(&finding.figures) + &place.map(|place| format!(" [{}]", place + 1)).unwrap_or_default()
    };
    let rows = report.categories.iter().map(|it| row(&it.category.to_string(), &it.figures, &end(it)));
    let total = row("Total", &report.totals, &commands.map(|_| due_and_age(&report.totals)).unwrap_or_default());
    let header = header("GARBAGE", if commands.is_some() { "   DUE OLDEST PLAN" } else { "BUILT-IN POLICY" });
    [header].into_iter().chain(rows).chain([format!("{BOLD}{total}{BOLD:#}")]).collect()
}

/// `default +1` where a second policy decides for some of the objects.
fn policy(finding: &Finding) -> String {
    match &finding.deciding[..] {
        [] => String::new(),
        [only] => cut(only, NAME - 1),
        [first, others @ ..] => format!("{} +{}", cut(first, NAME - 4), others.len()),
    }
}

fn groups(report: &SurveyReport, most: usize) -> Vec<String> {
    let header = header(&report.by.trim_start_matches("label:").to_uppercase(), "SHARE");
    let rows =
        report.groups.iter().take(most).map(|it| row(it.name, &it.figures, &bar(it.figures.share_of(&report.totals))));
    (most > 0).then_some(header).into_iter().chain(rows).collect()
}

fn kept(report: &SurveyReport, most: usize) -> Vec<String> {
    let of_group = |it: &Kept| {
        let [.., oldest] = it.figures().counts(report.at);
        row(it.group, &it.figures(), &format!("{oldest:>13}"))
    };
    (most > 0)
        .then(|| header("KEPT BY MARKS", "       OLDEST"))
        .into_iter()
        .chain(report.kept.iter().take(most).map(of_group))
        .collect()
}

/// As many as fit one line, unless all are asked for.
fn largest_kinds(report: &SurveyReport, extent: Extent) -> Vec<String> {
    const TITLE: &str = "Largest kinds";
    let mut kinds = Vec::from_iter(
        report.largest_kinds.iter().map(|it| format!("{} {}", grouped(it.objects), Printable(&it.name))),
    );
    while !extent.has_details && kinds.len() > 1 && TITLE.len() + 3 + kinds.join(", ").chars().count() > WIDTH - 2 {
        kinds.pop();
    }
    if kinds.is_empty() || !extent.has_largest_kinds {
        return Vec::new();
    }
    let mut lines = sentence_lines(&format!("{TITLE}   {}", kinds.join(", ")));
    lines.iter_mut().take(1).for_each(|line| *line = line.replacen(TITLE, &format!("{BOLD}{TITLE}{BOLD:#}"), 1));
    lines
}

fn header(name: &str, end: &str) -> String {
    format!("{BOLD}{}{BOLD:#}", columns(name, "OBJECTS", ["CPUS", "MEMORY", "GPUS", "STORAGE"], end))
}

fn row(name: &str, figures: &Figures, end: &str) -> String {
    columns(name, &grouped(figures.objects), figures.resources().each_ref().map(String::as_str), end)
}

fn columns(name: &str, objects: &str, [cpus, memory, gpus, storage]: [&str; 4], end: &str) -> String {
    let line = format!("{:NAME$} {objects:>7} {cpus:>5} {memory:>9} {gpus:>4} {storage:>9}  {end}", cut(name, NAME));
    line.trim_end().to_owned()
}

fn terminated_pods(report: &SurveyReport) -> Option<String> {
    let (pods, nearness) = report.terminated_pods.zip(report.nearness_to_the_threshold())?;
    let share = pods.count as f64 / pods.threshold.max(1) as f64;
    let colour = match share {
        ..0.8 => GREEN,
        ..1.0 => YELLOW,
        _ => RED,
    };
    Some(format!("{BOLD}Terminated pods{BOLD:#} {colour}{}{colour:#} {nearness}", bar(share)))
}

/// Any share above zero shows.
fn bar(share: f64) -> String {
    let full = ((share * BAR as f64).round() as usize).clamp(usize::from(share > 0.0), BAR);
    "█".repeat(full) + &"░".repeat(BAR - full)
}

fn what_is_left_out(report: &SurveyReport, commands: &[&str], extent: Extent) -> Option<String> {
    let left_out = [
        (commands.len() - extent.commands, "command"),
        (report.groups.len() - extent.groups + report.kept.len() - extent.kept, "group"),
        (report.notes.len() - extent.notes, "note"),
    ];
    let more = left_out.iter().filter(|(count, _)| *count > 0);
    let more = more.map(|(count, what)| format!("{count} more {what}{}", if *count == 1 { "" } else { "s" }));
    let causes = (!report.unreadable.is_empty() && !extent.has_details).then(|| "errors".to_owned());
    let parts = Vec::from_iter(more.chain(causes));
    (!parts.is_empty()).then(|| format!("{DIM}--all shows {}.{DIM:#}", parts.join(", ")))
}

/// Broken only before a flag and outside quotes, with a backslash, so that it can be pasted.
fn command_lines(label: &str, command: &str) -> Vec<String> {
    let command = Printable(command).to_string();
    let plain = &command[..command.find('\'').unwrap_or(command.len())];
    let breaks = Vec::from_iter(plain.match_indices(" -").map(|(at, _)| at + 1).chain([command.len()]));
    let pieces = [0].iter().chain(&breaks).zip(&breaks).map(|(start, end)| &command[*start..*end]);
    let width = WIDTH - "[10]  \\".len();
    let lines = line_breaks::between(pieces, Room { first: width, further: width });
    format!("{label} {}", lines.join(" \\\n    ")).lines().map(str::to_owned).collect()
}

fn sentence_lines(sentence: &str) -> Vec<String> {
    let lines = line_breaks::in_prose(&Printable(sentence).to_string(), Room { first: WIDTH - 2, further: WIDTH - 2 });
    lines.join("\n  ").lines().map(str::to_owned).collect()
}

/// Printable, and no wider than `width`. The middle goes, as names that are alike differ at either end.
fn cut(text: &str, width: usize) -> String {
    let text = Vec::from_iter(Printable(text).to_string().chars());
    if text.len() <= width {
        return text.into_iter().collect();
    }
    let end = (width / 2).min(NAME / 2);
    text[..width - end - 1].iter().chain(&['…']).chain(&text[text.len() - end..]).collect()
}
