//! Follows what changes in the cluster after it was listed. Nothing is sent until somebody asks how current it is.

mod feed;
mod mirror;
mod replica;

use std::cell::{Ref, RefCell};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::convert::Infallible;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use futures::stream::FuturesUnordered;
use tokio::sync::futures::Notified;
use tokio::sync::{Notify, Semaphore};

use self::feed::{Feed, State};
use self::mirror::Mirror;
use self::replica::Replica;
use super::reader::read_error;
use super::{Listed, Moment, Recheck};
use crate::cluster::{ApiError, Cluster, MOST_ITEMS};
use crate::object::{Filter, Kind, Object, Query};
use crate::policy::PolicySet;
use crate::snapshot::{Entry, Read, Snapshot};

/// Each is a connection, and macOS allows a process 256 files. Beyond this, a short list is read again instead.
const WATCHES_AT_ONCE: usize = 100;

pub struct Following<'a> {
    replica: Replica<'a>,
    policies: &'a PolicySet,
    feeds: RefCell<Vec<Rc<Feed>>>,
    /// The feeds for the lists of each namespace, and under `None` for those of the whole cluster.
    by_namespace: RefCell<HashMap<Option<String>, Vec<Rc<Feed>>>>,
    feeds_added: Notify,
}

/// How far some lists are known to be up to date. A list that may not be watched, or has failed, is left out.
pub struct Currency(Vec<Rc<Feed>>);

impl<'a> Following<'a> {
    pub fn new(cluster: &'a Cluster, snapshot: Snapshot, listed: &[Listed], policies: &'a PolicySet) -> Self {
        let following = Self {
            replica: Replica::new(cluster, snapshot, policies),
            policies,
            feeds: RefCell::default(),
            by_namespace: RefCell::default(),
            feeds_added: Notify::new(),
        };
        following.follow(listed);
        following
    }

    /// Does the watching, for as long as it is polled.
    pub async fn run(&self) -> Infallible {
        let (watches, mut serving, mut started) = (&Semaphore::new(WATCHES_AT_ONCE), FuturesUnordered::new(), 0);
        loop {
            while let Some(feed) = self.feeds.borrow().get(started).cloned() {
                serving.push(async move { feed.serve(&self.replica, watches).await });
                started += 1;
            }
            tokio::select! {
                Some(()) = serving.next() => {}
                () = self.feeds_added.notified() => {}
            }
        }
    }

    /// Without `-n`, the lists of one kind share one watch.
    fn follow(&self, listed: &[Listed]) {
        let (snapshot, mut shared) = (&self.mirror().snapshot, BTreeMap::<_, Vec<&Listed>>::new());
        for list in listed {
            let own_namespace = list.query.namespace.as_ref().filter(|_| !snapshot.namespaces.is_empty());
            shared.entry((&list.query.kind, own_namespace)).or_default().push(list);
        }
        for lists in shared.into_values() {
            let Some(first) =
                lists.iter().copied().reduce(|a, b| if b.version.is_no_later_than(&a.version) { b } else { a })
            else {
                continue;
            };
            let list =
                Query { namespace: first.query.namespace.clone().filter(|_| lists.len() == 1), ..first.query.clone() };
            let asked_at = lists.iter().map(|list| list.asked_at).fold(first.asked_at, Moment::min);
            let is_long = list.namespace.is_none() && lists.iter().any(|list| list.is_long);
            let listed = Listed { query: list, version: first.version.clone(), asked_at, is_long };
            let feed = Rc::new(Feed::new(listed, snapshot.resource(&first.query.kind)));
            for list in lists {
                self.by_namespace.borrow_mut().entry(list.query.namespace.clone()).or_default().push(feed.clone());
            }
            self.feeds.borrow_mut().push(feed);
        }
        self.feeds_added.notify_one();
    }

