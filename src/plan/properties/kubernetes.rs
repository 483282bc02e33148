//! What Kubernetes does after a delete. Its garbage collector sees every kind.

use std::collections::BTreeSet;

use super::thing::Thing;

#[derive(Clone, Copy, Debug)]
pub struct Delete {
    pub target: usize,
    /// The request says `propagationPolicy: Orphan`.
    pub orphans: bool,
}

impl Delete {
    pub fn cascades(self, things: &[Thing]) -> bool {
        let target = &things[self.target];
        target.kind == "Namespace" || !(self.orphans || target.orphan_finalizer)
    }
}

/// The start, and all that `next` leads to from there.
pub fn reach(start: Vec<usize>, next: impl Fn(usize) -> Vec<usize>) -> BTreeSet<usize> {
    let mut seen = BTreeSet::new();
    let mut stack = start;
    while let Some(index) = stack.pop() {
        if seen.insert(index) {
            stack.extend(next(index));
        }
    }
    seen
}

fn is_inside(thing: &Thing, namespace: &Thing) -> bool {
    namespace.kind == "Namespace" && thing.kind != "Namespace" && thing.namespace == namespace.name
}

/// All that a cascade from the object can reach, even if another owner would keep it for now.
pub fn below(things: &[Thing], top: usize) -> BTreeSet<usize> {
    let dependents = |owner: usize| {
        let depends =
            |thing: &Thing| thing.exists && (thing.owners.contains(&owner) || is_inside(thing, &things[owner]));
        (0..things.len()).filter(|index| depends(&things[*index])).collect()
    };
    reach(dependents(top), dependents)
}

/// What is sure to be gone once Kubernetes has followed these deletes through.
pub fn gone_after(things: &[Thing], deletes: impl IntoIterator<Item = Delete>) -> BTreeSet<usize> {
    let mut gone = BTreeSet::new();
    let mut cascading = BTreeSet::new();
    let mut next: Vec<_> = deletes.into_iter().collect();
    while !next.is_empty() {
        gone.extend(next.iter().map(|delete| delete.target));
        cascading.extend(next.iter().filter(|delete| delete.cascades(things)).map(|delete| delete.target));
        let follows = |thing: &Thing| {
            let has_lost_every_owner = thing.owners.iter().any(|owner| cascading.contains(owner))
                && thing.owners.iter().all(|owner| cascading.contains(owner) || !things[*owner].exists);
            has_lost_every_owner || cascading.iter().any(|namespace| is_inside(thing, &things[*namespace]))
        };
        let followers =
            (0..things.len()).filter(|it| things[*it].exists && !gone.contains(it) && follows(&things[*it]));
        next = followers.map(|target| Delete { target, orphans: false }).collect();
    }
    gone
}
