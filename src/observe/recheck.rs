//! Reads again what a snapshot saw, reducing it in the same way.

use std::cell::RefCell;

use super::reader::shape_for;
use crate::cluster::{ApiError, Cluster, Listing, Reduce, Shape};
use crate::object::wire::Item;
use crate::object::{Catalog, Object, Presence, Query, Resource};
use crate::policy::PolicySet;
use crate::snapshot::{Entry, Reducer, Snapshot};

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
        self.reducer.borrow_mut().item(resource, &Item::parse(json))
    }

    /// The same, for an item that the query finds.
    pub fn answer(&self, query: &Query, resource: &Resource, item: &Item) -> Result<Entry, String> {
        self.reducer.borrow_mut().answer(query, resource, item)
    }

    /// The same, for each item of a list.
    pub fn reducing(&self, query: &Query, resource: &Resource) -> impl Reduce<Entry> {
        |item: &Item, entries: &mut Vec<Entry>| self.answer(query, resource, item).map(|it| entries.push(it))
    }

    pub fn shape(&self, query: &Query) -> Shape {
        shape_for(query, self.reducer.borrow_mut().needs_body(&query.kind))
    }

    /// What has the object's name now.
    pub async fn look_up(&self, resource: &Resource, object: &Object) -> Result<Option<Entry>, ApiError> {
        Ok(self.named(resource, &object.query()).await?.pop())
    }

    /// The query is for one name.
    pub async fn named(&self, resource: &Resource, query: &Query) -> Result<Vec<Entry>, ApiError> {
        let query = &Query { namespace: query.namespace.clone().filter(|_| resource.namespaced), ..query.clone() };
        self.cluster.named(resource, query, self.shape(query), self.reducing(query, resource)).await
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
        self.cluster.read(&resource, &query, self.shape(&query), self.reducing(&query, &resource)).await
    }
}
