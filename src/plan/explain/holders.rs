//! All the guards, marks and users that hold an object. A verdict names only the first.

use crate::object::{Due, Time, Ttl};
use crate::plan::facts::{By, Case, closure};
use crate::plan::{Hold, Plan, Reason, guards, triggers};
use crate::policy::{CollectId, PreserveId};
use crate::snapshot::Id;

pub struct KeepMarks {
    pub on: Id,
    pub keys: Vec<&'static str>,
}

/// What a rule's `maxDelay` means for one object.
#[derive(Clone, Copy)]
pub struct BoundOnMarks {
    pub rule: CollectId,
    pub ends: Time,
    /// The object has a mark that asks for longer.
    pub cuts_a_mark_short: bool,
}

impl Plan<'_> {
    /// `None` unless the rule that decides on the object has `maxDelay`, and a time for it.
    pub fn bound_on_marks(&self, id: Id) -> Option<BoundOnMarks> {
        let rule = self.verdict(id).filter(|verdict| verdict.reason() != Reason::WithOwner)?.rule();
        let case = self.facts.case(id, rule);
        let timer = triggers::bounded_timer(case)?;
        let ends = timer.marks_end.time()?;
        let outlasts = |marks: KeepMarks| self.facts.object(marks.on).marks().own_keep(ends).is_some();
        let own_marks = self.keep_marks(id);
        let keeps_it_longer = own_marks.is_empty() || ends <= self.facts.now || own_marks.into_iter().any(outlasts);
        let cuts_a_mark_short =
            timer.cuts_a_mark_short() || (keeps_it_longer && self.guards.is_delayed_by_marks(case, &timer.owners));
        (cuts_a_mark_short || !case.object.has_lasting_marks()).then_some(BoundOnMarks {
            rule,
            ends,
            cuts_a_mark_short,
        })
    }

    /// Every guard that holds the object against the rule, in order.
    pub fn holds(&self, id: Id, rule: CollectId) -> Vec<Hold> {
        let case = self.facts.case(id, rule);
        let case =
            Case { marks_end: triggers::bounded_timer(case).map_or(Due::Never, |timer| timer.marks_end), ..case };
        let linked = triggers::timing(case).into_owners();
        self.guards.ask(case, &linked, &|user| self.solution.removal.goes(user)).holds().to_vec()
    }

    /// A guard that will still hold the object when it is due, unless somebody changes something.
    pub fn lasting_hold(&self, id: Id, due: Time) -> Option<Hold> {
        let facts = &self.facts;
        let rule = self.verdict(id)?.rule();
        let case = facts.case(id, rule);
        // Most objects have none of these, and asking every guard about each would be slow.
        let may_have_one = guards::keep_mark(facts, id).is_some()
            || facts.preserved.by(id).is_some()
            || case.object.marks().tracking.is_some()
            || case.object.home().is_some_and(|home| case.is_barred_from(home));
        let lasts = |hold: &Hold| match hold {
            Hold::MarkedKeep(_) if self.bound_on_marks(id).is_some_and(|bound| bound.cuts_a_mark_short) => false,
            Hold::MarkedKeep(mark) => facts.object(mark.above.unwrap_or(id)).marks().own_keep(due).is_some(),
            Hold::Preserved(it) => {
                let rule = &facts.policies.preserve[it.rule];
                rule.period == Ttl::Never && rule.last.is_none()
            }
            other => matches!(other, Hold::SystemNamespace(_) | Hold::GitOps(_)),
        };
        may_have_one.then(|| self.holds(id, rule).into_iter().find(lasts))?
    }

    /// Whether its own state, or that of its Namespace or of an owner, is not known. Other doubts are of what would
    /// go with it, or of what may use it.
    pub fn is_itself_in_doubt(&self, id: Id) -> bool {
        guards::doubt_about_itself(&self.facts, id).is_some()
    }

    /// When the last preserve rule that holds the object runs out, if all of them do.
    pub fn preserved_until(&self, id: Id) -> Option<Time> {
        self.facts.preserved.until(id)
    }

    /// Those on the object, on its volume, on its Namespace, and on the runs above it or linked to it.
    pub fn keep_marks(&self, id: Id) -> Vec<KeepMarks> {
        let facts = &self.facts;
        let now = self.facts.now;
        let lineage = closure(self.linked_owners(id).into_iter().chain([id]), |id| facts.graph.runs_above(id));
        let namespace = facts.namespace_of(facts.object(id)).iter().flatten().copied();
        let above = lineage.into_iter().chain(namespace).filter(|other| *other != id);
        let inherited = above.map(|on| KeepMarks { on, keys: facts.object(on).marks().inherited_keep_keys(now) });
        let own = [id].into_iter().chain(facts.mark_bearer_of(id));
        let own = own.map(|on| KeepMarks { on, keys: facts.object(on).marks().own_keep_keys(now) });
        own.chain(inherited).filter(|marks| !marks.keys.is_empty()).collect()
    }

    /// The pods that it selects, and its referrers that do not go in this plan.
    pub fn staying_users(&self, id: Id) -> Vec<Id> {
        let users = |by| self.facts.users.of(id, by).iter().copied();
        let referrers = users(By::Name).filter(|user| !self.solution.removal.goes(*user));
        let mut staying: Vec<_> = users(By::Selector).chain(referrers).collect();
        staying.sort_unstable();
        staying.dedup();
        staying
    }

    /// The preserve rule that holds the object most firmly.
    pub fn preserved_by(&self, id: Id) -> Option<PreserveId> {
        self.facts.preserved.by(id).map(|keeper| keeper.rule)
    }
}
