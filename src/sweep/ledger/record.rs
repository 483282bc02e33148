//! How far each step has got, and what each follower has seen of its owners. Both outlast a change of schedule.

use std::collections::HashMap;
use std::sync::Arc;

use super::outcome::{Fate, Outcome};
use crate::plan::schedule::{Phase, Planned, Schedule, Step};
use crate::snapshot::ByUid;

/// A step of the first schedule, by its place there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ticket(pub(super) u32);

pub struct Records {
    pub first: Arc<Schedule>,
    /// By phase.
    tickets: [HashMap<ByUid, Ticket>; Phase::ALL.len()],
    steps: Vec<Record>,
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
        Self { steps: vec![Record::default(); first.steps.len()], tickets, followers: HashMap::new(), first }
    }

    pub fn tickets(&self) -> impl Iterator<Item = Ticket> + use<> {
        (0..).map(Ticket).take(self.steps.len())
    }

    /// `None` for an object that has no step in that phase of the first schedule.
    pub fn ticket(&self, phase: Phase, uid: &str) -> Option<Ticket> {
        self.tickets[phase as usize].get(uid).copied()
    }

    pub fn first_step(&self, ticket: Ticket) -> &Step {
        &self.first.steps[ticket.0 as usize]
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
