//! What still has to be read, and then the verdicts. Pure: no I/O, no async, no clock.

mod amendment;
mod ancestry;
mod blind_spots;
mod cascade;
mod consequences;
mod further_reads;
mod graph;
mod groups;
mod guards;
mod holders;
mod later_checks;
mod leaving_users;
mod links;
pub mod needs;
mod notices;
mod own_ttl;
mod preserve;
#[cfg(test)]
mod properties;
pub mod reads;
mod removal;
mod reservation;
pub mod schedule;
mod threshold;
mod timers;
mod unmet_links;
mod usage;
mod verdict;
mod world;

use std::collections::HashMap;

pub use amendment::{Amendment, Effect};
pub use graph::Ownership;
pub use guards::{Hold, Holder, Obstacle};
pub use later_checks::LaterChecks;
pub use notices::Notice;
pub use reservation::{Reservation, Whereabouts};
pub use threshold::Count;
pub use timers::Timing;
pub use unmet_links::UnmetLink;
pub use verdict::{Reason, Verdict};

use self::guards::{Guards, Leaving};
use self::leaving_users::HeldByUsers;
use self::links::Links;
use self::removal::Removal;
use self::timers::Timer;
use self::world::World;
use crate::object::Time;
use crate::policy::{Guard, PolicySet};
use crate::snapshot::{Id, Interner, Snapshot, Target};

pub struct Plan<'a> {
    pub world: World<'a>,
    links: Links<'a>,
    guards: Guards,
    verdicts: Vec<Option<Verdict>>,
    removal: Removal,
    /// What goes, and also what might have gone if every read had worked. Thresholds count by this.
    discounted: Removal,
    /// For each collect rule, the objects that it would take if nothing were in its way.
    wanted: Vec<Vec<Id>>,
    in_use: Vec<HeldByUsers>,
    /// For an object with a request, those that must not go unless it does, as it is or takes along their user.
    used: HashMap<Id, Vec<Id>>,
    /// How many objects each collect rule matched.
    pub collected: Vec<usize>,
    pub counts: Vec<Count>,
}

impl<'a> Plan<'a> {
    pub fn make(snapshot: &'a Snapshot, policies: &'a PolicySet) -> Self {
        Self::of_world(World::new(snapshot, policies))
    }

    fn of_world(world: World<'a>) -> Self {
        let (snapshot, policies) = (world.snapshot, world.policies);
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
        plan.apply_thresholds();
        plan.take_what_only_leaving_users_hold();
        plan.used = plan.waiting_for_users();
        plan
    }

