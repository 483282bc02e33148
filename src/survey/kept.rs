//! What would be garbage, but for a mark or an own TTL that asks for long.

use crate::object::{Span, Time};
use crate::plan::guards::{Cascade, Obstacle};
use crate::plan::triggers::Basis;
use crate::plan::{Decision, Hold, Plan, Reason, WhyDeleted, WhyKept};
use crate::snapshot::Id;

const LONG: Span = Span::days(90);

/// In a plan whose waits are all over. That plan deletes what only waits for its own TTL, and what goes along.
pub fn is_kept_for_long(plan: &Plan, id: Id) -> bool {
    let horizon = plan.snapshot().now.saturating_plus(LONG);
    let Some(verdict) = plan.verdict(id) else { return false };
    match verdict.hold() {
        Some(Hold::MarkedKeep(_)) => {
            // What a guard would keep in any case is no garbage, marked or not.
            let holds = plan.holds(id, verdict.rule());
            has_a_mark_at(plan, id, horizon)
                && !holds.iter().any(|hold| matches!(hold, Hold::Active(_) | Hold::ActiveOwner(_) | Hold::InUse(_)))
        }
        Some(Hold::Cascade(Cascade::Dependent { id: below, obstacle: Obstacle::MarkedOrPreserved })) => {
            has_a_mark_at(plan, *below, horizon)
        }
        _ if verdict.reason() == Reason::WithOwner => {
            plan.carriers(id).any(|owner| asks_for_longer(plan, owner, horizon))
        }
        _ => asks_for_longer(plan, id, horizon),
    }
}

fn has_a_mark_at(plan: &Plan, id: Id, time: Time) -> bool {
    plan.keep_marks(id).iter().any(|marks| plan.snapshot().object(marks.on).marks().own_keep(time).is_some())
}

fn asks_for_longer(plan: &Plan, id: Id, horizon: Time) -> bool {
    plan.verdict(id).is_some_and(|verdict| match verdict.decision() {
        Decision::Delete(WhyDeleted::Due(basis)) | Decision::Keep(WhyKept::NotDue(basis)) => {
            matches!(basis, Basis::Deferred(_) | Basis::HeldBackByMark(_))
                && verdict.due().is_none_or(|due| due > horizon)
        }
        _ => false,
    })
}
