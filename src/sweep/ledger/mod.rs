//! Says which step is next, and keeps account of what became of each. Pure: no I/O, no async, no clock.
//!
//! Whatever the replies and their order:
//!
//! - No step is cleared before its phase has begun, or before all that it must follow has gone.
//! - No step is cleared after a later plan has dropped it, or after something that it must follow has stayed.
//! - No more deletes can have happened than `--max-deletions` allows.
//! - Every object of the first schedule gets one outcome.

mod budget;
mod holds;
mod outcome;
mod progress;
#[cfg(test)]
mod properties;
mod queue;
mod record;

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

pub use outcome::{Fate, Outcome, Outcomes};
pub use record::Ticket;

use self::progress::Progress;
use self::queue::{Pick, Queue, lane_of};
use self::record::{Records, State};
use crate::plan::Patch;
use crate::plan::schedule::{Phase, Planned, Revision, Schedule, Step};

#[derive(Default)]
pub struct Limits {
    pub max_deletions: Option<usize>,
    pub reviewed: Option<Reviewed>,
    /// The most steps of obstructed lanes that may be under way at once. One always may.
    pub most_probes: usize,
    /// Whether the run has the phase `Rehearsal`.
    pub rehearses: bool,
}

/// The UIDs that the saved plan of `--only` deletes, and those that it stamps.
pub struct Reviewed {
    pub deletes: HashSet<String>,
    pub stamps: HashSet<String>,
}

/// An outcome that is worth a line in the log.
pub struct News {
    pub object: Arc<Planned>,
    pub patch: Option<Patch>,
    pub outcome: Outcome,
}

pub struct Ledger {
    phase: Phase,
    records: Records,
    progress: Progress,
    queue: Queue,
    limits: Limits,
    /// How many steps claim a share of `--max-deletions`.
    claims: usize,
    /// The steps of obstructed lanes that are under way.
    probes: BTreeSet<Ticket>,
    /// The probe that has neither ended nor been held up yet.
    fresh_probe: Option<Ticket>,
    news: Vec<News>,
}

/// Whether a step that was started may be sent now.
pub enum Clearance {
    /// As the latest plan has it.
    Go(Step),
    /// Put it back. It has something new to wait for, or its lane has become obstructed.
    Later,
    Vetoed(Outcome),
}

/// What was learnt from one attempt at a step that has not ended it.
#[derive(Clone, Copy, Debug)]
pub enum Sign {
    /// It is taking far longer than others do.
    HeldUp,
    /// It failed after being held up, or for want of a webhook's answer.
    FailedBehindAnObstruction,
    Answered {
        was_held_up: bool,
    },
    /// The delete may have happened, whatever comes of the step.
    MayHaveHappened,
    /// A finalizer holds the object after its delete, and may need what the object refers to.
    Finalizing,
}

impl Ledger {
    /// `seed` decides the picks that are random.
    pub fn new(schedule: Arc<Schedule>, limits: Limits, seed: u64) -> Self {
        let mut records = Records::new(schedule.clone());
        let progress = Progress::new(schedule, &mut records, limits.max_deletions.is_some());
        let queue = Queue::new(seed);
        let mut ledger = Self {
            phase: Phase::Upkeep,
            records,
            progress,
            queue,
            limits,
            claims: 0,
            probes: BTreeSet::new(),
            fresh_probe: None,
            news: Vec::new(),
        };
        ledger.take_stock();
        ledger
    }

    pub fn first_schedule(&self) -> &Arc<Schedule> {
        &self.records.first
    }

    pub fn first_step(&self, ticket: Ticket) -> &Step {
        self.records.first_step(ticket)
    }

    pub fn phase(&self) -> Phase {
        self.phase
    }

    /// The steps to do in that phase, which have been let in and have not ended.
    pub fn to_do(&self, phase: Phase) -> impl Iterator<Item = Ticket> {
        self.unsettled(phase).filter(|ticket| self.is_let_in(*ticket))
    }

