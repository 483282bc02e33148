//! A report cut down to what a person reads at a glance: a few short tables, remarks and one totals line.

use std::collections::{BTreeMap, BTreeSet};

use super::Report;
use super::numbers::{by_kind, grouped};
use super::rows::{Change, Row};
use super::warnings::Warning;
use crate::plan::{Reason, Remark};
use crate::sweep::{Fate, StampFate};

/// A table of up to this many objects names each one.
const FEW_IN_ALL: usize = 30;
/// In a larger table, so does a group of up to this many.
const FEW_IN_GROUP: usize = 3;
const MOST_NAMESPACES: usize = 6;
/// More kinds than this that were read and are empty are only counted.
const FEW_KINDS: usize = 6;
const MOST_WARNINGS: usize = 10;

#[derive(Clone, Copy, PartialEq)]
pub enum Tone {
    Delete,
    Held,
    Quiet,
    Trouble,
}

pub struct Table {
    pub title: String,
    pub tone: Tone,
    pub headers: [&'static str; 4],
    pub rows: Vec<[String; 4]>,
    /// Some rows stand for many objects.
    pub abridged: bool,
}

/// The objects of one rule, reason or result.
#[derive(Default)]
struct Group<'a> {
    count: usize,
    first: Vec<[String; 3]>,
    /// By namespace: how many of each kind, and the first one's name and message.
    namespaces: BTreeMap<&'a str, (BTreeMap<&'a str, usize>, String)>,
}

pub fn tables(report: &Report, all: bool) -> Vec<Table> {
    let is_held = |row: &Row| matches!(row.reason, Reason::Held(_));
    let by_rule = |row: &Row| row.rule.unwrap_or_default().to_owned();
    let by_reason = |row: &Row| row.reason.to_string();
    let make =
        |title, tone, header, pick: &dyn Fn(&Row) -> Option<String>| table(report, all, title, tone, header, pick);
    let tables = if report.summary.newly_kept.is_some() {
        vec![
            make("Newly deleted", Tone::Delete, "Rule", &|row| {
                (row.change == Some(Change::NewlyDeleted)).then(|| by_rule(row))
            }),
            make("Newly on notice", Tone::Delete, "Rule", &|row| {
                (row.change == Some(Change::NewlyNoticed)).then(|| by_rule(row))
            }),
            make("Newly kept", Tone::Held, "Reason", &|row| {
                (row.change == Some(Change::NewlyKept)).then(|| by_reason(row))
            }),
        ]
    } else {
        let [done, withdrawn] = match report.summary.results.is_some() && !report.dry_run {
            true => ["Deleted", "Notices withdrawn"],
            false => ["To delete", "Notices to withdraw"],
        };
        let is_plain = |row: &Row| row.delete_after.is_none() && !row.withdraws_a_notice;
        let stays = |row: &Row| row.result.filter(|fate| fate.stays());
        vec![
            make(done, Tone::Delete, "Rule", &|row| {
                (row.reason.deletes() && stays(row).is_none()).then(|| by_rule(row))
            }),
            make("Not deleted", Tone::Trouble, "Result", &|row| stays(row).map(|fate| fate.to_string())),
            make("On notice", Tone::Held, "Rule", &|row| {
                (row.delete_after.is_some() && unstamped(row).is_none()).then(|| by_rule(row))
            }),
            make(withdrawn, Tone::Quiet, "Reason", &|row| {
                (row.withdraws_a_notice && unstamped(row).is_none()).then(|| by_reason(row))
            }),
            make("Notices not written", Tone::Trouble, "Result", &|row| unstamped(row).map(|fate| fate.to_string())),
            make("Held back", Tone::Held, "Guard", &|row| (is_held(row) && is_plain(row)).then(|| by_reason(row))),
            make("Kept", Tone::Quiet, "Reason", &|row| {
                (!row.reason.deletes() && !is_held(row) && is_plain(row)).then(|| by_reason(row))
            }),
        ]
    };
    tables.into_iter().filter(|table| !table.rows.is_empty()).collect()
}

