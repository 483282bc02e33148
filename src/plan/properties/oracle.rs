//! The guards again, written naively over the generated model.

use std::collections::BTreeSet;

use super::kubernetes::{self, Delete, reach};
use super::own_ttl::Form;
use super::references::Way;
use super::rules::{Collect, Rules};
use super::thing::{STANDING, Thing};

#[derive(Clone, Copy)]
pub struct Oracle<'a> {
    pub things: &'a [Thing],
    pub rules: &'a Rules,
}

/// One object's need of another.
#[derive(Clone, Copy, Debug)]
pub struct Need {
    pub user: usize,
    pub used: usize,
    pub how: How,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum How {
    Refers(Way),
    Mentions(Way),
    /// The user is a ServiceAccount, and is named by its token.
    HasToken,
    /// The user is a live pod, and the Service selects it.
    IsSelected,
}

impl How {
    pub fn guard(self) -> &'static str {
        if let Self::Mentions(_) = self { "Mentioned" } else { "InUse" }
    }
}

impl Oracle<'_> {
    /// Its owners, and theirs as far as they are runs.
    pub fn above(&self, index: usize) -> BTreeSet<usize> {
        let through_runs = |index: usize| {
            let thing = &self.things[index];
            if thing.exists && thing.phase.is_some() { thing.owners.clone() } else { Vec::new() }
        };
        reach(self.things[index].owners.clone(), through_runs)
    }

    pub fn runs_above(&self, index: usize) -> impl Iterator<Item = &Thing> {
        self.above(index).into_iter().map(|it| &self.things[it]).filter(|it| it.exists && it.phase.is_some())
    }

    pub fn is_marked(&self, index: usize) -> bool {
        let thing = &self.things[index];
        let namespace_marked =
            self.things.iter().any(|other| other.kind == "Namespace" && other.name == thing.namespace && other.keep);
        let volume = thing.uses.filter(|it| it.way == Way::IsBoundTo).map(|it| &self.things[it.target]);
        thing.keep
            || namespace_marked
            || volume.is_some_and(|volume| volume.exists && volume.keep)
            || self.runs_above(index).any(|run| run.keep)
    }

    fn is_preserved(&self, index: usize, against: &Collect) -> bool {
        let mut rules = self.rules.preserve.iter().filter(|rule| !(rule.yields && against.is_threshold()));
        rules.any(|rule| rule.surely_keeps(&self.things[index], self.things))
    }

    /// The form in which the object, or a run above it, asks for a time that has not come.
    pub fn asks_for_longer(&self, index: usize) -> Option<Form> {
        let mut askers = [&self.things[index]].into_iter().chain(self.runs_above(index));
        askers.find_map(|thing| Some(thing.own_ttl.filter(|ttl| ttl.is_ahead(thing))?.form))
    }

    /// Every need that holds the object while its user stays.
    pub fn needs_of(&self, used: usize) -> Vec<Need> {
        let users = (0..self.things.len()).filter(|user| *user != used && self.things[*user].exists);
        let ways = |user| self.how_it_holds(user, used).into_iter().chain(self.how_it_mentions(user, used));
        users.flat_map(|user| ways(user).map(move |how| Need { user, used, how })).collect()
    }

    /// It has no mark and has an owner left, and all that it has left have finished.
    fn is_left_over(&self, thing: &Thing) -> bool {
        let is_gone = |owner: &&Thing| !owner.exists && owner.phase.is_some();
        let left = Vec::from_iter(thing.owners.iter().map(|owner| &self.things[*owner]).filter(|it| !is_gone(it)));
        !thing.keep && !left.is_empty() && left.iter().all(|owner| owner.phase.is_some() && !owner.is_running())
    }

    fn how_it_mentions(&self, user_index: usize, used_index: usize) -> Option<How> {
        let user = &self.things[user_index];
        let used = &self.things[used_index];
        let way = user.uses.filter(|it| it.target == used_index)?.way;
        let has_finished = user.phase.is_some() && !user.is_running();
        let reaches_it =
            if user.namespace == used.namespace { !self.is_left_over(user) } else { used.owners.is_empty() };
        ((way.is_only_a_mention() || way.is_declared()) && !has_finished && reaches_it).then_some(How::Mentions(way))
    }

    fn how_it_holds(&self, user_index: usize, used_index: usize) -> Option<How> {
        let user = &self.things[user_index];
        let used = &self.things[used_index];
        let existing = |owners: &[usize]| Vec::from_iter(owners.iter().copied().filter(|it| self.things[*it].exists));
        let above = reach(existing(&used.owners), |index| existing(&self.things[index].owners));
        let is_of_the_same_work = existing(&user.owners).iter().all(|it| *it == used_index || above.contains(it));
        let is_in_reach = used.owners.is_empty()
            || (user.namespace == used.namespace && !(self.is_left_over(user) && is_of_the_same_work));
        let holds = |way: Way| match (user.kind, way) {
            _ if way.is_only_a_mention() => false,
            ("Pod", Way::MountsClaim) => user.is_running() || user.scheduled,
            ("Pod", Way::RunsAs) => user.is_running() && !user.terminating,
            ("Pod" | "Job", _) => user.is_running(),
            _ if way.is_declared() => self.rules.declares_references,
            _ => way.is_in_a_pod_spec() || is_in_reach,
        };
        let refers = user.uses.filter(|it| it.target == used_index && holds(it.way)).map(|it| How::Refers(it.way));
        let has_token = is_in_reach && used.uses.is_some_and(|it| it.way == Way::IsTokenOf && it.target == user_index);
        let is_selected = (user.kind, used.kind) == ("Pod", "Service")
            && user.is_running()
            && (user.namespace, user.app) == (used.namespace, used.app);
        refers.or(has_token.then_some(How::HasToken)).or(is_selected.then_some(How::IsSelected))
    }

    /// Such a volume is in use even if its claim goes in the same plan.
    fn is_bound(&self, index: usize) -> bool {
        let binds = |claim: &Thing| claim.uses.is_some_and(|it| it.way == Way::IsBoundTo && it.target == index);
        self.things.iter().any(|claim| claim.exists && binds(claim))
    }

    /// The guards that hold the object itself against the rule, whatever else goes.
    pub fn vetoes(&self, index: usize, rule: &Collect) -> Vec<&'static str> {
        let thing = &self.things[index];
        let has_no_lifecycle = |owner: &Thing| owner.phase.is_none() && !STANDING.contains(&owner.kind);
        let guards = [
            ("Terminating", thing.terminating),
            ("MarkedKeep", self.is_marked(index)),
            ("Preserved", self.is_preserved(index, rule)),
            ("SystemNamespace", thing.namespace == "kube-system"),
            ("Active", thing.is_running()),
            ("ActiveOwner", self.runs_above(index).any(Thing::is_running)),
            ("UnknownOwner", self.above(index).iter().any(|owner| has_no_lifecycle(&self.things[*owner]))),
            ("InUse", self.is_bound(index) || self.needs_of(index).iter().any(|need| need.how == How::IsSelected)),
            ("GitOps", thing.sign.is_some_and(|sign| sign.holds(thing))),
        ];
        guards.into_iter().filter(|(guard, holds)| *holds && rule.heeds(guard)).map(|(guard, _)| guard).collect()
    }

    /// What the rule's delete of the object could take along, of any kind and through any kind.
    pub fn taken_along(&self, target: usize, rule: &Collect) -> BTreeSet<usize> {
        let cascades = Delete { target, orphans: rule.orphans }.cascades(self.things);
        if cascades { kubernetes::below(self.things, target) } else { BTreeSet::new() }
    }

    /// What is marked, preserved or unfinished, and would be at risk if the rule deleted the object.
    pub fn at_risk(&self, index: usize, rule: &Collect) -> Vec<usize> {
        let must_stay = |other: &usize| {
            let thing = &self.things[*other];
            self.is_marked(*other)
                || self.is_preserved(*other, rule)
                || thing.namespace == "kube-system"
                || (rule.heeds("Active") && thing.is_running())
        };
        self.taken_along(index, rule).into_iter().filter(must_stay).collect()
    }

    /// The needs whose users must go too, if the rule is to delete the object.
    pub fn needs_at_stake(&self, index: usize, rule: &Collect) -> Vec<Need> {
        let lost = self.taken_along(index, rule).into_iter().chain([index]);
        lost.flat_map(|used| self.needs_of(used)).filter(|need| rule.heeds(need.how.guard())).collect()
    }

    /// Whether anything but a user could make the object hold an owner.
    pub fn may_have_to_stay(&self, index: usize) -> bool {
        let thing = &self.things[index];
        self.is_marked(index)
            || thing.is_running()
            || self.is_bound(index)
            || thing.namespace == "kube-system"
            || self.rules.preserve.iter().any(|rule| rule.matches(thing))
    }
}
