//! What became of each object that the plan deletes.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::fmt;

use serde::{Serialize, Serializer};

use crate::plan::Plan;
use crate::printable::Printable;
use crate::snapshot::Id;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fate {
    Deleted,
    /// Accepted. A finalizer, a grace period or Kubernetes' cascade still holds it.
    Terminating,
    Gone,
    DryRun,
    Changed,
    Deferred,
    Failed,
}

pub struct Ledger {
    fates: Vec<Option<Fate>>,
    details: HashMap<Id, Box<str>>,
    /// Owners that must stay because of what happened to something below them.
    blocked: HashMap<Id, (Fate, String)>,
    /// Reads that failed after the first plan was made.
    pub unread: Vec<String>,
}

impl Fate {
    /// This run removed it, or set its removal going.
    pub fn removed(self) -> bool {
        matches!(self, Self::Deleted | Self::Terminating)
    }

    pub fn stays(self) -> bool {
        self >= Self::Changed
    }
}

impl Ledger {
    pub fn new(plan: &Plan) -> Self {
        Self {
            fates: vec![None; plan.snapshot().len()],
            details: HashMap::new(),
            blocked: HashMap::new(),
            unread: Vec::new(),
        }
    }

    /// For a run that was refused.
    pub fn untouched(plan: &Plan) -> Self {
        let mut ledger = Self::new(plan);
        plan.verdicts()
            .filter(|(_, verdict)| verdict.reason.deletes())
            .for_each(|(id, _)| ledger.set(id, Fate::Deferred, ""));
        ledger
    }

    pub fn fate(&self, id: Id) -> Option<Fate> {
        self.fates[id.index()]
    }

    pub fn detail(&self, id: Id) -> Option<&str> {
        self.details.get(&id).map(|detail| &**detail)
    }

    pub(super) fn set(&mut self, id: Id, fate: Fate, detail: impl Into<Box<str>>) {
        self.fates[id.index()] = Some(fate);
        match detail.into() {
            detail if detail.is_empty() => self.details.remove(&id),
            detail => self.details.insert(id, detail),
        };
    }

    /// Sets the fate, and logs the one line for that deletion.
    pub(super) fn settle(&mut self, plan: &Plan, id: Id, result: Fate, detail: String) {
        if let Some(verdict) = plan.verdict(id) {
            let (object, rule) = (plan.snapshot().object(id).to_string(), &plan.policies().collect[verdict.rule].name);
            let (object, rule, reason) = (Printable(&object), Printable(rule), verdict.reason);
            let why = Printable(if detail.is_empty() { &verdict.message } else { &detail });
            match result {
                Fate::Failed => tracing::warn!(%object, %rule, %reason, %result, "{why}"),
                _ => tracing::info!(%object, %rule, %reason, %result, "{why}"),
            }
        }
        self.set(id, result, detail);
    }

    pub(super) fn fail_all(&mut self, plan: &Plan, ids: Vec<Id>, cause: &str) -> Vec<Id> {
        ids.into_iter().for_each(|id| self.settle(plan, id, Fate::Failed, cause.to_owned()));
        Vec::new()
    }

    /// `id` is of `plan`, which is `first` or was made later.
    pub(super) fn block_owners(&mut self, first: &Plan, plan: &Plan, id: Id, fate: Fate, detail: &str) {
        self.block_used(first, plan, id, fate, detail);
        let why = format!("{} below it stays: {detail}", plan.snapshot().object(id).short());
        self.block(first, plan, id, plan.waiting_for(id).collect(), (fate, why));
    }

    /// Holds only what the object uses, or what something that goes with it does.
    pub(super) fn block_used(&mut self, first: &Plan, plan: &Plan, id: Id, fate: Fate, detail: &str) {
        let why = format!(
            "it may still be in use, as {} did not go as planned: {detail}",
            plan.snapshot().object(id).short()
        );
        self.block(first, plan, id, plan.used_by(id).collect(), (fate, why));
    }

    /// Holds `pending`, and all that waits for those, because of `id`.
    fn block(&mut self, first: &Plan, plan: &Plan, id: Id, mut pending: Vec<Id>, (fate, why): (Fate, String)) {
        let mut seen = HashSet::from([id]);
        while let Some(owner) = pending.pop() {
            match original(first, plan, owner).map(|owner| self.blocked.entry(owner)) {
                // A later plan may know of more above it.
                Some(Entry::Occupied(_)) if std::ptr::eq(first, plan) => continue,
                Some(slot) if owner != id => _ = slot.or_insert_with(|| (fate, why.clone())),
                _ => {}
            }
            if seen.insert(owner) {
                pending.extend(plan.waiting_for(owner));
            }
        }
    }

    pub(super) fn blocked(&self, id: Id) -> Option<(Fate, String)> {
        self.blocked.get(&id).cloned()
    }

    /// Gives a fate to all that had no request of its own: it shares its owners'.
    pub(super) fn follow_owners(&mut self, plan: &Plan) {
        let deleted = || plan.snapshot().ids().filter(|id| plan.deletes(*id));
        for (fate, fates) in
            [(Fate::Terminating, &[Fate::Deleted, Fate::Terminating][..]), (Fate::DryRun, &[Fate::DryRun])]
        {
            let done: Vec<_> = deleted().filter(|id| self.fate(*id).is_some_and(|own| fates.contains(&own))).collect();
            for id in plan.followers(done).into_iter().filter(|id| plan.deletes(*id)) {
                if matches!(self.fate(id), None | Some(Fate::Deferred)) {
                    self.settle(plan, id, fate, String::new());
                }
            }
        }
        // Whoever deleted an owner first may have orphaned its dependents.
        let unfollowed = |id| match self.fate(id)? {
            Fate::Gone => Some((id, Fate::Changed, "was already gone")),
            fate => fate.stays().then_some((id, fate, "stays")),
        };
        for (owner, fate, what) in deleted().filter_map(unfollowed).collect::<Vec<_>>() {
            for id in plan.goes_with(owner).into_iter().filter(|id| plan.deletes(*id)) {
                if self.fate(id).is_none() {
                    self.set(id, fate, format!("{} above it {what}", plan.snapshot().object(owner).short()));
                }
            }
        }
    }
}

/// What the first plan, which the ledger speaks of, calls an object of `plan`.
pub(super) fn original(first: &Plan, plan: &Plan, id: Id) -> Option<Id> {
    if std::ptr::eq(first, plan) { Some(id) } else { first.snapshot().counterpart(plan.snapshot().object(id)) }
}

impl fmt::Display for Fate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Deleted => "deleted",
            Self::Terminating => "terminating",
            Self::Gone => "gone",
            Self::DryRun => "dry-run",
            Self::Changed => "changed",
            Self::Deferred => "deferred",
            Self::Failed => "failed",
        })
    }
}

impl Serialize for Fate {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
