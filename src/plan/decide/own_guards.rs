//! What holds an object itself, as opposed to what is below it.

use super::ancestry::Ancestry;
use super::preserve::Preserved;
use super::usage::Users;
use super::world::World;
use crate::plan::needs::Needs;
use crate::snapshot::{Consequence, Doubt, Id};

pub struct OwnGuards {
    pub preserved: Preserved,
    pub users: Users,
    pub ancestry: Ancestry,
}

impl OwnGuards {
    pub fn new(world: &World) -> Self {
        Self { preserved: Preserved::new(world), users: Users::new(world), ancestry: Ancestry::new(world) }
    }

    /// The object, its Namespace, a run above it or its volume: the first that has a keep mark.
    pub fn keep_mark(&self, world: &World, id: Id) -> Option<Id> {
        if world.keep_marks(id).own_keep(world.now).is_some() {
            return Some(id);
        }
        let above = world.namespace_of(world.object(id)).iter().flatten().chain(self.ancestry.marked.get(&id));
        let volume = || world.volume_of(id).filter(|volume| world.keep_marks(*volume).own_keep(world.now).is_some());
        above.copied().find(|holder| world.passes_on_a_keep_mark(*holder)).or_else(volume)
    }

    /// The linked owner, or a run above that, whose keep mark holds what is linked to the owner.
    pub fn linked_keep_mark(&self, world: &World, owner: Id) -> Option<Id> {
        let mut lineage = [owner].into_iter().chain(self.ancestry.marked.get(&owner).copied());
        lineage.find(|holder| world.passes_on_a_keep_mark(*holder))
    }

    /// Whether the object is in use, whatever refers to it.
    pub fn is_always_in_use(&self, world: &World, id: Id) -> bool {
        let object = world.object(id);
        object.marks().helm_record.is_some() || object.usage.always_in_use.is_some()
    }

    /// Why it cannot be told whether a claim's volume has a keep mark.
    pub fn doubt_about_its_volume(&self, world: &World, id: Id) -> Option<Doubt> {
        let list = Needs::list_of_volumes(world.snapshot, world.object(id))?;
        let malformed = || world.doubt_about_state(world.object(world.volume_of(id)?));
        let doubt = world.doubt_left_by_a_look(&list, world.snapshot.coverage(&list)).or_else(malformed)?;
        Some(doubt.so(Consequence::MarkOnItsVolumeUnknown))
    }

    /// Why it cannot be told whether the object is marked, preserved or active.
    pub fn doubt(&self, world: &World, id: Id) -> Option<Doubt> {
        let object = world.object(id);
        world.doubt_about_state(object).or_else(|| {
            let doubt = world.namespace_of(object).as_ref().err();
            doubt.or(self.ancestry.doubts.get(&id)).or(self.preserved.doubts.get(&id)).cloned()
        })
    }
}
