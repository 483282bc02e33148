//! Keeps one list up to date, and knows up to which moment it surely is.
//!
//! An open watch that says nothing proves nothing: it may have been cut off without a word, or be far behind. So a
//! watch is a round of one second, which the server ends. There are three proofs that all changes before some moment
//! have arrived:
//!
//! - A round that began then has run its time, fallen silent, and ended in good order.
//! - An event has arrived whose version is no earlier than the latest that the server had then.
//! - A list was asked for then.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use tokio::sync::{Notify, Semaphore};
use tokio::time::{Instant, sleep, timeout};

use super::replica::Replica;
use crate::cluster::ApiError;
use crate::object::{Query, Resource, Version};
use crate::observe::{Listed, Moment};

const ROUND: Duration = Duration::from_secs(1);
/// A round that has been silent for this long at its end had nothing more to tell.
const SILENCE: Duration = Duration::from_millis(500);
/// A round from which nothing is heard for this long, not even its end, has broken.
const BROKEN_AFTER: Duration = Duration::from_secs(3);
/// A proof that is older than this when it arrives leaves no time to act on it.
const USEFUL_FOR: Duration = Duration::from_secs(3);
/// One round may break by chance. After this many in a row, the list is read instead.
const BREAKS_BEFORE_LISTING: u32 = 2;
/// A watch that keeps breaking is tried again after this many lists.
const LISTS_BETWEEN_WATCHES: u32 = 8;
/// With no useful proof after this many rounds, or this many lists, the list counts as unreadable.
const MOST_ROUNDS: u32 = 60;
const MOST_LISTS: u32 = 3;
const PAUSE_AFTER_A_BREAK: Duration = Duration::from_millis(200);

pub struct Feed {
    /// One kind, in one namespace or in all.
    pub list: Query,
    /// It waits for its turn to watch, where a short list would be read again.
    is_long: bool,
    resource: Resource,
    version: RefCell<Version>,
    /// The mirror has every change that was made before this.
    pub current_as_of: Cell<Moment>,
    pub state: Cell<State>,
    /// The last round was never silent, so the next is not likely to be.
    is_busy: Cell<bool>,
    breaks_in_a_row: Cell<u32>,
    lists_before_the_next_watch: Cell<u32>,
    is_wanted: Cell<bool>,
    wanted: Notify,
}

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    /// The server has not said yet whether it allows the watch.
    Untried,
    Open,
    Forbidden,
    /// The mirror has it as a failed read.
    Unreadable,
}

/// A version, and a moment before which every change has that version or an earlier one.
type Fence = (Version, Moment);

impl Feed {
    pub fn new(Listed { query, version, asked_at, is_long }: Listed, resource: Resource) -> Self {
        Self {
            list: query,
            is_long,
            resource,
            version: RefCell::new(version),
            current_as_of: Cell::new(asked_at),
            state: Cell::new(State::Untried),
            is_busy: Cell::new(false),
            breaks_in_a_row: Cell::new(0),
            lists_before_the_next_watch: Cell::new(0),
            is_wanted: Cell::new(false),
            wanted: Notify::new(),
        }
    }

    /// Asks for a newer proof. A feed that nobody wants sends no request.
    pub fn want(&self) {
        if !self.is_wanted.replace(true) {
            self.wanted.notify_one();
        }
    }

    pub fn is_being_opened(&self) -> bool {
        self.is_wanted.get() && self.state.get() == State::Untried
    }

    /// Ends only when the feed is of no more use.
    pub async fn serve(&self, replica: &Replica<'_>, watches: &Semaphore) {
        while matches!(self.state.get(), State::Untried | State::Open) {
            self.wanted.notified().await;
            match self.catch_up(replica, watches).await {
                Ok(()) => {}
                Err(ApiError::Stopped) => return,
                Err(error) => {
                    replica.forget(&self.list, error, self.current_as_of.get());
                    self.state.set(State::Unreadable);
                }
            }
            self.is_wanted.set(false);
            replica.news.notify_waiters();
        }
    }

