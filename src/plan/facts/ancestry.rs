//! What stands above each object, following ownerReferences through runs.

use super::{Facts, Graph, Ownership, closure, owner_query, spread};
use crate::object::RunState;
use crate::snapshot::{Consequence, Doubt, Id, IdMap, IdSet, OwnerId};

#[derive(Default)]
pub struct Ancestry {
    /// It, or a run above, has a TTL field or another cleaner's mark. No other object has to look upwards for one.
    pub asking_for_a_time: IdSet,
    /// The runs with a keep mark.
    pub marked: RunsAbove,
    /// The unfinished runs.
    pub active: RunsAbove,
    /// The object, this or one above, that has an owner of an unknown kind.
    unknown: IdMap<Id>,
    /// Something above could not be read or judged.
    pub doubts: IdMap<Doubt>,
}

/// Some of the runs, to be found from below. Most objects are right below theirs, and take no room here.
#[derive(Default)]
pub struct RunsAbove {
    runs: IdSet,
    /// For an object with one of them two or more generations above it.
    further_up: IdMap<Id>,
}

impl RunsAbove {
    fn new(graph: &Graph, is_one: impl Fn(Id) -> bool) -> Self {
        let down = |id| graph.below_run(id);
        let owners = || graph.snapshot.ids().filter(|id| graph.below(*id).next().is_some());
        let runs = IdSet::from_iter(owners().filter(|id| is_one(*id)));
        let mut between = Vec::from_iter(owners().filter_map(|id| Some((right_above(graph, id, &runs)?, id))));
        between.sort_unstable();
        let further_up =
            spread(between.into_iter().flat_map(|(run, owner)| down(owner).map(move |id| (id, run))), down);
        Self { runs, further_up }
    }

    /// Of those that are equally near, it is the first.
    pub fn nearest(&self, graph: &Graph, id: Id) -> Option<Id> {
        right_above(graph, id, &self.runs).or_else(|| self.further_up.get(&id).copied())
    }
}

fn right_above(graph: &Graph, id: Id, runs: &IdSet) -> Option<Id> {
    graph.runs_above(id).filter(|owner| runs.contains(owner)).min()
}

impl Ancestry {
    pub fn new(facts: &Facts) -> Self {
        let graph = &facts.graph;
        let snapshot = facts.snapshot;
        let down = |id| graph.below_run(id);
        let has_unknown_owner = |id: &Id| graph.edges(*id).iter().any(|edge| matches!(edge, Ownership::Unknown(_)));
        let doubts = snapshot.ids().filter_map(|id| Some((id, doubt_about_owners(facts, id)?)));
        let asking = snapshot.ids().filter(|id| !facts.object(*id).marks().retentions.is_empty());
        Self {
            asking_for_a_time: closure(asking, down).into_iter().collect(),
            marked: RunsAbove::new(graph, |id| facts.passes_on_a_keep_mark(id)),
            active: RunsAbove::new(graph, |id| facts.object(id).state == RunState::Unfinished),
            unknown: spread(snapshot.ids().filter(has_unknown_owner).map(|id| (id, id)), down),
            doubts: spread(doubts, down),
        }
    }

    pub fn unknown_owner(&self, facts: &Facts, id: Id) -> Option<OwnerId> {
        let holder = *self.unknown.get(&id)?;
        let mut owners = facts.snapshot.owner_ids(holder).zip(facts.graph.edges(holder));
        owners.find(|(_, edge)| matches!(edge, Ownership::Unknown(_))).map(|(owner, _)| owner)
    }
}

/// Why one of the object's own owners cannot be judged.
pub fn doubt_about_owners(facts: &Facts, id: Id) -> Option<Doubt> {
    let snapshot = facts.snapshot;
    let object = facts.object(id);
    snapshot.owner_ids(id).zip(facts.graph.edges(id)).find_map(|(owner, edge)| match edge {
        Ownership::Unread => snapshot.certain_of(&owner_query(snapshot, object, snapshot.owner_ref(owner))).err(),
        Ownership::Run(run) => {
            Some(facts.doubt_about_state(facts.object(*run))?.so(Consequence::ReferencedOwnerCannotBeJudged(owner)))
        }
        _ => None,
    })
}
