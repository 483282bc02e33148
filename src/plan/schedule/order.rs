//! Which objects get a request of their own, and which request must follow which.
//!
//! Dependents go before their owners: the owners can then still be read, and a dependent that turns out to have changed
//! can still stop its owner. A referrer goes before what it refers to.

use std::collections::HashMap;

use super::layers::{Layer, layers};
use super::step::{Group, Tie};
use crate::plan::Plan;
use crate::plan::decide::closure;
use crate::snapshot::Id;

pub struct Order {
    /// Longest overdue first. What an owner must follow takes the owner's place in that queue.
    pub requests: Vec<Request>,
    pub groups: Vec<Group>,
    /// For each object with a request.
    pub group_of: HashMap<Id, usize>,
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

/// Who waits for whom.
struct Waiting<'p> {
    plan: &'p Plan<'p>,
    /// For a due object, the owners that its rules find by a label or a name.
    linked: HashMap<Id, Vec<Id>>,
}

impl Order {
    pub fn of(plan: &Plan, is_left_out: impl Fn(Id) -> bool) -> Self {
        let ids = Vec::from_iter(plan.snapshot().ids());
        let waiting = Waiting::new(plan);
        let is_due = |id| plan.is_due(id);
        let by_all = layers(&ids, |id| waiting.on(id), is_due);
        let has_cycles = ids.iter().any(|id| is_due(*id) && by_all[id.index()].cycle.is_some());
        let in_cycles = has_cycles.then(|| {
            (
                layers(&ids, |id| plan.above(id).chain(plan.used_by(id)), is_due),
                layers(&ids, |id| plan.above(id), is_due),
            )
        });
        let place_in_cycle = |id: Id| match &in_cycles {
            Some((by_uses, by_owners)) if by_all[id.index()].cycle.is_some() => PlaceInCycle {
                by_owners_and_uses: by_uses[id.index()].height,
                by_owners: by_owners[id.index()].height,
                names_its_user: plan.names_its_user(id),
            },
            _ => PlaceInCycle::default(),
        };
        // Where objects own each other, none could be left to the others.
        let owns_its_owner =
            |id: Id| in_cycles.as_ref().is_some_and(|(_, by_owners)| by_owners[id.index()].cycle.is_some());
        let can_be_left_out = |id| plan.would_follow_an_owner(id) && plan.used_by(id).next().is_none();
        let has_a_request =
            |id| owns_its_owner(id) || !(plan.is_left_to_its_owner(id) || (is_left_out(id) && can_be_left_out(id)));

        let mut queue: Vec<_> = ids.iter().copied().filter(|id| is_due(*id) && has_a_request(*id)).collect();
        queue.sort_unstable_by_key(|id| (plan.verdict(*id).and_then(|verdict| verdict.due()), *id));
        let turns = waiting.turns(&queue);
        queue.sort_by_key(|id| (turns[id.index()], by_all[id.index()], place_in_cycle(*id)));
        Self::in_groups(&waiting, &queue, &by_all, place_in_cycle)
    }

    fn in_groups(
        waiting: &Waiting,
        queue: &[Id],
        by_all: &[Layer],
        place_in_cycle: impl Fn(Id) -> PlaceInCycle,
    ) -> Self {
        let cycle = |id: &Id| by_all[id.index()].cycle;
        let members: Vec<_> = queue.chunk_by(|a, b| cycle(a).is_some() && cycle(a) == cycle(b)).collect();
        let group_of: HashMap<_, _> =
            members.iter().enumerate().flat_map(|(group, ids)| ids.iter().map(move |id| (*id, group))).collect();
        let mut requests = Vec::with_capacity(queue.len());
        let mut groups = Vec::with_capacity(members.len());
        let mut batches = HashMap::new();
        let mut reached = HashMap::new();
        for (group, ids) in members.into_iter().enumerate() {
            let first = requests.len();
            let mut followed_by = Vec::new();
            for (stage, ids) in (0..).zip(ids.chunk_by(|a, b| place_in_cycle(*a) == place_in_cycle(*b))) {
                for &id in ids {
                    let batch = u32::try_from(requests.len()).unwrap_or(u32::MAX);
                    let batch = waiting.on(id).next().map_or(batch, |owner| *batches.entry(owner).or_insert(batch));
                    requests.push(Request { id, stage, batch });
                    for (next, tie) in waiting.ties(id) {
                        let later = reached.entry(next).or_insert_with(|| waiting.nearest_groups(next, &group_of));
                        followed_by.extend(later.iter().filter(|later| **later != group).map(|later| (*later, tie)));
                    }
                }
            }
            followed_by.sort_unstable();
            followed_by.dedup();
            groups.push(Group { steps: first..requests.len(), followed_by: followed_by.into() });
        }
        Self { requests, groups, group_of }
    }
}

impl<'p> Waiting<'p> {
    fn new(plan: &'p Plan<'p>) -> Self {
        let due = plan.snapshot().ids().filter(|id| plan.is_due(*id) && plan.may_have_linked_owners(*id));
        Self {
            plan,
            linked: due
                .map(|id| (id, plan.linked_owners_that_must_wait(id)))
                .filter(|(_, ids)| !ids.is_empty())
                .collect(),
        }
    }

    /// What must stay while this object does.
    fn ties(&self, id: Id) -> impl Iterator<Item = (Id, Tie)> {
        let owners = self.linked.get(&id).into_iter().flatten().copied().chain(self.plan.above(id));
        owners.map(|owner| (owner, Tie::Owner)).chain(self.plan.used_by(id).map(|used| (used, Tie::Used)))
    }

    fn on(&self, id: Id) -> impl Iterator<Item = Id> {
        self.ties(id).map(|(other, _)| other)
    }

    /// The object's own group, or else the first groups that wait for it.
    fn nearest_groups(&self, id: Id, group_of: &HashMap<Id, usize>) -> Vec<usize> {
        let beyond = |id| self.on(id).take_while(move |_| !group_of.contains_key(&id));
        closure([id], beyond).iter().filter_map(|id| group_of.get(id).copied()).collect()
    }

    /// For each object, the place in the queue of the first request that is for it, or that waits for it.
    fn turns(&self, queue: &[Id]) -> Vec<Option<u32>> {
        let plan = self.plan;
        let mut awaited = HashMap::<_, Vec<_>>::new();
        for id in plan.snapshot().ids().filter(|id| plan.is_due(*id)) {
            let others = self.linked.get(&id).into_iter().flatten().copied().chain(plan.used_by(id));
            others.for_each(|other| awaited.entry(other).or_default().push(id));
        }
        let mut turns = vec![None; plan.snapshot().len()];
        let mut pending = Vec::new();
        for (id, turn) in queue.iter().zip(0..) {
            pending.push(*id);
            while let Some(id) = pending.pop() {
                if turns[id.index()].is_none() {
                    turns[id.index()] = Some(turn);
                    pending.extend(plan.below(id).chain(awaited.remove(&id).into_iter().flatten()));
                }
            }
        }
        turns
    }
}
