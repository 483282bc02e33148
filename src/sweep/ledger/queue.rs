//! Picks among the steps that are ready, so that work which cannot be done does not starve work which can.
//!
//! What blocks one delete, such as a webhook, mostly blocks its whole **lane**: that kind in that namespace. So the
//! steps of an obstructed lane are set aside, and are tried one at a time when there is nothing else to do. They are
//! picked at random, because the lane may hold some that can go, and the next run would meet the same ones first.

use std::collections::{BTreeMap, BTreeSet};

use crate::object::{Kind, Object, Shared};

/// With this many obstructed, the trouble is wider than a lane, and every step is picked at random.
const MANY_LANES: usize = 4;
/// When this many objects in a row have failed behind an obstruction, the lane's others get no retries.
const FAILURES_BEFORE_NO_RETRIES: usize = 3;

pub type Lane = (Option<Shared<str>>, Kind);
/// A step's batch, and its place in the schedule.
pub type Turn = (u32, usize);

pub struct Queue {
    in_turn: BTreeSet<Turn>,
    troubled: BTreeMap<Lane, Trouble>,
    pub random: fastrand::Rng,
}

#[derive(Default)]
struct Trouble {
    set_aside: Vec<Turn>,
    /// No request has gone through since one was held up.
    is_obstructed: bool,
    /// The UIDs of those that have failed since then.
    failed: BTreeSet<Box<str>>,
}

pub enum Pick {
    Usual(usize),
    /// From an obstructed lane.
    Probe(usize),
}

pub fn lane_of(object: &Object) -> Lane {
    (object.namespace.clone(), object.kind.clone())
}

impl Queue {
    pub fn new(seed: u64) -> Self {
        Self { in_turn: BTreeSet::new(), troubled: BTreeMap::new(), random: fastrand::Rng::with_seed(seed) }
    }

    pub fn push(&mut self, turn: Turn) {
        self.in_turn.insert(turn);
    }

    /// What is known of the lanes is kept.
    pub fn clear(&mut self) {
        self.in_turn.clear();
        self.troubled.values_mut().for_each(|lane| lane.set_aside.clear());
    }

    pub fn pop(&mut self, may_probe: bool, lane_of_step: impl Fn(usize) -> Lane) -> Option<Pick> {
        while let Some(turn @ (_, step)) = self.pop_in_turn() {
            match self.troubled.get_mut(&lane_of_step(step)) {
                Some(lane) => lane.set_aside.push(turn),
                None => return Some(Pick::Usual(step)),
            }
        }
        self.pop_set_aside(false)
            .map(Pick::Usual)
            .or_else(|| may_probe.then(|| self.pop_set_aside(true))?.map(Pick::Probe))
    }

    fn pop_in_turn(&mut self) -> Option<Turn> {
        if !self.is_trouble_wide() {
            return self.in_turn.pop_first();
        }
        let batch = self.random.u32(self.in_turn.first()?.0..=self.in_turn.last()?.0);
        let turn = *self.in_turn.range((batch, 0)..).next()?;
        self.in_turn.take(&turn)
    }

    fn pop_set_aside(&mut self, is_obstructed: bool) -> Option<usize> {
        let lanes =
            self.troubled.values_mut().filter(|it| it.is_obstructed == is_obstructed && !it.set_aside.is_empty());
        let steps = &mut self.random.choice(Vec::from_iter(lanes))?.set_aside;
        Some(steps.swap_remove(self.random.usize(..steps.len())).1)
    }

    pub fn obstruct(&mut self, object: &Object) {
        self.troubled.entry(lane_of(object)).or_default().is_obstructed = true;
    }

    /// A request that was held up has failed.
    pub fn note_failure(&mut self, object: &Object) {
        let lane = self.troubled.entry(lane_of(object)).or_default();
        lane.is_obstructed = true;
        if lane.failed.len() < FAILURES_BEFORE_NO_RETRIES {
            lane.failed.insert(object.uid.clone());
        }
    }

    /// A request has gone through. If it is the one that was held up, the lane was only slow, and has its turn back.
    pub fn note_answer(&mut self, object: &Object, was_held_up: bool) {
        let Some(lane) = self.troubled.get_mut(&lane_of(object)) else { return };
        if was_held_up && lane.failed.is_empty() {
            self.in_turn.extend(lane.set_aside.drain(..));
            self.troubled.remove(&lane_of(object));
        } else {
            lane.is_obstructed = false;
            lane.failed.clear();
        }
    }

    pub fn is_trouble_wide(&self) -> bool {
        self.troubled.len() >= MANY_LANES
    }

    pub fn is_obstructed(&self, object: &Object) -> bool {
        !self.troubled.is_empty() && self.troubled.get(&lane_of(object)).is_some_and(|lane| lane.is_obstructed)
    }

    pub fn is_failing(&self, object: &Object) -> bool {
        !self.troubled.is_empty() && self.troubled.get(&lane_of(object)).is_some_and(|lane| !lane.failed.is_empty())
    }

    pub fn is_worth_a_retry(&self, object: &Object) -> bool {
        self.troubled.get(&lane_of(object)).is_none_or(|lane| lane.failed.len() < FAILURES_BEFORE_NO_RETRIES)
    }
}
