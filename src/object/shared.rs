//! A text or a list that many objects have in common.

use std::borrow::Borrow;
use std::ops::Deref;
use std::sync::Arc;

/// It takes one word in each object, where an `Arc<str>` or an `Arc<[T]>` takes two.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Shared<T: ?Sized>(Arc<Box<T>>);

impl<T: ?Sized> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: ?Sized> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: ?Sized> Borrow<T> for Shared<T> {
    fn borrow(&self) -> &T {
        self
    }
}

impl<'a, T: ?Sized> From<&'a T> for Shared<T>
where
    Box<T>: From<&'a T>,
{
    fn from(value: &'a T) -> Self {
        Self(Arc::new(value.into()))
    }
}

impl<T> FromIterator<T> for Shared<[T]> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self(Arc::new(items.into_iter().collect()))
    }
}

impl<T> Default for Shared<[T]> {
    fn default() -> Self {
        Self(Arc::default())
    }
}
