//! The order in which a threshold considers its objects: always the oldest of the share that has the most left.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::hash::Hash;

use crate::plan::Age;
use crate::snapshot::{Id, IdMap};

pub struct Queues {
    /// Oldest first.
    objects: Vec<(Age, Id)>,
    shares: Vec<Share>,
    share_of: IdMap<usize>,
    /// Each share that has an object to offer: how many it had left when it was put here, and that object's place.
    turns: BinaryHeap<(usize, Reverse<usize>, usize)>,
}

#[derive(Default)]
struct Share {
    /// Its objects' places among all.
    places: Vec<usize>,
    offered: usize,
    left: usize,
}

impl Queues {
    /// The objects come oldest first, each with the key of its share.
    pub fn new<K: Eq + Hash>(objects: impl Iterator<Item = (K, Age, Id)>) -> Self {
        let mut queues =
            Self { objects: Vec::new(), shares: Vec::new(), share_of: IdMap::default(), turns: BinaryHeap::new() };
        let mut by_key = HashMap::new();
        for (place, (key, age, id)) in objects.enumerate() {
            let index = *by_key.entry(key).or_insert(queues.shares.len());
            queues.shares.resize_with(by_key.len(), Share::default);
            queues.shares[index].places.push(place);
            queues.shares[index].left += 1;
            queues.share_of.insert(id, index);
            queues.objects.push((age, id));
        }
        queues
    }

    /// Offers every object once more. What has gone stays uncounted.
    pub fn rewind(&mut self) {
        self.turns.clear();
        for index in 0..self.shares.len() {
            self.shares[index].offered = 0;
            self.line_up(index);
        }
    }

    pub fn take_turn(&mut self) -> Option<(Age, Id)> {
        loop {
            let (left, Reverse(place), index) = self.turns.pop()?;
            // Counts only fall, so a share whose count is out of date can only move back.
            let is_its_turn = left == self.shares[index].left;
            self.shares[index].offered += usize::from(is_its_turn);
            self.line_up(index);
            if is_its_turn {
                return Some(self.objects[place]);
            }
        }
    }

    pub fn count_as_gone(&mut self, id: Id) {
        if let Some(index) = self.share_of.remove(&id) {
            self.shares[index].left -= 1;
        }
    }

    fn line_up(&mut self, index: usize) {
        let share = &self.shares[index];
        self.turns.extend(share.places.get(share.offered).map(|place| (share.left, Reverse(*place), index)));
    }
}
