//! Reads from a cluster.

use std::cell::RefCell;

use super::{Observation, Side, Survey};
use crate::cluster::{ApiError, Cluster, Shape};
use crate::object::wire::Envelope;
use crate::object::{Catalog, Kind, Presence, Query, Resource, known};
use crate::policy::PolicySet;
use crate::snapshot::{Entry, ReadError, Reducer, Snapshot};

/// A read that fails is recorded in the snapshot, and keeps what depends on it.
pub async fn from_cluster(cluster: &Cluster, catalog: &Catalog, survey: Survey<'_>) -> Vec<Observation> {
    let mut sides = survey.sides(catalog, survey.at.unwrap_or_else(|| cluster.now()));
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
    let count = sides.len();
    let mut results = match (catalog.presence(&query.kind), &mut *sides) {
        (Presence::NotServed, _) => Ok(vec![Vec::new(); count]),
        (Presence::Unknown(cause), _) => Err(cause.into()),
        // The usual case gets its entries in one vector, which the snapshot takes over.
        (Presence::Served(resource), [only]) => {
            let entries = cluster.read(&resource, query, shape, |json| only.reducer.item(&resource, json)).await;
            entries.map(|entries| vec![entries]).map_err(read_error)
        }
        (Presence::Served(resource), several) => {
            let reduce = |json: &str| several.iter_mut().map(|side| side.reducer.item(&resource, json)).collect();
            let rows = cluster.read(&resource, query, shape, reduce).await;
            rows.map(|rows| columns(rows, count)).map_err(read_error)
        }
    };
    tracing::debug!(ok = results.is_ok(), "{query}");
    for side in sides.iter_mut().rev() {
        let result = results.as_mut().map(|columns| columns.pop().unwrap_or_default());
        side.spare.insert(query.clone(), result.map_err(|cause| cause.clone()));
    }
}

/// A 403 with no Status comes from a proxy, and says nothing of permissions.
fn read_error(error: ApiError) -> ReadError {
    ReadError { cause: error.to_string(), is_forbidden: error.code() == Some(403) && error.status().is_some() }
}

fn columns(rows: Vec<Vec<Entry>>, count: usize) -> Vec<Vec<Entry>> {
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

/// Reads again what a settled snapshot saw, reducing it in the same way.
pub struct Recheck<'a> {
    cluster: &'a Cluster,
    snapshot: &'a Snapshot,
    policies: &'a PolicySet,
    reducer: RefCell<Reducer<'a>>,
}

impl<'a> Recheck<'a> {
    pub fn new(cluster: &'a Cluster, snapshot: &'a Snapshot, policies: &'a PolicySet) -> Self {
        Self {
            cluster,
            snapshot,
            policies,
            reducer: RefCell::new(Reducer::new(policies, &snapshot.catalog, snapshot.now)),
        }
    }

    pub fn reduce(&self, resource: &Resource, json: &str) -> Result<Entry, String> {
        let mut entry = self.reducer.borrow_mut().item(resource, json)?;
        entry.settle_in(self.snapshot, self.policies);
        Ok(entry)
    }

    pub async fn read(&self, query: &Query) -> Result<Vec<Entry>, ApiError> {
        let presence = match self.snapshot.catalog.presence(&query.kind) {
            served @ Presence::Served(_) => served,
            // Its CRD may have been installed since.
            _ => self.cluster.discover_group(query.kind.group()).await?.presence(&query.kind),
        };
        let resource = match presence {
            Presence::Served(resource) => resource,
            Presence::NotServed => return Ok(Vec::new()),
            Presence::Unknown(cause) => return Err(ApiError::Lost(cause)),
        };
        let query = Query { namespace: query.namespace.clone().filter(|_| resource.namespaced), ..query.clone() };
        let shape = shape(self.reducer.borrow_mut().needs_body(&query.kind));
        self.cluster.read(&resource, &query, shape, |json| self.reduce(&resource, json)).await
    }
}
