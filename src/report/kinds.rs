//! The names of kinds in one report. Two kinds with one name are told apart by their groups.

use std::collections::{BTreeMap, BTreeSet};

use super::numbers::grouped;
use crate::object::Kind;
use crate::snapshot::Snapshot;

/// The kinds of which a snapshot has objects.
pub struct Kinds<'a>(BTreeSet<&'a Kind>);

impl<'a> Kinds<'a> {
    pub fn of(snapshot: &'a Snapshot) -> Self {
        Self(snapshot.ids().map(|id| &snapshot.object(id).kind).collect())
    }

    pub fn contains(&self, kind: &Kind) -> bool {
        self.0.contains(kind)
    }

    fn needs_its_group(&self, kind: &Kind) -> bool {
        let has_a_namesake = || self.0.iter().any(|other| *other != kind && other.name() == kind.name());
        kind.has_a_builtin_namesake() || (kind.is_custom() && has_a_namesake())
    }

    /// `Job`, or `Job.batch.example.org`. `why` takes either.
    pub fn label(&self, kind: &Kind) -> String {
        if self.needs_its_group(kind) { kind.to_string() } else { kind.name().to_owned() }
    }

    pub fn labels(&self) -> Vec<String> {
        self.0.iter().map(|kind| self.label(kind)).collect()
    }

    /// `1 Pod`, `1,200 NetworkPolicies`, `2 Jobs (batch.example.org)`.
    pub fn counted(&self, kind: &Kind, count: usize) -> String {
        let name = if count == 1 { kind.name().to_owned() } else { plural(kind) };
        let group = if self.needs_its_group(kind) { format!(" ({})", kind.group()) } else { String::new() };
        format!("{} {name}{group}", grouped(count))
    }

    /// `2 ConfigMaps, 1 Pod`.
    pub fn tally(&self, counts: &BTreeMap<&Kind, usize>) -> String {
        counts.iter().map(|(kind, count)| self.counted(kind, *count)).collect::<Vec<_>>().join(", ")
    }
}

/// The API's plural, with the capitals of the kind's name.
fn plural(kind: &Kind) -> String {
    let mut name = kind.name().chars();
    kind.plural().chars().map(|c| name.next().filter(|it| it.eq_ignore_ascii_case(&c)).unwrap_or(c)).collect()
}
