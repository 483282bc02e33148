//! Who waits for whom.
//!
//! Many dependents can share many owners through one label. A tie for each pair would cost the square of their number, so
//! they are tied through one *gate*: the gate waits for all the dependents, and all the owners wait for the gate.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::step::Tie;
use crate::plan::Plan;
use crate::plan::facts::closure;
use crate::snapshot::{Id, IdMap};

/// The index of an object's id, or beyond those a gate.
pub type Node = usize;

pub struct Waiting<'p> {
    plan: &'p Plan<'p>,
    ids: Vec<Id>,
    gates: usize,
    /// From a due object to the owners and gates that its rules find by a label or a name, and from a gate to its owners.
    linked: FxHashMap<Node, Vec<Node>>,
    used: IdMap<Vec<Id>>,
}

impl<'p> Waiting<'p> {
    pub fn new(plan: &'p Plan<'p>) -> Self {
        let ids = Vec::from_iter(plan.snapshot().ids());
        let mut linked = FxHashMap::<Node, Vec<Node>>::default();
        let mut gates = FxHashMap::default();
        let may_be_linked = |id| plan.facts.collect_rules(id).any(|(rule, _)| !rule.trigger.owners().is_empty());
        for &id in ids.iter().filter(|id| plan.is_due(**id) && may_be_linked(**id)) {
            for (_, timing) in plan.timings(id) {
                for group in timing.into_owners().groups() {
                    let owners = group.ids.iter().map(|owner| owner.index());
                    if !group.is_large() {
                        linked.entry(id.index()).or_default().extend(owners.filter(|owner| *owner != id.index()));
                        continue;
                    }
                    let next_gate = ids.len() + gates.len();
                    let gate = *gates.entry(Rc::as_ptr(group)).or_insert(next_gate);
                    linked.entry(gate).or_insert_with(|| owners.collect());
                    linked.entry(id.index()).or_default().push(gate);
                }
            }
        }
        Self { plan, ids, gates: gates.len(), linked, used: plan.waiting_for_users() }
    }

    pub fn nodes(&self) -> usize {
        self.ids.len() + self.gates
    }

    /// `None` for a gate.
    pub fn object(&self, node: Node) -> Option<Id> {
        self.ids.get(node).copied()
    }

    /// What would take the object along.
    pub fn above(&self, node: Node) -> impl Iterator<Item = Node> {
        self.object(node).into_iter().flat_map(|id| self.plan.facts.graph.above(id)).map(Id::index)
    }

    /// The due objects that are in use by this one, or by something that goes with it.
    pub fn used_by(&self, node: Node) -> impl Iterator<Item = Node> {
        self.object(node).and_then(|id| self.used.get(&id)).into_iter().flatten().map(|used| used.index())
    }

    fn linked(&self, node: Node) -> impl Iterator<Item = Node> {
        self.linked.get(&node).into_iter().flatten().copied()
    }

    /// What must stay while this does.
    pub fn ties(&self, node: Node) -> impl Iterator<Item = (Node, Tie)> {
        let owners = self.linked(node).chain(self.above(node)).map(|owner| (owner, Tie::Owner));
        owners.chain(self.used_by(node).map(|used| (used, Tie::Used)))
    }

    pub fn on(&self, node: Node) -> impl Iterator<Item = Node> {
        self.ties(node).map(|(other, _)| other)
    }

    /// The node's own group, or else the first groups that wait for it.
    pub fn nearest_groups(&self, node: Node, group_of: &FxHashMap<Node, usize>) -> Vec<usize> {
        let beyond = |node| self.on(node).take_while(move |_| !group_of.contains_key(&node));
        closure([node], beyond).iter().filter_map(|node| group_of.get(node).copied()).collect()
    }

    /// For each node, the place in the queue of the first request that is for it, or that waits for it.
    pub fn turns(&self, queue: &[Id]) -> Vec<Option<u32>> {
        let mut awaited = FxHashMap::<_, Vec<_>>::default();
        for node in 0..self.nodes() {
            self.linked(node).chain(self.used_by(node)).for_each(|other| awaited.entry(other).or_default().push(node));
        }
        let below = |node| self.object(node).into_iter().flat_map(|id| self.plan.facts.graph.below(id)).map(Id::index);
        let mut turns = vec![None; self.nodes()];
        let mut pending = Vec::new();
        for (id, turn) in queue.iter().zip(0..) {
            pending.push(id.index());
            while let Some(node) = pending.pop() {
                if turns[node].is_none() {
                    turns[node] = Some(turn);
                    pending.extend(below(node).chain(awaited.remove(&node).into_iter().flatten()));
                }
            }
        }
        turns
    }
}
