//! What stands above each object, following ownerReferences through runs.

use std::collections::HashMap;

use super::graph::{Ownership, owner_query, spread};
use super::world::World;
use crate::object::RunState;
use crate::snapshot::{Consequence, Doubt, Id, OwnerId};

pub struct Ancestry {
    /// A run above with a keep mark.
    pub marked: HashMap<Id, Id>,
    /// An unfinished run above.
    pub active: HashMap<Id, Id>,
    /// The object, this or one above, that has an owner of an unknown kind.
    unknown: HashMap<Id, Id>,
    /// Something above could not be read or judged.
    pub doubts: HashMap<Id, Doubt>,
}

impl Ancestry {
    pub fn new(world: &World) -> Self {
        let graph = &world.graph;
        let snapshot = world.snapshot;
        let down = |id| graph.below_run(id);
        let under = |test: &dyn Fn(Id) -> bool| {
            spread(snapshot.ids().filter(|id| test(*id)).flat_map(|run| down(run).map(move |id| (id, run))), down)
        };
        let has_unknown_owner = |id: &Id| graph.edges(*id).iter().any(|edge| matches!(edge, Ownership::Unknown(_)));
        let doubts = snapshot.ids().filter_map(|id| Some((id, doubt_about_owners(world, id)?)));
        Self {
            marked: under(&|id| world.passes_on_a_keep_mark(id)),
            active: under(&|id| world.object(id).state == RunState::Unfinished),
            unknown: spread(snapshot.ids().filter(has_unknown_owner).map(|id| (id, id)), down),
            doubts: spread(doubts, down),
        }
    }

    pub fn unknown_owner(&self, world: &World, id: Id) -> Option<OwnerId> {
        let holder = *self.unknown.get(&id)?;
        let mut owners = world.snapshot.owner_ids(holder).zip(world.graph.edges(holder));
        owners.find(|(_, edge)| matches!(edge, Ownership::Unknown(_))).map(|(owner, _)| owner)
    }
}

/// Why one of the object's own owners cannot be judged.
pub fn doubt_about_owners(world: &World, id: Id) -> Option<Doubt> {
    let snapshot = world.snapshot;
    let object = world.object(id);
    snapshot.owner_ids(id).zip(world.graph.edges(id)).find_map(|(owner, edge)| match edge {
        Ownership::Unread => snapshot.certain_of(&owner_query(snapshot, object, snapshot.owner_ref(owner))).err(),
        Ownership::Run(run) => {
            Some(world.doubt_about_state(world.object(*run))?.so(Consequence::ReferencedOwnerCannotBeJudged(owner)))
        }
        _ => None,
    })
}
