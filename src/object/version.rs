//! A resourceVersion.

use std::fmt;

/// A server that is built on etcd counts its changes, so its versions can be compared. Another may give any text.
#[derive(Clone, Debug, PartialEq)]
pub enum Version {
    Number(u64),
    Text(Box<str>),
}

impl Version {
    /// As in a plain manifest.
    pub fn is_missing(&self) -> bool {
        matches!(self, Self::Text(text) if text.is_empty())
    }

    /// False where that cannot be told.
    pub fn is_no_later_than(&self, other: &Self) -> bool {
        matches!((self, other), (Self::Number(this), Self::Number(other)) if this <= other)
    }
}

impl From<&str> for Version {
    /// It is written back exactly as it came.
    fn from(text: &str) -> Self {
        let number = text.parse().ok().filter(|_| !text.starts_with(['0', '+']));
        number.map_or_else(|| Self::Text(text.into()), Self::Number)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}
