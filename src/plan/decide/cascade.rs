//! What would be lost below each object.

use std::collections::{HashMap, HashSet};

use super::blind_spots;
use super::graph::{Ownership, closure, spread};
use super::own_guards::OwnGuards;
use super::usage::By;
use super::world::World;
use crate::object::{RunState, SYSTEM_NAMESPACES, known};
use crate::policy::Reading;
use crate::snapshot::{Consequence, Doubt, Id, Role};

/// Each map leads from an object to one below it that is in the way.
pub struct Below {
    /// Marked, or preserved by a rule that does not yield.
    pub kept: HashMap<Id, Id>,
    pub yielding: HashMap<Id, Id>,
    pub active: HashMap<Id, Id>,
    /// In use with no user to show for it, such as a Helm release's record.
    pub always_in_use: HashMap<Id, Id>,
    /// It has a user, which may or may not go with the same owner.
    with_users: HashMap<Id, Id>,
    /// A bound claim that is not scratch space.
    pub lasting_claims: HashMap<Id, Id>,
    /// It is waiting out its notice. This also counts the owners that a rule links to it.
    pub notice_pending: HashMap<Id, Id>,
    /// Outside the namespaces of `-n`.
    pub outside: HashMap<Id, Id>,
    /// By each system namespace.
    pub system: [HashMap<Id, Id>; 3],
    pub doubts: HashMap<Id, Doubt>,
    pub use_doubts: HashMap<Id, Doubt>,
    pub mention_doubts: HashMap<Id, Doubt>,
}

/// An object below an owner, and a user of it that would not go with that owner.
pub struct UsedBelow {
    pub dependent: Id,
    pub user: Id,
}

impl Below {
    pub fn new(world: &World, own: &OwnGuards) -> Self {
        let graph = &world.graph;
        let snapshot = world.snapshot;
        let up = |id| graph.above(id);
        let dependents = || snapshot.ids().filter(|id| up(*id).next().is_some());
        let over = |test: &dyn Fn(Id) -> bool| {
            spread(dependents().filter(|id| test(*id)).flat_map(|id| up(id).map(move |owner| (owner, id))), up)
        };
        let doubts_over = |doubt: &dyn Fn(Id) -> Option<Doubt>| {
            let doubtful =
                dependents().filter_map(|id| Some((id, doubt(id)?.so(Consequence::DependentCannotBeJudged(id)))));
            spread(doubtful.flat_map(|(id, doubt)| up(id).map(move |owner| (owner, doubt.clone()))), up)
        };
        // What every namespace gets must not hold the Namespace, and has no owner.
        let is_always_in_use = |id| {
            let object = world.object(id);
            let is_a_dependent =
                !object.owners.is_empty() || (snapshot.has_role(id, Role::Member) && !object.usage.is_found_by_label);
            object.marks().helm_record.is_some() || (object.usage.always_in_use.is_some() && is_a_dependent)
        };
        // Nor does a record hold its own release.
        let held_for_good = |id| {
            let own_release = snapshot.part(id).filter(|part| part.role.is_a_record()).map(|part| part.release);
            up(id).filter(move |owner| Some(*owner) != own_release).map(move |owner| (owner, id))
        };
        let pending = world.forecast.pending.iter().flat_map(|&id| up(id).map(move |owner| (owner, id)));
        let mut below = Self {
            kept: over(&|id| {
                own.keep_mark(world, id).is_some() || own.preserved.against_owners(id).is_some_and(|it| !it.yields)
            }),
            yielding: over(&|id| own.preserved.against_owners(id).is_some_and(|it| it.yields)),
            active: over(&|id| world.object(id).state == RunState::Unfinished),
            always_in_use: spread(dependents().filter(|id| is_always_in_use(*id)).flat_map(held_for_good), up),
            with_users: over(&|id| own.users.has_any(id)),
            lasting_claims: over(&|id| is_a_lasting_claim(world, id)),
            notice_pending: spread(pending.chain(world.forecast.linked_to_pending.iter().copied()), up),
            outside: over(&|id| !snapshot.in_scope(world.object(id))),
            system: SYSTEM_NAMESPACES.map(|name| over(&|id| world.object(id).home() == Some(name))),
            doubts: doubts_over(&|id| {
                own.doubt(world, id)
                    .or_else(|| own.doubt_about_its_volume(world, id))
                    .or_else(|| world.forecast.perhaps_pending.get(&id).cloned())
            }),
            use_doubts: doubts_over(&|id| own.users.doubts.get(&id).cloned()),
            mention_doubts: doubts_over(&|id| own.users.mentioners.doubts.get(&id).cloned()),
        };
        let blind = blind_spots::find(world, |id| below.may_have_to_stay(world, own, id));
        below.doubts.extend(spread(blind, up));
        below
    }