    pub fn mirror(&self) -> Ref<'_, Mirror> {
        self.replica.mirror.borrow()
    }

    pub fn recheck(&self) -> &Recheck<'a> {
        &self.replica.recheck
    }

    /// Is woken by the next change, proof or judgement.
    pub fn news(&self) -> Notified<'_> {
        self.replica.news.notified()
    }

    /// A copy to plan on, and its generation.
    pub fn to_judge(&self) -> (Snapshot, u64) {
        let mut mirror = self.replica.mirror.borrow_mut();
        mirror.snapshot.settle(self.policies);
        (mirror.snapshot.clone(), mirror.generation)
    }

    pub fn judged_up_to(&self, generation: u64) {
        self.replica.mirror.borrow_mut().judged_up_to(generation);
        self.replica.news.notify_waiters();
    }

    /// From now on, the object's going is this run's own doing, and no news.
    pub fn mark_taken(&self, entry: &Arc<Entry>) {
        self.replica.mirror.borrow_mut().mark_taken(entry);
    }

    /// The lists of the whole cluster, and those of that namespace. `None` is every list.
    pub fn currency_in(&self, namespace: Option<&str>) -> Currency {
        let by_namespace = self.by_namespace.borrow();
        Currency::of(match namespace {
            None => self.feeds.borrow().clone(),
            Some(namespace) => {
                let places = [None, Some(namespace.to_owned())];
                places.iter().filter_map(|place| by_namespace.get(place)).flatten().cloned().collect()
            }
        })
    }

    /// The list that shows all that the query would find, if such a one is followed.
    pub fn currency_of(&self, query: &Query) -> Option<Currency> {
        let (by_namespace, places) = (self.by_namespace.borrow(), [&None, &query.namespace]);
        let feeds = places.into_iter().filter_map(|place| by_namespace.get(place)).flatten();
        Some(Currency::of(feeds.filter(|feed| feed.list.kind == query.kind).cloned().collect()))
            .filter(|it| !it.0.is_empty())
    }

    /// Asks the server, and brings the answer into the mirror.
    pub async fn read_again(&self, query: &Query) -> Result<(), ApiError> {
        self.replica.read_again(query, self.last_seen(query)).await
    }

    /// What has the object's name now. The mirror learns of it too.
    pub async fn look_up(&self, object: &Object) -> Result<Option<Entry>, ApiError> {
        let found = self.replica.look_up(object).await?;
        found.iter().for_each(|entry| self.found(entry.clone()));
        Ok(found)
    }

    pub fn found(&self, entry: Entry) {
        let after = self.last_seen(&entry.object.query());
        self.replica.found(entry, after);
    }

    /// A change that a read finds was made after this. The watch would have told of it with that date.
    fn last_seen(&self, query: &Query) -> Moment {
        self.currency_of(query).and_then(|lists| lists.as_of()).unwrap_or_else(Moment::now)
    }

    /// Does reads that a change has made necessary, and follows those too. `None` if the run is stopped first.
    pub async fn extend(&self, reads: Vec<Read>) -> Option<()> {
        let (mut results, mut listed) = (Vec::new(), Vec::new());
        for read in reads {
            let asked_at = Moment::now();
            let result =
                Some(self.recheck().read(&read.query).await).filter(|it| !matches!(it, Err(ApiError::Stopped)))?;
            let result = result.map_err(read_error).map(|listing| {
                if read.query.filter == Filter::All && !listing.version.is_missing() {
                    let is_long = listing.items.len() > MOST_ITEMS;
                    listed.push(Listed { query: read.query.clone(), version: listing.version, asked_at, is_long });
                }
                listing.items
            });
            results.push((read, result));
        }
        for (read, result) in results {
            if let Filter::Body(_) = read.query.filter {
                let bodies = result.map(|entries| entries.into_iter().map(Arc::new).collect());
                self.replica.mirror.borrow_mut().snapshot.record(read, bodies);
                continue;
            }
            let found = result.as_ref().map(|_| Vec::new()).map_err(Clone::clone);
            self.replica.mirror.borrow_mut().snapshot.record(read, found);
            result.into_iter().flatten().for_each(|entry| self.found(entry));
        }
        self.follow(&listed);
        Some(())
    }

    /// The kinds that the server did not allow to be watched. It waits until the server has said, but not for long.
    pub async fn forbidden_kinds(&self, patience: Duration) -> BTreeSet<Kind> {
        let answers = async {
            while self.feeds.borrow().iter().any(|feed| feed.is_being_opened()) {
                self.news().await;
            }
        };
        _ = tokio::time::timeout(patience, answers).await;
        let feeds = self.feeds.borrow();
        feeds.iter().filter(|feed| feed.state.get() == State::Forbidden).map(|feed| feed.list.kind.clone()).collect()
    }
}

impl Currency {
    fn of(mut feeds: Vec<Rc<Feed>>) -> Self {
        feeds.retain(|feed| matches!(feed.state.get(), State::Untried | State::Open));
        Self(feeds)
    }

    pub fn lists(&self) -> usize {
        self.0.len()
    }

    /// The mirror has every change to these lists that was made before this.
    pub fn as_of(&self) -> Option<Moment> {
        self.0.iter().map(|feed| feed.current_as_of.get()).min()
    }

    /// Asks for a newer proof of each list whose last one passes the test, or that has never been watched.
    pub fn renew_where(&self, is_old: impl Fn(Moment) -> bool) {
        let old = self.0.iter().filter(|feed| feed.state.get() == State::Untried || is_old(feed.current_as_of.get()));
        old.for_each(|feed| feed.want());
    }
}
