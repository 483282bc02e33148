//! What must be written on an object so that a later run knows since when it is unused.

use super::idleness::{Evidence, Idleness, Unused};
use super::plan::Plan;
use crate::object::{SYSTEM_NAMESPACES, Time};
use crate::snapshot::{Id, Target};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum UnusedStamping {
    /// With the time at which it is written.
    Start,
    /// A run has used it since its stamp. That run will be deleted some day, and its finish must not be forgotten.
    MoveTo(Time),
    Remove,
}

impl Plan<'_> {
    /// `None` unless a rule with `unusedFor` matches the object, and nothing uses it.
    pub fn unused(&self, id: Id) -> Option<Unused> {
        match self.world.idleness.get(&id)? {
            Idleness::Unused(unused) => Some(*unused),
            Idleness::Used(_) | Idleness::Unknown(_) => None,
        }
    }

    /// A read that failed neither writes a stamp nor removes one.
    pub fn unused_stamping(&self, id: Id) -> Option<UnusedStamping> {
        let object = self.world.object(id);
        let stamping = match self.world.idleness.get(&id) {
            Some(Idleness::Unknown(_)) => return None,
            Some(Idleness::Unused(_)) if !self.may_take_as_unused(id) => return None,
            Some(Idleness::Unused(unused)) => match unused.evidence {
                Evidence::FirstSeen => UnusedStamping::Start,
                Evidence::Finish(_) => UnusedStamping::MoveTo(unused.since),
                Evidence::Stamp | Evidence::Recorded => return None,
            },
            // While no rule matches it, nobody would see it being used.
            Some(Idleness::Used(_)) | None if self.policies().may_have_found_unused(object) => UnusedStamping::Remove,
            Some(Idleness::Used(_)) | None => return None,
        };
        (!self.deletes(id) && !object.terminating && self.snapshot().in_scope(object)).then_some(stamping)
    }

    /// Nothing is written on an object that only might match, or in a system namespace that no policy names.
    fn may_take_as_unused(&self, id: Id) -> bool {
        let system_namespace = self.world.object(id).home().filter(|home| SYSTEM_NAMESPACES.contains(home));
        self.world.matches(id).any(|found| {
            matches!(found, (Target::Collect(rule), None) if self.policies().collect[rule].trigger.is_unused_for()
                && system_namespace.is_none_or(|name| self.world.names_literally(rule, name)))
        })
    }

    /// Those whose use only a doubt leaves open, whichever rule decides. Further reads may settle that.
    pub(super) fn perhaps_unused(&self) -> impl Iterator<Item = Id> {
        self.world.idleness.iter().filter(|(_, it)| matches!(it, Idleness::Unknown(_))).map(|(id, _)| *id)
    }
}
