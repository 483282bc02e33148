//! Keeps one list up to date, and knows up to which moment it surely is.
//!
//! A watch that says nothing proves nothing, even if it ends in good order: the API server serves it from a cache, which
//! can lag behind etcd. A list without a version is always as new as etcd. So there are two proofs that all changes
//! before some moment have arrived:
//!
//! - The list was asked for again then. That is the cheaper proof for a short list.
//! - A list of one item gave etcd's version then, and a watch has since sent a change or a bookmark that is no earlier.
//!
//! A server before 1.31, or on an old etcd, sends no such bookmark for a kind that is quiet. A long list is then read
//! again too, but only in the namespaces for which a proof is wanted.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::time::Duration;

use futures::future::try_join_all;
use tokio::sync::{Notify, Semaphore};
use tokio::time::{Instant, sleep, timeout, timeout_at};

use super::replica::Replica;
use crate::cluster::{ApiError, News, Watch};
use crate::moment::Moment;
use crate::object::{Query, Resource, Version};
use crate::observe::Listed;

/// The shortest watch for which the server sends a bookmark. That is due after a second, and is up to 1.25 s late.
const ROUND: Duration = Duration::from_secs(3);
const WAIT_FOR_A_BOOKMARK: Duration = Duration::from_millis(2400);
/// A watch that has been silent for this long is not working off a backlog.
const SILENCE: Duration = Duration::from_millis(500);
/// A watch that has not opened after this long has broken.
const BROKEN_AFTER: Duration = Duration::from_secs(3);
/// A proof that is older than this when it arrives leaves no time to act on it.
const USEFUL_FOR: Duration = Duration::from_secs(3);
/// After a watch that gave no proof, one list stands in. After each further one, four times as many do, up to this.
const MOST_LISTS_BETWEEN_WATCHES: u32 = 16;
/// With no useful proof after this many watches, or this many lists, the list counts as unreadable.
const MOST_ROUNDS: u32 = 60;
const MOST_LISTS: u32 = 3;

/// A namespace, or `None` for all of the list.
pub type Part = Option<Arc<str>>;

pub struct Feed {
    /// One kind, in one namespace or in all.
    pub list: Query,
    is_long: Cell<bool>,
    resource: Resource,
    version: RefCell<Version>,
    /// The mirror has every change that was made before this.
    all_as_of: Cell<Moment>,
    /// The same, for the namespaces that were read again by themselves.
    parts_as_of: RefCell<HashMap<Arc<str>, Moment>>,
    pub state: Cell<State>,
    lists_before_the_next_watch: Cell<u32>,
    lists_after_the_next_failure: Cell<u32>,
    wanted: RefCell<BTreeSet<Part>>,
    is_wanted: Notify,
}

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    /// The server has not said yet whether it allows the watch. A role that lacks `watch` must fail in its first run, and
    /// not on the day that a list has grown long.
    Untried,
    Open,
    /// The mirror has it as a failed read.
    Unreadable,
}

/// A version, and a moment before which every change has that version or an earlier one.
type Fence = (Version, Moment);

impl Feed {
    pub fn new(listed: Listed, resource: Resource) -> Self {
        Self {
            list: listed.query,
            is_long: Cell::new(listed.is_long),
            resource,
            version: RefCell::new(listed.version),
            all_as_of: Cell::new(listed.asked_at),
            parts_as_of: RefCell::default(),
            // The one rule that grants a look at every kind has both verbs.
            state: Cell::new(if listed.is_a_look { State::Open } else { State::Untried }),
            lists_before_the_next_watch: Cell::new(0),
            lists_after_the_next_failure: Cell::new(1),
            wanted: RefCell::default(),
            is_wanted: Notify::new(),
        }
    }

    /// The part of this list that is in the namespace.
    pub fn part_in(&self, namespace: &Part) -> Part {
        namespace.clone().filter(|_| self.resource.namespaced && self.list.namespace.is_none())
    }

