//! Labels, held so that many objects can share one pair.

use std::sync::Arc;

use super::Shared;

/// Anything that a selector can be tested on.
pub trait LabelSource {
    fn label(&self, key: &str) -> Option<&str>;
}

/// A key and a value with a NUL between them, which no label can hold.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Label(Arc<str>);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Labels(Shared<[Label]>);

impl Label {
    pub fn new(key: &str, value: &str) -> Self {
        Self([key, "\0", value].concat().into())
    }
}

impl From<&Label> for Label {
    fn from(label: &Label) -> Self {
        label.clone()
    }
}

impl Labels {
    /// The key under which an annotation is kept among the labels. No label's key has a colon.
    pub fn key_for_annotation(annotation: &str) -> String {
        format!("annotation:{annotation}")
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().find_map(|label| label.0.strip_prefix(key)?.strip_prefix('\0'))
    }

    pub fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().filter_map(|label| label.0.split_once('\0'))
    }

    pub fn without(&self, key: &str) -> Self {
        Self(self.0.iter().filter(|label| label.0.split('\0').next() != Some(key)).cloned().collect())
    }

    pub fn as_slice(&self) -> &[Label] {
        &self.0
    }
}

impl LabelSource for Labels {
    fn label(&self, key: &str) -> Option<&str> {
        self.get(key)
    }
}

impl From<Shared<[Label]>> for Labels {
    fn from(labels: Shared<[Label]>) -> Self {
        Self(labels)
    }
}
