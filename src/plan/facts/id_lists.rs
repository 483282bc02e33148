//! For some objects, a list of others.

use std::ops::Range;

use crate::snapshot::{Id, IdMap};

/// All the lists share one allocation, which halves the memory of a plan's tens of thousands of short ones.
#[derive(Default)]
pub struct IdLists {
    places: IdMap<Range<u32>>,
    all: Vec<Id>,
}

impl IdLists {
    /// Empty for an object that has no list.
    pub fn of(&self, id: Id) -> &[Id] {
        self.places.get(&id).map_or(&[], |place| &self.all[place.start as usize..place.end as usize])
    }
}

/// Each pair is an object, and the next item of its list.
impl From<Vec<(Id, Id)>> for IdLists {
    fn from(mut pairs: Vec<(Id, Id)>) -> Self {
        pairs.sort_by_key(|(id, _)| *id);
        let lists = || pairs.chunk_by(|a, b| a.0 == b.0);
        let mut places = IdMap::with_capacity_and_hasher(lists().count(), Default::default());
        let mut start = 0;
        for list in lists() {
            let end = start + list.len() as u32;
            places.insert(list[0].0, start..end);
            start = end;
        }
        Self { places, all: pairs.iter().map(|(_, item)| *item).collect() }
    }
}
