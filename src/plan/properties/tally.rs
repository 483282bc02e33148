//! Counts the situations that a property meets, so that it cannot pass by meeting none.

use std::collections::BTreeMap;
use std::fmt::Debug;

const OFTEN_ENOUGH: usize = 3;

pub struct Tally<T>(BTreeMap<T, usize>);

impl<T: Ord + Debug> Tally<T> {
    pub fn new() -> Self {
        Self(BTreeMap::new())
    }

    pub fn add(&mut self, situation: T) {
        *self.0.entry(situation).or_default() += 1;
    }

    pub fn extend(&mut self, situations: impl IntoIterator<Item = T>) {
        situations.into_iter().for_each(|situation| self.add(situation));
    }

    /// Fails unless the cases met each of these situations often enough.
    #[track_caller]
    pub fn assert_met(&self, expected: impl IntoIterator<Item = T>) {
        let is_rare = |situation: &T| self.0.get(situation).is_none_or(|count| *count < OFTEN_ENOUGH);
        let rare: Vec<_> = expected.into_iter().filter(is_rare).collect();
        println!("met {:?}", self.0);
        assert!(rare.is_empty(), "too few cases meet {rare:?}");
    }
}
