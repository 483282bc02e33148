//! Which objects get a request of their own, and which request must follow which.
//!
//! Dependents go before their owners: the owners can then still be read, and a dependent that turns out to have changed
//! can still stop its owner. A referrer goes before what it refers to.

use rustc_hash::FxHashMap;

use super::layers::{Layer, layers};
use super::step::Group;
use super::waiting::{Node, Waiting};
use crate::plan::Plan;
use crate::snapshot::Id;

pub struct Order {
    /// Longest overdue first. What an owner must follow takes the owner's place in that queue.
    pub requests: Vec<Request>,
    pub groups: Vec<Group>,
    group_of: FxHashMap<Node, usize>,
}

pub struct Request {
    pub id: Id,
    pub stage: u32,
    pub batch: u32,
}

/// The order within a cycle, whose links cannot all be honoured. An earlier field counts for more.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct PlaceInCycle {
    /// A claim can wait for its pod as a user while the pod waits for it as a linked owner. The user goes first.
    by_owners_and_uses: u32,
    by_owners: u32,
    /// An account and its token hold each other. The account goes first, so that it is never left without its token.
    names_its_user: bool,
}

impl Order {
    pub fn of(plan: &Plan, is_left_out: impl Fn(Id) -> bool) -> Self {
        let waiting = &Waiting::new(plan);
        let is_due = |node| waiting.object(node).is_some_and(|id| plan.is_due(id));
        let by_all = layers(waiting.nodes(), |node| waiting.on(node), is_due);
        let has_cycles = (0..waiting.nodes()).any(|node| is_due(node) && by_all[node].cycle.is_some());
        let in_cycles = has_cycles.then(|| {
            let by_uses = layers(waiting.nodes(), |node| waiting.above(node).chain(waiting.used_by(node)), is_due);
            (by_uses, layers(waiting.nodes(), |node| waiting.above(node), is_due))
        });
        let place_in_cycle = |node: Node| match (&in_cycles, waiting.object(node)) {
            (Some((by_uses, by_owners)), Some(id)) if by_all[node].cycle.is_some() => PlaceInCycle {
                by_owners_and_uses: by_uses[node].height,
                by_owners: by_owners[node].height,
                names_its_user: plan
                    .facts
                    .object(id)
                    .usage
                    .uses
                    .iter()
                    .any(|it| plan.policies().references.all[it.reference].is_reversed),
            },
            _ => PlaceInCycle::default(),
        };
        // Where objects own each other, none could be left to the others.
        let owns_its_owner =
            |id: Id| in_cycles.as_ref().is_some_and(|(_, by_owners)| by_owners[id.index()].cycle.is_some());
        let can_be_left_out = |id| plan.would_follow_an_owner(id) && waiting.used_by(id.index()).next().is_none();
        let has_a_request =
            |id| owns_its_owner(id) || !(plan.is_left_to_its_owner(id) || (is_left_out(id) && can_be_left_out(id)));

        let mut requested = Vec::from_iter(plan.snapshot().ids().filter(|id| plan.is_due(*id) && has_a_request(*id)));
        requested.sort_unstable_by_key(|id| (plan.verdict(*id).and_then(|verdict| verdict.due()), *id));
        let turns = waiting.turns(&requested);
        // A gate has the height of its lowest owner, and the sort is stable, so the gates are put first.
        let awaited_gates = (plan.snapshot().len()..waiting.nodes()).filter(|gate| turns[*gate].is_some());
        let mut queue = Vec::from_iter(awaited_gates.chain(requested.into_iter().map(Id::index)));
        queue.sort_by_key(|node| (turns[*node], by_all[*node], place_in_cycle(*node)));
        Self::in_groups(waiting, &queue, &by_all, place_in_cycle)
    }

    /// `None` for an object that has no request.
    pub fn group_of(&self, id: Id) -> Option<usize> {
        self.group_of.get(&id.index()).copied()
    }

    fn in_groups(
        waiting: &Waiting,
        queue: &[Node],
        by_all: &[Layer],
        place_in_cycle: impl Fn(Node) -> PlaceInCycle,
    ) -> Self {
        let members =
            Vec::from_iter(queue.chunk_by(|a, b| by_all[*a].cycle.is_some() && by_all[*a].cycle == by_all[*b].cycle));
        let group_of = members
            .iter()
            .enumerate()
            .flat_map(|(group, nodes)| nodes.iter().map(move |node| (*node, group)))
            .collect();
        let mut requests = Vec::with_capacity(queue.len());
        let mut groups = Vec::with_capacity(members.len());
        let mut batches = FxHashMap::default();
        let mut reached = FxHashMap::default();
        for (group, nodes) in members.into_iter().enumerate() {
            let first = requests.len();
            for (stage, nodes) in (0..).zip(nodes.chunk_by(|a, b| place_in_cycle(*a) == place_in_cycle(*b))) {
                for id in nodes.iter().filter_map(|node| waiting.object(*node)) {
                    let batch = u32::try_from(requests.len()).unwrap_or(u32::MAX);
                    let batch =
                        waiting.on(id.index()).next().map_or(batch, |owner| *batches.entry(owner).or_insert(batch));
                    requests.push(Request { id, stage, batch });
                }
            }
            let mut followed_by = Vec::new();
            for (next, tie) in nodes.iter().flat_map(|node| waiting.ties(*node)) {
                let later = reached.entry(next).or_insert_with(|| waiting.nearest_groups(next, &group_of));
                followed_by.extend(later.iter().filter(|later| **later != group).map(|later| (*later, tie)));
            }
            followed_by.sort_unstable();
            followed_by.dedup();
            groups.push(Group { steps: first..requests.len(), followed_by: followed_by.into() });
        }
        Self { requests, groups, group_of }
    }
}
