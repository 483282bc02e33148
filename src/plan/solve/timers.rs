//! Step 3: the verdict by timers.

use super::{Solver, Taken, precedence};
use crate::plan::facts::{Case, Going};
use crate::plan::guards::{Leaves, Strength};
use crate::plan::triggers::{self, Timer};
use crate::plan::{Hold, Timing, Verdict, Waits, WhyDeleted, WhyKept};
use crate::policy::CollectId;
use crate::snapshot::Id;

pub enum Judged {
    Goes(Taken),
    /// With no verdict if no rule applies.
    Stays(Option<Verdict>),
}

impl Judged {
    /// For a verdict that is only looked at.
    pub fn into_verdict(self) -> Option<Verdict> {
        match self {
            Self::Goes(Taken { cleared, why, due, .. }) => Some(Verdict::delete(cleared, why, due)),
            Self::Stays(verdict) => verdict,
        }
    }
}

impl Solver<'_> {
    /// At first every user counts as staying.
    pub(super) fn apply_timers(&mut self) {
        let facts = self.facts;
        let a_read_failed =
            facts.snapshot.first_failure().is_some() || facts.snapshot.tolerated_reads().next().is_some();
        let mut going = Vec::new();
        let mut doubtful = Vec::new();
        for id in facts.snapshot.ids() {
            let timings = triggers::timings(facts, id);
            self.tally(id, &timings);
            match self.judge(id, &timings, &|_| false) {
                Judged::Goes(taken) => going.push(self.take(taken)),
                Judged::Stays(verdict) => {
                    self.keep(id, verdict);
                    doubtful.extend(self.might_have_gone(id, a_read_failed).then_some(Going { id, cascades: true }));
                }
            }
        }
        self.remove(&going);
        self.perhaps_going.remove(&facts.graph, going.into_iter().chain(doubtful));
        self.held_by_users = facts.snapshot.ids().filter_map(|id| self.if_held_by_users(id)).collect();
        self.take_what_only_leaving_users_hold();
        if a_read_failed {
            self.count_what_might_be_freed_as_gone();
        }
    }

    fn tally(&mut self, id: Id, timings: &[(CollectId, Timing)]) {
        for (rule, timing) in timings.iter().filter(|(_, timing)| !matches!(timing, Timing::Unlinked)) {
            let tally = &mut self.solution.tallies[rule.index()];
            tally.matched += 1;
            tally
                .due
                .extend(matches!(timing, Timing::Applies(timer) if timer.due.reached(self.facts.now)).then_some(id));
        }
    }

    /// It changes nothing.
    pub(super) fn judge(&self, id: Id, timings: &[(CollectId, Timing)], leaves: Leaves) -> Judged {
        let policies = self.facts.policies;
        let deciding = precedence::deciding(policies, timings);
        // A rule that cannot be applied might have decided, and have kept the object.
        let in_doubt = precedence::doubt(policies, timings, deciding.map(|(rule, _)| rule));
        let in_doubt = in_doubt.map(|(rule, doubt)| Verdict::undetermined(rule, doubt));
        let Some((rule, timer)) = deciding else {
            return Judged::Stays(in_doubt.or_else(|| precedence::idle_verdict(policies, timings)));
        };
        let case = self.facts.case(id, rule);
        let later = match triggers::held_back(case, timer) {
            Ok(later) => later,
            Err(doubt) => return Judged::Stays(in_doubt.or(Some(Verdict::undetermined(rule, &doubt)))),
        };
        let timer = later.as_ref().unwrap_or(timer);
        let case = Case { marks_end: timer.marks_end, ..case };
        let due = timer.due.time();
        let needs_its_notice =
            self.facts.assumptions.waits == Waits::AsTheyAre && !self.has_had_its_notice(case, timer);
        if needs_its_notice && self.facts.forecast.warned.contains_key(&id) {
            // The forecast has asked the guards. Only others that are on notice can be in its way now.
            return Judged::Stays(in_doubt.or(Some(on_notice(case, timer))));
        }
        if !timer.due.reached(case.horizon()) {
            return Judged::Stays(in_doubt.or(Some(Verdict::keep(timer.why_not_due(), rule, due))));
        }
        match self.guards.ask(case, &timer.owners, leaves).clear() {
            Err(Hold::Promised(_)) => Judged::Stays(in_doubt.or(Some(on_notice(case, timer)))),
            Err(hold) => Judged::Stays(Some(Verdict::keep(WhyKept::Held(hold), rule, due))),
            Ok(_) if in_doubt.is_some() => Judged::Stays(in_doubt),
            Ok(_) if needs_its_notice => Judged::Stays(Some(on_notice(case, timer))),
            Ok(cleared) => Judged::Goes(Taken { id, cleared, why: WhyDeleted::Due(timer.basis.clone()), due }),
        }
    }

    /// A notice that said nothing of a mark does not count against one.
    fn has_had_its_notice(&self, case: Case, timer: &Timer) -> bool {
        triggers::notice_state(case).has_run_out
            && !(case.object.stamps().saw_no_mark && self.overrules_a_mark(case, timer))
    }

    pub(super) fn overrules_a_mark(&self, case: Case, timer: &Timer) -> bool {
        timer.cuts_a_mark_short() || self.guards.is_delayed_by_marks(case, &timer.owners)
    }

    /// Whether an object that stays might have gone if every read, and discovery, had worked.
    fn might_have_gone(&self, id: Id, a_read_failed: bool) -> bool {
        let facts = self.facts;
        let is_held_by_doubts = self.verdict(id).is_some_and(|verdict| match verdict.hold() {
            Some(Hold::Undetermined(it)) => a_read_failed || it.0.is_for_a_stopped_policy(),
            Some(Hold::UnknownOwner(_)) => {
                let case = facts.case(id, verdict.rule());
                let vetoes = self.guards.ask(case, &triggers::timing(case).into_owners(), &|_| false);
                vetoes.holds().iter().all(|hold| hold.strength() == Strength::Doubtful)
            }
            _ => false,
        });
        // An owner that could not be read may have been due, and have taken the object along.
        let may_go_with_an_unread_owner = || {
            facts.ancestry.doubts.contains_key(&id)
                && facts.policies.collected_kinds().any(|name| !name.names(&facts.object(id).kind))
        };
        is_held_by_doubts || (a_read_failed && may_go_with_an_unread_owner())
    }
}

/// For an object whose notice has not run out. The verdict's time is when it will really go.
fn on_notice(case: Case, timer: &Timer) -> Verdict {
    let why = match timer.due.reached(case.facts.now) {
        true => WhyKept::NoticePending(Box::new(timer.basis.clone())),
        false => WhyKept::NotDue(timer.basis.clone()),
    };
    Verdict::keep(why, case.rule.id, timer.due.time().max(triggers::notice_state(case).ends))
}