    pub fn as_of(&self, part: &Part) -> Moment {
        let by_itself = part.as_ref().and_then(|namespace| self.parts_as_of.borrow().get(namespace).copied());
        by_itself.map_or(self.all_as_of.get(), |moment| moment.max(self.all_as_of.get()))
    }

    /// Asks for a newer proof. A feed that nobody wants sends no request.
    pub fn want(&self, part: &Part) {
        if self.wanted.borrow_mut().insert(part.clone()) {
            self.is_wanted.notify_one();
        }
    }

    /// Ends only when the feed is of no more use.
    pub async fn serve(&self, replica: &Replica<'_>, watches: &Semaphore) {
        while self.state.get() != State::Unreadable {
            self.is_wanted.notified().await;
            let parts = self.wanted.borrow().clone();
            if parts.is_empty() {
                continue;
            }
            let result = match self.state.get() {
                State::Untried => self.try_to_watch(replica, watches).await,
                _ => self.catch_up(replica, watches, parts).await,
            };
            match result {
                Ok(()) => self.state.set(State::Open),
                Err(ApiError::Stopped) => return,
                Err(error) => {
                    replica.forget(&self.list, error, self.all_as_of.get());
                    self.state.set(State::Unreadable);
                }
            }
            // Whoever has asked since, and still lacks a proof, asks again on this news.
            self.wanted.borrow_mut().clear();
            replica.news.notify_waiters();
        }
    }

    /// Only a refusal is an error. Any other trouble shows when a proof is needed, and a list can then stand in.
    async fn try_to_watch(&self, replica: &Replica<'_>, watches: &Semaphore) -> Result<(), ApiError> {
        let _place = watches.acquire().await;
        self.open(replica).await.err().filter(ApiError::is_forbidden).map_or(Ok(()), Err)
    }

    async fn catch_up(
        &self,
        replica: &Replica<'_>,
        watches: &Semaphore,
        mut parts: BTreeSet<Part>,
    ) -> Result<(), ApiError> {
        let began = Moment::now();
        let lacks_a_proof = |part: &Part| self.as_of(part) < began || self.as_of(part).age() > USEFUL_FOR;
        let mut fence = None;
        let mut rounds = 0;
        let mut lists = 0;
        while !parts.is_empty() {
            if rounds == MOST_ROUNDS || lists == MOST_LISTS {
                return Err(ApiError::Lost(
                    "kube-gc cannot prove that it has seen the latest changes to them: the watch is silent or behind, and \
                     listing is too slow"
                        .into(),
                ));
            }
            if self.is_long.get() && self.lists_before_the_next_watch.get() == 0 {
                let _place = watches.acquire().await;
                self.watch(replica, &mut fence).await?;
                parts.retain(lacks_a_proof);
                rounds += 1;
            } else {
                parts = self.list_again(replica, parts).await?;
                self.lists_before_the_next_watch
                    .update(|left| if parts.is_empty() { left.saturating_sub(1) } else { 0 });
                lists += 1;
            }
        }
        Ok(())
    }

    /// Gives the parts whose lists came too late to act on.
    async fn list_again(&self, replica: &Replica<'_>, parts: BTreeSet<Part>) -> Result<BTreeSet<Part>, ApiError> {
        if !self.is_long.get() || parts.contains(&None) {
            let listed = replica.list_again(&self.list, self.all_as_of.get()).await?;
            // A list that is slow still gives a watch a later version to start from.
            self.version.replace(listed.version);
            self.is_long.set(listed.is_long);
            self.prove(replica, listed.asked_at);
            return Ok(if listed.asked_at.age() > USEFUL_FOR { parts } else { BTreeSet::new() });
        }
        let lists = parts.into_iter().flatten().map(async |namespace| {
            let list = Query { namespace: Some(namespace.to_string()), ..self.list.clone() };
            let part = Some(namespace.clone());
            let asked_at = replica.list_again(&list, self.as_of(&part)).await?.asked_at;
            self.parts_as_of.borrow_mut().insert(namespace, asked_at);
            replica.news.notify_waiters();
            Ok((asked_at.age() > USEFUL_FOR).then_some(part))
        });
        Ok(try_join_all(lists).await?.into_iter().flatten().collect())
    }

