//! One request, with all that must be known to send it.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use crate::object::{Kind, Object, Query};
use crate::plan::Reason;
use crate::policy::Propagation;
use crate::snapshot::{ByUid, Entry};

/// The requests that carry a plan out. It holds no reference to the plan, and names every object by its UID.
#[derive(Default)]
pub struct Schedule {
    /// Longest overdue first, and each behind all that it must follow.
    pub steps: Vec<Step>,
    /// They divide the steps, in their order.
    pub groups: Vec<Group>,
}

#[derive(Clone)]
pub struct Step {
    /// Its precondition is that the object still has the facts of this entry.
    pub target: Arc<Planned>,
    pub action: Action,
    /// What to read again just before the request. If the facts have changed, the step must be judged again.
    pub premises: Arc<[Query]>,
    /// What Kubernetes removes after it, apart from what has a step before it. For a Helm release, these are its older
    /// records, which the step deletes itself.
    pub takes_along: Arc<[Follower]>,
    pub reach: Reach,
    /// The kinds in which a change outside its namespace could veto it, besides those that are cluster-scoped.
    pub kinds_afar: Arc<BTreeSet<Kind>>,
    /// Within a group, the steps of a lower stage go first.
    pub stage: u32,
    /// Steps with one owner have one batch. Sent together, they share the read of that owner.
    pub batch: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Delete(Propagation),
}

/// An object that the plan removes, as it was when it was judged.
pub struct Planned {
    pub entry: Arc<Entry>,
    /// `None` for a dependent that was already being deleted.
    pub grounds: Option<Grounds>,
}

pub struct Grounds {
    pub reason: Reason,
    /// The index of the collect rule.
    pub rule: usize,
    pub message: Arc<str>,
    /// The Helm release that it is a member of, if that goes too.
    pub release: Option<ByUid>,
}

pub struct Follower {
    pub planned: Arc<Planned>,
    /// With several owners, it goes only when these other steps have been done too.
    pub also_needs: Box<[ByUid]>,
}

/// Where a change could veto a step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reach {
    /// In its namespace, or among the objects that were listed across the cluster.
    ItsNamespace,
    Anywhere,
}

/// One step, or several that own or use each other. Those go together or not at all, since one that was left behind
/// could lose its link for good.
pub struct Group {
    pub steps: Range<usize>,
    /// The groups that must wait for this one, and stay if it does. Each comes later in the schedule.
    pub followed_by: Box<[(usize, Tie)]>,
}

/// What a later group is to an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tie {
    /// It would take the earlier one along, or leave it with no owner to be found by.
    Owner,
    /// The earlier one, or something that goes with that, refers to it.
    Used,
}

impl Planned {
    pub fn object(&self) -> &Object {
        &self.entry.object
    }

    pub fn uid(&self) -> &str {
        &self.object().uid
    }

    pub fn key(&self) -> ByUid {
        ByUid(self.entry.clone())
    }
}

impl Step {
    /// The target, and what it takes along.
    pub fn all_that_goes(&self) -> impl Iterator<Item = &Arc<Planned>> {
        [&self.target].into_iter().chain(self.takes_along.iter().map(|follower| &follower.planned))
    }
}
