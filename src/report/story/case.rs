//! The facts about one object that several sections of its story share.

use super::{NextRun, PolicySources};
use crate::object::Object;
use crate::plan::{Guard, Hold, Plan, Reservation, Timing, Verdict};
use crate::policy::{CollectId, Trigger};
use crate::report::wording;
use crate::snapshot::Id;

pub struct Case<'a> {
    pub plan: &'a Plan<'a>,
    pub sources: &'a PolicySources,
    pub next_run: NextRun,
    pub id: Id,
    pub object: &'a Object,
    pub verdict: Option<&'a Verdict>,
    /// The guards that keep it, or would if it were due.
    pub holds: Vec<Hold>,

    pub reservation: Option<Reservation>,
}

impl<'a> Case<'a> {
    pub fn new(plan: &'a Plan<'a>, id: Id, sources: &'a PolicySources, next_run: NextRun) -> Self {
        let object = plan.snapshot().object(id);
        let verdict = plan.verdict(id);
        let keeping_rule = verdict.filter(|verdict| !verdict.deletes()).map(Verdict::rule);
        let mut holds = keeping_rule.map(|rule| plan.holds(id, rule)).unwrap_or_default();
        // The section "Notice" tells of that.
        holds.retain(|hold| hold.guard() != Guard::Promised);
        let reservation = (!plan.deletes(id) && !object.terminating).then(|| plan.reservation(object)).flatten();
        Self { plan, sources, next_run, id, object, verdict, holds, reservation }
    }

    pub fn trigger(&self, rule: CollectId) -> &'a Trigger {
        &self.plan.policies().collect[rule].trigger
    }

    pub fn timing(&self, rule: CollectId) -> Option<Timing> {
        self.plan.timings(self.id).into_iter().find(|(index, _)| *index == rule).map(|(_, timing)| timing)
    }

    /// Advice to edit the rule with this name, and what that takes if the rule is built in.
    pub fn edit(&self, rule: &str, advice: impl IntoIterator<Item = String>) -> Vec<String> {
        advice.into_iter().chain(self.sources.note_on_editing(rule)).collect()
    }

    /// A verdict on this object, in words.
    pub fn words(&self, verdict: &Verdict) -> String {
        wording::verdict(self.plan, self.id, verdict)
    }

    /// Another object, with its namespace if that is not this one's.
    pub fn name(&self, other: Id) -> String {
        let other = self.plan.snapshot().object(other);
        if other.namespace() == self.object.namespace() { other.short() } else { other.label() }
    }
}
