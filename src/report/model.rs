//! The model of a plan or a run. JSON and YAML are this, serialised, and every other format is made from it.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::changes::Change;
use super::freed::{Freed, Tense};
use super::notices::NoticeSummary;
use super::rows::Rows;
use super::warnings::{self, Warning};
use crate::object::{Origin, Time};
use crate::plan::{Count, Plan, Reason, Remark};
use crate::policy::Per;
use crate::sweep::{Fate, Swept};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report<'a> {
    api_version: &'static str,
    kind: &'static str,
    pub(super) mode: &'static str,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub dry_run: bool,
    /// By a mark on `kube-system`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub paused: bool,
    /// The id that `restore --run` takes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run: Option<&'a str>,
    pub(super) at: Time,
    #[serde(skip_serializing_if = "Origin::is_unknown")]
    pub(super) cluster: &'a Origin,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub(super) namespaces: &'a [String],
    pub summary: Summary,
    pub freed: Freed,
    pub(super) kinds_read: BTreeSet<String>,
    pub(super) rules: Vec<RuleSummary<'a>>,
    pub(super) thresholds: Vec<ThresholdSummary<'a>>,
    pub(super) objects: Rows<'a>,
    /// The released name has nothing to do with a rule's `notice`.
    #[serde(rename = "notices")]
    pub(super) remarks: Vec<Remark>,
    pub(super) warnings: Vec<Warning<'a>>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    pub(super) scanned: usize,
    pub delete: usize,
    pub(super) keep: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) results: Option<BTreeMap<Fate, usize>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) newly_deleted: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) newly_kept: Option<usize>,
    #[serde(skip_serializing_if = "is_zero")]
    pub(super) newly_noticed: usize,
    /// The objects that only get another time or notice.
    #[serde(skip_serializing_if = "is_zero")]
    pub(super) rescheduled: usize,
    /// `None` when no rule has `notice` or `unusedFor`.
    #[serde(flatten)]
    pub(super) notices: Option<NoticeSummary>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct RuleSummary<'a> {
    pub(super) name: &'a str,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    preserve: bool,
    pub(super) matched: usize,
    /// Of the objects that this rule decided.
    pub(super) delete: usize,
    pub(super) keep: BTreeMap<Reason, usize>,
    #[serde(skip_serializing_if = "is_zero")]
    with_owner: usize,
}

/// With `per`, the counts are those of the fullest group.
#[derive(Serialize)]
pub(super) struct ThresholdSummary<'a> {
    pub(super) rule: &'a str,
    pub(super) max: usize,
    pub(super) target: usize,
    pub(super) before: usize,
    pub(super) after: usize,
    #[serde(skip)]
    pub(super) grouped: bool,
    #[serde(skip)]
    pub(super) counts_only_the_finished: bool,
}

impl<'a> Report<'a> {
    pub fn of_plan(plan: &'a Plan<'a>, origin: &'a Origin) -> Self {
        Self::new(Rows { plan, swept: None, earlier: None }, origin)
    }

    /// `objects` holds only what the two plans disagree on.
    pub fn of_change(earlier: &'a Plan<'a>, plan: &'a Plan<'a>, origin: &'a Origin) -> Self {
        let mut report = Self::new(Rows { plan, swept: None, earlier: Some(earlier) }, origin);
        let count = |change| report.objects.iter().filter(|row| row.change == Some(change)).count();
        let [deleted, kept, noticed] = [Change::NewlyDeleted, Change::NewlyKept, Change::NewlyNoticed].map(count);
        let rescheduled = [Change::DueSooner, Change::DueLater, Change::NoticeChanged].map(count).into_iter().sum();
        let summary = &mut report.summary;
        summary.rescheduled = rescheduled;
        summary.newly_deleted = Some(deleted);
        summary.newly_kept = Some(kept);
        summary.newly_noticed = noticed;
        report
    }

    pub fn of_run(plan: &'a Plan<'a>, origin: &'a Origin, swept: &'a Swept, dry_run: bool) -> Self {
        let mut report = Self::new(Rows { plan, swept: Some(swept), earlier: None }, origin);
        let mut results = BTreeMap::new();
        let outcomes = plan.verdicts().filter_map(|(id, _)| report.objects.outcome(id));
        outcomes.for_each(|outcome| *results.entry(outcome.fate).or_default() += 1);

        report.summary.results = Some(results);
        Self { mode: "run", dry_run, ..report }
    }

