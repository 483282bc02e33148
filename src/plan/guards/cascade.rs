//! An owner stays if it would take along something that has a pin. Two pins belong to no other guard, and are here.

use super::{Check, Deletion, Pin, Strength};
use crate::plan::facts::helm::Manifest;
use crate::plan::facts::{Facts, Stray};
use crate::policy::Reading;
use crate::snapshot::Id;

#[derive(Clone, Copy, Debug)]
pub enum Cascade {
    /// With its place in the release's manifest.
    StrayMember {
        listed: u32,
        why: Stray,
    },
    Dependent {
        id: Id,
        obstacle: Obstacle,
    },
}

/// Why a dependent must not go with its owner. Where there are several, the first is named.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Obstacle {
    MarkedOrPreserved,
    Unfinished,
    AlwaysInUse,
    /// With its user.
    InUse(Id),
    /// With the object that mentions it.
    Mentioned(Id),
    /// The rule has `spareBoundClaims`.
    BoundClaim,
    InTheRecycleBin,
    /// It is outside the namespaces of `-n`.
    OutOfScope,
    /// With that namespace's place among them.
    InSystemNamespace(u8),
    /// With the object whose stamp does not show it yet.
    Evidence(Id),
    /// Its notice has not run out.
    NoticePending,
    /// Preserved only by rules that yield to a threshold. This must stay the last, or it would hide a firm one.
    PreservedButYields,
}

impl Check for Cascade {
    const PINS: &[Pin] = &[
        Pin::new(is_a_claim_that_some_rule_spares, |deletion, id| {
            deletion.rule.spares_bound_claims.then_some((id, Obstacle::BoundClaim))
        }),
        Pin {
            is_for_a_whole_place: true,
            ..Pin::new(|facts, id| !facts.snapshot.in_scope(facts.object(id)), |_, id| Some((id, Obstacle::OutOfScope)))
        },
    ];

    fn check(deletion: &Deletion) -> impl IntoIterator<Item = Self> {
        let stray = Manifest::of(deletion.case).and_then(|manifest| manifest.first_stray());
        // A notice also holds an owner that would orphan the dependent, whose rule may need that owner to find it by.
        let counts = |obstacle| deletion.cascades() || obstacle == Obstacle::NoticePending;
        let below = deletion.below.pins.first_obstacle(deletion, counts);
        let stray = stray.map(|(listed, why)| Self::StrayMember { listed, why });
        stray.into_iter().chain(below.map(|(id, obstacle)| Self::Dependent { id, obstacle }))
    }

    fn strength(&self) -> Strength {
        match self {
            Self::Dependent { obstacle: Obstacle::PreservedButYields, .. } => Strength::Yields,
            _ => Strength::Firm,
        }
    }

    fn outlasts_further_reads(&self) -> bool {
        matches!(self, Self::Dependent { obstacle: Obstacle::MarkedOrPreserved | Obstacle::Unfinished, .. })
    }
}

/// It is bound, and is not scratch space.
fn is_a_claim_that_some_rule_spares(facts: &Facts, id: Id) -> bool {
    let claim = facts.object(id);
    let references = &facts.policies.references.all;
    let has_it_as_an_ephemeral_volume = |owner| {
        let usage = &facts.object(owner).usage;
        let mut uses = usage.uses.iter().chain(&usage.used_until_its_finish);
        uses.any(|it| references[it.reference].reading == Reading::EphemeralVolume && it.name == *claim.name)
    };
    claim.usage.holds_lasting_data
        && !claim.terminating
        && facts.policies.collect.iter().any(|rule| rule.spares_bound_claims)
        && !facts.graph.above(id).any(has_it_as_an_ephemeral_volume)
}
