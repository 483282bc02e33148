//! The guards again, written naively over the generated model and sharing no code with the planner.

use std::collections::BTreeSet;

use super::cluster::{Phase, Thing};
use super::rules::{Collect, Rules};

pub struct Oracle<'a> {
    pub things: &'a [Thing],
    pub rules: &'a Rules,
}

fn reach(start: Vec<usize>, next: impl Fn(usize) -> Vec<usize>) -> BTreeSet<usize> {
    let (mut seen, mut stack) = (BTreeSet::new(), start);
    while let Some(index) = stack.pop() {
        if seen.insert(index) {
            stack.extend(next(index));
        }
    }
    seen
}

impl Oracle<'_> {
    fn existing(&self) -> impl Iterator<Item = usize> {
        (0..self.things.len()).filter(|index| self.things[*index].exists)
    }

    /// References are followed through runs only.
    fn above(&self, index: usize) -> impl Iterator<Item = &Thing> {
        let through_runs = |index: usize| {
            let thing = &self.things[index];
            if thing.exists && thing.phase.is_some() { thing.owners.clone() } else { Vec::new() }
        };
        reach(self.things[index].owners.clone(), through_runs).into_iter().map(|index| &self.things[index])
    }

    /// As far as the cascade check is promised to see.
    pub fn below(&self, index: usize) -> BTreeSet<usize> {
        let owner = &self.things[index];
        if owner.kind == "Namespace" {
            return self
                .existing()
                .filter(|other| *other != index && self.things[*other].namespace == owner.namespace)
                .collect();
        }
        let always_seen = |thing: &Thing| {
            ["Pod", "Job", "PersistentVolumeClaim"].contains(&thing.kind) || self.rules.name_kind(thing.kind)
        };
        let is_between = |index: usize| {
            let thing = &self.things[index];
            (thing.phase.is_some() || thing.api_version() == "apps/v1")
                && self
                    .existing()
                    .any(|child| always_seen(&self.things[child]) && self.things[child].owners.contains(&index))
        };
        let seen = |index: &usize| always_seen(&self.things[*index]) || is_between(*index);
        let children =
            |index| self.existing().filter(seen).filter(|child| self.things[*child].owners.contains(&index)).collect();
        reach(children(index), children)
    }

    fn marked(&self, index: usize) -> bool {
        let thing = &self.things[index];
        let namespace_marked =
            self.things.iter().any(|other| other.kind == "Namespace" && other.name == thing.namespace && other.keep);
        thing.keep
            || namespace_marked
            || self.above(index).any(|owner| owner.exists && owner.phase.is_some() && owner.keep)
    }

    fn preserved(&self, index: usize, by: &Collect) -> bool {
        let mut rules = self.rules.preserve.iter().filter(|rule| !(rule.yields && by.is_threshold()));
        rules.any(|rule| rule.surely_keeps(&self.things[index], self.things))
    }

    fn users(&self, index: usize) -> Vec<usize> {
        let used = &self.things[index];
        let uses = |user: &Thing| match (user.kind, user.phase) {
            ("Pod", Some(Phase::Running)) if used.kind == "Service" => {
                user.namespace == used.namespace && user.app == used.app
            }
            ("Pod" | "Job", Some(Phase::Running)) | ("Deployment", _) => user.mounts == Some(index),
            _ => false,
        };
        self.existing().filter(|user| uses(&self.things[*user])).collect()
    }

    /// The guards that hold the object itself against the rule.
    pub fn vetoes(&self, index: usize, rule: &Collect) -> Vec<&'static str> {
        let thing = &self.things[index];
        let guards = [
            ("Terminating", thing.terminating),
            ("MarkedKeep", self.marked(index)),
            ("Preserved", self.preserved(index, rule)),
            ("SystemNamespace", thing.namespace == "kube-system"),
            ("Active", thing.phase == Some(Phase::Running)),
            ("ActiveOwner", self.above(index).any(|owner| owner.exists && owner.phase == Some(Phase::Running))),
            ("UnknownOwner", self.above(index).any(|owner| owner.phase.is_none() && owner.api_version() != "apps/v1")),
            ("InUse", !self.users(index).is_empty()),
            ("GitOps", thing.tracked && thing.owners.is_empty()),
        ];
        guards
            .into_iter()
            .filter(|(guard, holds)| *holds && !rule.ignores.contains(guard))
            .map(|(guard, _)| guard)
            .collect()
    }

    /// What must not be lost, and would be at risk if the rule deleted the object.
    pub fn at_risk(&self, index: usize, rule: &Collect) -> Vec<usize> {
        let thing = &self.things[index];
        if (rule.orphans || thing.orphan_finalizer) && thing.kind != "Namespace" {
            return Vec::new();
        }
        let (below, heeds) = (self.below(index), |guard| !rule.ignores.contains(&guard));
        let must_stay = |other: &usize| {
            self.marked(*other)
                || self.preserved(*other, rule)
                || (heeds("Active") && self.things[*other].phase == Some(Phase::Running))
                || (heeds("InUse")
                    && self.users(*other).iter().any(|user| *user != index && !self.is_under(*user, index)))
        };
        below.iter().copied().filter(must_stay).collect()
    }

    fn is_under(&self, index: usize, owner: usize) -> bool {
        let inside =
            self.things[owner].kind == "Namespace" && self.things[owner].namespace == self.things[index].namespace;
        inside || reach(vec![index], |index| self.things[index].owners.clone()).contains(&owner)
    }
}
