//! A referrer that goes in the same plan does not hold what it uses. It goes first, and if it stays
//! after all, so does what it uses.

use std::collections::{HashMap, HashSet};

use super::graph::closure;
use super::guards::Leaving;
use super::plan::{HeldByUsers, Plan, Without};
use super::removal::Going;
use super::usage::By;
use crate::policy::Ignorable;
use crate::snapshot::Id;

const MAY_GO: &[Without] = &[Without::Goes, Without::MightGo];

impl Plan<'_> {
    /// Call it for each object whose verdict is `InUse`, `Mentioned` or `Cascade`.
    pub(super) fn held_by_users(&self, id: Id) -> Option<HeldByUsers> {
        self.users_in_the_way(id).next()?;
        let without_them = match self.verdict_by_timers(id, &self.timings(id), Leaving::All)? {
            verdict if verdict.is_undetermined() => Without::MightGo,
            verdict if verdict.deletes() => Without::Goes,
            _ => Without::AnotherGuardHolds,
        };
        Some(HeldByUsers { id, without_them })
    }

    /// Takes all whose users go. What follows those can free more, so it repeats until nothing does.
    pub(super) fn take_what_only_leaving_users_hold(&mut self) {
        loop {
            let freed = self.freed(&[Without::Goes], |id| self.removal.goes(id));
            let goes = |id| self.removal.goes(id) || freed.contains(&id);
            // Those that stay are judged again too, so that their verdict names a user that stays.
            let undecided = self.in_use.iter().map(|held| held.id).filter(|id| self.is_still_a_timers(*id));
            let verdicts: Vec<_> = undecided
                .map(|id| (id, self.verdict_by_timers(id, &self.timings(id), Leaving::These(&goes))))
                .collect();
            let mut going = Vec::new();
            for (id, verdict) in verdicts {
                let rule = verdict.as_ref().filter(|verdict| verdict.deletes()).map(|verdict| verdict.rule());
                going.extend(rule.map(|rule| self.going(id, rule)));
                self.verdicts[id.index()] = verdict;
            }
            if going.is_empty() {
                return;
            }
            self.remove(&going);
            self.discounted.remove(&self.world.graph, &going);
        }
    }

    /// After a failed read, a threshold counts as taken all that might have been freed.
    pub(super) fn discount_what_might_be_freed(&mut self) {
        loop {
            let mut freed: Vec<_> = self.freed(MAY_GO, |id| self.discounted.goes(id)).into_iter().collect();
            if freed.is_empty() {
                return;
            }
            freed.sort_unstable();
            self.discounted.remove(
                &self.world.graph,
                &freed.into_iter().map(|id| Going { id, cascades: true }).collect::<Vec<_>>(),
            );
        }
    }

    /// The objects that only a doubt keeps, which further reads may settle.
    pub(super) fn waiting_for_reads(&self) -> Vec<Id> {
        let undetermined = self.verdicts().filter(|(_, verdict)| verdict.is_undetermined()).map(|(id, _)| id);
        let for_a_notice = self.world.forecast.waiting_for_reads.iter().copied();
        undetermined.chain(self.freed_but_for_doubts()).chain(for_a_notice).collect()
    }

    /// What would go if every open doubt were settled in favour of deleting, and is not yet `Undetermined`.
    fn freed_but_for_doubts(&self) -> HashSet<Id> {
        let is_doubtful = |id| self.verdict(id).is_some_and(|it| it.is_undetermined());
        self.freed(MAY_GO, |id| self.removal.goes(id) || is_doubtful(id))
    }

    /// It stays so far, and no threshold has had the last word on it.
    fn is_still_a_timers(&self, id: Id) -> bool {
        let by_a_timer = |rule: usize| self.policies().collect[rule].trigger.threshold().is_none();
        !self.removal.goes(id) && self.verdict(id).is_some_and(|verdict| by_a_timer(verdict.rule()))
    }

    /// The largest set of the eligible whose users all go or are in the set. Two that use each other are in it.
    fn freed(&self, eligible: &[Without], goes: impl Fn(Id) -> bool) -> HashSet<Id> {
        let held = self.in_use.iter().filter(|held| eligible.contains(&held.without_them)).map(|held| held.id);
        let mut freed: HashSet<_> = held.filter(|id| !goes(*id) && self.is_still_a_timers(*id)).collect();
        let mut staying = Vec::new();
        let mut used_by = HashMap::<Id, Vec<Id>>::new();
        for &id in &freed {
            let others = || self.users_in_the_way(id).filter(|user| !goes(*user));
            if others().all(|user| freed.contains(&user)) {
                others().for_each(|user| used_by.entry(user).or_default().push(id));
            } else {
                staying.push(id);
            }
        }
        while let Some(id) = staying.pop() {
            freed.remove(&id);
            staying.extend(used_by.remove(&id).into_iter().flatten());
        }
        freed
    }

    /// Those that refer to or mention the object, or what would go with it, as far as its deciding rule heeds them.
    pub(super) fn users_in_the_way(&self, id: Id) -> impl Iterator<Item = Id> {
        let ways = [(Ignorable::InUse, By::Name), (Ignorable::Mentioned, By::Mention)];
        let rule = self.verdict(id).map(|verdict| verdict.rule());
        let heeded = ways
            .into_iter()
            .filter_map(move |(guard, by)| Some((rule.filter(|it| !self.world.ignores(*it, guard))?, by)));
        heeded.flat_map(move |(rule, by)| {
            let below = self.world.cascades(id, rule).then(|| self.guards.used_below(&self.world, id, by));
            let own = self.guards.own.users.of(id, by).iter().copied();
            own.chain(below.into_iter().flatten().map(|used| used.user))
        })
    }

    /// For each request, the objects that must wait for it because it removes one of their users.
    pub(super) fn waiting_for_users(&self) -> HashMap<Id, Vec<Id>> {
        let has_a_request = |id| self.is_due(id) && !self.is_left_to_its_owner(id);
        let carriers = |id| self.world.graph.above(id).filter(move |it| !has_a_request(id) && self.removal.goes(*it));
        let mut waiting = HashMap::<Id, Vec<Id>>::new();
        for id in self.snapshot().ids().filter(|id| self.is_due(*id)) {
            let mut users = self.users_in_the_way(id).peekable();
            if users.peek().is_some() {
                // A member goes before its release and its Namespace, whichever of its users those take.
                let comes_later =
                    |other| self.due_release_of(id).is_some() && self.above(id).any(|above| above == other);
                let requests = closure(users, carriers)
                    .into_iter()
                    .filter(|other| *other != id && self.is_due(*other) && !comes_later(*other));
                requests.for_each(|request| waiting.entry(request).or_default().push(id));
            }
        }
        waiting
    }
}
