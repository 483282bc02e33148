//! How sure it is that what a snapshot lacks does not exist.

use super::contents::Snapshot;
use super::doubt::{Cause, Doubt};
use super::failure::{Failure, Tolerance, summed_up};
use super::read::Unread;
use crate::object::{Filter, Kind, Query, known};
use crate::policy::{Limit, PolicySet};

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
        let widest = match &query.filter {
            Filter::Body(_) | Filter::Mentions(_) => &query.filter,
            _ => &Filter::All,
        };
        let wider = |namespace| self.reads.get(&Query::new(&query.kind, namespace, widest.clone()));
        // Whoever gives -n may well be allowed there what is forbidden across the cluster.
        let is_given = query.namespace.as_ref().is_some_and(|namespace| self.namespaces.contains(namespace));
        let everywhere = wider(None).filter(|outcome| !(is_given && matches!(outcome, Err(it) if it.is_forbidden)));
        let mut coverage = Coverage::NotRead;
        for outcome in [self.reads.get(query), wider(query.namespace.as_deref()), everywhere].into_iter().flatten() {
            match outcome {
                Ok(()) => return Coverage::Complete,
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
        self.doubt_left_by(query, self.coverage(query)).map_or(Ok(()), Err)
    }

    pub fn doubt_left_by(&self, query: &Query, coverage: Coverage) -> Option<Doubt> {
        match coverage {
            Coverage::Complete => None,
            Coverage::Failed(unread) => Some(unread.doubt.clone()),
            Coverage::NotRead if self.namespaces.is_empty() => Some(Cause::NotRead(query.clone()).into()),
            Coverage::NotRead => Some(Cause::OutOfScope(query.clone()).into()),
        }
    }

    pub fn reads(&self) -> impl Iterator<Item = (&Query, &Result<(), Unread>)> {
        self.reads.iter()
    }

    /// The reads that make the run partial.
    pub fn failed_reads(&self) -> impl Iterator<Item = (&Query, &Unread)> {
        self.unread().filter(|(_, unread)| !unread.is_tolerated())
    }

    pub fn tolerated_reads(&self) -> impl Iterator<Item = (&Query, &Unread)> {
        self.unread().filter(|(_, unread)| unread.is_tolerated())
    }

    /// Each read that failed and each item that was malformed, in words. Those with one fault share a line.
    pub fn failures(&self) -> impl Iterator<Item = String> {
        let doubts = Vec::from_iter(self.doubts_from_failures());
        let failures = doubts.iter().filter_map(|(doubt, tolerance)| Some((doubt.failure()?, *tolerance)));
        summed_up(&Vec::from_iter(failures)).into_iter()
    }

    /// The first read that failed, or else the first item that was malformed.
    pub fn first_failure(&self) -> Option<Doubt> {
        self.doubts_from_failures().next().map(|(doubt, _)| doubt)
    }

    pub(super) fn apply_tolerance(&mut self, policies: &PolicySet) {
        let is_for_some_namespaces = !self.namespaces.is_empty();
        for (Query { kind, .. }, outcome) in &mut self.reads {
            let Err(unread) = outcome else { continue };
            let cannot_be_helped = unread.is_forbidden
                && is_for_some_namespaces
                && policies.kinds.beyond_a_namespace_admin.matches(kind)
                && !policies.relies_everywhere_on(kind);
            let is_dormant = policies.kinds.dormant_pod_specs.matches(kind) && !policies.relies_everywhere_on(kind);
            // Under -n a rule for volumes has nothing in scope, so they are read only for their keep marks and the recycle bin.
            let is_out_of_scope = is_for_some_namespaces
                && kind.is(known::VOLUME)
                && policies.limits_keeping_volumes().all(Limit::is_set);
            unread.tolerance = match policies.could_tolerate_unread(kind) || is_dormant || is_out_of_scope {
                _ if cannot_be_helped => Tolerance::Granted,
                true if policies.tolerated_unread.matches(kind) => Tolerance::Granted,
                true => Tolerance::Possible,
                false => Tolerance::Impossible,
            };
        }
    }

    fn unread(&self) -> impl Iterator<Item = (&Query, &Unread)> {
        self.reads().filter_map(|(query, outcome)| Some((query, outcome.as_ref().err()?)))
    }

    fn doubts_from_failures(&self) -> impl Iterator<Item = (Doubt, Tolerance)> {
        let malformed = self.entries.iter().filter(|entry| entry.is_malformed());
        let malformed = malformed.map(|entry| Cause::Failed(Failure::Malformed(entry.object.to_string())).into());
        let reads = self.failed_reads().map(|(_, unread)| (unread.doubt.clone(), unread.tolerance));
        reads.chain(malformed.map(|doubt| (doubt, Tolerance::Impossible)))
    }
}

impl Coverage<'_> {
    /// For a read that only looks for what might object. A tolerated failure never shows that an owner is gone.
    pub fn unless_tolerated(self) -> Self {
        match self {
            Self::Failed(unread) if unread.is_tolerated() => Self::Complete,
            other => other,
        }
    }
}