    fn unsettled(&self, phase: Phase) -> impl Iterator<Item = Ticket> {
        self.records
            .tickets()
            .filter(move |it| self.records[*it].outcome().is_none() && is_done_in(self.first_step(*it), phase))
    }

    pub fn steps_ended(&self) -> usize {
        self.records.tickets().filter(|ticket| self.records[*ticket].outcome().is_some()).count()
    }

    /// A step that has nothing to wait for. It must be given back to `finish` or `put_back`.
    pub fn start_next(&mut self) -> Option<Ticket> {
        loop {
            let may_probe = self.fresh_probe.is_none() && self.probes.len() < self.limits.most_probes.max(1);
            let steps = &self.progress.schedule.steps;
            let pick = self.queue.pop(may_probe, |step| lane_of(steps[step].target.object()))?;
            let (Pick::Usual(step) | Pick::Probe(step)) = pick;
            let Some(ticket) =
                self.progress.tickets[step].filter(|it| matches!(self.records[*it].state, State::Waiting))
            else {
                continue;
            };
            self.records[ticket].state = State::Started;
            if let Pick::Probe(_) = pick {
                self.probes.insert(ticket);
                self.fresh_probe = Some(ticket);
            }
            return Some(ticket);
        }
    }

    /// Ask again after every wait. Only a first attempt gives way to other lanes.
    pub fn clearance(&self, ticket: Ticket, is_first_attempt: bool) -> Clearance {
        let record = &self.records[ticket];
        let place = match (&record.state, record.place) {
            (State::Recalled(outcome) | State::Settled(outcome), _) => return Clearance::Vetoed(outcome.clone()),
            (State::Started, Some(place)) => place as usize,
            _ => return Clearance::Later,
        };
        let step = &self.progress.schedule.steps[place];
        let group = self.progress.group_of(place);
        let gives_way =
            is_first_attempt && !self.probes.contains(&ticket) && self.queue.is_obstructed(step.target.object());
        match !gives_way && self.open_stage(group) == Some(step.stage) {
            true => Clearance::Go(step.clone()),
            false => Clearance::Later,
        }
    }

    pub fn note(&mut self, ticket: Ticket, sign: Sign) {
        let target = self.records.first_step(ticket).target.clone();
        match sign {
            Sign::HeldUp => self.queue.obstruct(target.object()),
            Sign::FailedBehindAnObstruction => self.queue.note_failure(target.object()),
            Sign::Answered { was_held_up } => self.queue.note_answer(target.object(), was_held_up),
            Sign::MayHaveHappened => self.records[ticket].may_have_happened = true,
            Sign::Finalizing => self.records[ticket].is_finalizing = true,
        }
        if let Sign::HeldUp | Sign::FailedBehindAnObstruction = sign {
            self.probes.insert(ticket);
            self.fresh_probe.take_if(|probe| *probe == ticket);
        }
    }

    /// A step that has failed behind an obstruction gets none while others wait for its slot or its share of the budget.
    pub fn is_worth_a_retry(&self, ticket: Ticket) -> bool {
        let object = self.records.first_step(ticket).target.object();
        let others_wait = self.probes.len() > self.limits.most_probes.max(1)
            || !(self.progress.admissible.is_empty() && self.progress.passed_over.is_empty());
        self.queue.is_worth_a_retry(object) && !(others_wait && self.queue.is_failing(object))
    }

    /// The UIDs of what this run has removed from the namespace.
    pub fn gone_from(&self, namespace: &str) -> Vec<String> {
        let planned = self.records.first.steps.iter().flat_map(Step::all_that_goes);
        let gone = planned.filter(|it| it.object().namespace() == Some(namespace) && self.has_gone(it));
        gone.map(|it| it.uid().to_owned()).collect()
    }

    /// Whether this run has removed the object, by its own step or by an owner's.
    pub fn has_gone(&self, planned: &Planned) -> bool {
        self.records.has_gone(planned.uid())
    }

    pub fn finish(&mut self, ticket: Ticket, outcome: Outcome) {
        self.end_probe(ticket);
        self.settle(ticket, outcome);
        self.admit();
    }

