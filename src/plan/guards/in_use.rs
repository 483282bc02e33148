//! What something that stays refers to, or selects.

use super::{Check, Deletion, Obstacle, Pin};
use crate::object::Object;
use crate::plan::facts::{By, Facts};
use crate::policy::Ignorable;
use crate::snapshot::Id;

#[derive(Clone, Copy, Debug)]
pub enum InUse {
    By(Id),
    /// With no user to show for it, such as a Helm release's record.
    Always,
    /// The rest are only for `unusedFor`, which takes more for a use than the guard does.
    ByItsOwner,
    ByItsManager,
    /// Kubernetes says so of a claim.
    Recorded,
    /// A Service with no selector leads somewhere that kube-gc cannot see.
    Unseen,
}

impl Check for InUse {
    const IGNORABLE_AS: Option<Ignorable> = Some(Ignorable::InUse);
    const PINS: &[Pin] = &[
        Pin {
            adjust: spare_its_own_unit,
            ..Pin::new(is_a_dependent_always_in_use, |deletion, id| {
                deletion.heeds(Ignorable::InUse).then_some((id, Obstacle::AlwaysInUse))
            })
        },
        Pin::new(
            |facts, id| [By::Name, By::Selector].into_iter().any(|by| !facts.users.of(id, by).is_empty()),
            |deletion, _| first_use_below(deletion),
        ),
    ];

    fn check(deletion: &Deletion) -> impl IntoIterator<Item = Self> {
        let users = |by| deletion.facts.users.of(deletion.id, by).iter().copied();
        // A rule for the claims above a StatefulSet's replicas has asked that StatefulSet already.
        let is_scaled_down = |user| {
            deletion.rule.trigger.counts_replicas()
                && !deletion.facts.links.replicas.may_need(deletion.facts.object(user), deletion.object)
        };
        let user = users(By::Selector)
            .next()
            .or_else(|| users(By::Name).find(|user| !(deletion.leaves)(*user) && !is_scaled_down(*user)));
        user.map(Self::By).or_else(|| is_always_in_use(deletion.object).then_some(Self::Always))
    }
}

/// Whatever refers to it.
pub fn is_always_in_use(object: &Object) -> bool {
    object.marks().helm_record.is_some() || object.usage.always_in_use.is_some()
}

/// What every namespace gets must not hold the Namespace, and has no owner.
fn is_a_dependent_always_in_use(facts: &Facts, id: Id) -> bool {
    let object = facts.object(id);
    let is_a_member = facts.graph.members.release_of(id).is_some() && !object.usage.is_found_by_label;
    is_always_in_use(object) && (object.marks().helm_record.is_some() || !object.owners.is_empty() || is_a_member)
}

fn spare_its_own_unit(facts: &Facts, held: &mut Vec<(Id, Id)>) {
    let members = &facts.graph.members;
    held.retain(|&(unit, id)| !(members.is_a_part(id) && members.release_of(id) == Some(unit)));
}

fn first_use_below(deletion: &Deletion) -> Option<(Id, Obstacle)> {
    if !deletion.heeds(Ignorable::InUse) {
        return None;
    }
    let uses = |by| deletion.facts.used_below(deletion.id, by);
    let used = uses(By::Selector).next().or_else(|| uses(By::Name).find(|used| !(deletion.leaves)(used.user)))?;
    Some((used.dependent, Obstacle::InUse(used.user)))
}
