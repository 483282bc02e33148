//! How far each step has got, and what each follower has seen of its owners. Both outlast a change of schedule.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::outcome::{Fate, Outcome};
use crate::plan::schedule::{Phase, Planned, Schedule, Step};
use crate::snapshot::ByUid;

/// A step of the first schedule, by its place there, or one that was added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Ticket(pub(super) u32);

pub struct Records {
    pub first: Arc<Schedule>,
    /// By phase.
    tickets: [HashMap<ByUid, Ticket>; Phase::ALL.len()],
    steps: Vec<Record>,
    /// The patches that later plans have added. Their tickets follow those of the first schedule.
    added: Vec<Step>,
    followers: HashMap<ByUid, Outcome>,
}

#[derive(Clone, Default)]
pub struct Record {
    pub state: State,
    /// It counts against `--max-deletions`: it has been let in, or its delete may have happened.
    pub claims_budget: bool,
    pub may_have_happened: bool,
    /// A finalizer holds it, and may need what it refers to.
    pub is_finalizing: bool,
    /// Its place in the current schedule.
    pub place: Option<u32>,
}

#[derive(Clone, Default)]
pub enum State {
    #[default]
    Waiting,
    Started,
    /// It was vetoed after it had started. It ends so, unless a request that is already on its way deletes it.
    Recalled(Outcome),
    Settled(Outcome),
}

impl Records {
    pub fn new(first: Arc<Schedule>) -> Self {
        let mut tickets = Phase::ALL.map(|_| HashMap::new());
        for (step, place) in first.steps.iter().zip(0..) {
            tickets[step.phase() as usize].insert(step.target.key(), Ticket(place));
        }
        Self {
            steps: vec![Record::default(); first.steps.len()],
            tickets,
            added: Vec::new(),
            followers: HashMap::new(),
            first,
        }
    }

    pub fn tickets(&self) -> impl Iterator<Item = Ticket> + use<> {
        (0..).map(Ticket).take(self.steps.len())
    }

    /// `None` for an object that has no step in that phase of the first schedule.
    pub fn ticket(&self, phase: Phase, uid: &str) -> Option<Ticket> {
        self.tickets[phase as usize].get(uid).copied()
    }

    pub fn first_step(&self, ticket: Ticket) -> &Step {
        let place = ticket.0 as usize;
        self.first.steps.get(place).unwrap_or_else(|| &self.added[place - self.first.steps.len()])
    }

    /// Takes on what a later plan would record, unless the same is known already. It gives the schedule every such step that
    /// has not ended, as what was seen stays true when its evidence has gone.
    pub fn adopt_what_is_recorded(&mut self, later: &mut Schedule) {
        let mut in_the_later = HashSet::new();
        for step in later.steps.iter().filter(|step| step.only_records()) {
            let known =
                self.ticket(Phase::Upkeep, step.target.uid()).filter(|it| self.first_step(*it).patch() == step.patch());
            let ticket = known.unwrap_or(Ticket(self.steps.len() as u32));
            if known.is_none() {
                self.tickets[Phase::Upkeep as usize].insert(step.target.key(), ticket);
                self.steps.push(Record::default());
                self.added.push(step.clone());
            }
            in_the_later.insert(ticket);
        }
        let is_left = |it: &Ticket| {
            self.first_step(*it).only_records() && self[*it].outcome().is_none() && !in_the_later.contains(it)
        };
        self.tickets().filter(is_left).for_each(|ticket| later.push(self.first_step(ticket).clone(), Box::default()));
    }

    /// The ticket of a step in any schedule. An object can have several steps that record, and they differ in their patches.
    pub fn ticket_of(&self, step: &Step) -> Option<Ticket> {
        let is_the_same = |it: &Ticket| !step.only_records() || self.first_step(*it).patch() == step.patch();
        let latest = self.ticket(step.phase(), step.target.uid())?;
        let earlier =
            || self.tickets().filter(|it| self.first_step(*it).target.uid() == step.target.uid()).find(is_the_same);
        Some(latest).filter(is_the_same).or_else(earlier)
    }

    pub fn outcome_of_delete(&self, uid: &str) -> Option<&Outcome> {
        self.ticket(Phase::Deletes, uid).and_then(|ticket| self[ticket].outcome())
    }

    /// Whether a step of this run has removed it, or would have but for the dry run.
    pub fn has_gone(&self, uid: &str) -> bool {
        [self.outcome_of_delete(uid), self.followers.get(uid)].into_iter().flatten().any(|it| it.fate.is_as_planned())
    }

    /// The step has ended, and each of its followers shares in that.
    pub fn pass_on(&mut self, step: &Step, outcome: &Outcome) {
        let above = |what| format!("it was to go with {}, which {what}", step.target.object().short());
        let shared = match outcome.fate {
            _ if step.takes_along.is_empty() => return,
            Fate::Deleted | Fate::Terminating => Fate::Terminating.into(),
            fate @ (Fate::Done | Fate::DryRun) => fate.into(),
            // Whoever deleted the owner first may have orphaned its dependents.
            Fate::Gone => Fate::Changed.because(above("was already gone")),
            fate @ (Fate::Changed | Fate::Deferred | Fate::Failed) => fate.because(above("stays")),
        };
        for follower in step.takes_along.iter() {
            if !shared.fate.is_as_planned() {
                self.followers.entry(follower.planned.key()).or_insert_with(|| shared.clone());
            } else if follower.also_needs.iter().all(|other| self.has_gone(&other.0.object.uid)) {
                self.followers.insert(follower.planned.key(), shared.clone());
            }
        }
    }

    /// A later plan no longer removes the follower.
    pub fn drop_follower(&mut self, follower: &Planned, outcome: Outcome) {
        if !self.has_gone(follower.uid()) {
            self.followers.insert(follower.key(), outcome);
        }
    }

    /// What its owners' steps make of it. That it went with them beats its own step's having stayed.
    pub fn as_a_follower(&self, uid: &str) -> Option<&Outcome> {
        self.followers.get(uid)
    }
}

impl Record {
    pub fn outcome(&self) -> Option<&Outcome> {
        if let State::Settled(outcome) = &self.state { Some(outcome) } else { None }
    }
}

impl std::ops::Index<Ticket> for Records {
    type Output = Record;

    fn index(&self, ticket: Ticket) -> &Record {
        &self.steps[ticket.0 as usize]
    }
}

impl std::ops::IndexMut<Ticket> for Records {
    fn index_mut(&mut self, ticket: Ticket) -> &mut Record {
        &mut self.steps[ticket.0 as usize]
    }
}