    /// Nothing more was sent for it. It is started again when its turn comes.
    pub fn put_back(&mut self, ticket: Ticket) {
        self.end_probe(ticket);
        match self.records[ticket].state.clone() {
            State::Recalled(outcome) => self.finish(ticket, outcome),
            State::Started => {
                self.records[ticket].state = State::Waiting;
                if let Some(place) = self.records[ticket].place.map(|place| place as usize) {
                    let step = &self.progress.schedule.steps[place];
                    if self.open_stage(self.progress.group_of(place)) == Some(step.stage) {
                        self.queue.push((step.batch, place));
                    }
                }
            }
            State::Waiting | State::Settled(_) => {}
        }
    }

    /// Goes on by a later plan. That can drop steps and change their order, but it adds only what is recorded.
    pub fn revise(&mut self, mut revision: Revision) {
        // What waited for a dropped step is known only to the schedule that still has it.
        for (phase, planned, dropped) in revision.dropped {
            match self.records.ticket(phase, planned.uid()) {
                Some(ticket) => self.veto(ticket, dropped.into()),
                None => self.records.drop_follower(&planned, dropped.into()),
            }
        }
        self.records.adopt_what_is_recorded(&mut revision.schedule);
        self.go_on_by(Arc::new(revision.schedule));
    }

    fn go_on_by(&mut self, schedule: Arc<Schedule>) {
        self.progress = Progress::new(schedule, &mut self.records, self.limits.max_deletions.is_some());
        self.queue.clear();
        self.take_stock();
    }

    /// Each comes once.
    pub fn take_news(&mut self) -> Vec<News> {
        std::mem::take(&mut self.news)
    }

    /// Ends all that waits, and recalls all that is under way, but for what only records.
    pub fn veto_all(&mut self, outcome: &Outcome) {
        let resting_on_a_plan =
            Vec::from_iter(self.records.tickets().filter(|it| !self.first_step(*it).only_records()));
        resting_on_a_plan.into_iter().for_each(|ticket| self.veto(ticket, outcome.clone()));
    }

    pub fn veto_the_deletes(&mut self, outcome: &Outcome) {
        let deletes = Vec::from_iter(self.records.tickets().filter(|it| self.first_step(*it).patch().is_none()));
        deletes.into_iter().for_each(|ticket| self.veto(ticket, outcome.clone()));
    }

    /// As `veto_all`, and it leaves those that `--max-deletions` has not let in.
    pub fn veto_all_that_was_let_in(&mut self, outcome: &Outcome) {
        let is_left = |it: &Ticket| self.is_let_in(*it) && !self.first_step(*it).only_records();
        Vec::from_iter(self.records.tickets().filter(is_left))
            .into_iter()
            .for_each(|it| self.record_end(it, outcome.clone()));
    }

    /// Call it when no step is under way. It ends the phase, and begins the next. False if there is none.
    /// `outcomes` gets those of the deletes.
    pub fn end_phase(&mut self, outcomes: &mut Outcomes) -> bool {
        let stopped = Fate::Deferred.because("the run was stopped first");
        let over_budget = Fate::Deferred.because("--max-deletions was reached");
        for ticket in Vec::from_iter(self.unsettled(self.phase)) {
            let is_over_budget = !self.is_let_in(ticket) && self.limits.max_deletions.is_some();
            self.record_end(ticket, if is_over_budget { &over_budget } else { &stopped }.clone());
        }
        match self.phase {
            Phase::Deletes => self.sum_up_the_deletes(outcomes),
            Phase::Rehearsal => {
                // Those that have passed are still to be done.
                let has_passed = |it: &Ticket| {
                    self.first_step(*it).phase() == Phase::NewNotices
                        && self.records[*it].outcome().is_some_and(|it| it.fate == Fate::DryRun)
                };
                Vec::from_iter(self.records.tickets().filter(has_passed))
                    .into_iter()
                    .for_each(|it| self.records[it].state = State::Waiting);
            }
            _ => {}
        }
        let mut later = Phase::ALL.into_iter().filter(|phase| *phase > self.phase);
        let Some(next) = later.find(|phase| *phase != Phase::Rehearsal || self.limits.rehearses) else { return false };
        self.phase = next;
        // What blocks a delete need not block a patch.
        self.queue = Queue::new(self.queue.random.u64(..));
        if self.unsettled(next).next().is_some() {
            self.go_on_by(self.progress.schedule.clone());
        }
        true
    }

