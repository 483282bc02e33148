//! Lets equal values share one allocation.

use std::borrow::Borrow;
use std::collections::HashSet;
use std::hash::Hash;
use std::sync::Arc;

/// `P` is the pointer that it hands out.
pub struct Interner<P>(HashSet<P>);

impl<P> Default for Interner<P> {
    fn default() -> Self {
        Self(HashSet::new())
    }
}

impl<P: Clone + Eq + Hash> Interner<P> {
    pub fn share<'v, T: ?Sized + Eq + Hash>(&mut self, value: &'v T) -> P
    where
        P: Borrow<T> + From<&'v T>,
    {
        self.0.get(value).cloned().unwrap_or_else(|| self.add(value.into()))
    }

    fn add(&mut self, shared: P) -> P {
        self.0.insert(shared.clone());
        shared
    }
}

impl<T: Eq + Hash> Interner<Arc<T>> {
    pub fn share_owned(&mut self, value: T) -> Arc<T> {
        self.0.get(&value).cloned().unwrap_or_else(|| self.add(Arc::new(value)))
    }
}
