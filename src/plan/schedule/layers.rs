//! Sorts objects into layers, dependents below their owners, with each cycle taken as one.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use crate::snapshot::Id;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Layer {
    /// More than that of every counted object below it, outside its own cycle.
    pub height: u32,
    /// Names the cycle that it is in.
    pub cycle: Option<Id>,
}

/// One for each of `ids`, which are all those of a snapshot, in order. Only what is `counted` adds height.
pub fn layers<I: Iterator<Item = Id>>(ids: &[Id], above: impl Fn(Id) -> I, counted: impl Fn(Id) -> bool) -> Vec<Layer> {
    let mut graph = DiGraph::<(), ()>::with_capacity(ids.len(), 0);
    ids.iter().for_each(|_| _ = graph.add_node(()));
    let node = |id: Id| NodeIndex::new(id.index());
    graph.extend_with_edges(ids.iter().flat_map(|&id| above(id).map(move |owner| (node(id), node(owner)))));
    let mut layers = vec![Layer::default(); ids.len()];
    for component in kosaraju_scc(&graph).into_iter().rev() {
        let members = || component.iter().map(|node| ids[node.index()]);
        let height = members().map(|id| layers[id.index()].height).max().unwrap_or(0);
        let cycle = members().min().filter(|first| component.len() > 1 || above(*first).any(|owner| owner == *first));
        let next = height + u32::from(members().any(&counted));
        for owner in members().flat_map(&above) {
            layers[owner.index()].height = layers[owner.index()].height.max(next);
        }
        members().for_each(|id| layers[id.index()] = Layer { height, cycle });
    }
    layers
}
