//! Brings what the server says into the mirror.

use std::cell::RefCell;
use std::collections::HashSet;
use std::sync::Arc;

use tokio::sync::{Notify, Semaphore};

use super::mirror::Mirror;
use crate::cluster::{ApiError, Cluster, Event};
use crate::moment::Moment;
use crate::object::wire::Item;
use crate::object::{Filter, Object, Query, Resource, Version};
use crate::observe::Recheck;
use crate::observe::reader::read_error;
use crate::policy::PolicySet;
use crate::snapshot::{Coverage, Entry, Snapshot};

/// For the lists that stand in for watches.
const LISTS_AT_ONCE: usize = 16;

pub struct Replica<'a> {
    pub recheck: Recheck<'a>,
    pub mirror: RefCell<Mirror>,
    /// Told of every change and every new proof.
    pub news: Notify,
    policies: &'a PolicySet,
    lists: Semaphore,
}

pub struct ListedAgain {
    pub asked_at: Moment,
    pub version: Version,
    pub is_long: bool,
}

impl<'a> Replica<'a> {
    pub fn new(cluster: &'a Cluster, snapshot: Snapshot, policies: &'a PolicySet) -> Self {
        let recheck = Recheck::new(cluster, &snapshot, policies);
        let lists = Semaphore::new(LISTS_AT_ONCE);
        Self { recheck, mirror: RefCell::new(Mirror::new(snapshot)), news: Notify::new(), policies, lists }
    }

    /// `after` is a moment before which the change was not made.
    pub fn apply(&self, list: &Query, resource: &Resource, event: &Event, after: Moment) -> Result<(), ApiError> {
        let mut mirror = self.mirror.borrow_mut();
        let generation = mirror.generation;
        if event.is_removed {
            let known = mirror.current(&resource.kind, event.namespace, event.name).cloned();
            known
                .filter(|it| *it.object.uid == *event.uid)
                .into_iter()
                .for_each(|it| mirror.lost(it, &event.version, after));
        } else if !(event.is_terminating && mirror.is_taken(event.uid))
            && was_listed(&mirror, resource, event.namespace)
        {
            let entry = self.recheck.answer(list, resource, &Item::parse(event.json()?)).map_err(ApiError::Garbled)?;
            mirror.found(entry, self.policies, after);
        }
        if mirror.generation != generation {
            self.news.notify_waiters();
        }
        Ok(())
    }

    pub fn found(&self, entry: Entry, after: Moment) {
        self.mirror.borrow_mut().found(entry, self.policies, after);
        self.news.notify_waiters();
    }

    pub fn forget(&self, list: &Query, error: ApiError, after: Moment) {
        self.mirror.borrow_mut().forget(list, &read_error(error), after);
    }

    pub async fn list_again(&self, list: &Query, after: Moment) -> Result<ListedAgain, ApiError> {
        let _place = self.lists.acquire().await;
        let asked_at = Moment::now();
        let mut before = self.known(list);
        let mut listing = self.recheck.read(list).await?;
        let mirror = self.mirror.borrow();
        let resource = mirror.snapshot.resource(&list.kind);
        listing.items.retain(|entry| was_listed(&mirror, &resource, entry.object.namespace()));
        before.retain(|entry| was_listed(&mirror, &resource, entry.object.namespace()));
        drop(mirror);
        self.take_in(listing.items, before, after).into_iter().for_each(|missing| self.lost(missing, after));
        Ok(ListedAgain { asked_at, version: listing.version, is_long: listing.is_long })
    }

    pub async fn read_again(&self, query: &Query, after: Moment) -> Result<(), ApiError> {
        let before = self.known(query);
        for missing in self.take_in(self.recheck.read(query).await?.items, before, after) {
            match query.filter {
                Filter::All | Filter::Mentions(_) | Filter::Name(_) | Filter::Body(_) => self.lost(missing, after),
                // It may only have lost the label.
                Filter::Labels(_) | Filter::Release(_) | Filter::Revisions(_) | Filter::Selected(_) | Filter::First => {
                    match self.look_up(&missing.object).await? {
                        Some(entry) => self.found(entry, after),
                        None => self.lost(missing, after),
                    }
                }
            }
        }
        Ok(())
    }

    /// What has the object's name now. It asks for no permission that listing the object did not need.
    pub async fn look_up(&self, object: &Object) -> Result<Option<Entry>, ApiError> {
        let object = &object.stored();
        let resource = self.mirror.borrow().snapshot.resource(&object.kind);
        self.recheck.look_up(&resource, object).await
    }

    fn known(&self, query: &Query) -> Vec<Arc<Entry>> {
        self.mirror.borrow().snapshot.found_by(query).cloned().collect()
    }

    /// Gives those that were known before the read, and that it did not find.
    fn take_in(&self, found: Vec<Entry>, mut before: Vec<Arc<Entry>>, after: Moment) -> Vec<Arc<Entry>> {
        let uids: HashSet<_> = found.iter().map(|entry| &entry.object.uid).collect();
        before.retain(|entry| !uids.contains(&entry.object.uid) && !self.mirror.borrow().is_taken(&entry.object.uid));
        found.into_iter().for_each(|entry| self.found(entry, after));
        before
    }

    fn lost(&self, entry: Arc<Entry>, after: Moment) {
        self.mirror.borrow_mut().lost(entry.clone(), &entry.object.resource_version, after);
        self.news.notify_waiters();
    }
}

/// One watch of the whole cluster can stand for the lists of several namespaces, and then tells of others too.
fn was_listed(mirror: &Mirror, resource: &Resource, namespace: Option<&str>) -> bool {
    matches!(mirror.snapshot.coverage(&Query::new(&resource.kind, namespace, Filter::All)), Coverage::Complete)
}
