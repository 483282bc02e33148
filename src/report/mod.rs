//! One model of a plan or a run, rendered as text, JSON, YAML, Markdown, metrics and Events.

mod digest;
pub mod events;
mod markdown;
pub mod metrics;
pub mod rbac;
mod rows;
pub mod saved;
pub mod story;
pub mod text;
mod warnings;
mod yaml;

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use serde::{Deserialize, Serialize};

use self::rows::{Change, Rows};
use self::warnings::Warning;
use crate::object::Time;
use crate::plan::{Count, Notice, Plan, Reason};
use crate::sweep::{Fate, Swept};

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Text,
    Json,
    Yaml,
    Markdown,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report<'a> {
    api_version: &'static str,
    kind: &'static str,
    mode: &'static str,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub dry_run: bool,
    at: Time,
    #[serde(skip_serializing_if = "Origin::is_unknown")]
    cluster: &'a Origin,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    namespaces: &'a [String],
    pub summary: Summary,
    kinds_read: BTreeSet<String>,
    rules: Vec<RuleSummary<'a>>,
    thresholds: Vec<ThresholdSummary<'a>>,
    objects: Rows<'a>,
    notices: Vec<Notice>,
    warnings: Vec<Warning<'a>>,
}

/// Which cluster a plan was made on. A dump has at most an id.
#[derive(Default, Serialize, Deserialize)]
pub struct Origin {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub context: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub server: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    scanned: usize,
    pub delete: usize,
    keep: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    results: Option<BTreeMap<Fate, usize>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    newly_deleted: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    newly_kept: Option<usize>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct RuleSummary<'a> {
    name: &'a str,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    preserve: bool,
    matched: usize,
    /// Of the objects that this rule decided.
    delete: usize,
    keep: BTreeMap<Reason, usize>,
    #[serde(skip_serializing_if = "is_zero")]
    with_owner: usize,
}

/// With `per`, the counts are those of the fullest group.
#[derive(Serialize)]
struct ThresholdSummary<'a> {
    rule: &'a str,
    max: usize,
    target: usize,
    before: usize,
    after: usize,
    #[serde(skip)]
    grouped: bool,
}

impl Origin {
    fn is_unknown(&self) -> bool {
        self.server.is_none() && self.id.is_none()
    }
}

impl<'a> Report<'a> {
    pub fn of_plan(plan: &'a Plan<'a>, origin: &'a Origin) -> Self {
        Self::new(Rows { plan, swept: None, earlier: None }, origin)
    }

    /// `objects` holds only what the two plans disagree on.
    pub fn of_change(earlier: &'a Plan<'a>, plan: &'a Plan<'a>, origin: &'a Origin) -> Self {
        let mut report = Self::new(Rows { plan, swept: None, earlier: Some(earlier) }, origin);
        let count = |change| Some(report.objects.iter().filter(|row| row.change == Some(change)).count());
        (report.summary.newly_deleted, report.summary.newly_kept) =
            (count(Change::NewlyDeleted), count(Change::NewlyKept));
        report
    }

    pub fn of_run(plan: &'a Plan<'a>, origin: &'a Origin, swept: &'a Swept, dry_run: bool) -> Self {
        let mut report = Self::new(Rows { plan, swept: Some(swept), earlier: None }, origin);
        let mut results = BTreeMap::new();
        let outcomes = plan.verdicts().filter_map(|(id, _)| report.objects.outcome(id));
        outcomes.for_each(|outcome| *results.entry(outcome.fate).or_default() += 1);
        report.notices.extend(cannot_watch(swept));
        report.summary.results = Some(results);
        Self { mode: "run", dry_run, ..report }
    }

    fn new(objects: Rows<'a>, cluster: &'a Origin) -> Self {
        let (plan, snapshot) = (objects.plan, objects.plan.snapshot());
        let delete = plan.verdicts().filter(|(_, verdict)| verdict.reason.deletes()).count();
        let read = snapshot.reads().filter(|(_, outcome)| outcome.is_ok());
        Self {
            api_version: "kube-gc/v1",
            kind: "Report",
            mode: "plan",
            dry_run: false,
            at: snapshot.now,
            cluster,
            namespaces: &snapshot.namespaces,
            summary: Summary {
                scanned: snapshot.len(),
                delete,
                keep: plan.verdicts().count() - delete,
                ..Summary::default()
            },
            kinds_read: read.map(|(query, _)| query.kind.to_string()).collect(),
            rules: rules(plan),
            thresholds: plan.counts.iter().map(|count| threshold(&objects, count)).collect(),
            notices: plan.notices(),
            warnings: warnings::gather(&objects),
            objects,
        }
    }

    /// Whether a read or a delete failed.
    pub fn is_partial(&self) -> bool {
        self.count(Fate::Failed) > 0 || self.warnings.iter().any(|warning| warning.reason == Warning::UNREADABLE)
    }

    fn count(&self, fate: Fate) -> usize {
        self.summary.results.as_ref().and_then(|results| results.get(&fate).copied()).unwrap_or(0)
    }

    /// `all` lists every object in text and Markdown. JSON and YAML always do.
    pub fn write(&self, format: Format, all: bool, out: &mut impl Write) -> io::Result<()> {
        match format {
            Format::Text => text::write(self, all, out),
            Format::Markdown => markdown::write(self, all, out),
            Format::Yaml => yaml::write(self, out),
            Format::Json => {
                serde_json::to_writer_pretty(&mut *out, self).map_err(io::Error::from).and_then(|()| writeln!(out))
            }
        }
    }
}

fn cannot_watch(swept: &Swept) -> Option<Notice> {
    let resources: Vec<_> = swept.unwatched.iter().map(|kind| kind.resource_name()).collect();
    let message = format!(
        "kube-gc may not watch {}. So it sees a change during a run only to an object that it deletes, to that object's \
         owners and to its Namespace, and not a new user or a marked dependent; \"kube-gc rbac\" prints a role that allows it",
        resources.join(", ")
    );
    (!resources.is_empty()).then_some(Notice { reason: "CannotWatch", rule: None, kind: None, message })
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
    let collect = plan.policies().collect.iter().zip(&plan.collected);
    let mut rules: Vec<_> = collect.map(|(rule, matched)| summary(&rule.name, false, *matched)).collect();
    for (_, verdict) in plan.verdicts() {
        let rule = &mut rules[verdict.rule];
        *match verdict.reason {
            Reason::WithOwner => &mut rule.with_owner,
            reason if reason.deletes() => &mut rule.delete,
            reason => rule.keep.entry(reason).or_default(),
        } += 1;
    }
    let preserve = plan.policies().preserve.iter().zip(plan.preserved_counts());
    rules.extend(preserve.map(|(rule, matched)| summary(&rule.name, true, *matched)));
    rules
}

fn threshold<'a>(objects: &Rows<'a>, count: &Count) -> ThresholdSummary<'a> {
    let rule = &objects.plan.policies().collect[count.rule];
    let left = count.groups.iter().map(|group| group.iter().filter(|id| objects.stays(**id)).count());
    ThresholdSummary {
        rule: &rule.name,
        max: count.max,
        target: count.target,
        before: count.groups.iter().map(Vec::len).max().unwrap_or(0),
        after: left.max().unwrap_or(0),
        grouped: rule.trigger.threshold().is_some_and(|threshold| !threshold.per.is_empty()),
    }
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}
