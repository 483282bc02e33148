//! Sorts objects into layers, dependents below their owners, with each cycle taken as one.

use std::num::NonZeroU32;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::waiting::Node;
use crate::plan::facts::closure;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Layer {
    /// More than that of every counted node below it, outside its own cycle.
    pub height: u32,
    /// Names the cycle that it is in.
    pub cycle: Option<NonZeroU32>,
}

/// One for each node. Only what is `counted` adds height, and only cycles at or above such a node are found.
pub fn layers<I: Iterator<Item = Node>>(
    nodes: usize,
    above: impl Fn(Node) -> I,
    counted: impl Fn(Node) -> bool,
) -> Vec<Layer> {
    let reached = closure((0..nodes).filter(|node| counted(*node)), &above);
    let mut graph = DiGraph::<Node, ()>::with_capacity(reached.len(), 0);
    reached.iter().for_each(|node| _ = graph.add_node(*node));
    for (place, node) in reached.iter().enumerate() {
        for owner in above(*node).filter_map(|owner| reached.binary_search(&owner).ok()) {
            graph.add_edge(NodeIndex::new(place), NodeIndex::new(owner), ());
        }
    }
    let mut layers = vec![Layer::default(); nodes];
    for component in kosaraju_scc(&graph).into_iter().rev() {
        let members = || component.iter().map(|place| graph[*place]);
        let height = members().map(|node| layers[node].height).max().unwrap_or(0);
        let cycle = members().min().filter(|first| component.len() > 1 || above(*first).any(|owner| owner == *first));
        let next = height + u32::from(members().any(&counted));
        for owner in members().flat_map(&above) {
            layers[owner].height = layers[owner].height.max(next);
        }
        members().for_each(|node| {
            layers[node] = Layer { height, cycle: cycle.map(|first| NonZeroU32::MIN.saturating_add(first as u32)) }
        });
    }
    layers
}
