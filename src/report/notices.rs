//! Notices and other stamps, counted and put into words.

use std::collections::BTreeMap;

use serde::Serialize;

use super::numbers::grouped;
use super::rows::Rows;
use super::wording;
use crate::object::helm::KEEPER_PREFIX;
use crate::object::{KEEP, Object};
use crate::plan::{Notice, Plan, Stamping, UnusedStamping};
use crate::snapshot::Id;
use crate::sweep::Fate;

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct NoticeSummary {
    /// Whether their notice is running or is still to be given.
    on_notice: usize,
    stamp: usize,
    unstamp: usize,
    /// `None` in a plan.
    #[serde(skip_serializing_if = "Option::is_none")]
    action_results: Option<BTreeMap<Fate, usize>>,
    #[serde(skip)]
    given: usize,
    #[serde(skip)]
    running: usize,
    #[serde(skip)]
    withdrawn: usize,
    #[serde(skip)]
    newly_unused: usize,
    #[serde(skip)]
    no_longer_unused: usize,
}

impl NoticeSummary {
    pub(super) fn of(rows: &Rows) -> Option<Self> {
        let plan = Some(rows.plan).filter(|plan| plan.policies().writes_stamps())?;
        let mut summary = Self { action_results: rows.swept.map(|_| BTreeMap::new()), ..Self::default() };
        for notice in plan.snapshot().ids().filter_map(|id| plan.notice(id)) {
            summary.on_notice += 1;
            summary.running += usize::from(notice.given.is_some());
        }
        for (id, patch) in plan.snapshot().ids().filter_map(|id| Some((id, plan.patch(id)?))) {
            let fate = rows.stamp_outcome(id).map(|outcome| outcome.fate);
            let goes_ahead = usize::from(fate.is_none_or(Fate::is_as_planned));
            *(if patch.only_removes() { &mut summary.unstamp } else { &mut summary.stamp }) += 1;
            match patch.notice {
                Some(Stamping::Give(_)) => summary.given += goes_ahead,
                Some(Stamping::Withdraw) => summary.withdrawn += goes_ahead,
                Some(Stamping::Mend(_)) | None => {}
            }
            match patch.unused {
                Some(UnusedStamping::Start(_)) => summary.newly_unused += goes_ahead,
                Some(UnusedStamping::Remove) => summary.no_longer_unused += goes_ahead,
                Some(UnusedStamping::MoveTo(..)) | None => {}
            }
            if let Some((results, fate)) = summary.action_results.as_mut().zip(fate) {
                *results.entry(fate).or_default() += 1;
            }
        }
        Some(summary)
    }

    fn count(&self, fate: Fate) -> usize {
        self.action_results.as_ref().and_then(|results| results.get(&fate).copied()).unwrap_or(0)
    }

    /// A sentence to follow the totals, with its space. Empty when there is nothing to say.
    pub(super) fn totals(&self, is_dry_run: bool) -> String {
        let is_done = self.action_results.is_some() && !is_dry_run;
        let [given, withdrawn] = if is_done { ["given", "withdrawn"] } else { ["to give", "to withdraw"] };
        let counts = [(self.given, given), (self.running, "running"), (self.withdrawn, withdrawn)];
        let counts = counts.map(|(count, word)| (count, word.to_owned()));
        let others = [Fate::Changed, Fate::Deferred, Fate::Failed].map(|it| (self.count(it), it.to_string()));
        let unused = [(self.newly_unused, "newly found"), (self.no_longer_unused, "no longer")];
        let title =
            if self.on_notice + self.withdrawn == 0 && self.stamp + self.unstamp > 0 { "Stamps" } else { "Notices" };
        sentence(title, counts.into_iter().chain(others)) + &sentence("Unused", unused)
    }
}

/// ` Notices: 2 given, 1 running.`, without the counts that are zero.
fn sentence(title: &str, counts: impl IntoIterator<Item = (usize, impl std::fmt::Display)>) -> String {
    let parts = counts.into_iter().filter(|(count, _)| *count > 0);
    match parts.map(|(count, word)| format!("{} {word}", grouped(count))).collect::<Vec<_>>().join(", ") {
        none if none.is_empty() => none,
        parts => format!(" {title}: {parts}."),
    }
}

/// Why the object will go: `created 9d ago`.
pub fn cause(plan: &Plan, id: Id, notice: &Notice) -> String {
    let cause = plan.decision_after(id, notice).map(|(decision, due)| wording::decision(plan, id, &decision, due));
    let bound = plan.bound_on_marks(id).filter(|bound| !bound.cuts_a_mark_short && bound.ends > notice.ends);
    cause.unwrap_or_default()
        + &bound.map(|bound| format!("; a keep mark can hold it until {}", bound.ends)).unwrap_or_default()
}

/// What to do where no mark helps any more.
pub const BEYOND_MARKS: &str = "ask whoever runs kube-gc for a preserve rule";

/// `None` if the rule's `maxDelay` leaves a mark no time beyond that of the notice.
pub fn way_to_keep(plan: &Plan, id: Id) -> Option<String> {
    let goes_at = plan.notice(id).map_or(plan.snapshot().now, |notice| notice.ends);
    let helps = plan.bound_on_marks(id).is_none_or(|bound| !bound.cuts_a_mark_short && bound.ends > goes_at);
    helps.then(|| command_to_keep(plan.snapshot().object(id)))
}

/// It is safe to paste into a shell, whatever the object is called.
pub fn command_to_keep(object: &Object) -> String {
    let namespace = object.namespace().map(|name| format!(" -n {}", shell_word(name))).unwrap_or_default();
    if object.release().is_some() {
        return format!(
            "kubectl create configmap{namespace} {}",
            shell_word(&format!("{KEEPER_PREFIX}{}", object.name))
        );
    }
    let name = shell_word(&format!("{}/{}", object.kind.resource_name(), object.name));
    format!("kubectl annotate{namespace} {name} {KEEP}=true --overwrite")
}

/// RBAC's kinds allow nearly any character in a name.
pub fn shell_word(text: &str) -> String {
    let is_plain = text.chars().all(|c| c.is_ascii_alphanumeric() || "-./:_".contains(c));
    if is_plain { text.to_owned() } else { format!("'{}'", text.replace('\'', "'\\''")) }
}