    /// One watch. If it gives no proof, and is not merely behind, lists take over for a while.
    async fn watch(&self, replica: &Replica<'_>, fence: &mut Option<Fence>) -> Result<(), ApiError> {
        match self.round(replica, fence).await {
            Ok(()) => self.lists_after_the_next_failure.set(1),
            Err(error) if error.is_forbidden() || matches!(error, ApiError::Stopped) => return Err(error),
            Err(error) => {
                tracing::debug!(?error, "no proof from the watch that follows \"{}\"", self.list);
                let lists = self.lists_after_the_next_failure.get();
                self.lists_before_the_next_watch.set(lists);
                self.lists_after_the_next_failure.set((lists * 4).min(MOST_LISTS_BETWEEN_WATCHES));
                sleep(error.retry_after().unwrap_or_default()).await;
            }
        }
        Ok(())
    }

    /// It ends as soon as the fence is reached. One that a backlog keeps out of reach is left for the next round.
    async fn round(&self, replica: &Replica<'_>, fence: &mut Option<Fence>) -> Result<(), ApiError> {
        if fence.is_none() {
            let asked_at = Moment::now();
            let latest = replica.recheck.cluster.latest_version(&self.resource, self.list.namespace.as_deref());
            *fence = Some((timeout(BROKEN_AFTER, latest).await.map_err(|_| silent())??, asked_at));
        }
        if self.has_reached(replica, fence) {
            return Ok(());
        }
        let mut watch = self.open(replica).await?;
        let opened = Instant::now();
        let mut last_change = None::<Instant>;
        while !self.has_reached(replica, fence) {
            let patience = last_change.map_or(opened, |time| time + SILENCE).max(opened + WAIT_FOR_A_BOOKMARK);
            let news = watch.receive(&self.resource, |news| {
                self.version.replace(match news {
                    News::Bookmark(version) => version,
                    News::Change(event) => {
                        last_change = Some(Instant::now());
                        replica.apply(&self.list, &self.resource, &event, self.all_as_of.get())?;
                        event.version
                    }
                });
                Ok(())
            });
            if !timeout_at(patience, news).await.map_err(|_| silent())?? {
                let is_behind = last_change.is_some_and(|time| time.elapsed() < SILENCE) && opened.elapsed() > SILENCE;
                return if is_behind { Ok(()) } else { Err(silent()) };
            }
        }
        Ok(())
    }

    async fn open(&self, replica: &Replica<'_>) -> Result<Watch, ApiError> {
        let version = self.version.borrow().clone();
        if version.is_missing() {
            return Err(ApiError::Garbled("the list had no resourceVersion".into()));
        }
        let shape = replica.recheck.shape(&self.list);
        let opening =
            replica.recheck.cluster.watch(&self.resource, self.list.namespace.as_deref(), shape, &version, ROUND);
        timeout(BROKEN_AFTER, opening).await.map_err(|_| silent())?
    }

    /// A fence that has been reached is a proof, and is used up.
    fn has_reached(&self, replica: &Replica<'_>, fence: &mut Option<Fence>) -> bool {
        let reached = fence.take_if(|(version, _)| version.is_no_later_than(&self.version.borrow()));
        reached.map(|(_, moment)| self.prove(replica, moment)).is_some()
    }

    fn prove(&self, replica: &Replica<'_>, moment: Moment) {
        self.all_as_of.update(|earlier| earlier.max(moment));
        replica.news.notify_waiters();
    }
}

fn silent() -> ApiError {
    ApiError::Lost("it did not reach etcd's version".into())
}
