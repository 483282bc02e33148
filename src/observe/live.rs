//! Reads from a cluster.

use std::cell::RefCell;
use std::sync::Arc;

use super::{Listed, Moment, Observation, Side, WhatToObserve};
use crate::cluster::{ApiError, Cluster, Listing, Shape};
use crate::object::wire::Envelope;
use crate::object::{Catalog, Filter, Kind, Presence, Query, Resource, known};
use crate::policy::PolicySet;
use crate::snapshot::{Entry, ReadError, Reducer, Snapshot};

/// A read that fails is recorded in the snapshot, and keeps what depends on it.
pub async fn from_cluster(cluster: &Cluster, catalog: &Catalog, what: WhatToObserve<'_>) -> Vec<Observation> {
    let mut sides = what.sides(catalog, what.at.unwrap_or_else(|| cluster.now()));
    let mut observations = Vec::new();
    while !sides.is_empty() {
        while let Some(reads) = sides[0].next_reads() {
            for read in reads {
                if !sides[0].spare.contains_key(&read.query) {
                    read_for_all(cluster, catalog, &read.query, &mut sides).await;
                }
                let result = sides[0].spare.remove(&read.query).unwrap_or(Err("it was not read".to_owned().into()));
                sides[0].snapshot.record(read, result);
            }
        }
        observations.push(sides.remove(0).finish());
    }
    observations
}

async fn read_for_all(cluster: &Cluster, catalog: &Catalog, query: &Query, sides: &mut [Side<'_>]) {
    let shape = shape(sides.iter_mut().any(|side| side.reducer.needs_body(&query.kind)));
    let (count, asked_at) = (sides.len(), Moment::now());
    let mut versions = Vec::new();
    let mut results = match (catalog.presence(&query.kind), &mut *sides) {
        (Presence::NotServed, _) => Ok(vec![Vec::new(); count]),
        (Presence::Unknown(cause), _) => Err(cause.into()),
        // The usual case needs no vector for each object.
        (Presence::Served(resource), [only]) => {
            let reduce = |json: &str| only.reducer.item(&resource, json).map(Arc::new);
            let listing = cluster.read(&resource, query, shape, reduce).await.map_err(read_error);
            listing.map(|Listing { items, version }| {
                versions.push(version);
                vec![items]
            })
        }
        (Presence::Served(resource), several) => {
            let reduce =
                |json: &str| several.iter_mut().map(|side| side.reducer.item(&resource, json).map(Arc::new)).collect();
            let rows = cluster.read(&resource, query, shape, reduce).await;
            rows.map(|rows| columns(rows.items, count)).map_err(read_error)
        }
    };
    for (side, version) in sides.iter_mut().zip(versions).filter(|_| query.filter == Filter::All) {
        side.listed.push(Listed { query: query.clone(), version, asked_at });
    }
    tracing::debug!(ok = results.is_ok(), "{query}");
    for side in sides.iter_mut().rev() {
        let result = results.as_mut().map(|columns| columns.pop().unwrap_or_default());
        side.spare.insert(query.clone(), result.map_err(|cause| cause.clone()));
    }
}

pub(super) fn read_error(error: ApiError) -> ReadError {
    ReadError { cause: error.to_string(), is_forbidden: error.is_forbidden() }
}

fn columns(rows: Vec<Vec<Arc<Entry>>>, count: usize) -> Vec<Vec<Arc<Entry>>> {
    let mut columns = vec![Vec::new(); count];
    for row in rows {
        columns.iter_mut().zip(row).for_each(|(column, entry)| column.push(entry));
    }
    columns
}

fn shape(needs_body: bool) -> Shape {
    if needs_body { Shape::Whole } else { Shape::Metadata }
}

/// The UID of `kube-system`, which is the usual way to tell clusters apart. `None` if it cannot be read.
pub async fn cluster_id(cluster: &Cluster, snapshot: &Snapshot) -> Option<String> {
    if let Some(id) = snapshot.cluster_id() {
        return Some(id);
    }
    let body = cluster
        .get(&Resource::assumed(&Kind::of(known::NAMESPACE)), None, "kube-system", Shape::Metadata)
        .await
        .ok()??;
    Some(serde_json::from_slice::<Envelope>(&body).ok()?.metadata.uid.to_string())
}

/// Reads again what a snapshot saw, reducing it in the same way.
pub struct Recheck<'a> {
    pub(super) cluster: &'a Cluster,
    catalog: Catalog,
    reducer: RefCell<Reducer<'a>>,
}

impl<'a> Recheck<'a> {
    pub fn new(cluster: &'a Cluster, snapshot: &Snapshot, policies: &'a PolicySet) -> Self {
        let reducer = RefCell::new(Reducer::new(policies, &snapshot.catalog, snapshot.now));
        Self { cluster, catalog: snapshot.catalog.clone(), reducer }
    }

    /// The entry still has to be settled in a snapshot.
    pub fn reduce(&self, resource: &Resource, json: &str) -> Result<Entry, String> {
        self.reducer.borrow_mut().item(resource, json)
    }

    pub fn shape(&self, kind: &Kind) -> Shape {
        shape(self.reducer.borrow_mut().needs_body(kind))
    }

    pub async fn read(&self, query: &Query) -> Result<Listing<Entry>, ApiError> {
        let presence = match self.catalog.presence(&query.kind) {
            served @ Presence::Served(_) => served,
            // Its CRD may have been installed since.
            _ => self.cluster.discover_group(query.kind.group()).await?.presence(&query.kind),
        };
        let resource = match presence {
            Presence::Served(resource) => resource,
            Presence::NotServed => return Ok(Listing::unversioned(Vec::new())),
            Presence::Unknown(cause) => return Err(ApiError::Lost(cause)),
        };
        let query = Query { namespace: query.namespace.clone().filter(|_| resource.namespaced), ..query.clone() };
        self.cluster.read(&resource, &query, self.shape(&query.kind), |json| self.reduce(&resource, json)).await
    }
}
