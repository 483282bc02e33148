//! All the marks and users that hold an object. A hold names only the first.

use super::Plan;
use super::graph::closure;
use super::usage::By;
use crate::snapshot::Id;

pub struct KeepMarks {
    pub on: Id,
    pub keys: Vec<&'static str>,
}

impl Plan<'_> {
    /// Those on the object, on its volume, on its Namespace, and on the runs above it or linked to it.
    pub fn keep_marks(&self, id: Id) -> Vec<KeepMarks> {
        let world = &self.world;
        let now = self.world.now;
        let lineage = closure(self.linked_owners(id).into_iter().chain([id]), |id| world.graph.runs_above(id));
        let namespace = world.namespace_of(world.object(id)).iter().flatten().copied();
        let above = lineage.into_iter().chain(namespace).filter(|other| *other != id);
        let inherited = above.map(|on| KeepMarks { on, keys: world.object(on).marks().inherited_keep_keys(now) });
        let own = [id].into_iter().chain(world.volume_of(id));
        let own = own.map(|on| KeepMarks { on, keys: world.object(on).marks().own_keep_keys(now) });
        own.chain(inherited).filter(|marks| !marks.keys.is_empty()).collect()
    }

    /// The pods that it selects, and its referrers that do not go in this plan.
    pub fn staying_users(&self, id: Id) -> Vec<Id> {
        let users = |by| self.guards.own.users.of(id, by).iter().copied();
        let referrers = users(By::Name).filter(|user| !self.removal.goes(*user));
        let mut staying: Vec<_> = users(By::Selector).chain(referrers).collect();
        staying.sort_unstable();
        staying.dedup();
        staying
    }

    /// The preserve rule that holds the object most firmly.
    pub fn preserved_by(&self, id: Id) -> Option<usize> {
        self.guards.own.preserved.by(id).map(|keeper| keeper.rule)
    }
}
