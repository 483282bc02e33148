//! Ends steps, and holds back what must follow a step that stays.

use std::collections::HashSet;

use super::outcome::{Fate, Outcome};
use super::record::{State, Ticket};
use super::{Ledger, News};
use crate::plan::schedule::{Phase, Step, Tie};

impl Ledger {
    /// Brings a new schedule's groups into line with what has happened so far, and with `--only`.
    pub(super) fn take_stock(&mut self) {
        let schedule = self.progress.schedule.clone();
        for (place, step) in schedule.steps.iter().enumerate() {
            let Some(ticket) = self.progress.tickets[place] else {
                self.hold_after(place, &Fate::Changed.because("it waits for the next run"), false);
                continue;
            };
            let record = &self.records[ticket];
            match (record.state.clone(), self.unreviewed(step)) {
                (State::Settled(outcome) | State::Recalled(outcome), _) => {
                    self.hold_after(place, &outcome, record.is_finalizing)
                }
                (_, Some(why)) => self.veto(ticket, Fate::Deferred.because(why)),
                (_, None) => {}
            }
        }
        self.hold_members_of_releases_that_stay();
        for group in 0..schedule.groups.len() {
            // A gate is let in only after all that it follows, or it would let their owners in ahead of them.
            if self.cost_of(group) == 0 && !schedule.groups[group].steps.is_empty() {
                self.progress.mark_admitted(group);
            }
            self.advance(group);
        }
        self.admit();
    }

    /// Vetoes each step that would now take along something that the first schedule does not remove.
    pub fn hold_what_takes_more_than_was_planned(&mut self) {
        let first = self.records.first.clone();
        let schedule = self.progress.schedule.clone();
        let planned: HashSet<_> = first.steps.iter().flat_map(Step::all_that_goes).map(|it| it.uid()).collect();
        for (place, step) in schedule.steps.iter().enumerate() {
            let takes_more = step.all_that_goes().any(|it| it.grounds.is_some() && !planned.contains(it.uid()));
            if let Some(ticket) = self.progress.tickets[place].filter(|_| takes_more) {
                self.veto(ticket, Fate::Changed.because("what it goes with has changed"));
            }
        }
        self.hold_members_of_releases_that_stay();
        self.admit();
    }

    /// A member has no cause to go but its release's going. Once it is known that this run will not finish the release,
    /// it must not break it. That includes a release that an upgrade has replaced, however due the new revision is.
    fn hold_members_of_releases_that_stay(&mut self) {
        let schedule = self.progress.schedule.clone();
        for (place, step) in schedule.steps.iter().enumerate() {
            let Some(release) = step.target.grounds.as_ref().and_then(|it| Some(&it.release.as_ref()?.0.object)) else {
                continue;
            };
            let outcome =
                match self.records.ticket(Phase::Deletes, &release.uid).map(|ticket| &self.records[ticket].state) {
                    None => Fate::Changed.because(format!("{} has another revision than was planned", release.short())),
                    Some(State::Settled(outcome) | State::Recalled(outcome)) if outcome.fate.stays() => {
                        outcome.fate.because(format!("{} stays: {}", release.short(), outcome.detail()))
                    }
                    Some(_) => continue,
                };
            if let Some(ticket) = self.progress.tickets[place] {
                self.veto(ticket, outcome);
            }
        }
    }

    fn unreviewed(&self, step: &Step) -> Option<String> {
        let reviewed = self.limits.reviewed.as_ref()?;
        let other = match step.phase() {
            Phase::Upkeep | Phase::Rehearsal => None,
            Phase::LaterStamps if step.patch().is_some_and(|patch| patch.notice.is_some()) => None,
            Phase::Deletes => {
                step.all_that_goes().find(|it| it.grounds.is_some() && !reviewed.deletes.contains(it.uid()))
            }
            Phase::NewNotices | Phase::LaterStamps => {
                Some(&step.target).filter(|it| !reviewed.stamps.contains(it.uid()))
            }
        }?;
        Some(match other.uid() == step.target.uid() {
            true => "it is not in the saved plan".to_owned(),
            false => format!("{}, which would go with it, is not in the saved plan", other.object().short()),
        })
    }

    /// The step must not be sent. If it is under way, whoever has it ends it.
    pub(super) fn veto(&mut self, ticket: Ticket, outcome: Outcome) {
        if self.stop(ticket, &outcome) {
            self.draw_consequences(ticket, &outcome);
        }
    }

    pub(super) fn settle(&mut self, ticket: Ticket, outcome: Outcome) {
        if self.records[ticket].outcome().is_none() {
            self.record_end(ticket, outcome.clone());
            self.draw_consequences(ticket, &outcome);
        }
    }

