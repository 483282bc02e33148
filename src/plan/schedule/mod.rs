//! Turns a plan into steps. The order of deletions is decided here, and nowhere else.

mod afar;
mod followers;
mod layers;
mod order;
mod premises;
mod revision;
mod stamp_steps;
mod step;
mod wording;

use std::collections::HashMap;
use std::sync::Arc;

pub use revision::{Dropped, Revision};
pub use stamp_steps::{StampSchedule, StampStep};
#[cfg(test)]
pub use step::Group;
pub use step::{Action, Follower, Grounds, Planned, Reach, Schedule, Step, Tie};
pub use wording::{Topic, Wording};

use self::afar::KindsAfar;
use self::order::Order;
use self::premises::Premises;
use super::{Plan, Reason};
use crate::snapshot::{ByUid, Id, Interner, Target};

impl Schedule {
    pub fn of(plan: &Plan, wording: Wording) -> Self {
        Self::with_no_step_for(plan, wording, |_| false)
    }

    /// `is_left_out` picks due objects that are to go with their owners, where that comes to the same.
    fn with_no_step_for(plan: &Plan, wording: Wording, is_left_out: impl Fn(Id) -> bool) -> Self {
        let order = Order::of(plan, is_left_out);
        let mut shared = HashMap::new();
        let mut messages = Interner::default();
        let mut planned = |id| planned(plan, id, wording, &mut messages);
        let mut followers =
            followers::of_each_step(plan, &order, |id| shared.entry(id).or_insert_with(|| planned(id)).clone());
        let premises = Premises::new(plan);
        let mut shared_premises = Interner::default();
        let mut afar = KindsAfar::default();
        let mut steps = Vec::with_capacity(order.requests.len());
        for request in &order.requests {
            let Some(verdict) = plan.verdict(request.id) else { continue };
            let takes_along: Arc<[Follower]> = followers.remove(&request.id).map(Arc::from).unwrap_or_default();
            steps.push(Step {
                target: planned(request.id),
                action: Action::Delete(plan.propagation(request.id, verdict.rule())),
                premises: shared_premises.share(&premises.of(request.id)[..]),
                reach: reach(plan, request.id, &takes_along),
                kinds_afar: afar.of(plan, request.id, &takes_along),
                takes_along,
                stage: request.stage,
                batch: request.batch,
            });
        }
        Self { steps, groups: order.groups }
    }
}

fn planned(plan: &Plan, id: Id, wording: Wording, messages: &mut Interner<str>) -> Arc<Planned> {
    let verdict = plan.verdict(id).filter(|verdict| verdict.deletes());
    let grounds = verdict.map(|it| Grounds {
        reason: it.reason(),
        rule: it.rule(),
        release: plan.due_release_of(id).map(|release| ByUid(plan.snapshot().entry(release).clone())),
        message: messages.share(&wording(plan, Topic::Verdict(id, it))),
    });
    Arc::new(Planned { entry: plan.snapshot().entry(id).clone(), grounds })
}

/// A threshold and a preserve rule's `last` can count across namespaces, and a cluster-scoped object can own one in any.
fn reach(plan: &Plan, id: Id, takes_along: &[Follower]) -> Reach {
    let mut entries = takes_along.iter().map(|it| &it.planned.entry).chain([plan.snapshot().entry(id)]);
    let is_ranked = |target| matches!(target, Target::Preserve(rule) if plan.policies().preserve[rule].last.is_some());
    let is_counted = plan.verdict(id).is_some_and(|verdict| verdict.reason() == Reason::OverThreshold);
    match is_counted
        || entries.any(|entry| entry.object.home().is_none() || entry.matches.iter().any(|it| is_ranked(it.target)))
    {
        true => Reach::Anywhere,
        false => Reach::ItsNamespace,
    }
}
