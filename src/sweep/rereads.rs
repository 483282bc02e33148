//! Reads owners again just before a delete. Siblings share one read.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::time::Duration;

use futures::{StreamExt, TryStreamExt, stream};
use tokio::sync::OnceCell;

use super::ReadAt;
use crate::cluster::{ApiError, Cluster};
use crate::object::Query;
use crate::observe::Recheck;
use crate::plan::{Plan, Premise};
use crate::snapshot::{Entry, Id};

/// How old "just before" may be. At full speed, an owner's dependents all go within it.
const FRESH: Duration = Duration::from_secs(2);
/// For one deletion.
const READS_AT_ONCE: usize = 8;
/// Expired reads are dropped whenever the cache has grown to this.
const TIDY_AT: usize = 1024;

type Read = Rc<OnceCell<(ReadAt, Result<Vec<Entry>, ApiError>)>>;

pub struct Rereads<'a> {
    recheck: Recheck<'a>,
    reads: RefCell<HashMap<Query, Read>>,
    tidy_at: std::cell::Cell<usize>,
}

pub enum Broken {
    Changed(String),
    Unread(Query, ApiError),
}

impl<'a> Rereads<'a> {
    pub fn new(cluster: &'a Cluster, plan: &Plan<'a>) -> Self {
        Self {
            recheck: Recheck::new(cluster, plan.snapshot(), plan.policies()),
            reads: RefCell::default(),
            tidy_at: TIDY_AT.into(),
        }
    }

    /// A slow read lets the others age, so those are then done once more.
    pub async fn confirm(&self, plan: &Plan<'_>, id: Id, went: impl Fn(Id) -> bool) -> Result<(), Broken> {
        let (started, premises) = (ReadAt::now(), plan.premises(id, &went));
        self.check(plan, &premises, &went).await?;
        if started.age() > FRESH { self.check(plan, &premises, &went).await } else { Ok(()) }
    }

    async fn check(&self, plan: &Plan<'_>, premises: &[Premise<'_>], went: impl Fn(Id) -> bool) -> Result<(), Broken> {
        for premise in premises {
            let reads: Vec<_> = premise.queries.iter().map(|query| (query, self.slot(query))).collect();
            let found = stream::iter(&reads).map(|(query, read)| async move {
                let fetch = || async {
                    let result = self.recheck.read(query).await;
                    (ReadAt::now(), result)
                };
                let (_, result) = read.get_or_init(fetch).await;
                result.as_ref().map_err(|error| Broken::Unread((*query).clone(), error.clone()))
            });
            let found: Vec<_> = found.buffered(READS_AT_ONCE).try_collect().await?;
            premise.check(plan, &found.into_iter().flatten().collect::<Vec<_>>(), &went).map_err(Broken::Changed)?;
        }
        Ok(())
    }

    fn slot(&self, query: &Query) -> Read {
        let usable = |read: &Read| read.get().is_none_or(|(at, _)| at.age() < FRESH);
        let mut reads = self.reads.borrow_mut();
        if reads.len() >= self.tidy_at.get() {
            reads.retain(|_, read| usable(read));
            self.tidy_at.set(TIDY_AT.max(reads.len() * 2));
        }
        let slot = reads.entry(query.clone()).or_default();
        if !usable(slot) {
            *slot = Read::default();
        }
        slot.clone()
    }
}
