//! Names that appear in an object where they could be references.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::kind::{Kind, known};

/// The kinds that a mention can keep.
const MENTIONABLE: [known::Known; 5] =
    [known::CONFIG_MAP, known::SECRET, known::CLAIM, known::SERVICE_ACCOUNT, known::SERVICE];

/// The names that one search looks for. Only these are kept, so memory does not grow with the objects' size.
#[derive(Clone, Debug, Default, Eq)]
pub struct SoughtNames(Arc<BTreeSet<Box<str>>>);

/// What one object mentions.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mentions {
    /// Each path, with what is there: `NAME` or `NAMESPACE/NAME`, and spaces between.
    by_path: Vec<(Box<str>, Box<str>)>,
    /// The object could not be searched to its end, so it may mention anything.
    pub is_incomplete: bool,
}

#[derive(Clone, Copy)]
pub struct Mention<'a> {
    pub path: &'a str,
    /// `None` for a bare name.
    pub namespace: Option<&'a str>,
    pub name: &'a str,
}

pub fn is_mentionable(kind: &Kind) -> bool {
    MENTIONABLE.iter().any(|known| kind.is(*known))
}

impl SoughtNames {
    pub fn contains(&self, name: &str) -> bool {
        self.0.contains(name)
    }

    pub fn and<'n>(&self, more: impl Iterator<Item = &'n str>) -> Self {
        Self(Arc::new(self.0.iter().cloned().chain(more.map(Box::from)).collect()))
    }
}

/// A search is part of a query, and queries are compared often. Its copies are equal without a look at the names.
impl Ord for SoughtNames {
    fn cmp(&self, other: &Self) -> Ordering {
        match Arc::ptr_eq(&self.0, &other.0) {
            true => Ordering::Equal,
            false => (self.0.len(), &self.0).cmp(&(other.0.len(), &other.0)),
        }
    }
}

impl PartialOrd for SoughtNames {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for SoughtNames {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Hash for SoughtNames {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.len().hash(state);
    }
}

impl Mentions {
    /// Each text is `NAME` or `NAMESPACE/NAME`.
    pub fn add<'t>(&mut self, path: &str, texts: impl Iterator<Item = &'t str>) {
        let joined = Vec::from_iter(texts).join(" ");
        if !joined.is_empty() {
            self.by_path.push((path.into(), joined.into()));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.by_path.is_empty() && !self.is_incomplete
    }

    pub fn iter(&self) -> impl Iterator<Item = Mention<'_>> {
        self.by_path.iter().flat_map(|(path, texts)| texts.split(' ').map(|text| Mention::at(path, text)))
    }

    /// What a search for these names would have found.
    pub fn of(&self, sought: &SoughtNames) -> Self {
        let mut found = Self { by_path: Vec::new(), is_incomplete: self.is_incomplete };
        for (path, texts) in &self.by_path {
            found.add(path, texts.split(' ').filter(|text| sought.contains(Mention::at(path, text).name)));
        }
        found
    }

    /// Adds what the other has, and says whether any of that was new.
    pub fn absorb(&mut self, mut other: Self) -> bool {
        other.by_path.retain(|found| !self.by_path.contains(found));
        let is_news = !other.by_path.is_empty() || (other.is_incomplete && !self.is_incomplete);
        self.by_path.append(&mut other.by_path);
        self.is_incomplete |= other.is_incomplete;
        is_news
    }
}

impl<'a> Mention<'a> {
    fn at(path: &'a str, text: &'a str) -> Self {
        match text.split_once('/') {
            Some((namespace, name)) => Self { path, namespace: Some(namespace), name },
            None => Self { path, namespace: None, name: text },
        }
    }
}