    fn new(objects: Rows<'a>, cluster: &'a Origin) -> Self {
        let plan = objects.plan;
        let snapshot = objects.plan.snapshot();
        let delete = plan.verdicts().filter(|(_, verdict)| verdict.deletes()).count();
        let reason = if cluster.pause.holds() { "Paused" } else { "PauseUnseen" };
        let pause = cluster.pause.describe().map(|message| Remark { reason, rule: None, kind: None, message });
        let read = snapshot.reads().filter(|(_, outcome)| outcome.is_ok());
        Self {
            api_version: "kube-gc/v1",
            kind: "Report",
            mode: "plan",
            dry_run: false,
            paused: cluster.pause.holds(),
            run: None,
            at: snapshot.now,
            cluster,
            namespaces: &snapshot.namespaces,
            summary: Summary {
                scanned: snapshot.len(),
                delete,
                keep: plan.verdicts().count() - delete,
                notices: NoticeSummary::of(&objects),
                ..Summary::default()
            },
            freed: Freed::of(&objects),
            kinds_read: read.map(|(query, _)| query.kind.to_string()).collect(),
            rules: rules(plan),
            thresholds: plan.threshold_counts().iter().map(|count| threshold(&objects, count)).collect(),
            remarks: pause.into_iter().chain(plan.remarks()).collect(),
            warnings: warnings::gather(&objects),
            objects,
        }
    }

    /// What it frees, in a few sentences. A comparison has none, as its totals are of the difference.
    pub fn freed_sentences(&self) -> Vec<String> {
        match (self.objects.earlier, self.objects.swept) {
            (Some(_), _) => Vec::new(),
            (None, Some(_)) if !self.dry_run => self.freed.sentences(Tense::Did),
            (None, _) => self.freed.sentences(Tense::Would),
        }
    }

    /// Whether a read, a delete or a stamp failed.
    pub fn is_partial(&self) -> bool {
        self.count(Fate::Failed) > 0
            || self.failed_stamps() > 0
            || self.warnings.iter().any(|warning| [Warning::UNREADABLE, Warning::STOPPED].contains(&warning.reason))
    }

    pub(super) fn failed_stamps(&self) -> usize {
        self.objects.swept.map_or(0, |swept| swept.stamped.count(Fate::Failed))
    }

    pub(super) fn count(&self, fate: Fate) -> usize {
        self.summary.results.as_ref().and_then(|results| results.get(&fate).copied()).unwrap_or(0)
    }
}

fn rules<'a>(plan: &Plan<'a>) -> Vec<RuleSummary<'a>> {
    let summary = |name, preserve, matched| RuleSummary {
        name,
        preserve,
        matched,
        delete: 0,
        keep: BTreeMap::new(),
        with_owner: 0,
    };
    let collect = plan.policies().collect.iter();
    let mut rules: Vec<_> = collect.map(|rule| summary(&rule.name, false, plan.matched_by(rule.id))).collect();
    for (_, verdict) in plan.verdicts() {
        let rule = &mut rules[verdict.rule().index()];
        *match verdict.reason() {
            Reason::WithOwner => &mut rule.with_owner,
            reason if reason.deletes() => &mut rule.delete,
            reason => rule.keep.entry(reason).or_default(),
        } += 1;
    }
    let preserve = plan.policies().preserve.iter();
    rules.extend(preserve.map(|rule| summary(&rule.name, true, plan.matched_by_preserve_rule(rule.id))));
    rules
}

fn threshold<'a>(objects: &Rows<'a>, count: &Count) -> ThresholdSummary<'a> {
    let rule = &objects.plan.policies().collect[count.rule];
    let left = count.groups.iter().map(|group| group.iter().filter(|id| objects.stays(**id)).count());
    let per = rule.trigger.threshold().map_or(&[][..], |threshold| &threshold.per);
    let narrowing = objects.plan.snapshot().narrowing.as_ref();
    let elsewhere = narrowing.and_then(|it| it.counted_elsewhere.get(&count.rule)).copied().unwrap_or(0);
    let everywhere = |here: Option<usize>| match Per::spans_namespaces(per) {
        true => here.unwrap_or(0) + elsewhere,
        false => here.unwrap_or(0).max(elsewhere),
    };
    ThresholdSummary {
        rule: &rule.name,
        max: count.max,
        target: count.target,
        before: everywhere(count.groups.iter().map(Vec::len).max()),
        after: everywhere(left.max()),
        grouped: !per.is_empty(),
        counts_only_the_finished: rule.trigger.threshold().is_some_and(|it| it.unfinishing.is_empty()),
    }
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}
