//! Turns a plan into steps: deletes and patches. Their order is decided here, and nowhere else.

mod afar;
mod followers;
mod layers;
mod order;
mod premises;
mod revision;
mod step;
mod waiting;

use std::sync::Arc;

pub use revision::{Dropped, Revision};
pub use step::{Action, Follower, Grounds, Group, Phase, Planned, Reach, Schedule, Step, Tie};

use self::afar::KindsAfar;
use self::order::Order;
use self::premises::Premises;
use super::{Patch, Plan, Reason, Verdict};
use crate::snapshot::{ByUid, Doubt, Id, IdMap, Interner, Target};

/// A schedule outlives its plan, so it keeps causes in words. Whoever asks for a schedule supplies those.
pub type Wording = fn(&Plan, Topic) -> String;

#[derive(Debug)]
pub enum Topic<'a> {
    /// The verdict on this object.
    Verdict(Id, &'a Verdict),
    Doubt(&'a Doubt),
}

impl Schedule {
    pub fn of(plan: &Plan, wording: Wording) -> Self {
        let patches = plan.snapshot().ids().filter_map(|id| Some((id, Arc::new(plan.patch(id)?))));
        Self::of_deletes(plan, wording, |_| false).with_patches(plan, patches.collect())
    }

    /// `is_left_out` picks due objects that are to go with their owners, where that comes to the same.
    fn of_deletes(plan: &Plan, wording: Wording, is_left_out: impl Fn(Id) -> bool) -> Self {
        let order = Order::of(plan, is_left_out);
        let mut shared = IdMap::default();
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
                action: Action::Delete(plan.facts.case(request.id, verdict.rule()).propagation()),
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

    /// No stamp can make anything go by itself, so a patch rests only on its own namespace.
    fn with_patches(mut self, plan: &Plan, patches: Vec<(Id, Arc<Patch>)>) -> Self {
        let no_kinds = Arc::default();
        for (id, patch) in patches {
            self.groups.push(Group { steps: self.steps.len()..self.steps.len() + 1, followed_by: Box::default() });
            self.steps.push(Step {
                target: Arc::new(Planned { entry: plan.snapshot().entry(id).clone(), grounds: None }),
                // What only keeps objects longer goes first.
                batch: u32::from(!patch.only_removes()),
                action: Action::Patch(patch),
                premises: Arc::default(),
                takes_along: Arc::default(),
                reach: Reach::ItsNamespace,
                kinds_afar: Arc::clone(&no_kinds),
                stage: 0,
            });
        }
        self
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
