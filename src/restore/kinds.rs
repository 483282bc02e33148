//! `kinds.yaml`, parsed.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::object::Kind;

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Kinds {
    first: Vec<String>,
    last: Vec<String>,
    history: Vec<String>,
    in_every_namespace: Vec<String>,
    made_by_their_controller: Vec<String>,
    progress_annotations: Vec<String>,
    set_by_the_cluster: BTreeMap<String, Vec<String>>,
}

/// When an object is created, relative to the others.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Turn {
    First(usize),
    /// Whatever starts no pod by itself, as far as is known.
    Plain,
    Workload,
    Last(usize),
}

/// A mistake in the file fails the test below.
pub static KINDS: LazyLock<Kinds> =
    LazyLock::new(|| serde_yaml::from_str(include_str!("kinds.yaml")).unwrap_or_default());

impl Kinds {
    pub fn turn(&self, kind: &Kind, is_a_workload: bool) -> Turn {
        let place = |kinds: &[String]| kinds.iter().position(|name| *name == kind.to_string());
        let unlisted = if is_a_workload { Turn::Workload } else { Turn::Plain };
        place(&self.first).map(Turn::First).or(place(&self.last).map(Turn::Last)).unwrap_or(unlisted)
    }

    pub fn is_history(&self, kind: &Kind) -> bool {
        self.history.contains(&kind.to_string())
    }

    pub fn is_in_every_namespace(&self, kind: &Kind, name: &str) -> bool {
        self.in_every_namespace.contains(&format!("{kind}/{name}"))
    }

    pub fn is_made_by_its_controller(&self, kind: &Kind) -> bool {
        self.made_by_their_controller.contains(&kind.to_string())
    }

    pub fn shows_progress(&self, annotation: &str) -> bool {
        self.progress_annotations.iter().any(|prefix| annotation.starts_with(prefix))
    }

    pub fn set_by_the_cluster(&self, kind: &Kind) -> impl Iterator<Item = &str> {
        self.set_by_the_cluster.get(&kind.to_string()).into_iter().flatten().map(String::as_str)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::object::KindName;

    #[test]
    fn every_kind_is_one_of_kubernetes_own_and_is_spelt_as_it_is_looked_up() {
        let kinds: Kinds = serde_yaml::from_str(include_str!("kinds.yaml")).unwrap();
        let lists =
            [&kinds.first, &kinds.last, &kinds.history, &kinds.in_every_namespace, &kinds.made_by_their_controller];
        for entry in lists.into_iter().flatten().chain(kinds.set_by_the_cluster.keys()) {
            let spelt = entry.split('/').next().unwrap();
            let name: KindName = spelt.parse().unwrap();
            assert_eq!((name.guess().to_string().as_str(), name.guess().is_custom()), (spelt, false));
        }
    }
}
