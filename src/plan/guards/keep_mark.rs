//! `kube-gc/keep`, `kube-gc/keep-until`, and the same wish in another tool's words.

use super::{Check, Deletion, Obstacle, Pin};
use crate::plan::facts::Facts;
use crate::snapshot::Id;

#[derive(Clone, Copy, Debug)]
pub struct MarkedKeep {
    /// The Namespace, run, linked owner, volume or keeper that has the mark. `None` if the object has it.
    pub above: Option<Id>,
}

impl Check for MarkedKeep {
    const PINS: &[Pin] =
        &[Pin::new(|facts, id| keep_mark(facts, id).is_some(), |_, id| Some((id, Obstacle::MarkedOrPreserved)))];

    fn check(deletion: &Deletion) -> impl IntoIterator<Item = Self> {
        let facts = deletion.facts;
        let of_a_linked_owner = |owner| {
            let mut lineage = [owner].into_iter().chain(facts.ancestry.marked.get(&owner).copied());
            lineage.find(|holder| facts.passes_on_a_keep_mark(*holder))
        };
        let on = keep_mark(facts, deletion.id).or_else(|| deletion.linked.find_map("a keep mark", of_a_linked_owner));
        on.map(|on| Self { above: (on != deletion.id).then_some(on) })
    }

    fn outlasts_further_reads(&self) -> bool {
        true
    }
}

/// The object, its Namespace, a run above it, its volume or its keeper: the first that has a keep mark.
pub fn keep_mark(facts: &Facts, id: Id) -> Option<Id> {
    let has_a_mark = |id: &Id| facts.keep_marks(*id).own_keep(facts.now).is_some();
    let above = facts.namespace_of(facts.object(id)).iter().flatten().chain(facts.ancestry.marked.get(&id));
    let inherited = || above.copied().find(|holder| facts.passes_on_a_keep_mark(*holder));
    Some(id).filter(has_a_mark).or_else(inherited).or_else(|| facts.mark_bearer_of(id).filter(has_a_mark))
}
