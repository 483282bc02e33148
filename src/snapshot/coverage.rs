//! How sure it is that what a snapshot lacks does not exist.

use super::contents::Snapshot;
use super::doubt::{Cause, Doubt};
use super::failure::{Failure, summed_up};
use super::read::Unread;
use crate::object::{Filter, Kind, Query, known};

pub enum Coverage<'a> {
    /// What the snapshot lacks does not exist.
    Complete,
    Failed(&'a Unread),
    NotRead,
}

impl Snapshot {
    /// Whether the query, or a wider one, was answered.
    pub fn coverage(&self, query: &Query) -> Coverage<'_> {
        if query.kind.is(known::RELEASE) {
            let of_stores =
                known::HELM_STORES.map(|store| Query::new(&Kind::of(store), query.namespace.as_deref(), Filter::All));
            let mut open = of_stores.iter().map(|list| self.coverage(list));
            return open.find(|it| !matches!(it, Coverage::Complete)).unwrap_or(Coverage::Complete);
        }
        let is_in_a_list = !matches!(query.filter, Filter::Body(_));
        let wider =
            |namespace| self.reads.get(&Query::new(&query.kind, namespace, Filter::All)).filter(|_| is_in_a_list);
        let mut coverage = Coverage::NotRead;
        for outcome in [self.reads.get(query), wider(query.namespace.as_deref()), wider(None)].into_iter().flatten() {
            match outcome {
                Ok(()) => return Coverage::Complete,
                Err(unread) if unread.is_skipped() && matches!(coverage, Coverage::Failed(_)) => {}
                Err(unread) => coverage = Coverage::Failed(unread),
            }
        }
        match coverage {
            Coverage::NotRead if !self.serves(&query.kind) => Coverage::Complete,
            coverage => coverage,
        }
    }

    /// `Ok` when the absence of a match proves that there is none.
    pub fn certain_of(&self, query: &Query) -> Result<(), Doubt> {
        match self.coverage(query) {
            Coverage::Complete => Ok(()),
            Coverage::Failed(unread) => Err(unread.doubt.clone()),
            Coverage::NotRead if self.namespaces.is_empty() => Err(Cause::NotRead(query.clone()).into()),
            Coverage::NotRead => Err(Cause::OutOfScope(query.clone()).into()),
        }
    }

    pub fn reads(&self) -> impl Iterator<Item = (&Query, &Result<(), Unread>)> {
        self.reads.iter()
    }

    /// The reads that make the run partial. A check that was skipped is not among them.
    pub fn failed_reads(&self) -> impl Iterator<Item = (&Query, &Unread)> {
        let failed = self.reads().filter_map(|(query, outcome)| Some((query, outcome.as_ref().err()?)));
        failed.filter(|(_, unread)| !unread.is_skipped())
    }

    /// Each read that failed and each item that was malformed, in words. Many that failed alike share a line.
    pub fn failures(&self) -> impl Iterator<Item = String> {
        let doubts = Vec::from_iter(self.doubts_from_failures());
        let failures = doubts.iter().filter_map(|doubt| match doubt.cause() {
            Cause::Failed(failure) => Some(failure),
            _ => None,
        });
        summed_up(&Vec::from_iter(failures)).into_iter()
    }

    /// The first read that failed, or else the first item that was malformed.
    pub fn first_failure(&self) -> Option<Doubt> {
        self.doubts_from_failures().next()
    }

    fn doubts_from_failures(&self) -> impl Iterator<Item = Doubt> {
        let malformed = self.entries.iter().filter(|entry| entry.is_malformed());
        let malformed = malformed.map(|entry| Cause::Failed(Failure::Malformed(entry.object.to_string())).into());
        self.failed_reads().map(|(_, unread)| unread.doubt.clone()).chain(malformed)
    }
}
