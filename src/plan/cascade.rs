//! What would be lost below each object.

use std::collections::{HashMap, HashSet};

use super::blind_spots::blind_spots;
use super::graph::{Graph, Ownership, closure, spread};
use super::guards::Own;
use super::world::World;
use crate::object::{RunState, SYSTEM_NAMESPACES};
use crate::snapshot::{Doubt, Id};

/// Each map leads from an object to one below it that is in the way.
pub struct Below {
    /// Marked, or preserved by a rule that does not yield.
    pub kept: HashMap<Id, Id>,
    pub yielding: HashMap<Id, Id>,
    pub active: HashMap<Id, Id>,
    pub in_use: HashMap<Id, Id>,
    /// Outside the namespaces of `-n`.
    pub outside: HashMap<Id, Id>,
    /// By each system namespace.
    pub system: [HashMap<Id, Id>; 3],
    pub doubts: HashMap<Id, Doubt>,
    pub use_doubts: HashMap<Id, Doubt>,
}

impl Below {
    pub fn new(world: &World, own: &Own) -> Self {
        let (graph, snapshot) = (&world.graph, world.snapshot);
        let up = |id| graph.above(id);
        let dependents = || snapshot.ids().filter(|id| up(*id).next().is_some());
        let over = |test: &dyn Fn(Id) -> bool| {
            spread(dependents().filter(|id| test(*id)).flat_map(|id| up(id).map(move |owner| (owner, id))), up)
        };
        let doubts_over = |doubt: &dyn Fn(Id) -> Option<Doubt>| {
            let explain =
                |id, doubt| Doubt::from(format!("{} below it cannot be judged: {doubt}", world.object(id).short()));
            let doubtful = dependents().filter_map(|id| Some((id, explain(id, doubt(id)?))));
            spread(doubtful.flat_map(|(id, doubt)| up(id).map(move |owner| (owner, doubt.clone()))), up)
        };
        let is_kept = |id| own.keep_mark(world, id).is_some() || matches!(own.preserved.by(id), Some((_, false)));
        let is_active = |id| world.object(id).state == RunState::Unfinished;
        let mut below = Self {
            kept: over(&is_kept),
            yielding: over(&|id| matches!(own.preserved.by(id), Some((_, true)))),
            active: over(&is_active),
            in_use: used_from_outside(world, own),
            outside: over(&|id| !snapshot.in_scope(world.object(id))),
            system: SYSTEM_NAMESPACES.map(|name| over(&|id| world.object(id).home() == Some(name))),
            doubts: doubts_over(&|id| own.doubt(world, id)),
            use_doubts: doubts_over(&|id| own.users.doubts.get(&id).cloned()),
        };
        let must_stay = |id| {
            let itself = is_kept(id) || is_active(id) || own.preserved.by(id).is_some() || !own.users.of(id).is_empty();
            itself
                || [&below.kept, &below.yielding, &below.active, &below.in_use].iter().any(|map| map.contains_key(&id))
        };
        let blind = spread(blind_spots(world, must_stay), up);
        below.doubts.extend(blind);
        below
    }
}

/// An owner is held when something below it has a user that would not go with it.
fn used_from_outside(world: &World, own: &Own) -> HashMap<Id, Id> {
    let (graph, mut held) = (&world.graph, HashMap::new());
    for id in world.snapshot.ids().filter(|id| graph.above(*id).next().is_some()) {
        let (users, is_record) = (own.users.of(id), world.object(id).marks().helm_record.is_some());
        if users.is_empty() && !is_record {
            continue;
        }
        for owner in closure(graph.above(id), |id| graph.above(id)) {
            if !held.contains_key(&owner) && (is_record || !users.iter().all(|user| takes(graph, owner, *user))) {
                held.insert(owner, id);
            }
        }
    }
    held
}

/// Whether the object goes when only `owner` is deleted. One with a second owner may not.
fn takes(graph: &Graph, owner: Id, object: Id) -> bool {
    if object == owner || graph.container(object) == Some(owner) {
        return true;
    }
    let (mut waiting, mut gone) =
        (closure([object], |id| graph.above(id).filter(move |_| id != owner)), HashSet::from([owner]));
    loop {
        let has_gone = |edge: &Ownership| {
            edge.owner().is_some_and(|id| gone.contains(&id) && (id == owner || !graph.has_orphan_finalizer(id)))
        };
        let follows = |id: &mut Id| {
            let mut edges = graph.edges(*id).iter().filter(|edge| **edge != Ownership::Absent).peekable();
            (edges.peek().is_some() && edges.all(has_gone))
                || graph.container(*id).is_some_and(|namespace| gone.contains(&namespace))
        };
        let next: Vec<_> = waiting.extract_if(.., follows).collect();
        if next.is_empty() || next.contains(&object) {
            return !next.is_empty();
        }
        gone.extend(next);
    }
}
