//! What belongs to an owner of which kube-gc cannot tell whether it has finished.

use super::{Check, Deletion, Pin, Strength};
use crate::object::Presence;
use crate::policy::Ignorable;
use crate::snapshot::OwnerId;

#[derive(Clone, Copy, Debug)]
pub struct UnknownOwner {
    pub owner: OwnerId,
    /// Otherwise, sound discovery might have shown that the owner's kind is gone.
    is_sure: bool,
}

impl Check for UnknownOwner {
    const IGNORABLE_AS: Option<Ignorable> = Some(Ignorable::UnknownOwner);
    const PINS: &[Pin] = &[];

    fn check(deletion: &Deletion) -> impl IntoIterator<Item = Self> {
        let facts = deletion.facts;
        let above = |id| facts.ancestry.unknown_owner(facts, id);
        let owner = above(deletion.id).or_else(|| deletion.linked.find_map("an unknown owner", above));
        owner.map(|owner| {
            let presence = facts.snapshot.catalog.presence(&facts.snapshot.owner_ref(owner).kind);
            Self { owner, is_sure: !matches!(presence, Presence::Unknown(_)) }
        })
    }

    fn strength(&self) -> Strength {
        if self.is_sure { Strength::Firm } else { Strength::Doubtful }
    }

    fn outlasts_further_reads(&self) -> bool {
        self.is_sure
    }
}
