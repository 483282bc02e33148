//! Does the reads that the planner asks for, from a cluster or a dump alike.

pub mod census;
mod dump;
mod dump_format;
mod following;
mod live;
mod origin;
#[cfg(test)]
mod printed_access;
mod reader;
mod recheck;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use dump::from_dump;
pub use following::{Currency, Following};
pub(crate) use live::from_cluster;
pub(crate) use origin::{origin, origin_in, pause};
pub use recheck::Recheck;
use tokio::time::Instant;

use crate::moment::Moment;
use crate::object::{AsOf, Catalog, Filter, Query, Time, Version};
use crate::plan::{Waits, reads};
use crate::policy::PolicySet;
use crate::snapshot::{Coverage, Entry, Focus, Narrowing, Read, ReadError, Reducer, Snapshot};

/// What to observe, and for whom.
#[derive(Clone, Copy)]
pub struct WhatToObserve<'a> {
    /// One set, or two to compare. Each gets its own snapshot, from the same reads.
    pub policies: &'a [&'a PolicySet],
    pub namespaces: &'a [String],
    pub at: AsOf,
    /// The name of the object that `why` asks about.
    pub focus: Option<&'a str>,
    pub breadth: Breadth<'a>,
    /// Of the plan that is to be made.
    pub waits: Waits,
    /// No delete is started after this, so reading has to end well before it.
    pub run_ends_at: Option<Instant>,
}

/// How much of a cluster to read. A dump is always taken whole.
#[derive(Clone, Copy)]
pub enum Breadth<'a> {
    Whole,
    /// Only the namespaces where something may go, by the first set of policies.
    Lean,
    /// The namespaces that an earlier lean reading chose.
    Narrowed(&'a Arc<Narrowing>),
}

pub struct Observation {
    pub snapshot: Snapshot,
    pub focus: Focus,
    /// The whole lists that a cluster gave. A dump gives none.
    pub listed: Vec<Listed>,
}

/// Where a watch can take up from a list.
#[derive(Clone)]
pub struct Listed {
    query: Query,
    version: Version,
    /// The list shows every change that was made before this.
    asked_at: Moment,
    is_long: bool,
    /// It came from a list of the whole cluster, so `is_long` speaks of that.
    is_from_the_whole_cluster: bool,
    is_a_look: bool,
}

/// The work for one set of policies.
struct Side<'a> {
    policies: &'a PolicySet,
    waits: Waits,
    reducer: Reducer<'a>,
    snapshot: Snapshot,
    /// Read for the other side, and handed over only if this one asks too.
    spare: BTreeMap<Query, Result<Vec<Arc<Entry>>, ReadError>>,
    listed: Vec<Listed>,
}

impl<'a> WhatToObserve<'a> {
    /// All that the policies need in these namespaces, as of now. No namespaces means the whole cluster.
    pub fn new(policies: &'a [&'a PolicySet], namespaces: &'a [String]) -> Self {
        Self {
            policies,
            namespaces,
            at: AsOf::NOW,
            focus: None,
            breadth: Breadth::Whole,
            waits: Waits::AsTheyAre,
            run_ends_at: None,
        }
    }

    fn sides(&self, catalog: &Catalog, now: Time) -> Vec<Side<'a>> {
        let side = |policies: &&'a PolicySet| {
            let mut reducer = Reducer::new(policies, catalog, now);
            reducer.focus = self.focus.map(|name| Focus { name: name.to_owned(), ..Focus::default() });
            let mut snapshot = Snapshot::new(now, catalog.clone(), self.namespaces);
            snapshot.focus = self.focus.map(str::to_owned);
            Side { policies, waits: self.waits, reducer, snapshot, spare: BTreeMap::new(), listed: Vec::new() }
        };
        self.policies.iter().map(side).collect()
    }
}

/// A kind that was only looked at, and had no object, is left until the next reading of the cluster.
fn is_to_be_followed(read: &Read, objects: usize) -> bool {
    read.query.filter.is_a_whole_list() && !(read.is_a_look && objects == 0)
}

/// Whether the query is a search of a list that the snapshot already has. It is followed even if it finds nothing, as
/// the watch of that list would not search what is new.
fn repeats_a_list(snapshot: &Snapshot, query: &Query) -> bool {
    matches!(query.filter, Filter::Mentions(_))
        && matches!(snapshot.coverage(&Query { filter: Filter::All, ..query.clone() }), Coverage::Complete)
}

impl Side<'_> {
    fn next_reads(&mut self) -> Option<Vec<Read>> {
        self.snapshot.settle(self.policies);
        Some(reads::next(&self.snapshot, self.policies, self.waits)).filter(|reads| !reads.is_empty())
    }

    fn finish(self) -> Observation {
        Observation { snapshot: self.snapshot, focus: self.reducer.focus.unwrap_or_default(), listed: self.listed }
    }
}
