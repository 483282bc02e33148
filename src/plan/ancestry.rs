//! What stands above each object, following ownerReferences through runs.

use std::collections::HashMap;

use super::graph::{Ownership, owner_query, spread};
use super::world::World;
use crate::object::{OwnerRef, RunState};
use crate::snapshot::{Doubt, Id};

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
        let (graph, snapshot) = (&world.graph, world.snapshot);
        let down = |id| graph.below_run(id);
        let under = |test: &dyn Fn(Id) -> bool| {
            spread(snapshot.ids().filter(|id| test(*id)).flat_map(|run| down(run).map(move |id| (id, run))), down)
        };
        let has_unknown_owner = |id: &Id| graph.edges(*id).iter().any(|edge| matches!(edge, Ownership::Unknown(_)));
        let doubts = snapshot.ids().filter_map(|id| Some((id, doubt_about_owners(world, id)?)));
        Self {
            marked: under(&|id| world.keep_marks(id).inherited_keep(world.now).is_some()),
            active: under(&|id| world.object(id).state == RunState::Unfinished),
            unknown: spread(snapshot.ids().filter(has_unknown_owner).map(|id| (id, id)), down),
            doubts: spread(doubts, down),
        }
    }

    pub fn unknown_owner<'a>(&self, world: &World<'a>, id: Id) -> Option<&'a OwnerRef> {
        let holder = *self.unknown.get(&id)?;
        let mut owners = world.object(holder).owners.iter().zip(world.graph.edges(holder));
        owners.find(|(_, edge)| matches!(edge, Ownership::Unknown(_))).map(|(owner, _)| owner)
    }
}

/// Why one of the object's own owners cannot be judged.
pub fn doubt_about_owners(world: &World, id: Id) -> Option<Doubt> {
    let object = world.object(id);
    object.owners.iter().zip(world.graph.edges(id)).find_map(|(owner, edge)| match edge {
        Ownership::Unread => world.snapshot.certain_of(&owner_query(world.snapshot, object, owner)).err(),
        Ownership::Run(run) => match &world.object(*run).state {
            RunState::Unknown(cause) => Some(format!("its owner {owner} cannot be judged: {cause}").into()),
            _ => None,
        },
        _ => None,
    })
}
