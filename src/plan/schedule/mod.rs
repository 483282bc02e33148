//! Turns a plan into steps: deletes and patches. Their order is decided here, and nowhere else.

mod afar;
mod followers;
mod layers;
mod order;
mod premises;
mod revision;
mod step;
mod waiting;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

pub use revision::{Dropped, Revision};
#[cfg(test)]
pub use step::Group;
pub use step::{Action, Follower, Grounds, KeptVolume, NewNotice, Phase, Planned, Reach, Schedule, Step, Tie};

use self::afar::KindsAfar;
use self::order::Order;
use self::premises::Premises;
use super::{Patch, Plan, Reason, Stamping, UnusedStamping, Verdict};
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
        Self::of_deletes(plan, wording, |_| false).with_patches(plan, patches_of(plan))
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
        let mut shared_premises = Interner::<Arc<[_]>>::default();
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
    fn with_patches(mut self, plan: &Plan, patches: impl Iterator<Item = (Id, Arc<Patch>)>) -> Self {
        let patches = Vec::from_iter(patches.map(|(id, patch)| (id, plan.evidence_for(id, &patch), patch)));
        let evidence = patches.iter().flat_map(|(_, evidence, _)| evidence);
        let mut removers =
            HashMap::<_, Vec<_>>::from_iter(evidence.map(|id| (&*plan.snapshot().object(*id).uid, Vec::new())));
        for (place, group) in self.groups.iter().enumerate() {
            for planned in self.steps[group.steps.clone()].iter().flat_map(Step::all_that_goes) {
                removers.get_mut(planned.uid()).into_iter().for_each(|groups| groups.push((place, Tie::Evidence)));
            }
        }
        self.steps.reserve_exact(patches.len());
        self.groups.reserve_exact(patches.len());
        let no_kinds = Arc::default();
        for (id, evidence, patch) in patches {
            let followed_by =
                BTreeSet::from_iter(evidence.iter().flat_map(|id| &removers[&*plan.snapshot().object(*id).uid]));
            let step = Step {
                target: Arc::new(Planned {
                    entry: plan.snapshot().entry(id).clone(),
                    grounds: None,
                    volume_to_keep: None,
                }),
                // What only keeps objects longer goes first.
                batch: u32::from(!patch.only_records()),
                action: Action::Patch(patch),
                premises: plan.read_of_its_claim(id).into_iter().collect(),
                takes_along: Arc::default(),
                reach: Reach::ItsNamespace,
                kinds_afar: Arc::clone(&no_kinds),
                stage: 0,
            };
            self.push(step, followed_by.into_iter().copied().collect());
        }
        self
    }
}

/// What is recorded comes before the deletes and stands whatever changes, so it is kept apart from a notice.
fn patches_of(plan: &Plan) -> impl Iterator<Item = (Id, Arc<Patch>)> {
    let split = |patch: Patch| match (patch.notice, patch.unused) {
        (None | Some(Stamping::Withdraw), _) | (_, Some(UnusedStamping::Start(_))) => [patch, Patch::default()],
        _ => [Patch { notice: None, ..patch }, Patch { notice: patch.notice, ..Patch::default() }],
    };
    let each = move |id| {
        plan.patch(id)
            .into_iter()
            .flat_map(split)
            .filter(|it| *it != Patch::default())
            .map(move |it| (id, Arc::new(it)))
    };
    plan.snapshot().ids().flat_map(each)
}

fn planned(plan: &Plan, id: Id, wording: Wording, messages: &mut Interner<Arc<str>>) -> Arc<Planned> {
    let verdict = plan.verdict(id).filter(|verdict| verdict.deletes());
    let grounds = verdict.map(|it| Grounds {
        reason: it.reason(),
        rule: it.rule(),
        release: plan.due_release_of(id).map(|release| ByUid(plan.snapshot().entry(release).clone())),
        message: messages.share(wording(plan, Topic::Verdict(id, it)).as_str()),
    });
    let volume_to_keep = plan.volume_to_keep(id).map(|kept| {
        Box::new(KeptVolume {
            volume: plan.snapshot().entry(kept.volume).clone(),
            rule: kept.rule,
            period: kept.period,
        })
    });
    Arc::new(Planned { entry: plan.snapshot().entry(id).clone(), grounds, volume_to_keep })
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