    pub fn snapshot(&self) -> &'a Snapshot {
        self.world.snapshot
    }

    pub fn policies(&self) -> &'a PolicySet {
        self.world.policies
    }

    /// `None` when no collect rule matched the object, and it does not go with an owner.
    pub fn verdict(&self, id: Id) -> Option<&Verdict> {
        self.verdicts[id.index()].as_ref()
    }

    pub fn verdicts(&self) -> impl Iterator<Item = (Id, &Verdict)> {
        self.snapshot().ids().filter_map(|id| Some((id, self.verdict(id)?)))
    }

    pub fn deletes(&self, id: Id) -> bool {
        self.verdict(id).is_some_and(|verdict| verdict.reason.deletes())
    }

    /// Whether it goes, and does not orphan what is below it.
    pub fn takes_dependents(&self, id: Id) -> bool {
        self.removal.cascades(id)
    }

    /// Whether deleting the object by this rule would take what is below it.
    pub fn cascades(&self, id: Id, rule: usize) -> bool {
        self.world.cascades(id, rule)
    }

    /// What each collect rule that matches the object makes of it.
    pub fn timings(&self, id: Id) -> Vec<(usize, Timing)> {
        let collecting = self.world.matches(id).filter_map(|(target, doubt)| match target {
            Target::Collect(rule) => Some((rule, doubt)),
            _ => None,
        });
        let time = |(rule, doubt): (usize, Option<_>)| {
            (rule, doubt.map_or_else(|| timers::timing(&self.world, &self.links, id, rule), Timing::Unknown))
        };
        collecting.map(time).collect()
    }

    /// Every guard that holds the object against the rule, in order.
    pub fn holds(&self, id: Id, rule: usize) -> Vec<Hold> {
        let linked = timers::timing(&self.world, &self.links, id, rule).into_owners();
        self.holds_now(id, rule, &linked)
    }

    /// When the last preserve rule that holds the object runs out, if all of them do.
    pub fn preserved_until(&self, id: Id) -> Option<Time> {
        self.guards.own.preserved.until(id)
    }

    /// How many objects each preserve rule matched.
    pub fn preserved_counts(&self) -> &[usize] {
        &self.guards.own.preserved.matched
    }

    fn apply_timers(&mut self) {
        let (mut going, mut doubtful, mut messages) = (Vec::new(), Vec::new(), Interner::default());
        let a_read_failed = self.snapshot().failures().next().is_some();
        for id in self.snapshot().ids() {
            let verdict = self.judge(id);
            match verdict.as_ref().map(|verdict| (verdict.reason, verdict.rule)) {
                Some((reason, rule)) if reason.deletes() => going.push((id, self.world.cascades(id, rule))),
                Some((Reason::Held(Guard::Undetermined), _)) if a_read_failed => doubtful.push((id, true)),
                Some((Reason::Held(Guard::UnknownOwner), rule))
                    if self.holds(id, rule).iter().all(Hold::is_doubtful) =>
                {
                    doubtful.push((id, true));
                }
                _ if a_read_failed && self.guards.may_go_with_unread_owner(&self.world, id) => {
                    doubtful.push((id, true))
                }
                _ => {}
            }
            self.verdicts
                .push(verdict.map(|verdict| Verdict { message: messages.share(&*verdict.message), ..verdict }));
        }
        self.remove(&going);
        going.append(&mut doubtful);
        self.discounted.remove(&self.world.graph, &going);
        let is_used = |verdict: &Verdict| matches!(verdict.reason, Reason::Held(Guard::InUse | Guard::Cascade));
        let used = self.verdicts().filter(|(_, verdict)| is_used(verdict));
        self.in_use = used.filter_map(|(id, _)| self.held_by_users(id)).collect();
        self.take_what_only_leaving_users_hold();
        if a_read_failed {
            self.discount_what_might_be_freed();
        }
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

    fn verdict_by_timers(&self, id: Id, timings: &[(usize, Timing)], leaving: Leaving) -> Option<Verdict> {
        let deciding = timers::deciding(self.policies(), timings);
        let doubt = timers::doubt(self.policies(), timings, deciding.map(|(rule, _)| rule));
        let doubt = doubt.map(|(rule, cause)| Verdict::undetermined(rule, cause));
        let Some((rule, timer)) = deciding else {
            return doubt.or_else(|| timers::idle_verdict(self.policies(), timings));
        };
        match timers::held_back_by_mark(&self.world, id, timer) {
            Err(cause) => doubt.or(Some(Verdict::undetermined(rule, &cause))),
            Ok(Some(later)) => doubt.or(Some(later.verdict(rule, self.world.now))),
            Ok(None) if !timer.due.reached(self.world.now) => doubt.or(Some(timer.verdict(rule, self.world.now))),
            Ok(None) => Some(self.unless_held(id, rule, timer, doubt, leaving)),
        }
    }

    fn unless_held(&self, id: Id, rule: usize, timer: &Timer, doubt: Option<Verdict>, leaving: Leaving) -> Verdict {
        match self.guards.holds(&self.world, id, rule, &timer.owners, leaving).first() {
            Some(hold) => hold.verdict(rule, timer.due.time()),
            None => doubt.unwrap_or_else(|| timer.verdict(rule, self.world.now)),
        }
    }

    /// Takes the objects, and gives `WithOwner` to what Kubernetes then removes.
    fn remove(&mut self, going: &[(Id, bool)]) {
        let (snapshot, mut rules) = (self.snapshot(), HashMap::new());
        for (id, owner) in self.removal.remove(&self.world.graph, going) {
            let Some(&rule) = rules.get(&owner).or(self.verdict(owner).map(|verdict| &verdict.rule)) else { continue };
            rules.insert(id, rule);
            if !snapshot.object(id).terminating {
                let message = format!("goes with {}", snapshot.object(owner).short());
                self.verdicts[id.index()] = Some(Verdict::new(Reason::WithOwner, rule, None, message));
            }
        }
    }
}
