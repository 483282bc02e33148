//! The solver. It is the only code that writes a verdict, and nothing of it outlives the making of a plan.

mod forecast;
mod leaving_users;
mod limits;
mod precedence;
mod queues;
mod thresholds;
mod timers;

use self::leaving_users::HeldByUsers;
use super::facts::{Carried, Facts, Forecast, Going, Removal, Unit};
use super::guards::{Cleared, Guards};
use super::result::{Solution, Tally};
use super::verdicts::Verdicts;
use super::{Assumptions, Plan, Reason, Verdict, Waits, WhyDeleted, triggers};
use crate::object::Time;
use crate::policy::{CollectId, PolicySet};
use crate::snapshot::{Id, IdMap, Match, Snapshot, Target};

struct Solver<'f> {
    facts: &'f Facts<'f>,
    guards: &'f Guards,
    solution: Solution,
    /// What goes, and also what might have gone if every read had worked. Thresholds count by this.
    perhaps_going: Removal,
    held_by_users: Vec<HeldByUsers>,
    /// What only a file with a limit has kept from a threshold that counts each namespace by itself.
    spared_from_thresholds: Vec<Id>,
    /// For each object that goes, the proof that this rests on: its own, or that of what takes it along.
    proofs: IdMap<Cleared>,
}

/// A deletion that the guards have cleared.
struct Taken {
    id: Id,
    cleared: Cleared,
    why: WhyDeleted,
    due: Option<Time>,
}

/// The steps have the numbers of the planner's first page.
pub fn plan<'a>(snapshot: &'a Snapshot, policies: &'a PolicySet, assumptions: Assumptions) -> Plan<'a> {
    let forecast = forecast(snapshot, policies, &assumptions); // 2
    let facts = Facts::new(snapshot, policies, assumptions, forecast); // 1
    let guards = Guards::new(&facts);
    let mut solver = Solver::new(&facts, &guards);
    solver.apply_timers(); // 3 and 4
    solver.apply_thresholds(); // 5
    solver.take_what_only_leaving_users_hold();
    let solution = Solution { unsettled: solver.unsettled(), ..solver.solution };
    Plan { facts, guards, solution }
}

/// Its facts are dropped before those of the real plan are made, so the two are never held at once.
fn forecast(snapshot: &Snapshot, policies: &PolicySet, assumptions: &Assumptions) -> Forecast {
    let gives_notice =
        |found: &Match| matches!(found.target, Target::Collect(rule) if policies.collect[rule].notice.is_some());
    if assumptions.waits != Waits::AsTheyAre
        || !snapshot.ids().any(|id| snapshot.entry(id).matches.iter().any(gives_notice))
    {
        return Forecast::default();
    }
    let assumptions = Assumptions { waits: Waits::NoticesAreOver, ..assumptions.clone() };
    let facts = Facts::new(snapshot, policies, assumptions, Forecast::default());
    let guards = Guards::new(&facts);
    let mut solver = Solver::new(&facts, &guards);
    solver.apply_timers();
    solver.forecast()
}

impl<'f> Solver<'f> {
    fn new(facts: &'f Facts<'f>, guards: &'f Guards) -> Self {
        let solution = Solution {
            verdicts: Verdicts::for_objects(facts.snapshot.len()),
            tallies: vec![Tally::default(); facts.policies.collect.len()],
            ..Solution::default()
        };
        Self {
            facts,
            guards,
            solution,
            perhaps_going: Removal::default(),
            held_by_users: Vec::new(),
            spared_from_thresholds: Vec::new(),
            proofs: IdMap::default(),
        }
    }

    fn verdict(&self, id: Id) -> Option<&Verdict> {
        self.solution.verdicts.get(id)
    }

    fn goes(&self, id: Id) -> bool {
        self.solution.removal.goes(id)
    }

    fn keep(&mut self, id: Id, verdict: Option<Verdict>) {
        self.solution.verdicts.set(id, verdict);
    }

    /// Gives the object its verdict to delete. [`Self::remove`] must follow.
    fn take(&mut self, Taken { id, cleared, why, due }: Taken) -> Going {
        self.solution.verdicts.set(id, Some(Verdict::delete(cleared, why, due)));
        self.proofs.insert(id, cleared);
        self.facts.case(id, cleared.rule()).going()
    }

    /// Gives `WithOwner` to what goes along with the objects that were taken.
    fn remove(&mut self, going: &[Going]) {
        let members = &self.facts.graph.members;
        for Carried { id, by } in self.solution.removal.remove(&self.facts.graph, going.iter().copied()) {
            let Some(&cleared) = self.proofs.get(&by) else { continue };
            self.proofs.insert(id, cleared);
            let verdict = match members.release_of(id) {
                _ if members.is_a_part(id) => None,
                _ if self.facts.object(id).terminating => continue,
                Some(release) if release == by => {
                    Some(Verdict::delete(cleared, WhyDeleted::WithRelease(by), self.verdict(by).and_then(Verdict::due)))
                }
                _ => Some(Verdict::delete(cleared, WhyDeleted::WithOwner(by), None)),
            };
            self.solution.verdicts.set(id, verdict);
        }
    }

    /// `WithOwner` has replaced the object's own verdict, which was a doubt or a hold by users that go too.
    fn verdict_without_its_owner(&self, id: Id) -> Option<Verdict> {
        self.verdict(id).filter(|verdict| verdict.reason() == Reason::WithOwner)?;
        self.judge(id, &triggers::timings(self.facts, id), &|user| self.perhaps_going.goes(user)).into_verdict()
    }

    /// What further reads may let go, and what `why` asks about, each with the rule that decides on it by itself.
    fn unsettled(&self) -> Vec<(Id, CollectId)> {
        let snapshot = self.facts.snapshot;
        // A Namespace leaves a release's cluster-scoped members behind, so a release in it is still judged by itself.
        let of_a_release =
            |id| (Unit::of(snapshot.object(id)) == Unit::Release).then(|| self.verdict_without_its_owner(id))?;
        let releases = snapshot.ids().filter(|id| of_a_release(*id).is_some_and(|own| own.is_undetermined()));
        let in_focus = snapshot.ids().filter(|id| snapshot.focus.as_deref() == Some(&snapshot.object(*id).name));
        let all = self.waiting_for_reads().into_iter().chain(releases).chain(in_focus);
        all.filter_map(|id| Some((id, of_a_release(id).as_ref().or(self.verdict(id))?.rule()))).collect()
    }
}
