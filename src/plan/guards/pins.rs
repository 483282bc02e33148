//! The one notion of "must stay". A guard pins an object, and the pin holds all that could take the object along.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use super::{Deletion, Obstacle};
use crate::plan::facts::Facts;
use crate::snapshot::{Id, IdMap};

/// One reason for which an object must not go with an owner.
pub struct Pin {
    pub is_on: fn(&Facts, Id) -> bool,
    /// What is in the way of this deletion, given the nearest object below it that has the pin. `None` if the rule need
    /// not heed it.
    pub in_the_way: fn(&Deletion, Id) -> Option<(Id, Obstacle)>,
    /// Changes which objects the pin holds directly. Each pair is one that it holds, and the pinned one.
    pub adjust: fn(&Facts, &mut Vec<(Id, Id)>),
    /// It is on all that is in some place. Such a pin says nothing of one object, and would make `--tolerate-unread` useless.
    pub is_for_a_whole_place: bool,
}

/// For each pin, what it holds.
pub struct Pins(Vec<(&'static Pin, IdMap<Nearest>)>);

/// The nearest pinned object below an owner.
#[derive(Clone, Copy)]
struct Nearest {
    generations: u32,
    id: Id,
}

impl Pin {
    pub const fn new(is_on: fn(&Facts, Id) -> bool, in_the_way: fn(&Deletion, Id) -> Option<(Id, Obstacle)>) -> Self {
        Self { is_on, in_the_way, adjust: |_, _| {}, is_for_a_whole_place: false }
    }

    /// Every owner is reached once, by the nearest.
    fn carry_up(&self, facts: &Facts, pinned: Vec<Id>) -> IdMap<Nearest> {
        let mut direct =
            Vec::from_iter(pinned.into_iter().flat_map(|id| facts.graph.above(id).map(move |owner| (owner, id))));
        (self.adjust)(facts, &mut direct);
        let mut direct = direct.into_iter().map(|(owner, id)| (owner, Nearest { generations: 1, id }));
        let mut queue = VecDeque::new();
        let mut held = IdMap::default();
        while let Some((owner, nearest)) = direct.next().or_else(|| queue.pop_front()) {
            if let Entry::Vacant(slot) = held.entry(owner) {
                slot.insert(nearest);
                let further = Nearest { generations: nearest.generations + 1, ..nearest };
                queue.extend(facts.graph.above(owner).map(|above| (above, further)));
            }
        }
        held
    }
}

impl Pins {
    pub fn new(facts: &Facts, pins: impl Iterator<Item = &'static Pin>) -> Self {
        let mut pins = Vec::from_iter(pins.map(|pin| (pin, Vec::new())));
        // One pass for all pins, since fetching an object from memory costs more than testing it.
        for id in facts.graph.dependents() {
            pins.iter_mut().filter(|(pin, _)| (pin.is_on)(facts, id)).for_each(|(_, pinned)| pinned.push(id));
        }
        Self(pins.into_iter().map(|(pin, pinned)| (pin, pin.carry_up(facts, pinned))).collect())
    }

    /// The first sort of obstacle below the object that passes the test, and the nearest object that is of that sort.
    pub fn first_obstacle(&self, deletion: &Deletion, counts: impl Fn(Obstacle) -> bool) -> Option<(Id, Obstacle)> {
        let found = self.0.iter().filter_map(|(pin, held)| {
            let nearest = held.get(&deletion.id)?;
            let (dependent, obstacle) = (pin.in_the_way)(deletion, nearest.id)?;
            counts(obstacle).then_some((obstacle, nearest.generations, dependent))
        });
        found.min().map(|(obstacle, _, dependent)| (dependent, obstacle))
    }

    /// Whether the object, or something below it, has a pin that some rule may heed.
    pub fn is_any_on_or_below(&self, facts: &Facts, id: Id) -> bool {
        let mut pins = self.0.iter().filter(|(pin, _)| !pin.is_for_a_whole_place);
        pins.any(|(pin, held)| held.contains_key(&id) || (pin.is_on)(facts, id))
    }
}
