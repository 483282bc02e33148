//! Plays the part of the sweep and of the server, and keeps its own account of what has happened.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, LazyLock};

use fastrand::Rng;

use super::generate::{Objects, Sketch};
use crate::plan::schedule::{Dropped, Phase, Planned, Revision, Tie};
use crate::sweep::ledger::{Clearance, Fate, Ledger, Limits, News, Outcomes, Sign, Ticket};

static OBJECTS: LazyLock<Objects> = LazyLock::new(Objects::new);

pub struct Conditions {
    pub are_replies_bad: bool,
    pub are_there_revisions: bool,
    pub is_interrupted: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Reply {
    Deleted,
    Finalizing,
    Gone,
    Refused,
    Lost,
}

pub struct Simulation {
    seed: u64,
    first: Sketch,
    current: Sketch,
    budget: Option<usize>,
    replies: BTreeMap<usize, Reply>,
    sent: BTreeSet<usize>,
    /// Dropped by a revision, or behind something that was when that happened.
    vetoed: BTreeSet<usize>,
    news: Vec<usize>,
    outcomes: Outcomes,
}

impl Simulation {
    pub fn run(seed: u64, conditions: Conditions) -> Self {
        let random = &mut Rng::with_seed(seed);
        let first = Sketch::random(random);
        let budget = random.bool().then(|| random.usize(..14));
        let limits = Limits { max_deletions: budget, reviewed: None, most_probes: random.usize(..3), rehearses: false };
        let mut ledger = Ledger::new(Arc::new(first.schedule(&OBJECTS)), limits, seed);
        let mut outcomes = Outcomes::default();
        assert!(ledger.end_phase(&mut outcomes), "the deletes follow the upkeep");
        let (replies, sent, vetoed, news) = Default::default();
        let mut run = Self {
            seed,
            current: first.clone(),
            first,
            budget,
            replies,
            sent,
            vetoed,
            news,
            outcomes: Outcomes::default(),
        };
        // Each with its object's number, once its delete is on its way.
        let mut under_way: Vec<(Ticket, Option<usize>)> = Vec::new();
        let stops_at = if conditions.is_interrupted { random.usize(..80) } else { usize::MAX };
        for moment in 0.. {
            assert!(moment < 5000, "seed {seed} never ends");
            let is_stopped = moment >= stops_at;
            let may_start = !is_stopped && (under_way.is_empty() || random.u8(..3) == 0);
            if let Some(ticket) = may_start.then(|| ledger.start_next()).flatten() {
                assert!(under_way.iter().all(|(other, _)| *other != ticket), "seed {seed}: started twice");
                under_way.push((ticket, None));
            } else if under_way.is_empty() {
                break;
            } else if conditions.are_there_revisions && random.u8(..12) == 0 {
                ledger.revise(run.revise(random));
            } else {
                let (ticket, sent) = under_way.swap_remove(random.usize(..under_way.len()));
                match (sent, ledger.clearance(ticket, true)) {
                    (Some(_), _) if random.u8(..8) == 0 => {
                        ledger.note(ticket, Sign::HeldUp);
                        under_way.push((ticket, sent));
                    }
                    (Some(number), _) => run.answer(&mut ledger, ticket, number, conditions.are_replies_bad, random),
                    (None, Clearance::Go(step)) if !is_stopped => {
                        under_way.push((ticket, Some(run.send(number(&step.target)))))
                    }
                    (None, Clearance::Go(_) | Clearance::Later) => ledger.put_back(ticket),
                    (None, Clearance::Vetoed(outcome)) => ledger.finish(ticket, outcome),
                }
            }
            run.take(ledger.take_news());
        }
        run.take(ledger.take_news());
        ledger.end_phase(&mut outcomes);
        run.take(ledger.take_news());
        Self { outcomes, ..run }
    }

    fn take(&mut self, news: Vec<News>) {
        self.news.extend(news.iter().map(|news| number(&news.object)));
    }

    /// Whether what the step is tied to in this way may go.
    fn frees(&self, step: usize, tie: Tie) -> bool {
        match (self.replies.get(&step), tie) {
            (Some(Reply::Deleted), _) | (Some(Reply::Finalizing | Reply::Gone), Tie::Owner) => true,
            (Some(Reply::Gone), Tie::Used) => !self.current.has_followers(step),
            _ => false,
        }
    }

    fn send(&mut self, step: usize) -> usize {
        let seed = self.seed;
        assert!(self.sent.insert(step), "seed {seed}: {step} was sent twice");
        assert!(self.first.group_of(step).is_some(), "seed {seed}: {step} was not in the first schedule");
        assert!(!self.vetoed.contains(&step), "seed {seed}: {step} was sent after its veto");
        for (earlier, tie) in self.current.before(step) {
            assert!(self.frees(earlier, tie), "seed {seed}: {step} was sent, and {earlier} has not gone");
        }
        assert!(self.may_have_happened() <= self.budget.unwrap_or(usize::MAX), "seed {seed} is over its budget");
        step
    }