fn table(
    report: &Report,
    all: bool,
    title: &str,
    tone: Tone,
    header: &'static str,
    pick: &dyn Fn(&Row) -> Option<String>,
) -> Table {
    let mut groups = BTreeMap::<_, Group>::new();
    for row in report.objects.iter() {
        let Some(key) = pick(&row) else { continue };
        let (group, namespace) = (groups.entry(key).or_default(), row.namespace.unwrap_or("-"));
        group.count += 1;
        if all || group.count <= FEW_IN_ALL {
            group.first.push([namespace.to_owned(), format!("{}/{}", row.kind, row.name), explain(&row)]);
        }
        let example = || (BTreeMap::new(), format!("{}: {}", row.name, explain(&row)));
        *group.namespaces.entry(namespace).or_insert_with(example).0.entry(row.kind).or_default() += 1;
    }
    let total: usize = groups.values().map(|group| group.count).sum();
    let (mut rows, mut abridged) = (Vec::new(), false);
    for (key, group) in groups {
        let listed = all || total <= FEW_IN_ALL || group.count <= FEW_IN_GROUP;
        abridged |= !listed;
        let key = if listed { key } else { format!("{key} ({})", grouped(group.count)) };
        let lines = if listed {
            group.first
        } else {
            by_namespace(group, if tone == Tone::Quiet { 3 } else { MOST_NAMESPACES })
        };
        rows.extend(lines.into_iter().map(|[namespace, what, why]| [key.clone(), namespace, what, why]));
    }
    Table {
        title: format!("{title} ({})", grouped(total)),
        tone,
        headers: [header, "Namespace", "Objects", "Why"],
        rows,
        abridged,
    }
}

/// Why a stamp was neither written nor removed as planned.
fn unstamped(row: &Row) -> Option<StampFate> {
    row.action_result.filter(|fate| !fate.is_as_planned())
}

fn explain(row: &Row) -> String {
    match (&row.was, row.result) {
        _ if let Some(detail) = row.detail.filter(|_| unstamped(row).is_some()) => detail.to_owned(),
        (Some(was), _) => format!(
            "{} (was {}{})",
            row.message,
            was.reason,
            was.rule.map(|rule| format!(" by {rule}")).unwrap_or_default()
        ),
        (_, Some(fate)) if fate.stays() => row.detail.map_or_else(|| row.message.to_string(), str::to_owned),
        (_, Some(fate @ (Fate::Terminating | Fate::Gone))) => format!("{} [{fate}]", row.message),
        _ => row.message.to_string(),
    }
}

/// The fullest namespaces, and one line for the rest.
fn by_namespace(group: Group, most: usize) -> Vec<[String; 3]> {
    let mut namespaces: Vec<_> = group.namespaces.into_iter().collect();
    namespaces.sort_by_key(|(_, (counts, _))| std::cmp::Reverse(counts.values().sum::<usize>()));
    let rest = namespaces.split_off(if namespaces.len() > most + 1 { most } else { namespaces.len() });
    let mut lines: Vec<_> = namespaces
        .iter()
        .map(|(name, (counts, why))| [(*name).to_owned(), by_kind(counts), format!("e.g. {why}")])
        .collect();
    if !rest.is_empty() {
        let mut counts = BTreeMap::new();
        rest.iter()
            .flat_map(|(_, (counts, _))| counts)
            .for_each(|(kind, count)| *counts.entry(*kind).or_default() += count);
        lines.push([format!("({} more)", grouped(rest.len())), by_kind(&counts), String::new()]);
    }
    lines
}

/// Which cluster, when, and what was read.
pub fn heading(report: &Report) -> Vec<String> {
    let scope =
        if report.namespaces.is_empty() { String::new() } else { format!(" in {}", report.namespaces.join(", ")) };
    let snapshot = report.objects.plan.snapshot();
    let found: BTreeSet<_> = snapshot.ids().map(|id| snapshot.object(id).kind.name()).collect();
    let empty = report
        .kinds_read
        .iter()
        .map(|kind| kind.split('.').next().unwrap_or(kind))
        .filter(|kind| !found.contains(kind));
    let (found, empty): (Vec<_>, Vec<_>) = (found.iter().copied().collect(), empty.collect());
    let kinds = match (found.len(), empty.len()) {
        (_, 0..=FEW_KINDS) => [found, empty].concat().join(", "),
        (0, empty) => format!("{empty} kinds"),
        (_, empty) => format!("{}, and {empty} kinds with no objects", found.join(", ")),
    };
    let kinds = if kinds.is_empty() { kinds } else { format!(": {kinds}") };
    let read = format!("Read {} objects{scope}, as of {}{kinds}", grouped(report.summary.scanned), report.at);
    report.cluster.describe().into_iter().chain([read]).collect()
}

