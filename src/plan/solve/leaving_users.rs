//! Step 4: a referrer that goes in the same plan does not hold what it uses. It goes first, and if it stays after all,
//! so does what it uses.

use super::Solver;
use super::timers::Judged;
use crate::plan::facts::Going;
use crate::plan::{Hold, Verdict, triggers};
use crate::snapshot::{Id, IdMap, IdSet};

/// An object that a timer has made due, and that its users hold, or those of something below it.
pub struct HeldByUsers {
    id: Id,
    without_them: Without,
}

#[derive(Clone, Copy, PartialEq)]
enum Without {
    Goes,
    /// Only a doubt would still keep it.
    MightGo,
    AnotherGuardHolds,
}

const MAY_GO: &[Without] = &[Without::Goes, Without::MightGo];

impl Solver<'_> {
    pub(super) fn if_held_by_users(&self, id: Id) -> Option<HeldByUsers> {
        self.verdict(id)?.hold().filter(|hold| Hold::may_be_by_users(hold))?;
        self.users_in_the_way(id).next()?;
        let without_them = match self.judge(id, &triggers::timings(self.facts, id), &|_| true) {
            Judged::Goes(_) => Without::Goes,
            Judged::Stays(Some(verdict)) if verdict.is_undetermined() => Without::MightGo,
            Judged::Stays(_) => Without::AnotherGuardHolds,
        };
        Some(HeldByUsers { id, without_them })
    }

    /// Takes all whose users go. What follows those can free more, so it repeats until nothing does.
    pub(super) fn take_what_only_leaving_users_hold(&mut self) {
        loop {
            let freed = self.freed(&[Without::Goes], |id| self.goes(id));
            let leaves = |id| self.goes(id) || freed.contains(&id);
            // Those that stay are judged again too, so that their verdict names a user that stays.
            let undecided = self.held_by_users.iter().map(|held| held.id).filter(|id| self.is_still_a_timers(*id));
            let judged =
                Vec::from_iter(undecided.map(|id| (id, self.judge(id, &triggers::timings(self.facts, id), &leaves))));
            let mut going = Vec::new();
            for (id, judged) in judged {
                match judged {
                    Judged::Goes(taken) => going.push(self.take(taken)),
                    Judged::Stays(verdict) => self.keep(id, verdict),
                }
            }
            if going.is_empty() {
                return;
            }
            self.remove(&going);
            self.perhaps_going.remove(&self.facts.graph, going);
        }
    }

    /// After a failed read, a threshold counts as taken all that might have been freed.
    pub(super) fn count_what_might_be_freed_as_gone(&mut self) {
        loop {
            let mut freed = Vec::from_iter(self.freed(MAY_GO, |id| self.perhaps_going.goes(id)));
            if freed.is_empty() {
                return;
            }
            freed.sort_unstable();
            self.perhaps_going.remove(&self.facts.graph, freed.into_iter().map(|id| Going { id, cascades: true }));
        }
    }

    /// The objects that only a doubt keeps, their own or that of a user.
    pub(super) fn waiting_for_reads(&self) -> Vec<Id> {
        let is_in_doubt = |id| self.verdict(id).is_some_and(Verdict::is_undetermined);
        let freed_but_for_doubts = self.freed(MAY_GO, |id| self.goes(id) || is_in_doubt(id));
        let for_a_notice = self.facts.forecast.waiting_for_reads.iter().copied();
        self.facts
            .snapshot
            .ids()
            .filter(|id| is_in_doubt(*id))
            .chain(freed_but_for_doubts)
            .chain(for_a_notice)
            .collect()
    }

    /// It stays so far, and no threshold has had the last word on it.
    fn is_still_a_timers(&self, id: Id) -> bool {
        let is_by_a_timer =
            |verdict: &Verdict| self.facts.policies.collect[verdict.rule()].trigger.threshold().is_none();
        !self.goes(id) && self.verdict(id).is_some_and(is_by_a_timer)
    }

    /// The largest set of the eligible whose users all go or are in the set. Two that use each other are in it.
    fn freed(&self, eligible: &[Without], goes: impl Fn(Id) -> bool) -> IdSet {
        let held = self.held_by_users.iter().filter(|held| eligible.contains(&held.without_them)).map(|held| held.id);
        let mut freed: IdSet = held.filter(|id| !goes(*id) && self.is_still_a_timers(*id)).collect();
        let mut staying = Vec::new();
        let mut used_by = IdMap::<Vec<Id>>::default();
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

    fn users_in_the_way(&self, id: Id) -> impl Iterator<Item = Id> {
        self.verdict(id).into_iter().flat_map(move |verdict| self.facts.case(id, verdict.rule()).users_in_the_way())
    }
}
