//! An entry as a key.

use std::borrow::Borrow;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::Entry;

/// Two are equal when they are the same object, in whatever version and from whichever snapshot.
#[derive(Clone, Debug)]
pub struct ByUid(pub Arc<Entry>);

impl Borrow<str> for ByUid {
    fn borrow(&self) -> &str {
        &self.0.object.uid
    }
}

impl Hash for ByUid {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.object.uid.hash(state);
    }
}

impl PartialEq for ByUid {
    fn eq(&self, other: &Self) -> bool {
        self.0.object.uid == other.0.object.uid
    }
}

impl Eq for ByUid {}
