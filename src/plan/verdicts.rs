//! The verdicts of one plan, by id.

use std::num::NonZeroU32;

use super::triggers::Awaited;
use super::{Decision, Verdict, WhyKept};
use crate::snapshot::Id;

/// In a busy cluster most objects have no verdict, or one that says only that they have not finished. Those take no room
/// of their own.
#[derive(Default)]
pub struct Verdicts {
    places: Vec<Option<Place>>,
    all: Vec<Verdict>,
    /// The places that many objects have. There is at most one for each rule.
    shared: Vec<Place>,
}

/// One more than an index into all the verdicts, so that an `Option<Place>` is no larger.
#[derive(Clone, Copy, PartialEq)]
struct Place(NonZeroU32);

impl Verdicts {
    pub fn for_objects(count: usize) -> Self {
        Self { places: vec![None; count], ..Self::default() }
    }

    pub fn get(&self, id: Id) -> Option<&Verdict> {
        Some(&self.all[self.places[id.index()]?.index()])
    }

    pub fn set(&mut self, id: Id, verdict: Option<Verdict>) {
        self.places[id.index()] = verdict.map(|verdict| match self.places[id.index()] {
            Some(own) if !self.shared.contains(&own) => {
                self.all[own.index()] = verdict;
                own
            }
            _ if says_only_unfinished(&verdict) => self.share(verdict),
            _ => self.append(verdict),
        });
    }

    fn share(&mut self, verdict: Verdict) -> Place {
        let known = self.shared.iter().copied().find(|place| self.all[place.index()].rule() == verdict.rule());
        known.unwrap_or_else(|| {
            let place = self.append(verdict);
            self.shared.push(place);
            place
        })
    }

    fn append(&mut self, verdict: Verdict) -> Place {
        let place = Place(NonZeroU32::MIN.saturating_add(self.all.len() as u32));
        self.all.push(verdict);
        place
    }
}

impl Place {
    fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

fn says_only_unfinished(verdict: &Verdict) -> bool {
    matches!(verdict.decision(), Decision::Keep(WhyKept::NotFinished(Awaited::Itself))) && verdict.due().is_none()
}
