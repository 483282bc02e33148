//! Step 5, thresholds: while there are too many, take the one that finished, or else was created, longest ago.
//!
//! With `fairAcross`, that is the oldest in the namespace that has the most.

use std::cmp::Ordering;
use std::collections::HashMap;

use super::queues::Queues;
use super::{Solver, Taken};
use crate::plan::facts::{Case, LinkedOwners, closure, groups, natural_order};
use crate::plan::guards::{Strength, Undetermined, Vetoes};
use crate::plan::verdict::{Age, Excess, Youth};
use crate::plan::{Count, Guard, Hold, Reason, Timing, Verdict, WhyDeleted, WhyKept, triggers};
use crate::policy::{CollectId, FairAcross, Per, Threshold};
use crate::snapshot::{Doubt, Id, IdMap};

/// One threshold at work, trimming its groups down to the target.
struct Trim<'t> {
    rule: CollectId,
    threshold: &'t Threshold,
    /// Through it, a file with a limit could reach other namespaces.
    crosses_limits: bool,
    /// Only for what is counted, in the groups that are over the target.
    group_of: IdMap<usize>,
    left: Vec<usize>,
    before: Vec<usize>,
    queues: Queues,
}

impl Solver<'_> {
    pub(super) fn apply_thresholds(&mut self) {
        let rules = self.facts.policies.collect.iter();
        let mut thresholds = Vec::from_iter(rules.filter_map(|rule| Some((rule.id, rule.trigger.threshold()?))));
        thresholds.sort_by_key(|(rule, threshold)| (threshold.per.is_empty(), *rule));
        let mut members = HashMap::<_, Vec<_>>::new();
        for id in self.facts.snapshot.ids().filter(|id| !self.facts.object(*id).terminating) {
            for (rule, doubt) in
                self.facts.collect_rules(id).filter(|_| !self.facts.graph.members.stands_for_its_unit(id))
            {
                if let (Some(threshold), None) = (rule.trigger.threshold(), doubt) {
                    members
                        .entry(rule.id)
                        .or_default()
                        .extend(Age::of(self.facts.object(id), threshold).map(|age| (age, id)));
                }
            }
        }
        for (rule, threshold) in thresholds {
            self.apply_threshold(rule, threshold, members.remove(&rule).unwrap_or_default());
        }
    }

    fn apply_threshold(&mut self, rule: CollectId, threshold: &Threshold, mut members: Vec<(Age, Id)>) {
        let snapshot = self.facts.snapshot;
        members.sort_unstable_by(|(age, id), (other_age, other_id)| {
            let [object, other] = [id, other_id].map(|id| snapshot.object(*id));
            // Objects that were created together, as by a restore, are often numbered.
            let by_number = || match threshold.unfinishing.is_empty() {
                true => Ordering::Equal,
                false => natural_order(&object.name).cmp(natural_order(&other.name)),
            };
            let by_age = (age.since(), object.namespace()).cmp(&(other_age.since(), other.namespace()));
            by_age.then_with(by_number).then_with(|| (&object.name, id).cmp(&(&other.name, other_id)))
        });
        let crosses_limits = Per::spans_namespaces(&threshold.per) && self.meets_limited_files(rule);
        let spared = crosses_limits.then(|| self.spared_by_limited_files());
        let is_counted = |id: Id| {
            !self.perhaps_going.goes(id)
                && spared
                    .as_ref()
                    .is_none_or(|spared| !spared.goes(id) && !self.may_have_finished_by_a_limited_file(id))
        };
        let groups = groups::split(self.facts, members.iter().map(|(_, id)| *id), &threshold.per);
        let left: Vec<_> = groups.iter().map(|group| group.iter().filter(|id| is_counted(**id)).count()).collect();
        // `--lean` narrows a reading only while such a threshold is at rest. The oldest may be in a namespace left out.
        let sees_all = snapshot.narrowing.is_none() || !Per::spans_namespaces(&threshold.per);
        let crowded = groups.iter().enumerate().filter(|(index, _)| sees_all && left[*index] > threshold.target);
        let group_of: IdMap<_> = crowded
            .flat_map(|(index, group)| group.iter().map(move |id| (*id, index)))
            .filter(|(id, _)| is_counted(*id))
            .collect();
        let share =
            |id| (threshold.fair_across == Some(FairAcross::Namespace)).then(|| snapshot.object(id).namespace());
        let queues =
            Queues::new(members.iter().filter_map(|&(age, id)| Some(((*group_of.get(&id)?, share(id)), age, id))));
        let mut trim = Trim { rule, threshold, crosses_limits, group_of, before: left.clone(), left, queues };
        for last_resort in [false, true] {
            trim.queues.rewind();
            while let Some((age, id)) = trim.queues.take_turn() {
                let needed = trim.group_of.get(&id).is_some_and(|group| trim.left[*group] > threshold.target);
                if needed && !self.perhaps_going.goes(id) {
                    self.consider(&mut trim, id, age, last_resort);
                }
            }
        }
        self.solution.counts.push(Count { rule, max: threshold.max, target: threshold.target, groups });
    }

    fn consider(&mut self, trim: &mut Trim, id: Id, age: Age, last_resort: bool) {
        let case = self.facts.case(id, trim.rule);
        let due = age.since().plus(trim.threshold.min_age);
        if !due.reached(self.facts.now) {
            if self.verdict(id).and_then(Verdict::hold).is_none() {
                let why = WhyKept::TooYoung(Box::new(Youth { age, min_age: trim.threshold.min_age }));
                self.keep(id, Some(Verdict::keep(why, trim.rule, due.time())));
            }
            return;
        }
        if !last_resort {
            self.solution.tallies[trim.rule.index()].due.push(id);
        }
        let mut vetoes = self.guards.ask(case, &LinkedOwners::default(), &|user| self.goes(user));
        // An object that only a doubt holds counts as taken, so that a failed read never costs a newer one.
        // So does one that a file with a limit holds, so that this never costs a namespace outside the limit.
        let is_a_tenants_wish = |guard| {
            trim.crosses_limits
                && vetoes.holds().iter().any(|hold| hold.guard() == guard && self.may_be_by_a_limited_file(id, hold))
        };
        let counts_as_taken = self.strengths(case, &vetoes).all(|(guard, strength)| match strength {
            _ if is_a_tenants_wish(guard) => true,
            Strength::Doubtful => true,
            Strength::Yields => last_resort && (guard != Guard::Cascade || self.preserved_below_all_go(id)),
            Strength::Firm => false,
        });
        if counts_as_taken && !is_a_tenants_wish(Guard::Preserved) && !is_a_tenants_wish(Guard::Cascade) {
            vetoes.overrule_those_that_yield();
        }
        if !trim.crosses_limits
            && !vetoes.holds().is_empty()
            && self.meets_limited_files(trim.rule)
            && vetoes.holds().iter().all(|hold| self.may_be_by_a_limited_file(id, hold))
        {
            self.spared_from_thresholds.push(id);
        }
        let in_doubt = self.doubt_about_timers(id).map(|doubt| Hold::from(Undetermined(doubt)));
        match vetoes.clear().and_then(|cleared| in_doubt.map_or(Ok(cleared), Err)) {
            Err(Hold::Promised(_)) if self.verdict(id).is_some_and(|it| it.reason() == Reason::NoticePending) => {}
            Err(Hold::Promised(it)) => {
                self.keep(id, Some(Verdict::keep(WhyKept::Held(it.into()), trim.rule, Some(it.0))))
            }
            Err(hold) => self.keep(id, Some(Verdict::keep(WhyKept::Held(hold), trim.rule, due.time()))),
            Ok(cleared) => {
                let count = trim.group_of.get(&id).map_or(0, |group| trim.before[*group]);
                let why = WhyDeleted::OverThreshold(Box::new(Excess { age, count, target: trim.threshold.target }));
                let going = self.take(Taken { id, cleared, why, due: due.time() });
                self.remove(&[going]);
            }
        }
        if counts_as_taken {
            let followers = self.perhaps_going.remove(&self.facts.graph, [case.going()]);
            for gone in followers.into_iter().map(|follower| follower.id).chain([id]) {
                if let Some(group) = trim.group_of.get(&gone) {
                    trim.left[*group] -= 1;
                    trim.queues.count_as_gone(gone);
                }
            }
        }
    }

    /// A user that might have gone if every read had worked holds only as a doubt does.
    fn strengths(&self, case: Case, vetoes: &Vetoes) -> impl Iterator<Item = (Guard, Strength)> {
        let without_such_users = vetoes
            .holds()
            .iter()
            .any(Hold::may_be_by_users)
            .then(|| self.guards.ask(case, &LinkedOwners::default(), &|user| self.perhaps_going.goes(user)));
        vetoes.holds().iter().map(move |hold| {
            let mut certain = without_such_users.as_ref().unwrap_or(vetoes).holds().iter();
            let same = certain.find(|other| other.guard() == hold.guard());
            (hold.guard(), same.map_or(Strength::Doubtful, Hold::strength))
        })
    }

    fn doubt_about_timers(&self, id: Id) -> Option<Doubt> {
        triggers::timings(self.facts, id).into_iter().find_map(|(rule, timing)| match timing {
            Timing::Unknown(doubt) | Timing::Untimed(doubt) => Some(doubt),
            Timing::Applies(timer) => triggers::held_back(self.facts.case(id, rule), &timer).err(),
            _ => None,
        })
    }

    /// A preserved dependent yields to a threshold that takes it, not to one that takes its owner.
    fn preserved_below_all_go(&self, id: Id) -> bool {
        let graph = &self.facts.graph;
        let preserved = |below: &Id| *below != id && self.facts.preserved.against_owners(*below).is_some();
        closure([id], |id| graph.below(id)).into_iter().filter(preserved).all(|below| self.goes(below))
    }
}
