//! What went wrong, or could not be judged.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde::Serialize;

use super::rows::Rows;
use super::wording;
use crate::plan::{Count, Plan, Reason, UnmetLink};
use crate::policy::Stopped;

#[derive(Serialize)]
pub struct Warning<'a> {
    pub reason: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub object: Option<String>,
    pub message: String,
}

impl Warning<'_> {
    pub const UNREADABLE: &'static str = "Unreadable";
    pub const STOPPED: &'static str = "PolicyStopped";
    pub const NOT_DELIVERED: &'static str = "NotDelivered";
    pub const UNDETERMINED: &'static str = "Undetermined";
}

/// One failed read can leave every pod undetermined. Each still has its cause in `objects`.
const MOST_UNDETERMINED: usize = 100;

pub fn gather<'a>(objects: &Rows<'a>) -> Vec<Warning<'a>> {
    let plan = objects.plan;
    let failures =
        plan.snapshot().failures().chain(objects.earlier.iter().flat_map(|earlier| earlier.snapshot().failures()));
    let failures: BTreeSet<_> = failures.chain(objects.swept.iter().flat_map(|swept| swept.unread.clone())).collect();
    let unreadable = failures.into_iter().chain(tolerated_in_vain(plan)).map(|message| Warning {
        reason: Warning::UNREADABLE,
        rule: None,
        object: None,
        message,
    });
    let unmet = |UnmetLink { rule, message }| Warning { reason: "UnmetLink", rule, object: None, message };
    let undelivered = objects.swept.iter().flat_map(|swept| swept.undelivered.clone());
    let stopped = plan.policies().stopped.iter().map(|Stopped { path, limit, problems }| {
        let first = problems.first().map(|problem| problem.to_string()).unwrap_or_default();
        let message = format!(
            "{path}{limit} has a mistake, so its rules are stopped and nothing is deleted in its namespaces: {}",
            first.lines().next().unwrap_or_default()
        );
        Warning { reason: Warning::STOPPED, rule: None, object: None, message }
    });
    stopped
        .chain(unreadable)
        .chain(undelivered.map(|message| Warning { reason: Warning::NOT_DELIVERED, rule: None, object: None, message }))
        .chain(undetermined(plan))
        .chain(plan.unmet_links().into_iter().map(unmet))
        .chain(plan.threshold_counts().iter().filter_map(|count| over_threshold(plan, count)))
        .collect()
}

/// The reads that `--tolerate-unread` covers, and on which a verdict rests all the same.
fn tolerated_in_vain(plan: &Plan) -> BTreeSet<String> {
    let tolerated: HashSet<_> = plan.snapshot().tolerated_reads().map(|(_, unread)| unread.doubt.cause()).collect();
    let doubts = plan.verdicts().filter_map(|(_, verdict)| verdict.doubt()).filter(|it| tolerated.contains(it.root()));
    let kinds: BTreeMap<_, _> =
        doubts.filter_map(|doubt| Some((&doubt.failure()?.query()?.kind, doubt.failure()?))).collect();
    let because = "That keeps some objects although the kind may go unread, as one of that kind owns something, or may use them; \
                   \"kube-gc rbac\" prints a role that can read every kind";
    kinds.into_values().map(|failure| format!("{failure}. {because}")).collect()
}

fn undetermined<'a>(plan: &Plan<'a>) -> Vec<Warning<'a>> {
    let mut all = plan.verdicts().filter(|(_, verdict)| verdict.doubt().is_some_and(|it| !it.is_from_a_wide_fault()));
    let mut warnings: Vec<_> = (all.by_ref().take(MOST_UNDETERMINED))
        .map(|(id, verdict)| Warning {
            reason: Warning::UNDETERMINED,
            rule: Some(&plan.policies().collect[verdict.rule()].name),
            object: Some(plan.snapshot().object(id).to_string()),
            message: wording::verdict(plan, id, verdict),
        })
        .collect();
    if let more @ 1.. = all.count() {
        let message = format!("{more} more objects cannot be judged");
        warnings.push(Warning { reason: Warning::UNDETERMINED, rule: None, object: None, message });
    }
    warnings
}

fn over_threshold<'a>(plan: &Plan<'a>, count: &Count) -> Option<Warning<'a>> {
    let staying = count.groups.iter().map(|group| group.iter().filter(|id| !plan.deletes(**id)).collect::<Vec<_>>());
    let over: Vec<_> = staying.filter(|group| group.len() > count.max).collect();
    let fullest = over.iter().map(Vec::len).max()?;
    let mut reasons = BTreeMap::<_, usize>::new();
    over.iter()
        .flatten()
        .filter_map(|id| plan.verdict(**id))
        .for_each(|verdict| *reasons.entry(verdict.reason()).or_default() += 1);
    let name =
        |reason: &Reason| if *reason == Reason::NotDue { "NotDue (minAge)".to_owned() } else { reason.to_string() };
    let reasons: Vec<_> = reasons.iter().map(|(reason, count)| format!("{count} {}", name(reason))).collect();
    let rule = &*plan.policies().collect[count.rule].name;
    let groups = over.len();
    let groups = if count.groups.len() > 1 { format!(" in {groups} of its groups") } else { String::new() };
    let message =
        format!("{rule} cannot get down to {}{groups}: {fullest} must stay ({})", count.max, reasons.join(", "));
    Some(Warning { reason: "OverThreshold", rule: Some(rule), object: None, message })
}