    fn draw_consequences(&mut self, ticket: Ticket, outcome: &Outcome) {
        if let Some(place) = self.records[ticket].place.map(|place| place as usize) {
            self.hold_after(place, outcome, self.records[ticket].is_finalizing);
            self.advance(self.progress.group_of(place));
        }
    }

    /// Whether that is news to the step.
    fn stop(&mut self, ticket: Ticket, outcome: &Outcome) -> bool {
        match self.records[ticket].state {
            State::Waiting => self.record_end(ticket, outcome.clone()),
            State::Started => self.records[ticket].state = State::Recalled(outcome.clone()),
            State::Recalled(_) | State::Settled(_) => return false,
        }
        true
    }

    /// Only notes it. An outcome that a step already has is never changed.
    pub(super) fn record_end(&mut self, ticket: Ticket, outcome: Outcome) {
        let record = &mut self.records[ticket];
        if record.outcome().is_some() {
            return;
        }
        record.state = State::Settled(outcome.clone());
        if !outcome.fate.is_as_planned() && !record.may_have_happened && std::mem::take(&mut record.claims_budget) {
            self.claims -= 1;
        }
        let first = self.records.first_step(ticket).clone();
        let current = self.progress.schedule.clone();
        self.records
            .pass_on(self.records[ticket].place.map_or(&first, |place| &current.steps[place as usize]), &outcome);
        if outcome.fate != Fate::Deferred {
            self.news.push(News { patch: first.patch().copied(), object: first.target, outcome });
        }
    }

    /// Holds all that cannot go after the step at this place has ended so.
    fn hold_after(&mut self, place: usize, outcome: &Outcome, is_finalizing: bool) {
        let schedule = self.progress.schedule.clone();
        let step = &schedule.steps[place];
        let group = self.progress.group_of(place);
        let name = || step.target.object().short();
        let in_use = |fate: Fate, why: &str| {
            fate.because(format!("it may still be in use, as {} did not go as planned: {why}", name()))
        };
        let (of_owners, of_the_used) = match outcome.fate {
            fate if fate.stays() => (
                Some(fate.because(format!("it owns {}, which stays: {}", name(), outcome.detail()))),
                in_use(fate, outcome.detail()),
            ),
            Fate::Gone if !step.takes_along.is_empty() => (
                None,
                in_use(Fate::Changed, "another client deleted it first, and may have left its dependents behind"),
            ),
            _ if is_finalizing => (None, in_use(Fate::Deferred, "a finalizer holds it")),
            _ if step.takes_along.iter().any(|follower| follower.planned.object().has_finalizers) => {
                (None, in_use(Fate::Deferred, "a finalizer may hold something that goes with it"))
            }
            _ => return,
        };
        for (later, tie) in &schedule.groups[group].followed_by {
            match (tie, &of_owners) {
                (Tie::Owner, Some(of_owners)) => self.hold(*later, of_owners),
                (Tie::Owner, None) => {}
                (Tie::Used, _) => self.hold(*later, &of_the_used),
                (Tie::Evidence, _) => {
                    let why = format!(
                        "it shows when {} was last used, and that is not recorded: {}",
                        name(),
                        outcome.detail()
                    );
                    self.hold(*later, &outcome.fate.because(why));
                }
            }
        }
        if schedule.groups[group].steps.len() == 1 {
            return;
        }
        // Which member of a cycle uses which is not known, so any may.
        if outcome.fate.stays() {
            return self.hold(group, &of_the_used);
        }
        // One whose delete is on its way may still go.
        for (_, ticket) in self.progress.members(group) {
            match self.records[ticket].state {
                State::Waiting => self.settle(ticket, of_the_used.clone()),
                _ => _ = self.stop(ticket, &of_the_used),
            }
        }
    }

    /// Stops the group's steps, and those of all that follows it.
    pub(super) fn hold(&mut self, group: usize, outcome: &Outcome) {
        let schedule = self.progress.schedule.clone();
        let mut pending = vec![group];
        let mut held = Vec::new();
        while let Some(group) = pending.pop() {
            if !std::mem::replace(&mut self.progress.groups[group].is_held, true) {
                self.progress.members(group).into_iter().for_each(|(_, ticket)| _ = self.stop(ticket, outcome));
                pending.extend(schedule.groups[group].followed_by.iter().map(|(later, _)| *later));
                held.push(group);
            }
        }
        held.into_iter().for_each(|group| self.advance(group));
    }
}
