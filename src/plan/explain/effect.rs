//! "What else would that take?" A second plan of the same snapshot, with one thing changed.

use crate::plan::{Amendment, Assumptions, Plan, Verdict};
use crate::snapshot::Id;

/// What an amendment would do to one object, and to the rest.
pub struct Effect {
    pub verdict: Option<Verdict>,
    /// The other objects that would go or get a notice, and do not now.
    pub taken: Vec<Id>,
    /// Those that only a doubt would keep then. The reads that settle it are made once an object is due.
    pub perhaps_taken: Vec<Id>,
}

impl Plan<'_> {
    pub fn effect_of(&self, amendment: Amendment, id: Id) -> Effect {
        let assumptions = Assumptions { amendment: Some(amendment), ..self.facts.assumptions };
        let amended = Plan::assuming(assumptions, self.snapshot(), self.policies());
        let is_in_doubt = |plan: &Plan, id| plan.verdict(id).is_some_and(Verdict::is_undetermined);
        let staying = || self.snapshot().ids().filter(|other| *other != id && !self.deletes(*other));
        let is_newly_on_notice = |id| amended.notice(id).is_some() && self.notice(id).is_none();
        Effect {
            verdict: amended.verdict(id).cloned(),
            taken: staying().filter(|id| amended.deletes(*id) || is_newly_on_notice(*id)).collect(),
            perhaps_taken: staying().filter(|id| is_in_doubt(&amended, *id) && !is_in_doubt(self, *id)).collect(),
        }
    }
}
