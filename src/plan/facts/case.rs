//! One object under one collect rule. It is what a trigger and a guard are asked about.

use std::sync::Arc;

use super::{Facts, Going, Unit};
use crate::object::{Due, Object, SYSTEM_NAMESPACES, Time};
use crate::plan::{Amendment, Waits};
use crate::policy::{Collect, CollectId, Ignorable, Propagation, Trigger};
use crate::snapshot::Id;

#[derive(Clone, Copy)]
pub struct Case<'f> {
    pub facts: &'f Facts<'f>,
    pub id: Id,
    pub object: &'f Object,
    pub rule: &'f Collect,
    /// When the rule's `maxDelay` ends tenants' marks. It comes from the rule's timer, and is never without one.
    pub marks_end: Due,
}

impl Facts<'_> {
    pub fn case(&self, id: Id, rule: CollectId) -> Case<'_> {
        Case { facts: self, id, object: self.object(id), rule: &self.policies.collect[rule], marks_end: Due::Never }
    }
}

impl Case<'_> {
    pub fn heeds(&self, guard: Ignorable) -> bool {
        let is_amended = matches!(self.facts.assumptions.amendment,
            Some(Amendment::Ignore { rule, guard: ignored }) if rule == self.rule.id && ignored == guard);
        !self.rule.ignores(guard) && !is_amended
    }

    /// Whether this is a system namespace that the rule's policy does not name.
    pub fn is_barred_from(&self, namespace: &str) -> bool {
        let is_amended = matches!(&self.facts.assumptions.amendment,
            Some(Amendment::Include { rule, namespace: named })
                if named == namespace && Arc::ptr_eq(&self.facts.policies.collect[*rule].scope, &self.rule.scope));
        SYSTEM_NAMESPACES.contains(&namespace) && !self.rule.scope.names_literally(namespace) && !is_amended
    }

    /// The rule's timer counts as due if it is due by this time.
    pub fn horizon(&self) -> Time {
        match self.facts.assumptions.waits {
            Waits::AllAreOver if self.rule.trigger.is_a_grace_period() => self.facts.end_of_grace(),
            Waits::NoticesAreOver => {
                self.rule.notice_horizon(self.facts.now).max(self.facts.promise(self.id).unwrap_or(self.facts.now))
            }
            Waits::AllAreOver | Waits::AsTheyAre => self.facts.now,
        }
    }

    pub fn have_marks_run_out(&self) -> bool {
        self.marks_end.reached(self.horizon())
    }

    /// When a timer of the rule is due, if its TTLs are assumed to be cut.
    pub fn shortened(&self, due: Due) -> Due {
        match self.facts.assumptions.amendment {
            Some(Amendment::Shorten { rule, due_by }) if rule == self.rule.id && due.reached(due_by) => {
                due.min(Due::At(self.facts.now))
            }
            _ => due,
        }
    }

    /// What the delete must ask of Kubernetes. An explicit Background or Foreground would strip an `orphan` finalizer, so
    /// that wins. So does the same wish beside the mark of a cleaner that the rule stands in for.
    pub fn propagation(&self) -> Propagation {
        let is_heeded = |cleaner| matches!(&self.rule.trigger, Trigger::ExpiryMarks(from) if from.contains(&cleaner));
        let mut marks = self.object.marks().retentions.iter();
        let asks_to_orphan = marks.any(|it| it.orphans && it.cleaner.is_some_and(is_heeded));
        if self.object.has_orphan_finalizer || asks_to_orphan { Propagation::Orphan } else { self.rule.propagation }
    }

    /// Whether the delete takes what is below the object.
    pub fn cascades(&self) -> bool {
        self.propagation() != Propagation::Orphan || !Unit::of(self.object).can_leave_its_members()
    }

    pub fn going(&self) -> Going {
        Going { id: self.id, cascades: self.cascades() }
    }
}
