//! Follows what changes in the cluster after it was listed. Nothing is sent until somebody asks how current it is.

mod feed;
mod mirror;
mod replica;

use std::cell::{Ref, RefCell};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::convert::Infallible;
use std::rc::Rc;
use std::sync::Arc;

use futures::stream::FuturesUnordered;
use futures::{StreamExt, stream};
use tokio::sync::futures::Notified;
use tokio::sync::{Notify, Semaphore};

use self::feed::{Feed, Part, State};
use self::mirror::Mirror;
use self::replica::Replica;
use super::reader::read_error;
use super::{Listed, Recheck, is_to_be_followed, repeats_a_list};
use crate::cluster::{ApiError, Cluster, Listing, READS_AT_ONCE};
use crate::moment::Moment;
use crate::object::{Filter, Kind, Object, Query};
use crate::policy::PolicySet;
use crate::snapshot::{ByUid, Entry, Read, Snapshot};

/// Each is a connection, and macOS allows a process 256 files.
const WATCHES_AT_ONCE: usize = 100;
/// The lists of one kind in this many namespaces share one watch of the whole cluster.
const FEWEST_TO_SHARE: usize = 3;

pub struct Following<'a> {
    replica: Replica<'a>,
    policies: &'a PolicySet,
    feeds: RefCell<Vec<Rc<Feed>>>,
    /// The feeds for the lists of each namespace, and under `None` for those of the whole cluster.
    by_namespace: RefCell<HashMap<Option<String>, Vec<Rc<Feed>>>>,
    feeds_added: Notify,
}

