//! The searches for mentions that have been made, and what they found.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::object::{Kind, Mentions, Object, Shared, SoughtNames};

/// Mentions are kept apart from an object's facts, as they depend on which names were sought.
#[derive(Clone, Default)]
pub struct Searches {
    /// Each has all the names of the one before it.
    pub made: Vec<SoughtNames>,
    /// Only for the objects that mention something.
    pub(super) found: BTreeMap<Key, Arc<Mentions>>,
}

type Key = (Option<Shared<str>>, Kind, Box<str>);

impl Searches {
    /// Says whether any was new. None is ever taken back, as that could only make more objects due.
    pub fn add(&mut self, object: &Object, mentions: Mentions) -> bool {
        self.add_for(key_of(object), mentions)
    }

    /// The same, by the object's namespace, kind and name.
    pub fn add_for(&mut self, object: Key, mentions: Mentions) -> bool {
        !mentions.is_empty() && Arc::make_mut(self.found.entry(object).or_default()).absorb(mentions)
    }

    pub fn mentions_by(&self, object: &Object) -> Option<&Mentions> {
        self.found.get(&key_of(object)).map(|mentions| &**mentions)
    }

    /// Those that looked for the name.
    pub fn for_name(&self, name: &str) -> &[SoughtNames] {
        &self.made[self.made.partition_point(|sought| !sought.contains(name))..]
    }
}

fn key_of(object: &Object) -> Key {
    (object.namespace.clone(), object.kind.clone(), object.name.clone())
}
