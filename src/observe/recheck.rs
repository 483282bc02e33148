//! Reads again what a snapshot saw, reducing it in the same way.

use std::cell::RefCell;

use super::reader::{entry_for, shape, shape_for};
use crate::cluster::{ApiError, Cluster, Listing, Reduce, Shape};
use crate::object::wire::Item;
use crate::object::{Catalog, Kind, Object, Presence, Query, Resource, known};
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

    /// The same, for each item of a list.
    pub fn reducing(&self, resource: &Resource) -> impl Reduce<Entry> {
        |item: &Item, entries: &mut Vec<Entry>| {
            self.reducer.borrow_mut().item(resource, item).map(|it| entries.push(it))
        }
    }

    pub fn shape(&self, kind: &Kind) -> Shape {
        shape(self.reducer.borrow_mut().needs_body(kind))
    }

    /// What has the object's name now. The permission `list` is enough for it.
    pub async fn look_up(&self, resource: &Resource, object: &Object) -> Result<Option<Entry>, ApiError> {
        let query = object.query();
        // A Role can grant its own Namespace only by name.
        let mut listing = match object.kind.is(known::NAMESPACE) {
            true => self.read(&query).await?,
            false => self.cluster.list(resource, &query, self.shape(&object.kind), self.reducing(resource)).await?,
        };
        Ok(listing.items.pop())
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
        let reduce = |item: &Item, entries: &mut Vec<Entry>| {
            self.reducer.borrow_mut().item(&resource, item).map(|entry| entries.push(entry_for(&query, entry, item)))
        };
        self.cluster.read(&resource, &query, shape_for(&query, self.shape(&query.kind)), reduce).await
    }
}
