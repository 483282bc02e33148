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
    const PINS: &[Pin] = &[
        Pin::new(
            |facts, id| keep_mark(facts, id).is_some(),
            |deletion, id| (!deletion.have_marks_run_out()).then_some((id, Obstacle::MarkedOrPreserved)),
        ),
        Pin::new(
            |facts, id| lasting_mark(facts, id).is_some(),
            |deletion, id| deletion.have_marks_run_out().then_some((id, Obstacle::MarkedOrPreserved)),
        ),
    ];

    fn check(deletion: &Deletion) -> impl IntoIterator<Item = Self> {
        let facts = deletion.facts;
        let of_a_linked_owner = |owner| {
            let mut lineage = [owner].into_iter().chain(facts.ancestry.marked.nearest(&facts.graph, owner));
            lineage.find(|holder| facts.passes_on_a_keep_mark(*holder))
        };
        let on = match deletion.have_marks_run_out() {
            true => lasting_mark(facts, deletion.id),
            false => {
                keep_mark(facts, deletion.id).or_else(|| deletion.linked.find_map("a keep mark", of_a_linked_owner))
            }
        };
        on.map(|on| Self { above: (on != deletion.id).then_some(on) })
    }

    fn outlasts_further_reads(&self) -> bool {
        true
    }
}

/// The object, its Namespace, a run above it, its volume or its keeper: the first that has a keep mark.
pub fn keep_mark(facts: &Facts, id: Id) -> Option<Id> {
    let has_a_mark = |id: &Id| facts.keep_marks(*id).own_keep(facts.now).is_some();
    let namespace = facts.namespace_of(facts.object(id)).iter().flatten().copied();
    let mut above = namespace.chain(facts.ancestry.marked.nearest(&facts.graph, id));
    let inherited = || above.find(|holder| facts.passes_on_a_keep_mark(*holder));
    Some(id).filter(has_a_mark).or_else(inherited).or_else(|| facts.mark_bearer_of(id).filter(has_a_mark))
}

/// The same, for the marks that no `maxDelay` ends: Helm's, and one on a Namespace or a volume.
fn lasting_mark(facts: &Facts, id: Id) -> Option<Id> {
    let marks = facts.keep_marks(id);
    let has_a_mark = |id: &Id| facts.keep_marks(*id).own_keep(facts.now).is_some();
    let own =
        Some(id).filter(|id| marks.is_kept_by_helm() || (facts.object(*id).has_lasting_marks() && has_a_mark(id)));
    let mut above = facts.namespace_of(facts.object(id)).iter().flatten().copied();
    own.or_else(|| above.find(|namespace| facts.passes_on_a_keep_mark(*namespace)))
        .or_else(|| facts.volume_of(id).filter(has_a_mark))
}