/// How far some lists are known to be up to date. A list that has failed is left out.
pub struct Currency(Vec<(Rc<Feed>, Part)>);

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
        let watches = &Semaphore::new(WATCHES_AT_ONCE);
        let mut serving = FuturesUnordered::new();
        let mut started = 0;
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

    fn follow(&self, listed: &[Listed]) {
        let snapshot = &self.mirror().snapshot;
        let mut by_kind = BTreeMap::<_, BTreeMap<_, Vec<&Listed>>>::new();
        listed
            .iter()
            .for_each(|it| by_kind.entry(&it.query.kind).or_default().entry(&it.query.namespace).or_default().push(it));
        for places in by_kind.into_values() {
            // Under -n, the role may allow no watch of the whole cluster.
            let is_shared =
                places.contains_key(&None) || (places.len() >= FEWEST_TO_SHARE && snapshot.namespaces.is_empty());
            let apart = Vec::from_iter(places.into_values());
            for lists in if is_shared { vec![apart.concat()] } else { apart } {
                let Some(joined) = joined(&lists) else { continue };
                let resource = snapshot.resource(&joined.query.kind);
                let feed = Rc::new(Feed::new(joined, resource));
                for namespace in BTreeSet::from_iter(lists.iter().map(|list| &list.query.namespace)) {
                    self.by_namespace.borrow_mut().entry(namespace.clone()).or_default().push(feed.clone());
                }
                self.feeds.borrow_mut().push(feed);
            }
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

    /// From now on, a change to the object's stamps alone is this run's own doing, and no news.
    pub fn mark_stamped(&self, entry: &Arc<Entry>) {
        self.replica.mirror.borrow_mut().stamped.insert(ByUid(entry.clone()));
    }

    /// Every kind in the namespace, what is cluster-scoped, and the kinds `afar` everywhere. `None` is all of every list.
    pub fn currency_in(&self, namespace: Option<&str>, afar: &BTreeSet<Kind>) -> Currency {
        let feeds = self.feeds.borrow();
        let whole = feeds.iter().filter(|feed| namespace.is_none() || afar.contains(&feed.list.kind));
        let local = namespace.map(|_| self.feeds_in(namespace, |kind| !afar.contains(kind))).unwrap_or_default();
        Currency::of(whole.map(|feed| (feed.clone(), None)).chain(local).collect())
    }

    /// The list that shows all that the query would find, if such a one is followed.
    pub fn currency_of(&self, query: &Query) -> Option<Currency> {
        Some(Currency::of(self.feeds_in(query.namespace.as_deref(), |kind| *kind == query.kind)))
            .filter(|it| !it.0.is_empty())
    }

    fn feeds_in(&self, namespace: Option<&str>, is_wanted: impl Fn(&Kind) -> bool) -> Vec<(Rc<Feed>, Part)> {
        let by_namespace = self.by_namespace.borrow();
        let feeds =
            [None, namespace.map(str::to_owned)].into_iter().filter_map(|place| by_namespace.get(&place)).flatten();
        let namespace = namespace.map(Arc::from);
        feeds.filter(|feed| is_wanted(&feed.list.kind)).map(|feed| (feed.clone(), feed.part_in(&namespace))).collect()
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
        let reading =
            stream::iter(reads).map(async |read| (Moment::now(), self.recheck().read(&read.query).await, read));
        let mut listed = Vec::new();
        for (asked_at, result, read) in reading.buffered(READS_AT_ONCE).collect::<Vec<_>>().await {
            let mut entries = match result {
                Err(ApiError::Stopped) => return None,
                Err(error) => Err(read_error(error)),
                Ok(Listing { items, version, is_long, .. }) => {
                    let snapshot = &self.mirror().snapshot;
                    let is_followed = is_to_be_followed(&read, items.len()) || repeats_a_list(snapshot, &read.query);
                    if is_followed && snapshot.serves(&read.query.kind) {
                        let Read { query, is_a_look, .. } = read.clone();
                        let is_from_the_whole_cluster = query.namespace.is_none();
                        listed.push(Listed { query, version, asked_at, is_long, is_from_the_whole_cluster, is_a_look });
                    }
                    Ok(items)
                }
            };
            // An object may already be in the mirror in a later version, so each takes the way of any other news.
            let is_news = !matches!(read.query.filter, Filter::Body(_) | Filter::First);
            let news = entries.as_mut().ok().filter(|_| is_news).map(std::mem::take).unwrap_or_default();
            let result = entries.map(|rest| rest.into_iter().map(Arc::new).collect());
            self.replica.mirror.borrow_mut().snapshot.record(read, result);
            news.into_iter().for_each(|entry| self.found(entry));
        }
        self.follow(&listed);
        Some(())
    }
}

/// One list that stands for all these, which are of one kind.
fn joined(lists: &[&Listed]) -> Option<Listed> {
    let oldest = lists.iter().copied().reduce(|a, b| if b.version.is_no_later_than(&a.version) { b } else { a })?;
    let namespace =
        oldest.query.namespace.clone().filter(|_| lists.iter().all(|it| it.query.namespace == oldest.query.namespace));
    let is_from_the_whole_cluster = lists.iter().any(|list| list.is_from_the_whole_cluster);
    Some(Listed {
        // Nothing says how long the list of the cluster is, unless it has been read.
        is_long: lists.iter().any(|list| list.is_long) || (namespace.is_none() && !is_from_the_whole_cluster),
        // A search comes after the plain list in this order, and each after those that sought fewer names.
        query: Query {
            kind: oldest.query.kind.clone(),
            namespace,
            filter: lists.iter().map(|it| &it.query.filter).max()?.clone(),
        },
        version: oldest.version.clone(),
        asked_at: lists.iter().map(|list| list.asked_at).min()?,
        is_from_the_whole_cluster,
        is_a_look: lists.iter().all(|list| list.is_a_look),
    })
}

impl Currency {
    fn of(mut parts: Vec<(Rc<Feed>, Part)>) -> Self {
        parts.retain(|(feed, _)| feed.state.get() != State::Unreadable);
        Self(parts)
    }

    pub fn lists(&self) -> usize {
        self.0.len()
    }

    /// The server has not said yet whether one of them may be watched.
    pub fn is_untried(&self) -> bool {
        self.0.iter().any(|(feed, _)| feed.state.get() == State::Untried)
    }

    /// The mirror has every change to these lists that was made before this.
    pub fn as_of(&self) -> Option<Moment> {
        self.0.iter().map(|(feed, part)| feed.as_of(part)).min()
    }

    /// Asks for a newer proof of each list whose last one passes the test, or that has never been watched.
    pub fn renew_where(&self, is_old: impl Fn(Moment) -> bool) {
        let old = self.0.iter().filter(|(feed, part)| feed.state.get() == State::Untried || is_old(feed.as_of(part)));
        old.for_each(|(feed, part)| feed.want(part));
    }
}