    async fn catch_up(&self, replica: &Replica<'_>, watches: &Semaphore) -> Result<(), ApiError> {
        let (began, mut fence, mut rounds, mut lists) = (Moment::now(), None, 0, 0);
        while self.current_as_of.get() < began || self.current_as_of.get().age() > USEFUL_FOR {
            if rounds == MOST_ROUNDS || lists == MOST_LISTS {
                return Err(ApiError::Lost(
                    "kube-gc cannot follow changes to them, as both watching and listing are too slow".into(),
                ));
            }
            let place = match self.lists_before_the_next_watch.get() {
                0 if self.is_long => watches.acquire().await.ok(),
                0 => watches.try_acquire().ok(),
                _ => None,
            };
            match place {
                Some(_place) => {
                    rounds += 1;
                    match self.round(replica, &mut fence).await {
                        Ok(()) => self.breaks_in_a_row.set(0),
                        Err(error) if error.is_forbidden() => {
                            self.state.set(State::Forbidden);
                            return Ok(());
                        }
                        Err(error) => self.note_break(&error).await,
                    }
                }
                None => {
                    // A list that is slow still gives a watch a later version to start from.
                    let (asked_at, version) = replica.list_again(&self.list, self.current_as_of.get()).await?;
                    let left = self.lists_before_the_next_watch.get().saturating_sub(1);
                    self.lists_before_the_next_watch.set(if asked_at.age() > USEFUL_FOR { 0 } else { left });
                    self.version.replace(version);
                    self.prove(replica, asked_at);
                    lists += 1;
                }
            }
        }
        Ok(())
    }

    async fn note_break(&self, error: &ApiError) {
        tracing::debug!(?error, "the watch broke that follows \"{}\"", self.list);
        self.state.set(State::Open);
        self.breaks_in_a_row.update(|breaks| breaks + 1);
        if self.breaks_in_a_row.get() >= BREAKS_BEFORE_LISTING {
            self.lists_before_the_next_watch.set(LISTS_BETWEEN_WATCHES);
        } else if error.code() == Some(410) {
            // The server no longer has the changes since that version.
            self.lists_before_the_next_watch.set(1);
        }
        sleep(error.retry_after().unwrap_or(PAUSE_AFTER_A_BREAK)).await;
    }

    /// A fence that is not reached is left for the next round.
    async fn round(&self, replica: &Replica<'_>, fence: &mut Option<Fence>) -> Result<(), ApiError> {
        let (cluster, resource, namespace) = (replica.recheck.cluster, &self.resource, self.list.namespace.as_deref());
        let silent = |_| ApiError::Lost(format!("it said nothing for {BROKEN_AFTER:?}"));
        let version = self.version.borrow().clone();
        if version.is_missing() {
            return Err(ApiError::Garbled("the list had no resourceVersion".into()));
        }
        if self.is_busy.get() && fence.is_none() {
            let asked_at = Moment::now();
            let latest = timeout(BROKEN_AFTER, cluster.latest_version(resource, namespace)).await.map_err(silent)?;
            // It is a list, so its being forbidden says nothing of the watch.
            *fence = Some((latest.map_err(|error| ApiError::Lost(error.to_string()))?, asked_at));
        }
        let (began, shape) = (Moment::now(), replica.recheck.shape(&resource.kind));
        let opening = cluster.watch(resource, namespace, shape, &version, ROUND);
        let mut watch = timeout(BROKEN_AFTER, opening).await.map_err(silent)??;
        self.state.set(State::Open);
        replica.news.notify_waiters();
        let (opened, mut last_event) = (Instant::now(), None);
        loop {
            let events = watch.receive(resource, |event| {
                last_event = Some(Instant::now());
                replica.apply(resource, &event, self.current_as_of.get())?;
                self.version.replace(event.version.clone());
                if let Some((_, at)) = fence.take_if(|(version, _)| version.is_no_later_than(&event.version)) {
                    self.prove(replica, at);
                }
                Ok(())
            });
            if !timeout(BROKEN_AFTER, events).await.map_err(silent)?? {
                break;
            }
        }
        // The time before it opened is no silence: the request may have waited in a queue.
        let has_fallen_silent = began.age() >= ROUND.mul_f64(0.9) && last_event.unwrap_or(opened).elapsed() >= SILENCE;
        // A server that is starting or stopping ends its watches at once.
        if !has_fallen_silent && last_event.is_none() {
            return Err(ApiError::Lost("it ended early".into()));
        }
        self.is_busy.set(!has_fallen_silent);
        if has_fallen_silent {
            self.prove(replica, began);
        }
        Ok(())
    }

    fn prove(&self, replica: &Replica<'_>, moment: Moment) {
        self.current_as_of.update(|earlier| earlier.max(moment));
        replica.news.notify_waiters();
    }
}