    /// Whether the object, or something below it, would hold an owner, or has a flaw that leaves this open.
    fn may_have_to_stay(&self, world: &World, own: &OwnGuards, id: Id) -> bool {
        let object = world.object(id);
        let above =
            [&self.kept, &self.yielding, &self.active, &self.always_in_use, &self.with_users, &self.notice_pending];
        let is_spared = world.policies.collect.iter().any(|rule| rule.spares_bound_claims);
        matches!(object.state, RunState::Unfinished | RunState::Unknown(_))
            || above.iter().any(|map| map.contains_key(&id))
            || world.forecast.pending.binary_search(&id).is_ok()
            || own.keep_mark(world, id).is_some()
            || own.preserved.against_owners(id).is_some()
            || own.preserved.doubts.contains_key(&id)
            || own.users.has_any(id)
            || own.is_always_in_use(world, id)
            || (is_spared && (is_a_lasting_claim(world, id) || self.lasting_claims.contains_key(&id)))
    }

    /// The users that would be left without something if only this owner were deleted.
    pub fn used_below(&self, world: &World, own: &OwnGuards, owner: Id, by: By) -> impl Iterator<Item = UsedBelow> {
        let graph = &world.graph;
        let leads_to_users = move |id: &Id| self.with_users.contains_key(id) || own.users.has_any(*id);
        let down = move |id| graph.below(id).filter(leads_to_users);
        let mut dependents = if self.with_users.contains_key(&owner) { closure(down(owner), down) } else { Vec::new() };
        let mut seen = HashSet::new();
        dependents.retain(|dependent| seen.insert(own.users.first_alike(*dependent, by)));
        let pairs = move |dependent| own.users.of(dependent, by).iter().map(move |&user| UsedBelow { dependent, user });
        let is_left_without =
            move |used: &UsedBelow| is_needed_by_a_kept_member(world, used, by) || !takes(world, owner, used.user);
        dependents.into_iter().flat_map(pairs).filter(is_left_without)
    }
}

fn is_a_lasting_claim(world: &World, id: Id) -> bool {
    let claim = world.object(id);
    let references = &world.policies.references.all;
    let has_it_as_an_ephemeral_volume = |owner| {
        let usage = &world.object(owner).usage;
        let mut uses = usage.uses.iter().chain(&usage.used_until_its_finish);
        uses.any(|it| references[it.reference].reading == Reading::EphemeralVolume && it.name == *claim.name)
    };
    claim.usage.holds_lasting_data && !claim.terminating && !world.graph.above(id).any(has_it_as_an_ephemeral_volume)
}

/// A member that Helm keeps outlives its release. It holds what it mentions, and what no archive can bring back.
fn is_needed_by_a_kept_member(world: &World, used: &UsedBelow, by: By) -> bool {
    let kind = &world.object(used.dependent).kind;
    world.snapshot.has_role(used.user, Role::Bystander)
        && world.object(used.user).owners.is_empty()
        && (matches!(by, By::Mention) || kind.is(known::SECRET) || kind.is(known::CLAIM))
}

/// Whether the object goes when only `owner` is deleted. One with a second owner may not.
/// A bystander of a release counts as going with it.
fn takes(world: &World, owner: Id, object: Id) -> bool {
    let graph = &world.graph;
    if object == owner || graph.container(object) == Some(owner) {
        return true;
    }
    let mut waiting = closure([object], |id| graph.above(id).filter(move |_| id != owner));
    let mut gone = HashSet::from([owner]);
    loop {
        let has_gone = |edge: &Ownership| {
            edge.owner().is_some_and(|id| gone.contains(&id) && (id == owner || !graph.has_orphan_finalizer(id)))
        };
        let follows = |id: &mut Id| {
            let mut edges = graph.edges(*id).iter().filter(|edge| **edge != Ownership::Absent).peekable();
            (edges.peek().is_some() && edges.all(has_gone))
                || world.snapshot.part(*id).is_some_and(|part| part.release == owner)
                || graph.container(*id).is_some_and(|namespace| gone.contains(&namespace))
        };
        let next: Vec<_> = waiting.extract_if(.., follows).collect();
        if next.is_empty() || next.contains(&object) {
            return !next.is_empty();
        }
        gone.extend(next);
    }
}
