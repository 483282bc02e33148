//! A finished plan, and what it says of each object and each rule.

use super::facts::{Facts, Removal};
use super::guards::Guards;
use super::verdicts::Verdicts;
use super::{Assumptions, Verdict, solve};
use crate::policy::{CollectId, PolicySet};
use crate::snapshot::{Id, Snapshot};

/// The verdicts on one snapshot under one set of policies. Nothing changes it, and its ids are that snapshot's.
pub struct Plan<'a> {
    pub(super) facts: Facts<'a>,
    pub(super) guards: Guards,
    pub(super) solution: Solution,
}

/// What the solver has worked out.
#[derive(Default)]
pub(super) struct Solution {
    pub verdicts: Verdicts,
    pub removal: Removal,
    /// By collect rule.
    pub tallies: Vec<Tally>,
    pub counts: Vec<Count>,
    /// The objects that further reads may let go, each with the rule that would take it.
    pub unsettled: Vec<(Id, CollectId)>,
}

#[derive(Clone, Default)]
pub(super) struct Tally {
    pub matched: usize,
    /// What the rule would take if nothing were in its way.
    pub due: Vec<Id>,
}

/// What one threshold counted.
pub struct Count {
    pub rule: CollectId,
    pub max: usize,
    pub target: usize,
    /// The finished objects that match and are not terminating, whether or not they go.
    pub groups: Vec<Vec<Id>>,
}

impl<'a> Plan<'a> {
    pub fn make(snapshot: &'a Snapshot, policies: &'a PolicySet) -> Self {
        Self::assuming(Assumptions::default(), snapshot, policies)
    }

    pub fn assuming(assumptions: Assumptions, snapshot: &'a Snapshot, policies: &'a PolicySet) -> Self {
        solve::plan(snapshot, policies, assumptions)
    }

    pub fn snapshot(&self) -> &'a Snapshot {
        self.facts.snapshot
    }

    pub fn policies(&self) -> &'a PolicySet {
        self.facts.policies
    }

    /// `None` when no collect rule matched the object, and it does not go with an owner.
    pub fn verdict(&self, id: Id) -> Option<&Verdict> {
        self.solution.verdicts.get(id)
    }

    pub fn verdicts(&self) -> impl Iterator<Item = (Id, &Verdict)> {
        self.snapshot().ids().filter_map(|id| Some((id, self.verdict(id)?)))
    }

    pub fn deletes(&self, id: Id) -> bool {
        self.verdict(id).is_some_and(Verdict::deletes)
    }

    /// How many objects the rule matched.
    pub fn matched_by(&self, rule: CollectId) -> usize {
        self.solution.tallies[rule.index()].matched
    }

    pub fn threshold_counts(&self) -> &[Count] {
        &self.solution.counts
    }
}
