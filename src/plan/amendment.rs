//! "What else would that take?" A second plan of the same snapshot, with one thing changed.

use std::sync::Arc;

use super::world::World;
use super::{Plan, Reason, Timing, Verdict};
use crate::object::{Due, Marks, Time};
use crate::policy::{Guard, Ignorable};
use crate::snapshot::{Id, Target};

/// A change that a user could make. Each `rule` is the index of a collect rule.
pub enum Amendment {
    /// The guard is added to the rule's `ignoreGuards`.
    Ignore { rule: usize, guard: Ignorable },
    /// The rule's policy names the system namespace in `namespaces.include`.
    Include { rule: usize, namespace: String },
    /// The rule's TTLs are cut, so that what it would make due by this time is due now.
    Shorten { rule: usize, due_by: Time },
    /// The preserve rule with this index is removed.
    DropPreserve(usize),
    /// These objects lose their keep marks.
    Unmark(Vec<Id>),
}

/// What an amendment would do to one object, and to the rest.
pub struct Effect {
    pub verdict: Option<Verdict>,
    /// The other objects that would go, and do not now.
    pub taken: Vec<Id>,
    /// Those that only a doubt would keep then. The reads that settle it are made once an object is due.
    pub perhaps_taken: Vec<Id>,
}

impl Plan<'_> {
    pub fn effect_of(&self, amendment: Amendment, id: Id) -> Effect {
        let mut world = World::new(self.snapshot(), self.policies());
        world.amendment = Some(amendment);
        let amended = Plan::of_world(world);
        let is_in_doubt =
            |plan: &Plan, id| plan.verdict(id).is_some_and(|it| it.reason == Reason::Held(Guard::Undetermined));
        let staying = || self.snapshot().ids().filter(|other| *other != id && !self.deletes(*other));
        Effect {
            verdict: amended.verdict(id).cloned(),
            taken: staying().filter(|id| amended.deletes(*id)).collect(),
            perhaps_taken: staying().filter(|id| is_in_doubt(&amended, *id) && !is_in_doubt(self, *id)).collect(),
        }
    }
}

/// The facts that an amendment can change.
impl<'a> World<'a> {
    pub(super) fn ignores(&self, rule: usize, guard: Ignorable) -> bool {
        self.policies.collect[rule].ignores(guard)
            || matches!(self.amendment, Some(Amendment::Ignore { rule: r, guard: g }) if (r, g) == (rule, guard))
    }

    pub(super) fn names_literally(&self, rule: usize, system_namespace: &str) -> bool {
        let scope = |rule: usize| &self.policies.collect[rule].scope;
        scope(rule).names_literally(system_namespace)
            || matches!(&self.amendment, Some(Amendment::Include { rule: sibling, namespace })
                if namespace == system_namespace && Arc::ptr_eq(scope(*sibling), scope(rule)))
    }

    pub(super) fn shortened(&self, rule: usize, mut timing: Timing) -> Timing {
        if let (Some(Amendment::Shorten { rule: shortened, due_by }), Timing::Applies(timer)) =
            (&self.amendment, &mut timing)
            && *shortened == rule
            && timer.due.reached(*due_by)
        {
            timer.due = timer.due.min(Due::At(self.now));
        }
        timing
    }

    pub(super) fn is_dropped(&self, target: Target) -> bool {
        matches!(self.amendment, Some(Amendment::DropPreserve(rule)) if target == Target::Preserve(rule))
    }

    /// The object's marks, to be asked only whether they keep it.
    pub(super) fn keep_marks(&self, id: Id) -> &'a Marks {
        static NONE: Marks = Marks::NONE;
        match &self.amendment {
            Some(Amendment::Unmark(ids)) if ids.contains(&id) => &NONE,
            _ => self.object(id).marks(),
        }
    }
}