    /// Of the patches that have ended. Where an object has several, the first that went wrong speaks for them.
    pub fn outcomes_of_patches(&self) -> Outcomes {
        let mut outcomes = Outcomes::default();
        for ticket in self.records.tickets().filter(|ticket| self.first_step(*ticket).patch().is_some()) {
            let Some(outcome) = self.records[ticket].outcome() else { continue };
            let so_far = outcomes.0.entry(self.first_step(ticket).target.key()).or_insert_with(|| outcome.clone());
            if so_far.fate.is_as_planned() {
                *so_far = outcome.clone();
            }
        }
        outcomes
    }

    /// Only now is it known what went along with its owners.
    fn sum_up_the_deletes(&mut self, outcomes: &mut Outcomes) {
        let records = &self.records;
        for planned in records.first.steps.iter().flat_map(Step::all_that_goes).filter(|it| it.grounds.is_some()) {
            let own = records.outcome_of_delete(planned.uid());
            let shared = records.as_a_follower(planned.uid());
            let went_along =
                shared.filter(|shared| shared.fate.is_as_planned() && own.is_none_or(|own| own.fate.stays()));
            let outcome = went_along.or(own).or(shared).cloned();
            let outcome = outcome.unwrap_or_else(|| Fate::Changed.because("what it goes with has changed"));
            if outcomes.0.insert(planned.key(), outcome.clone()).is_none()
                && went_along.is_some()
                && own.is_none_or(|own| own.fate == Fate::Deferred)
            {
                self.news.push(News { object: planned.clone(), patch: None, outcome });
            }
        }
    }

    fn end_probe(&mut self, ticket: Ticket) {
        self.probes.remove(&ticket);
        self.fresh_probe.take_if(|probe| *probe == ticket);
    }

    /// The stage whose steps may go now.
    fn open_stage(&self, group: usize) -> Option<u32> {
        let progress = &self.progress.groups[group];
        let step = &self.progress.schedule.steps[self.places_left(group).next()?];
        let is_open = progress.is_admitted && progress.unfinished_before == 0 && !progress.is_held;
        (is_open && is_done_in(step, self.phase)).then_some(step.stage)
    }

    /// Of the group's steps that have not ended.
    fn places_left(&self, group: usize) -> impl Iterator<Item = usize> {
        let places = self.progress.schedule.groups[group].steps.clone().skip(self.progress.groups[group].ended);
        places.filter(|place| self.progress.tickets[*place].is_some_and(|it| self.records[it].outcome().is_none()))
    }

    /// Queues what is ready in the group. If the group has ended, it goes on to those that follow it.
    fn advance(&mut self, group: usize) {
        let schedule = self.progress.schedule.clone();
        let mut pending = vec![group];
        while let Some(group) = pending.pop() {
            let steps = &schedule.groups[group].steps;
            let first_left = self.places_left(group).next();
            let stage = self.open_stage(group);
            let progress = &mut self.progress.groups[group];
            progress.ended = first_left.unwrap_or(steps.end) - steps.start;
            if stage.is_some() && std::mem::replace(&mut progress.queued_stage, stage) != stage {
                let places = self.places_left(group).take_while(|place| Some(schedule.steps[*place].stage) == stage);
                Vec::from_iter(places)
                    .into_iter()
                    .for_each(|place| self.queue.push((schedule.steps[place].batch, place)));
            } else if first_left.is_none() && (!steps.is_empty() || progress.unfinished_before == 0) {
                pending.extend(self.progress.mark_finished(group));
            }
        }
    }
}

/// What only records can come up at any time, and is done at once.
fn is_done_in(step: &Step, phase: Phase) -> bool {
    step.only_records() || step.phase() == phase || (step.phase(), phase) == (Phase::NewNotices, Phase::Rehearsal)
}
