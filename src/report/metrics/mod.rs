//! A run in the Prometheus text format. Every metric is a gauge that speaks of the last run.

mod exposition;
mod namespaces;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use self::exposition::{Exposition, labels};
use super::Report;
use crate::plan::{Guard, Reason, Verdict};
use crate::policy::CollectId;
use crate::snapshot::Doubt;
use crate::sweep::Fate;

pub const LAST_SUCCESS: &str = "kube_gc_last_success_timestamp_seconds";

pub struct Run {
    pub ended: i64,
    pub duration: Duration,
    pub exit_code: u8,
    /// Left out after a failure, so that a Pushgateway keeps the one that it has.
    pub last_success: Option<i64>,
    /// How many namespaces each metric may name.
    pub most_namespaces: usize,
}

/// `report` is `None` when the run failed before it had a plan.
pub fn render(run: &Run, report: Option<&Report>) -> String {
    let mut out = Exposition { text: String::new(), zeroes_empty_families: run.last_success.is_none() };
    out.gauge("kube_gc_last_run_timestamp_seconds", "When the last run ended.", run.ended);
    if let Some(time) = run.last_success {
        out.gauge(LAST_SUCCESS, "When a run last ended with exit code 0.", time);
    }
    out.gauge(
        "kube_gc_run_duration_seconds",
        "How long the last run took.",
        format!("{:.3}", run.duration.as_secs_f64()),
    );
    out.gauge("kube_gc_exit_code", "The exit code of the last run.", run.exit_code);
    if let Some(report) = report {
        // A run that fails early leaves the counts of the one before in a Pushgateway, and must leave their time too.
        out.gauge("kube_gc_last_counts_timestamp_seconds", "When the run that the counts describe ended.", run.ended);
        totals(report, &mut out);
        breakdowns(report, &mut out);
        notices(report, &mut out);
        namespaces::write(report, run.most_namespaces, &mut out);
    }
    out.text
}

fn totals(report: &Report, out: &mut Exposition) {
    let failed = report.objects.plan.snapshot().failed_reads();
    let unreadable: BTreeSet<_> = failed.map(|(query, _)| &query.kind).collect();
    out.gauge("kube_gc_dry_run", "1 if the last run was a dry run.", u8::from(report.dry_run));
    out.gauge("kube_gc_paused", "1 if a pause on kube-system stopped the last run.", u8::from(report.paused));
    out.gauge("kube_gc_scanned_objects", "Objects that the last run read.", report.summary.scanned);
    out.gauge("kube_gc_failed_objects", "Objects that the last run failed to delete.", report.count(Fate::Failed));
    out.gauge(
        "kube_gc_deferred_objects",
        "Due objects that the last run left for the next.",
        report.count(Fate::Deferred),
    );
    out.gauge(
        "kube_gc_changed_objects",
        "Due objects that the last run left because something changed after it was read.",
        report.count(Fate::Changed),
    );
    out.gauge("kube_gc_unreadable_kinds", "Kinds that the last run could not read.", unreadable.len());
}

/// That is the tenant's to fix, and must not raise the platform's alert for what is `Undetermined`.
fn has_an_unreadable_mark(verdict: &Verdict) -> bool {
    verdict.doubt().is_some_and(Doubt::is_for_an_unreadable_mark)
}

fn breakdowns(report: &Report, out: &mut Exposition) {
    let plan = report.objects.plan;
    let mut deleted = BTreeMap::new();
    for rule in &plan.policies().collect {
        let kinds = rule.matcher.kinds.iter().map(|name| plan.snapshot().catalog.kind_named(name));
        deleted.extend(kinds.map(|kind| (labels(&[("rule", &rule.name), ("kind", kind.name())]), 0)));
    }
    let mut would_delete = deleted.clone();
    let mut kept =
        BTreeMap::from([Reason::NotDue, Reason::Held(Guard::Undetermined)].map(|reason| (reason.to_string(), 0)));
    for (_, verdict) in plan.verdicts().filter(|(_, verdict)| !verdict.deletes()) {
        let reason =
            if has_an_unreadable_mark(verdict) { "UnreadableMark".into() } else { verdict.reason().to_string() };
        *kept.entry(reason).or_default() += 1;
    }
    for row in report.objects.iter() {
        let rule_and_kind = || labels(&[("rule", row.rule.unwrap_or_default()), ("kind", row.kind)]);
        if row.result.is_some_and(Fate::removed) {
            *deleted.entry(rule_and_kind()).or_default() += 1;
        } else if row.result == Some(Fate::DryRun) {
            *would_delete.entry(rule_and_kind()).or_default() += 1;
        }
    }
    let of_rule = |rule| labels(&[("rule", rule)]);
    out.family("kube_gc_deleted_objects", "Objects that the last run deleted.", deleted);
    out.family(
        "kube_gc_would_delete_objects",
        "Objects that the last run spared only as it was a dry run.",
        would_delete,
    );
    let kept = kept.into_iter().map(|(reason, count)| (labels(&[("reason", &reason)]), count));
    out.family("kube_gc_kept_objects", "Objects that a collect rule matched and the last run kept.", kept);
    let matched = report.rules.iter().map(|rule| (of_rule(rule.name), rule.matched));
    out.family("kube_gc_rule_matched_objects", "Objects that the rule matched.", summed(matched));
    let left = report.thresholds.iter().map(|t| (of_rule(t.rule), if report.dry_run { t.before } else { t.after }));
    out.family("kube_gc_threshold_objects", "Objects that the threshold counts, after the last run.", summed(left));
    out.family(
        "kube_gc_threshold_max",
        "The threshold's max.",
        summed(report.thresholds.iter().map(|t| (of_rule(t.rule), t.max))),
    );
}

fn notices(report: &Report, out: &mut Exposition) {
    let rows = &report.objects;
    let plan = report.objects.plan;
    let undelivered = rows.swept.map_or(0, |swept| swept.undelivered.len());
    out.gauge(
        "kube_gc_failed_stamps",
        "Notices that the last run failed to give or to withdraw.",
        report.failed_stamps(),
    );
    out.gauge("kube_gc_undelivered_messages", "Targets of --notify that the last run could not reach.", undelivered);
    let rules = plan.policies().collect.iter().filter(|rule| rule.notice.is_some());
    let mut given: BTreeMap<_, _> = rules.map(|rule| (rule.id, 0)).collect();
    let mut running = given.clone();
    for (id, notice) in plan.snapshot().ids().filter_map(|id| Some((id, plan.notice(id)?))) {
        let is_new = notice.given.is_none() && rows.stamp_outcome(id).is_some_and(|it| it.fate == Fate::Done);
        *given.entry(notice.rule).or_default() += usize::from(is_new);
        *running.entry(notice.rule).or_default() += usize::from(is_new || notice.given.is_some());
    }
    let by_name = |(rule, count): (CollectId, usize)| (labels(&[("rule", &plan.policies().collect[rule].name)]), count);
    out.family(
        "kube_gc_noticed_objects",
        "Objects that the last run gave notice.",
        summed(given.into_iter().map(by_name)),
    );
    out.family(
        "kube_gc_on_notice_objects",
        "Objects whose notice is running, after the last run.",
        summed(running.into_iter().map(by_name)),
    );
}

/// Files with different limits can have rules of one name, and a series must not come twice.
fn summed(series: impl Iterator<Item = (String, usize)>) -> BTreeMap<String, usize> {
    let mut sums = BTreeMap::<_, usize>::new();
    for (labels, value) in series {
        let sum = sums.entry(labels).or_default();
        *sum = sum.saturating_add(value);
    }
    sums
}
