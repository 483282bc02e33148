//! Reads a step's premises again just before its delete. Siblings share one read.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::time::Duration;

use futures::{StreamExt, TryStreamExt, stream};
use tokio::sync::OnceCell;

use crate::cluster::ApiError;
use crate::moment::Moment;
use crate::object::{Filter, Query};
use crate::observe::Following;

/// How old "just before" may be. At full speed, an owner's dependents all go within it.
const FRESH: Duration = Duration::from_secs(2);
/// A read that has failed took its retries first, and its siblings need not repeat them at once.
const FAILED_FOR: Duration = Duration::from_secs(8);
/// For one step.
const READS_AT_ONCE: usize = 8;
/// Expired reads are dropped whenever the cache has grown to this.
const TIDY_AT: usize = 1024;

/// When it was asked for, and whether it worked. What it found is in the mirror.
type Read = Rc<OnceCell<(Moment, Result<(), ApiError>)>>;

pub struct Rereads {
    reads: RefCell<HashMap<Query, Read>>,
    tidy_at: Cell<usize>,
}

pub struct Unread(pub Query, pub ApiError);

impl Rereads {
    pub fn new() -> Self {
        Self { reads: RefCell::default(), tidy_at: TIDY_AT.into() }
    }

    /// Gives when the oldest of the reads was asked for. A reply can be slow, so its arrival dates nothing.
    pub async fn read_all(&self, following: &Following<'_>, queries: &[Query]) -> Result<Option<Moment>, Unread> {
        let read = async |query: &Query| {
            let fetch = async || (Moment::now(), following.read_again(query).await);
            let (asked_at, result) = self.shared_read(query).get_or_init(fetch).await.clone();
            result.map(|()| asked_at).map_err(|error| Unread(query.clone(), error))
        };
        let moments: Vec<_> = stream::iter(queries).map(read).buffer_unordered(READS_AT_ONCE).try_collect().await?;
        Ok(moments.into_iter().min())
    }

    fn shared_read(&self, query: &Query) -> Read {
        if let Filter::Revisions(_) = query.filter {
            return Read::default();
        }
        let usable = |read: &Read| {
            read.get().is_none_or(|(at, result)| at.age() < if result.is_ok() { FRESH } else { FAILED_FOR })
        };
        let mut reads = self.reads.borrow_mut();
        if reads.len() >= self.tidy_at.get() {
            reads.retain(|_, read| usable(read));
            self.tidy_at.set(TIDY_AT.max(reads.len() * 2));
        }
        let read = reads.entry(query.clone()).or_default();
        if !usable(read) {
            *read = Read::default();
        }
        read.clone()
    }
}
