//! `keepVolumeFor`: which volumes go into the recycle bin before their claims go, and which come out.

use crate::object::storage::{ReclaimPolicy, VolumePhase, VolumeState};
use crate::object::{Filter, Kind, Object, Query, Span, known};
use crate::plan::{Plan, guards};
use crate::policy::CollectId;
use crate::snapshot::Id;

#[derive(Clone, Copy)]
pub struct VolumeToKeep {
    pub volume: Id,
    pub rule: CollectId,
    pub period: Span,
}

/// Whether the claim's going would free this volume's disk, or has been prepared for already.
pub fn is_for_the_bin(volume: &Object, claim: &Object) -> bool {
    volume.idle_facts().volume.as_ref().is_some_and(|state| {
        state.claim_ref.means(claim.namespace(), &claim.name, &claim.uid)
            && (state.reclaim_policy == ReclaimPolicy::Delete || volume.stamps().in_the_bin.is_some())
    })
}

impl Plan<'_> {
    /// For a claim that goes: by the longest of its own rule and the rules of what takes it along.
    fn period_to_keep_its_volume(&self, claim: Id) -> Option<(Span, CollectId)> {
        self.facts.object(claim).usage.volume.as_ref().filter(|_| self.solution.removal.goes(claim))?;
        let rules = self
            .carriers(claim)
            .chain([claim])
            .filter_map(|id| Some(self.verdict(id).filter(|it| it.deletes())?.rule()));
        rules.filter_map(|rule| Some((self.policies().collect[rule].keeps_volume_for?, rule))).max()
    }

    pub fn volume_to_keep(&self, claim: Id) -> Option<VolumeToKeep> {
        let (period, rule) = self.period_to_keep_its_volume(claim)?;
        let volume = self
            .facts
            .volume_of(claim)
            .filter(|it| is_for_the_bin(self.facts.object(*it), self.facts.object(claim)))?;
        Some(VolumeToKeep { volume, rule, period })
    }

    pub fn frees_its_disk(&self, volume: Id) -> bool {
        self.state_in_the_bin(volume).is_some_and(|it| matches!(it.phase, VolumePhase::Released(_)))
            && self.leaves_the_bin(volume)
    }

    /// The namespace of its claim, if the volume may leave the bin now. It is in scope where that namespace is.
    pub(in crate::plan) fn namespace_that_may_release(&self, volume: Id) -> Option<&str> {
        let state = self.state_in_the_bin(volume)?;
        let namespace = &state.claim_ref.namespace;
        let is_in_scope = self.snapshot().namespaces_in_scope().is_none_or(|names| names.contains(namespace))
            && self.policies().keeps_volumes_in(namespace);
        let is_kept = guards::keep_mark(&self.facts, volume).is_some() || self.facts.preserved.by(volume).is_some();
        (is_in_scope && !is_kept && (state.phase == VolumePhase::Bound || self.has_served_its_time(volume)))
            .then_some(namespace)
    }

    /// The read of the claim that the volume is bound to, or was.
    pub(in crate::plan) fn read_of_its_claim(&self, volume: Id) -> Option<Query> {
        let claim = &self.state_in_the_bin(volume)?.claim_ref;
        Some(Query::new(&Kind::of(known::CLAIM), Some(&claim.namespace), Filter::Name(claim.name.clone())))
            .filter(|_| !claim.name.is_empty())
    }

    pub(super) fn leaves_the_bin(&self, volume: Id) -> bool {
        let snapshot = self.snapshot();
        let (Some(state), Some(namespace)) = (self.state_in_the_bin(volume), self.namespace_that_may_release(volume))
        else {
            return false;
        };
        if self.is_itself_in_doubt(volume)
            || self.facts.halted.contains_key(namespace)
            || self.read_of_its_claim(volume).is_some_and(|it| snapshot.certain_of(&it).is_err())
        {
            return false;
        }
        let claim = snapshot.find(&Kind::of(known::CLAIM), Some(namespace), &state.claim_ref.name);
        match (state.phase, claim.filter(|claim| self.facts.volume_of(*claim) == Some(volume))) {
            (VolumePhase::Bound, claim) => claim.is_some_and(|claim| self.is_there_to_stay(claim, volume)),
            // A claim that names it is being restored.
            (_, claim) => claim.is_none(),
        }
    }

    /// A run was killed, or a restore was, or the claim was needed after all. Kubernetes removes a claim some time after its
    /// owner or its Namespace, and the disk must not be lost in between.
    fn is_there_to_stay(&self, id: Id, volume: Id) -> bool {
        let claim = self.facts.object(id);
        let Some(stay) = &self.facts.object(volume).stamps().in_the_bin else { return false };
        let has_a_home = matches!(self.facts.namespace_of(claim), Ok(Some(it)) if !self.facts.object(*it).terminating);
        let is_not_going_along = claim.owners.is_empty() || claim.created > Some(stay.since);
        let is_judged_here = self.policies().has_loaded(&stay.by, claim.namespace())
            && !self.verdict(id).is_some_and(|it| it.is_undetermined());
        is_for_the_bin(self.facts.object(volume), claim)
            && has_a_home
            && !claim.terminating
            && !self.solution.removal.goes(id)
            && (self.has_served_its_time(volume) || (is_not_going_along && is_judged_here))
    }

    /// A finalizer can hold a claim for long, so the time also counts from the volume's release.
    fn has_served_its_time(&self, volume: Id) -> bool {
        let released = match self.state_in_the_bin(volume).map(|state| state.phase) {
            Some(VolumePhase::Released(time)) => time,
            _ => None,
        };
        let stay = self.facts.object(volume).stamps().in_the_bin.as_ref();
        stay.is_some_and(|stay| {
            released
                .map_or(stay.since, |it| it.max(stay.since))
                .plus(stay.until.since(stay.since))
                .reached(self.facts.now)
        })
    }

    fn state_in_the_bin(&self, volume: Id) -> Option<&VolumeState> {
        let volume = self.facts.object(volume);
        volume.idle_facts().volume.as_ref().filter(|_| volume.stamps().in_the_bin.is_some() && !volume.terminating)
    }
}
