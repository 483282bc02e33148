//! A report cut down to what a person reads at a glance: a few short tables, remarks and one totals line.

mod table;

use std::collections::BTreeSet;

pub use self::table::{Detail, Table, Tone, split_off_the_rest};
use self::table::{TableMaker, unstamped};
use super::Report;
use super::changes::Change;
use super::kinds::Kinds;
use super::numbers::{count, grouped};
use super::remarks;
use super::rows::{Action, Row};
use super::warnings::Warning;
use crate::plan::Reason;
use crate::sweep::Fate;

/// More kinds than this that were read and are empty are only counted.
const FEW_KINDS: usize = 6;
const MOST_WARNINGS: usize = 10;

/// Which objects a table lists.
#[derive(Clone, Copy, PartialEq)]
pub enum Topic {
    Deletions,
    /// Deletes that failed.
    FailedDeletions,
    /// Deletes that were put off, or vetoed by a change.
    SkippedDeletions,
    Notices,
    Withdrawals,
    UnwrittenStamps,
    HeldBack,
    Kept,
}

pub fn tables(report: &Report, all: bool) -> Vec<Table> {
    tables_on(report, Detail::all_if(all), &|_| true)
}

/// The tables of a comparison have no topic, and are always given.
pub fn tables_on(report: &Report, detail: Detail, is_wanted: &dyn Fn(Topic) -> bool) -> Vec<Table> {
    let maker = TableMaker::new(report, detail);
    let is_held = |row: &Row| matches!(row.reason, Reason::Held(_));
    let by_rule = |row: &Row| row.rule.unwrap_or_default().to_owned();
    let by_reason = |row: &Row| row.reason.to_string();
    let tables = if report.summary.newly_kept.is_some() {
        let of = |change, title, tone| {
            let (header, key): (_, &dyn Fn(&Row) -> String) =
                if change == Change::NewlyKept { ("Reason", &by_reason) } else { ("Rule", &by_rule) };
            maker.table(title, tone, header, &|row| (row.change == Some(change)).then(|| key(row)))
        };
        vec![
            of(Change::NewlyDeleted, "Newly deleted", Tone::Delete),
            of(Change::NewlyNoticed, "Newly on notice", Tone::Delete),
            of(Change::DueSooner, "Due sooner", Tone::Delete),
            of(Change::NoticeChanged, "With another notice", Tone::Held),
            of(Change::DueLater, "Due later", Tone::Held),
            of(Change::NewlyKept, "Newly kept", Tone::Held),
        ]
    } else {
        let [done, withdrawn] = match report.summary.results.is_some() && !report.dry_run {
            true => ["Deleted", "Notices withdrawn"],
            false => ["To delete", "Notices to withdraw"],
        };
        let is_reclaimed = |row: &Row| row.action == Some(Action::Reclaim);
        let is_plain = |row: &Row| row.delete_after.is_none() && !row.withdraws_a_notice && !is_reclaimed(row);
        let stays = |row: &Row| row.result.filter(|fate| fate.stays());
        let pick = |topic, is_in: bool, key: &dyn Fn() -> String| (is_in && is_wanted(topic)).then(key);
        vec![
            maker.table(done, Tone::Delete, "Rule", &|row| {
                pick(Topic::Deletions, row.reason.deletes() && stays(row).is_none(), &|| by_rule(row))
            }),
            maker.table("Not deleted", Tone::Trouble, "Result", &|row| {
                let fate = stays(row)?;
                let topic = if fate == Fate::Failed { Topic::FailedDeletions } else { Topic::SkippedDeletions };
                is_wanted(topic).then(|| fate.to_string())
            }),
            maker.table("Out of the recycle bin", Tone::Delete, "Action", &|row| {
                pick(Topic::Notices, is_reclaimed(row) && unstamped(row).is_none(), &|| "reclaim".into())
            }),
            maker.table("On notice", Tone::Held, "Rule", &|row| {
                pick(Topic::Notices, row.delete_after.is_some() && unstamped(row).is_none(), &|| by_rule(row))
            }),
            maker.table(withdrawn, Tone::Quiet, "Reason", &|row| {
                let is_withdrawn = row.withdraws_a_notice && unstamped(row).is_none();
                pick(Topic::Withdrawals, is_withdrawn, &|| by_reason(row))
            }),
            maker.table("Stamps not updated", Tone::Trouble, "Result", &|row| {
                unstamped(row).filter(|_| is_wanted(Topic::UnwrittenStamps)).map(|fate| fate.to_string())
            }),
            maker.table("Held back", Tone::Held, "Guard", &|row| {
                pick(Topic::HeldBack, is_held(row) && is_plain(row), &|| by_reason(row))
            }),
            maker.table("Kept", Tone::Quiet, "Reason", &|row| {
                pick(Topic::Kept, !row.reason.deletes() && !is_held(row) && is_plain(row), &|| by_reason(row))
            }),
        ]
    };
    tables.into_iter().filter(|table| !table.rows.is_empty()).collect()
}