    fn may_have_happened(&self) -> usize {
        self.sent.iter().filter(|step| !matches!(self.replies.get(step), Some(Reply::Gone | Reply::Refused))).count()
    }

    fn answer(&mut self, ledger: &mut Ledger, ticket: Ticket, step: usize, may_be_bad: bool, random: &mut Rng) {
        let bad = [Reply::Finalizing, Reply::Gone, Reply::Refused, Reply::Refused, Reply::Lost];
        let reply = bad.get(random.usize(..20)).copied().filter(|_| may_be_bad).unwrap_or(Reply::Deleted);
        let (sign, fate) = match reply {
            Reply::Deleted => (Sign::Answered { was_held_up: random.bool() }, Fate::Deleted),
            Reply::Finalizing => (Sign::Finalizing, Fate::Terminating),
            Reply::Gone => (Sign::Answered { was_held_up: false }, Fate::Gone),
            Reply::Refused => (Sign::FailedBehindAnObstruction, Fate::Failed),
            Reply::Lost => (Sign::MayHaveHappened, Fate::Failed),
        };
        self.replies.insert(step, reply);
        ledger.note(ticket, sign);
        ledger.finish(ticket, fate.into());
    }

    /// Drops a step, adds a tie, or adds a step that the first schedule lacks.
    fn revise(&mut self, random: &mut Rng) -> Revision {
        let unanswered = self
            .current
            .steps()
            .filter(|step| !self.replies.contains_key(step) && self.first.group_of(*step).is_some());
        match (random.u8(..3), random.choice(Vec::from_iter(unanswered))) {
            (0, Some(step)) => {
                let behind = Vec::from_iter(
                    self.current.steps().filter(|other| self.current.before(*other).iter().any(|it| it.0 == step)),
                );
                self.vetoed.extend(behind.into_iter().chain([step]));
                self.current.remove(step);
            }
            (1, _) => self.current.add_a_tie(random),
            _ => {
                let newcomer = (60..).find(|it| self.current.group_of(*it).is_none());
                let group = random.usize(..self.current.groups.len());
                self.current.groups[group].splice(..0, newcomer.map(|newcomer| (newcomer, 0)));
            }
        }
        let steps = self.first.steps().filter(|step| self.current.group_of(*step).is_none());
        let followers = self.first.followers.iter().filter(|it| !self.current.followers.contains(it)).map(|it| it.0);
        let dropped =
            steps.chain(followers).map(|it| (Phase::Deletes, OBJECTS.get(it), Dropped::Kept("it is marked".into())));
        Revision { dropped: dropped.collect(), schedule: self.current.schedule(&OBJECTS) }
    }

    fn fate(&self, number: usize) -> Fate {
        self.outcomes.of(OBJECTS.get(number).object()).unwrap_or_else(|| panic!("seed {}: no outcome", self.seed)).fate
    }

    pub fn fates(&self) -> Vec<Fate> {
        self.first.steps().map(|step| self.fate(step)).collect()
    }

    pub fn assert_reports_are_true(&self) {
        let seed = self.seed;
        let went = |step: &usize| matches!(self.replies.get(step), Some(Reply::Deleted | Reply::Finalizing));
        let lines = |number| self.news.iter().filter(|other| **other == number).count();
        for step in self.first.steps() {
            assert_eq!(self.fate(step).removed(), went(&step), "seed {seed}: step {step}");
            assert_eq!(lines(step), usize::from(self.fate(step) != Fate::Deferred), "seed {seed}: lines of {step}");
        }
        for (follower, needs) in &self.first.followers {
            // A revision can drop it while the last delete that it needs is on its way.
            let was_dropped = self.current.followers.iter().all(|(other, _)| other != follower);
            let is_reported_gone = self.fate(*follower).removed();
            let has_gone = needs.iter().all(went);
            assert!(is_reported_gone == has_gone || (was_dropped && has_gone), "seed {seed}: follower {follower}");
            assert_eq!(lines(*follower), usize::from(is_reported_gone), "seed {seed}: lines of {follower}");
        }
        assert_eq!(self.outcomes.0.len(), self.first.steps().count() + self.first.followers.len(), "seed {seed}");
    }

    /// A group of which nothing was sent has something in its way, or does not fit. Gives whether the budget is used up.
    pub fn assert_nothing_was_starved(&self) -> bool {
        let left = self.budget.map_or(usize::MAX, |budget| budget - self.may_have_happened());
        for group in self.first.groups.iter().filter(|group| group.iter().all(|(step, _)| !self.sent.contains(step))) {
            let is_free = self.first.before(group[0].0).into_iter().all(|(earlier, tie)| self.frees(earlier, tie));
            assert!(!is_free || group.len() > left, "seed {}: {group:?} was starved, with {left} left", self.seed);
        }
        left == 0
    }
}

fn number(planned: &Planned) -> usize {
    planned.uid().parse().unwrap()
}
