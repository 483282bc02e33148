//! One request, with all that must be known to send it.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use crate::object::{Kind, Object, Query, Span};
use crate::plan::{Notice, Patch, Reason, Stamping, UnusedStamping};
use crate::policy::{CollectId, Propagation};
use crate::snapshot::{ByUid, Entry};

/// The requests that carry a plan out. It holds no reference to the plan, and names every object by its UID.
#[derive(Default)]
pub struct Schedule {
    /// The deletes come longest overdue first, and each behind all that it must follow.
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
    /// What Kubernetes removes after it, apart from what has a step before it. A unit's parts are among these.
    pub takes_along: Arc<[Follower]>,
    pub reach: Reach,
    /// The kinds in which a change outside its namespace could veto it, besides those that are cluster-scoped.
    pub kinds_afar: Arc<BTreeSet<Kind>>,
    /// Within a group, the steps of a lower stage go first.
    pub stage: u32,
    /// Steps with one owner have one batch. Sent together, they share the read of that owner.
    pub batch: u32,
}

#[derive(Clone, Debug)]
pub enum Action {
    Delete(Propagation),
    Patch(Arc<Patch>),
}

/// A run has these phases, in this order. No step starts before those of the earlier phases have ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    /// What was seen is recorded first: a notice that outlived its veto would cut the next notice short, and a deleted
    /// pod can no longer show that it used something.
    Upkeep,
    Deletes,
    /// The server checks each new notice, so that none is announced that cannot be stamped. It has no steps of its own.
    Rehearsal,
    /// After the deletes, so that one message can tell of both.
    NewNotices,
    /// Repairs of notices, volumes that leave the recycle bin, and objects that are seen unused for the first time and get no notice yet.
    LaterStamps,
}

/// An object that the plan removes or stamps, as it was when it was judged.
pub struct Planned {
    pub entry: Arc<Entry>,
    /// Why it goes. `None` for one that is stamped, for a part, and for a dependent that was already being deleted.
    pub grounds: Option<Grounds>,
    /// For a claim: its volume, if that goes into the recycle bin first.
    pub volume_to_keep: Option<Box<KeptVolume>>,
}

pub struct KeptVolume {
    pub volume: Arc<Entry>,
    pub rule: CollectId,
    pub period: Span,
}

/// A notice that is about to be given.
pub type NewNotice = (Arc<Planned>, Notice);

pub struct Grounds {
    pub reason: Reason,
    pub rule: CollectId,
    pub message: Arc<str>,
    /// The Helm release that it is a member of, if that goes too.
    pub release: Option<ByUid>,
}

pub struct Follower {
    pub planned: Arc<Planned>,
    /// With several owners, it goes only when these other steps have been done too.
    pub also_needs: Box<[ByUid]>,
    /// Kubernetes would leave it, so the step deletes it itself: the parts in their order, and then the target.
    pub is_a_part: bool,
}

/// Where a change could veto a step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reach {
    /// In its namespace, or among the objects that were listed across the cluster.
    ItsNamespace,
    Anywhere,
}

/// One step, or several that own or use each other. Those go together or not at all, since one that was left behind
/// could lose its link for good. A group with no step is a gate: it ends when all that it must follow has.
pub struct Group {
    pub steps: Range<usize>,
    /// The groups that must wait for this one, and stay if it does. Among deletes, each comes later in the schedule.
    pub followed_by: Box<[(usize, Tie)]>,
}

/// What a later group is to an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tie {
    /// It would take the earlier one along, or leave it with no owner to be found by.
    Owner,
    /// The earlier one, or something that goes with that, refers to it.
    Used,
    /// It shows a use or a deploy, which the earlier one records.
    Evidence,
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

impl Schedule {
    /// Adds a step that waits for none. The groups at these places wait for it.
    pub fn push(&mut self, step: Step, followed_by: Box<[(usize, Tie)]>) {
        self.groups.push(Group { steps: self.steps.len()..self.steps.len() + 1, followed_by });
        self.steps.push(step);
    }
}

impl Phase {
    pub const ALL: [Self; 5] = [Self::Upkeep, Self::Deletes, Self::Rehearsal, Self::NewNotices, Self::LaterStamps];
}

impl Step {
    pub fn patch(&self) -> Option<&Patch> {
        if let Action::Patch(patch) = &self.action { Some(patch) } else { None }
    }

    pub fn phase(&self) -> Phase {
        match self.patch() {
            None => Phase::Deletes,
            Some(patch) if patch.new_notice().is_some() => Phase::NewNotices,
            Some(Patch { notice: Some(Stamping::Mend(_)), .. } | Patch { leaves_the_bin: true, .. }) => {
                Phase::LaterStamps
            }
            Some(Patch { notice: None, unused: Some(UnusedStamping::Start(_)), .. }) => Phase::LaterStamps,
            Some(_) => Phase::Upkeep,
        }
    }

    /// Such a step needs no fresh facts, and no later plan drops it.
    pub fn only_records(&self) -> bool {
        self.patch().is_some_and(Patch::only_records)
    }

    /// `cannot delete pods`, to be followed by a cause.
    pub fn cannot(&self) -> String {
        let verb = if self.patch().is_some() { "patch" } else { "delete" };
        format!("cannot {verb} {}", self.target.object().stored().kind.resource_name())
    }

    /// The target of a delete, and what it takes along.
    pub fn all_that_goes(&self) -> impl Iterator<Item = &Arc<Planned>> {
        let target = self.patch().is_none().then_some(&self.target);
        target.into_iter().chain(self.takes_along.iter().map(|follower| &follower.planned))
    }
}