/// Titled lists of one-line remarks.
pub fn lists(report: &Report) -> Vec<(&'static str, Tone, Vec<String>)> {
    let thresholds = report.thresholds.iter().map(|count| {
        let [before, after, max, target] = [count.before, count.after, count.max, count.target].map(grouped);
        let group = if count.grouped { " in the fullest group" } else { "" };
        let headroom = if count.target < count.max { format!(", kept down to {target}") } else { String::new() };
        format!("{}: {before} finished{group}, {after} afterwards; max {max}{headroom}", count.rule)
    });
    let mut warnings: Vec<_> =
        report.warnings.iter().filter(|w| w.reason != Warning::UNDETERMINED).map(|w| w.message.clone()).collect();
    if warnings.len() > MOST_WARNINGS {
        let more = warnings.split_off(MOST_WARNINGS).len();
        warnings.push(format!("and {more} more; -o json lists them"));
    }
    let first_doubt = report.warnings.iter().find_map(|warning| Some((warning.object.as_ref()?, &warning.message)));
    warnings.extend(
        first_doubt.map(|(object, why)| format!("what cannot be judged stays, as Undetermined; {object}: {why}")),
    );
    let sections = [
        ("Thresholds", Tone::Quiet, thresholds.collect()),
        ("Remarks", Tone::Quiet, merged(&report.remarks)),
        ("Warnings", Tone::Trouble, warnings),
    ];
    sections.into_iter().filter(|(.., lines)| !lines.is_empty()).collect()
}

/// The default policies name a dozen optional kinds, so remarks of one sort share a line.
fn merged(remarks: &[Remark]) -> Vec<String> {
    let merged = [
        (Remark::NOT_SERVED, "not served by this cluster"),
        (Remark::NOT_IN_DUMP, "owner kinds that the dump lacks (runs and linked owners then count as gone)"),
        (Remark::NO_MATCH, "matches nothing"),
    ];
    let shared = merged.iter().filter_map(|(reason, text)| {
        let alike = remarks.iter().filter(|remark| remark.reason == *reason);
        let names: Vec<_> = alike.filter_map(|remark| remark.kind.as_deref().or(remark.rule.as_deref())).collect();
        (!names.is_empty()).then(|| format!("{text}: {}", names.join(", ")))
    });
    let single = remarks.iter().filter(|remark| merged.iter().all(|(reason, _)| remark.reason != *reason));
    single.map(|remark| remark.message.clone()).chain(shared).collect()
}

impl Report<'_> {
    pub fn totals(&self) -> String {
        let summary = &self.summary;
        let [delete, keep, scanned] = [summary.delete, summary.keep, summary.scanned].map(grouped);
        let unread = if self.warnings.iter().any(|warning| warning.reason == Warning::UNREADABLE) {
            " Some reads failed."
        } else {
            ""
        };
        if let (Some(deleted), Some(kept)) = (summary.newly_deleted, summary.newly_kept) {
            let [deleted, kept] = [deleted, kept].map(grouped);
            let noticed = match summary.newly_noticed {
                0 => String::new(),
                noticed => format!(" {} newly on notice,", grouped(noticed)),
            };
            return format!(
                "Change: {deleted} newly deleted,{noticed} {kept} newly kept; {delete} to delete in all, of {scanned} read.{unread}"
            );
        }
        let held =
            self.rules.iter().flat_map(|rule| &rule.keep).filter(|(reason, _)| matches!(reason, Reason::Held(_)));
        let held = match held.map(|(_, count)| count).sum() {
            0 => String::new(),
            held => format!(" ({} held back)", grouped(held)),
        };
        let notices = summary.notices.as_ref().map(|notices| notices.totals(self.dry_run)).unwrap_or_default();
        let Some(results) = summary.results.as_ref() else {
            return format!("Plan: {delete} to delete, {keep} to keep{held}, of {scanned} read.{notices}{unread}");
        };
        let others = results.iter().filter(|(fate, _)| !matches!(fate, Fate::Deleted | Fate::DryRun));
        let others: String = others.map(|(fate, count)| format!(", {} {fate}", grouped(*count))).collect();
        let lead = match self.dry_run {
            true => format!("Dry run: {} would be deleted", grouped(self.count(Fate::DryRun))),
            false => format!("Run: {} deleted", grouped(self.count(Fate::Deleted))),
        };
        format!("{lead}{others}, {keep} kept{held}, of {scanned} read.{notices}{unread}")
    }
}
