//! Finds some of a snapshot's objects by a label selector, without trying each.

use crate::policy::Selector;
use crate::snapshot::{Id, Snapshot};

/// A namespace, and a label's key and value.
type Place<'a> = [&'a str; 3];

pub struct ByLabel<'a> {
    /// Sorted. Each namespaced object is here once for each of its labels.
    carriers: Vec<(Place<'a>, Id)>,
}

impl<'a> ByLabel<'a> {
    pub fn new(snapshot: &'a Snapshot, ids: &[Id]) -> Self {
        let mut carriers = Vec::new();
        for &id in ids {
            let object = snapshot.object(id);
            let Some(namespace) = object.namespace() else { continue };
            carriers.extend(object.labels.pairs().map(|(key, value)| ([namespace, key, value], id)));
        }
        carriers.sort_unstable();
        Self { carriers }
    }

    /// Those that meet the selector's rarest demand for a label. `None` if it has no such demand.
    pub fn candidates(&self, namespace: &str, selector: &Selector) -> Option<Vec<Id>> {
        let meeting_each = selector.demands().map(|(key, values)| match values {
            Some(values) => values.iter().map(|value| self.starting_with(&[namespace, key, value])).collect(),
            None => vec![self.starting_with(&[namespace, key])],
        });
        let fewest = meeting_each.min_by_key(|ranges| ranges.iter().map(|range| range.len()).sum::<usize>())?;
        Some(fewest.into_iter().flatten().map(|(_, id)| *id).collect())
    }

    fn starting_with(&self, start: &[&str]) -> &[(Place<'a>, Id)] {
        let from_the_first = &self.carriers[self.carriers.partition_point(|(place, _)| place[..] < *start)..];
        &from_the_first[..from_the_first.partition_point(|(place, _)| place.starts_with(start))]
    }
}
