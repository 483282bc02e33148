//! Lets equal values share one allocation.

use std::collections::HashSet;
use std::hash::Hash;
use std::sync::Arc;

pub struct Interner<T: ?Sized>(HashSet<Arc<T>>);

impl<T: ?Sized> Default for Interner<T> {
    fn default() -> Self {
        Self(HashSet::new())
    }
}

impl<T: ?Sized + Eq + Hash> Interner<T>
where
    for<'a> Arc<T>: From<&'a T>,
{
    pub fn share(&mut self, value: &T) -> Arc<T> {
        self.0.get(value).cloned().unwrap_or_else(|| {
            let shared = Arc::from(value);
            self.0.insert(shared.clone());
            shared
        })
    }
}

impl<T: Eq + Hash> Interner<T> {
    pub fn share_owned(&mut self, value: T) -> Arc<T> {
        self.0.get(&value).cloned().unwrap_or_else(|| {
            let shared = Arc::new(value);
            self.0.insert(shared.clone());
            shared
        })
    }
}
