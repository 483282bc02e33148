//! The verdicts of one plan, by id.

use super::triggers::Awaited;
use super::{Decision, Verdict, WhyKept};
use crate::snapshot::Id;

/// In a busy cluster most objects have no verdict, or one that says only that they have not finished. Those take no room
/// of their own.
#[derive(Default)]
pub struct Verdicts {
    places: Vec<Option<Place>>,
    own: Vec<Verdict>,
    /// At most one for each rule.
    shared: Vec<Verdict>,
}

#[derive(Clone, Copy)]
enum Place {
    Own(u32),
    Shared(u32),
}

impl Verdicts {
    pub fn for_objects(count: usize) -> Self {
        Self { places: vec![None; count], ..Self::default() }
    }

    pub fn get(&self, id: Id) -> Option<&Verdict> {
        Some(match self.places[id.index()]? {
            Place::Own(place) => &self.own[place as usize],
            Place::Shared(place) => &self.shared[place as usize],
        })
    }

    pub fn set(&mut self, id: Id, verdict: Option<Verdict>) {
        self.places[id.index()] = verdict.map(|verdict| match self.places[id.index()] {
            Some(Place::Own(place)) => {
                self.own[place as usize] = verdict;
                Place::Own(place)
            }
            _ if says_only_unfinished(&verdict) => {
                let known = self.shared.iter().position(|other| other.rule() == verdict.rule());
                Place::Shared(known.map_or_else(|| append(&mut self.shared, verdict), |place| place as u32))
            }
            _ => Place::Own(append(&mut self.own, verdict)),
        });
    }
}

fn says_only_unfinished(verdict: &Verdict) -> bool {
    matches!(verdict.decision(), Decision::Keep(WhyKept::NotFinished(Awaited::Itself))) && verdict.due().is_none()
}

fn append(verdicts: &mut Vec<Verdict>, verdict: Verdict) -> u32 {
    verdicts.push(verdict);
    (verdicts.len() - 1) as u32
}