/// Which cluster, when, and what was read.
pub fn heading(report: &Report) -> Vec<String> {
    report.cluster.describe().into_iter().chain([what_was_read(report)]).collect()
}

pub fn what_was_read(report: &Report) -> String {
    let scope =
        if report.namespaces.is_empty() { String::new() } else { format!(" in {}", report.namespaces.join(", ")) };
    let snapshot = report.objects.plan.snapshot();
    let kinds = Kinds::of(snapshot);
    let read = snapshot.reads().filter(|(_, outcome)| outcome.is_ok()).map(|(query, _)| &query.kind);
    let empty: BTreeSet<_> = read.filter(|kind| !kinds.contains(kind)).collect();
    let (found, empty): (_, Vec<_>) = (kinds.labels(), empty.into_iter().map(|kind| kinds.label(kind)).collect());
    let kinds = match (found.len(), empty.len()) {
        (_, 0..=FEW_KINDS) => [found, empty].concat().join(", "),
        (0, empty) => format!("{empty} kinds"),
        (_, empty) => format!("{}, and {empty} kinds with no objects", found.join(", ")),
    };
    let kinds = if kinds.is_empty() { kinds } else { format!(": {kinds}") };
    format!("Read {}{scope}, as of {}{kinds}", count(report.summary.scanned, "object", "objects"), report.at)
}

/// Titled lists of one-line remarks. `is_wanted` chooses among the warnings.
pub fn lists(
    report: &Report,
    all: bool,
    is_wanted: &dyn Fn(&Warning) -> bool,
) -> Vec<(&'static str, Tone, Vec<String>)> {
    let thresholds = report.thresholds.iter().map(|count| {
        let [before, after, max, target] = [count.before, count.after, count.max, count.target].map(grouped);
        let group = if count.grouped { " in the fullest group" } else { "" };
        let headroom =
            if count.target < count.max { format!(", and it deletes down to {target}") } else { String::new() };
        let what = if count.counts_only_the_finished { "finished" } else { "counted" };
        format!("{}: {before} {what}{group}, {after} afterwards; the limit is {max}{headroom}", count.rule)
    });
    let warnings = report.warnings.iter().filter(|it| it.reason != Warning::UNDETERMINED && is_wanted(it));
    let mut warnings: Vec<_> = warnings.map(|warning| warning.message.clone()).collect();
    if warnings.len() > MOST_WARNINGS {
        let more = warnings.split_off(MOST_WARNINGS).len();
        warnings.push(format!("and {more} more; -o json lists them"));
    }
    warnings.extend(undetermined(report));
    let sections = [
        ("Thresholds", Tone::Quiet, thresholds.collect()),
        ("Remarks", Tone::Quiet, remarks::lines(report, all)),
        ("Warnings", Tone::Trouble, warnings),
    ];
    sections.into_iter().filter(|(.., lines)| !lines.is_empty()).collect()
}

/// The table "Held back" has the causes. A comparison has no such table, so it gets one cause here.
fn undetermined(report: &Report) -> Option<String> {
    let (object, why) = report.warnings.iter().find_map(|it| Some((it.object.as_ref()?, &it.message)))?;
    let verdicts = report.objects.plan.verdicts().filter(|(_, verdict)| verdict.doubt().is_some());
    let objects = count(verdicts.count(), "object", "objects");
    let example = if report.summary.newly_kept.is_some() { format!("; e.g. {object}: {why}") } else { String::new() };
    Some(format!("kube-gc keeps {objects} that it cannot judge (Undetermined){example}"))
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
            let further = [(summary.newly_noticed, "newly on notice"), (summary.rescheduled, "rescheduled")];
            let noticed: String = further
                .iter()
                .filter(|(count, _)| *count > 0)
                .map(|(count, what)| format!(" {} {what},", grouped(*count)))
                .collect();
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
