//! Thresholds: while too many have finished, take the one that finished longest ago.

use std::collections::HashMap;

use super::graph::closure;
use super::guards::{Hold, Leaving, Strength};
use super::{Plan, Reason, Timing, Verdict, groups, timers};
use crate::object::{Finish, Time};
use crate::policy::{Guard, Threshold};
use crate::snapshot::{Doubt, Id, Target};

/// What one threshold counted.
pub struct Count {
    pub rule: usize,
    pub max: usize,
    pub target: usize,
    /// The finished objects that match and are not terminating, whether or not they go.
    pub groups: Vec<Vec<Id>>,
}

/// One threshold at work.
struct Pass<'t> {
    rule: usize,
    threshold: &'t Threshold,
    /// Only for the groups that are over the target.
    group_of: HashMap<Id, usize>,
    left: Vec<usize>,
    before: Vec<usize>,
}

impl Plan<'_> {
    pub(super) fn apply_thresholds(&mut self) {
        let rules = self.policies().collect.iter().enumerate();
        let mut thresholds: Vec<_> =
            rules.filter_map(|(index, rule)| Some((index, rule.trigger.threshold()?))).collect();
        thresholds.sort_by_key(|(index, threshold)| (threshold.per.is_empty(), *index));
        let mut members = HashMap::<_, Vec<_>>::new();
        for id in self.snapshot().ids().filter(|id| !self.world.object(*id).terminating) {
            let Some(finish) = self.world.object(id).state.finish() else { continue };
            for (target, doubt) in self.world.matches(id) {
                if let (Target::Collect(rule), None) = (target, doubt)
                    && self.policies().collect[rule].trigger.threshold().is_some()
                {
                    members.entry(rule).or_default().push((finish, id));
                }
            }
        }
        for (rule, threshold) in thresholds {
            self.apply_threshold(rule, threshold, members.remove(&rule).unwrap_or_default());
        }
    }

    fn apply_threshold(&mut self, rule: usize, threshold: &Threshold, mut members: Vec<(Finish, Id)>) {
        let snapshot = self.snapshot();
        members.sort_unstable_by_key(|(finish, id)| {
            (finish.at, snapshot.object(*id).namespace(), &snapshot.object(*id).name, *id)
        });
        let groups = groups::split(&self.world, members.iter().map(|(_, id)| *id), &threshold.per);
        let left: Vec<_> =
            groups.iter().map(|group| group.iter().filter(|id| !self.discounted.goes(**id)).count()).collect();
        let crowded = groups.iter().enumerate().filter(|(index, _)| left[*index] > threshold.target);
        let group_of = crowded.flat_map(|(index, group)| group.iter().map(move |id| (*id, index))).collect();
        let mut pass = Pass { rule, threshold, group_of, before: left.clone(), left };
        for last_resort in [false, true] {
            for &(finish, id) in &members {
                let needed = pass.group_of.get(&id).is_some_and(|group| pass.left[*group] > threshold.target);
                if needed && !self.discounted.goes(id) {
                    self.consider(&mut pass, id, finish, last_resort);
                }
            }
        }
        self.counts.push(Count { rule, max: threshold.max, target: threshold.target, groups });
    }

    fn consider(&mut self, pass: &mut Pass, id: Id, finish: Finish, last_resort: bool) {
        let (now, due) = (self.world.now, finish.at.plus(pass.threshold.min_age));
        if !due.reached(now) {
            let message =
                format!("{}; the threshold waits for minAge {}", finish.describe(now), pass.threshold.min_age);
            if self.verdict(id).is_none_or(|verdict| !matches!(verdict.reason, Reason::Held(_))) {
                self.verdicts[id.index()] = Some(Verdict::new(Reason::NotDue, pass.rule, due.time(), message));
            }
            return;
        }
        if !last_resort {
            self.wanted[pass.rule].push(id);
        }
        let mut holds = self.holds_against_a_threshold(id, pass.rule);
        holds.extend(self.doubt_about_timers(id).map(|doubt| Hold::new(Guard::Undetermined, &*doubt)));
        let yields = |hold: &Hold| {
            hold.strength == Strength::Yields
                && last_resort
                && (hold.guard != Guard::Cascade || self.preserved_below_all_go(id))
        };
        // An object that only a doubt holds counts as taken, so that a failed read never costs a newer one.
        let counts_as_taken = holds.iter().all(|hold| hold.is_doubtful() || yields(hold));
        holds.retain(|hold| !(counts_as_taken && yields(hold)));
        let going = [(id, self.world.cascades(id, pass.rule))];
        match holds.first() {
            Some(hold) => self.verdicts[id.index()] = Some(hold.verdict(pass.rule, due.time())),
            None => self.take(pass, going, finish, due.time()),
        }
        if counts_as_taken {
            let followers = self.discounted.remove(&self.world.graph, &going);
            for gone in followers.into_iter().map(|(id, _)| id).chain([id]) {
                if let Some(group) = pass.group_of.get(&gone) {
                    pass.left[*group] -= 1;
                }
            }
        }
    }

    fn take(&mut self, pass: &Pass, going: [(Id, bool); 1], finish: Finish, due: Option<Time>) {
        let [(id, _)] = going;
        let count = pass.group_of.get(&id).map_or(0, |group| pass.before[*group]);
        let message = format!(
            "{}; among the oldest of {count}, where {} may stay",
            finish.describe(self.world.now),
            pass.threshold.target
        );
        self.verdicts[id.index()] = Some(Verdict::new(Reason::OverThreshold, pass.rule, due, message));
        self.remove(&going);
    }

    /// A user that might have gone if every read had worked holds only as a doubt does.
    fn holds_against_a_threshold(&self, id: Id, rule: usize) -> Vec<Hold> {
        let mut holds = self.holds_now(id, rule, &[]);
        if holds.iter().any(|hold| matches!(hold.guard, Guard::InUse | Guard::Cascade)) {
            let might_go = |user| self.discounted.goes(user);
            let certain = self.guards.holds(&self.world, id, rule, &[], Leaving::These(&might_go));
            for hold in &mut holds {
                let same = certain.iter().find(|other| other.guard == hold.guard);
                hold.strength = same.map_or(Strength::Doubtful, |other| other.strength);
            }
        }
        holds
    }

    fn doubt_about_timers(&self, id: Id) -> Option<Doubt> {
        self.timings(id).into_iter().find_map(|(_, timing)| match timing {
            Timing::Unknown(doubt) | Timing::Untimed(doubt) => Some(doubt),
            Timing::Applies(timer) => timers::held_back_by_mark(&self.world, id, &timer).err(),
            _ => None,
        })
    }

    /// A preserved dependent yields to a threshold that takes it, not to one that takes its owner.
    fn preserved_below_all_go(&self, id: Id) -> bool {
        let graph = &self.world.graph;
        let preserved = |below: &Id| *below != id && self.guards.own.preserved.by(*below).is_some();
        closure([id], |id| graph.below(id)).into_iter().filter(preserved).all(|below| self.removal.goes(below))
    }
}
