//! The namespaces to which `--lean` has narrowed a reading.

use std::collections::BTreeMap;

use crate::policy::CollectId;

/// Nothing outside these namespaces could go when they were chosen, and nothing cluster-scoped.
#[derive(Debug)]
pub struct Narrowing {
    /// Sorted, and perhaps none.
    pub namespaces: Vec<String>,
    /// How many they were chosen from.
    pub namespaces_in_all: usize,
    /// How many objects were read to choose them.
    pub objects_scouted: usize,
    /// For each threshold: what its fullest group counted in the other namespaces.
    pub counted_elsewhere: BTreeMap<CollectId, usize>,
}
