//! Makes a plan: first the timers, then the thresholds, and after each what only leaving users held. Where a rule has
//! `notice`, a forecast comes before all that.

use std::collections::HashMap;

use super::guards::{Guards, Leaving, Veto};
use super::hold::Hold;
use super::links::Links;
use super::plan::Plan;
use super::removal::{Carried, Going, Removal};
use super::timing::{Timer, Timing};
use super::verdict::{Verdict, WhyDeleted, WhyKept};
use super::world::World;
use super::{expiry_marks, precedence, unused};
use crate::policy::PolicySet;
use crate::snapshot::{Id, Match, Snapshot, Target};

impl<'a> Plan<'a> {
    pub fn make(snapshot: &'a Snapshot, policies: &'a PolicySet) -> Self {
        Self::of_world(World::new(snapshot, policies, None))
    }

    /// The plan that a run would make, even of the policies of a survey.
    pub fn with_grace_periods(snapshot: &'a Snapshot, policies: &'a PolicySet) -> Self {
        let mut world = World::new(snapshot, policies, None);
        world.skips_grace_periods = false;
        Self::of_world(world)
    }

    pub(super) fn of_world(mut world: World<'a>) -> Self {
        world.idleness = unused::idleness_of_all(&world);
        let mut plan = Self::by_timers(Self::with_its_forecast(world));
        plan.apply_thresholds();
        plan.take_what_only_leaving_users_hold();
        plan.used = plan.waiting_for_users();
        plan
    }

