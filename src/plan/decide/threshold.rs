//! Thresholds: while too many have finished, take the one that finished longest ago.
//!
//! With `fairAcross`, that is the oldest in the namespace that has the most.

use std::collections::HashMap;

use super::graph::closure;
use super::guards::{Leaving, Strength, Veto};
use super::linked_owners::LinkedOwners;
use super::plan::{Count, Plan};
use super::queues::Queues;
use super::timing::Timing;
use super::verdict::{Excess, Verdict, WhyDeleted, WhyKept, Youth};
use super::{expiry_marks, groups};
use crate::object::{Finish, Time};
use crate::policy::{FairAcross, Guard, Per, Threshold};
use crate::snapshot::{Doubt, Id, Target};

/// One threshold at work, trimming its groups down to the target.
struct Trim<'t> {
    rule: usize,
    threshold: &'t Threshold,
    /// Only for the groups that are over the target.
    group_of: HashMap<Id, usize>,
    left: Vec<usize>,
    before: Vec<usize>,
    queues: Queues,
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
        // `--lean` narrows a reading only while such a threshold is at rest. The oldest may be in a namespace left out.
        let sees_all = snapshot.narrowing.is_none() || !Per::spans_namespaces(&threshold.per);
        let crowded = groups.iter().enumerate().filter(|(index, _)| sees_all && left[*index] > threshold.target);
        let group_of: HashMap<_, _> =
            crowded.flat_map(|(index, group)| group.iter().map(move |id| (*id, index))).collect();
        let share =
            |id| (threshold.fair_across == Some(FairAcross::Namespace)).then(|| snapshot.object(id).namespace());
        let counted = members.iter().filter(|(_, id)| !self.discounted.goes(*id));
        let queues =
            Queues::new(counted.filter_map(|&(finish, id)| Some(((*group_of.get(&id)?, share(id)), finish, id))));
        let mut trim = Trim { rule, threshold, group_of, before: left.clone(), left, queues };
        for last_resort in [false, true] {
            trim.queues.rewind();
            while let Some((finish, id)) = trim.queues.take_turn() {
                let needed = trim.group_of.get(&id).is_some_and(|group| trim.left[*group] > threshold.target);
                if needed && !self.discounted.goes(id) {
                    self.consider(&mut trim, id, finish, last_resort);
                }
            }
        }
        self.counts.push(Count { rule, max: threshold.max, target: threshold.target, groups });
    }

    fn consider(&mut self, trim: &mut Trim, id: Id, finish: Finish, last_resort: bool) {
        let now = self.world.now;
        let due = finish.at.plus(trim.threshold.min_age);
        if !due.reached(now) {
            if self.verdict(id).and_then(Verdict::hold).is_none() {
                let why = WhyKept::TooYoung(Box::new(Youth { finish, min_age: trim.threshold.min_age }));
                self.verdicts[id.index()] = Some(Verdict::keep(why, trim.rule, due.time()));
            }
            return;
        }
        if !last_resort {
            self.wanted[trim.rule].push(id);
        }
        let mut vetoes = self.vetoes_against_a_threshold(id, trim.rule);
        vetoes.extend(self.doubt_about_timers(id).map(Veto::undetermined));
        let yields = |veto: &Veto| {
            veto.strength == Strength::Yields
                && last_resort
                && (veto.hold.guard() != Guard::Cascade || self.preserved_below_all_go(id))
        };
        // An object that only a doubt holds counts as taken, so that a failed read never costs a newer one.
        let counts_as_taken = vetoes.iter().all(|veto| veto.is_doubtful() || yields(veto));
        match vetoes.into_iter().find(|veto| !(counts_as_taken && yields(veto))) {
            Some(veto) => {
                self.verdicts[id.index()] = Some(Verdict::keep(WhyKept::Held(veto.hold), trim.rule, due.time()))
            }
            None => self.take(trim, id, finish, due.time()),
        }
        if counts_as_taken {
            let going = self.going(id, trim.rule);
            let followers = self.discounted.remove(&self.world.graph, &[going]);
            for gone in followers.into_iter().map(|follower| follower.id).chain([id]) {
                if let Some(group) = trim.group_of.get(&gone) {
                    trim.left[*group] -= 1;
                    trim.queues.count_as_gone(gone);
                }
            }
        }
    }

    fn take(&mut self, trim: &Trim, id: Id, finish: Finish, due: Option<Time>) {
        let count = trim.group_of.get(&id).map_or(0, |group| trim.before[*group]);
        let why = WhyDeleted::OverThreshold(Box::new(Excess { finish, count, target: trim.threshold.target }));
        self.verdicts[id.index()] = Some(Verdict::delete(why, trim.rule, due));
        self.remove(&[self.going(id, trim.rule)]);
    }

    /// A user that might have gone if every read had worked holds only as a doubt does.
    fn vetoes_against_a_threshold(&self, id: Id, rule: usize) -> Vec<Veto> {
        let mut vetoes = self.vetoes_now(id, rule, &LinkedOwners::default());
        if vetoes.iter().any(|veto| veto.hold.may_be_by_users()) {
            let might_go = |user| self.discounted.goes(user);
            let certain =
                self.guards.vetoes(&self.world, id, rule, &LinkedOwners::default(), Leaving::These(&might_go));
            for veto in &mut vetoes {
                let same = certain.iter().find(|other| other.hold.guard() == veto.hold.guard());
                veto.strength = same.map_or(Strength::Doubtful, |other| other.strength);
            }
        }
        vetoes
    }

    fn doubt_about_timers(&self, id: Id) -> Option<Doubt> {
        self.timings(id).into_iter().find_map(|(rule, timing)| match timing {
            Timing::Unknown(doubt) | Timing::Untimed(doubt) => Some(doubt),
            Timing::Applies(timer) => expiry_marks::held_back(&self.world, id, rule, &timer).err(),
            _ => None,
        })
    }

    /// A preserved dependent yields to a threshold that takes it, not to one that takes its owner.
    fn preserved_below_all_go(&self, id: Id) -> bool {
        let graph = &self.world.graph;
        let preserved = |below: &Id| *below != id && self.guards.own.preserved.against_owners(*below).is_some();
        closure([id], |id| graph.below(id)).into_iter().filter(preserved).all(|below| self.removal.goes(below))
    }
}