    /// The plan behind the forecast is dropped here, so the two are never held at once.
    fn with_its_forecast(mut world: World<'a>) -> World<'a> {
        let snapshot = world.snapshot;
        let rules = &world.policies.collect;
        let gives_notice =
            |found: &Match| matches!(found.target, Target::Collect(rule) if rules[rule].notice.is_some());
        if !snapshot.ids().any(|id| snapshot.entry(id).matches.iter().any(gives_notice)) {
            return world;
        }
        world.is_forecasting = true;
        if world.skips_grace_periods {
            return world;
        }
        let mut plan = Self::by_timers(world);
        plan.world.forecast = plan.forecast();
        plan.world.is_forecasting = false;
        plan.world
    }

    fn by_timers(world: World<'a>) -> Self {
        let snapshot = world.snapshot;
        let policies = world.policies;
        let mut plan = Self {
            links: Links::new(&world),
            guards: Guards::new(&world),
            verdicts: Vec::with_capacity(snapshot.len()),
            removal: Removal::new(snapshot.len()),
            discounted: Removal::new(snapshot.len()),
            wanted: vec![Vec::new(); policies.collect.len()],
            collected: vec![0; policies.collect.len()],
            counts: Vec::new(),
            in_use: Vec::new(),
            used: HashMap::new(),
            world,
        };
        plan.apply_timers();
        plan
    }

    fn apply_timers(&mut self) {
        let mut going = Vec::new();
        let mut doubtful = Vec::new();
        let a_read_failed =
            self.snapshot().first_failure().is_some() || self.snapshot().tolerated_reads().next().is_some();
        for id in self.snapshot().ids() {
            let verdict = self.judge(id);
            match &verdict {
                Some(verdict) if verdict.deletes() => going.push(self.going(id, verdict.rule())),
                kept if self.might_have_gone(id, kept.as_ref(), a_read_failed) => {
                    doubtful.push(Going { id, cascades: true });
                }
                _ => {}
            }
            self.verdicts.push(verdict);
        }
        self.remove(&going);
        going.append(&mut doubtful);
        self.discounted.remove(&self.world.graph, &going);
        let used = self.verdicts().filter(|(_, verdict)| verdict.may_be_held_by_users());
        self.in_use = used.filter_map(|(id, _)| self.held_by_users(id)).collect();
        self.take_what_only_leaving_users_hold();
        if a_read_failed {
            self.discount_what_might_be_freed();
        }
    }

    /// Whether an object that stays might have gone if every read, and discovery, had worked.
    fn might_have_gone(&self, id: Id, verdict: Option<&Verdict>, a_read_failed: bool) -> bool {
        let is_held_by_doubts = verdict.is_some_and(|verdict| match verdict.hold() {
            Some(Hold::Undetermined(_)) => a_read_failed,
            Some(Hold::UnknownOwner(_)) => self.vetoes(id, verdict.rule()).iter().all(Veto::is_doubtful),
            _ => false,
        });
        is_held_by_doubts || (a_read_failed && self.guards.may_go_with_unread_owner(&self.world, id))
    }

    /// Counts the object for each rule that matches it, and gives the verdict by timers while every user stays.
    fn judge(&mut self, id: Id) -> Option<Verdict> {
        let timings = self.timings(id);
        for (rule, timing) in timings.iter().filter(|(_, timing)| !matches!(timing, Timing::Unlinked)) {
            self.collected[*rule] += 1;
            if matches!(timing, Timing::Applies(timer) if timer.due.reached(self.world.now)) {
                self.wanted[*rule].push(id);
            }
        }
        self.verdict_by_timers(id, &timings, Leaving::None)
    }

    pub(super) fn verdict_by_timers(&self, id: Id, timings: &[(usize, Timing)], leaving: Leaving) -> Option<Verdict> {
        let deciding = precedence::deciding(self.policies(), timings);
        let doubt = precedence::doubt(self.policies(), timings, deciding.map(|(rule, _)| rule));
        let doubt = doubt.map(|(rule, cause)| Verdict::undetermined(rule, cause));
        let Some((rule, timer)) = deciding else {
            return doubt.or_else(|| precedence::idle_verdict(self.policies(), timings));
        };
        let later = match expiry_marks::held_back(&self.world, id, rule, timer) {
            Ok(later) => later,
            Err(cause) => return doubt.or(Some(Verdict::undetermined(rule, &cause))),
        };
        let timer = later.as_ref().unwrap_or(timer);
        let horizon = self.world.horizon(&self.policies().collect[rule]);
        if self.world.forecast.warned.contains_key(&id) && !self.world.has_had_its_notice(id, rule) {
            // The forecast has asked the guards. Only others that are on notice can be in its way now.
            return doubt.or(Some(self.on_notice(id, rule, timer)));
        }
        if !timer.due.reached(horizon) {
            return doubt.or(Some(timer.verdict(rule, horizon)));
        }
        Some(match (self.guards.vetoes(&self.world, id, rule, &timer.owners, leaving).into_iter().next(), doubt) {
            (Some(veto), _) => Verdict::keep(WhyKept::Held(veto.hold), rule, timer.due.time()),
            (None, Some(doubt)) => doubt,
            (None, None) if self.world.is_forecasting || self.world.has_had_its_notice(id, rule) => {
                timer.verdict(rule, horizon)
            }
            (None, None) => self.on_notice(id, rule, timer),
        })
    }

    /// For an object whose notice has not run out. The verdict's time is when it will really go.
    fn on_notice(&self, id: Id, rule: usize, timer: &Timer) -> Verdict {
        let why = match timer.due.reached(self.world.now) {
            true => WhyKept::NoticePending(Box::new(timer.basis.clone())),
            false => WhyKept::NotDue(timer.basis.clone()),
        };
        Verdict::keep(why, rule, timer.due.time().max(self.world.end_of_notice(id, rule)))
    }

    /// Takes the objects, and gives `WithOwner` to what Kubernetes then removes.
    pub(super) fn remove(&mut self, going: &[Going]) {
        let mut rules = HashMap::new();
        for Carried { id, by: owner } in self.removal.remove(&self.world.graph, going) {
            let Some(rule) = rules.get(&owner).copied().or(self.verdict(owner).map(Verdict::rule)) else { continue };
            rules.insert(id, rule);
            let is_with_its_release = self.world.graph.release(id) == Some(owner);
            self.verdicts[id.index()] = match self.snapshot().part(id) {
                // The release stands for its records.
                Some(part) if part.role.is_a_record() => None,
                _ if self.world.object(id).terminating => continue,
                _ if is_with_its_release => Some(Verdict::delete(
                    WhyDeleted::WithRelease(owner),
                    rule,
                    self.verdict(owner).and_then(Verdict::due),
                )),
                _ => Some(Verdict::delete(WhyDeleted::WithOwner(owner), rule, None)),
            };
        }
    }
}
