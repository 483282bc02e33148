//! The section "Owners".

use std::collections::HashSet;

use super::section::MOST_LINES;
use super::state;
use crate::object::{Object, OwnerRef, RunState};
use crate::plan::{Ownership, Plan, Whereabouts};
use crate::snapshot::Id;

/// Each owner, with its own owners indented under it.
pub fn of_read(plan: &Plan, id: Id) -> Vec<String> {
    let describer = Describer::new(plan);
    let mut linked = plan.linked_owners(id);
    linked.retain(|owner| !plan.ownerships(id).contains(&Ownership::Run(*owner)));
    let mut lines: Vec<_> =
        linked.iter().map(|owner| format!("{} (linked by a rule)", describer.found(*owner))).collect();
    let mut stack: Vec<_> = linked.iter().map(|owner| (*owner, 1)).chain([(id, 0)]).collect();
    let mut seen = HashSet::from([id]);
    while let Some((below, depth)) = stack.pop() {
        let dependent = plan.snapshot().object(below);
        for (owner, edge) in dependent.owners.iter().zip(plan.ownerships(below)) {
            stack.extend(edge.owner().filter(|above| seen.insert(*above)).map(|above| (above, depth + 1)));
            let line = match *edge {
                Ownership::Run(run) => describer.found(run),
                Ownership::Absent | Ownership::Unread => describer.sought(dependent, owner),
                Ownership::Standing(found) => format!("{owner}: its kind never finishes{}", describer.verdict(found)),
                Ownership::Unknown(found) => format!(
                    "{owner}: {} has no lifecycle, so it counts as unfinished{}",
                    owner.kind,
                    describer.verdict(found)
                ),
            };
            lines.push(format!("{}{line}", "  ".repeat(depth.min(MOST_LINES))));
        }
    }
    if lines.is_empty() { vec!["none".into()] } else { lines }
}

pub fn of_unread(plan: &Plan, object: &Object) -> Vec<String> {
    let describer = Describer::new(plan);
    object.owners.iter().map(|owner| describer.sought(object, owner)).collect()
}

struct Describer<'a> {
    plan: &'a Plan<'a>,
    /// "stays" is said only when every read worked.
    kept: &'static str,
}

impl<'a> Describer<'a> {
    fn new(plan: &'a Plan<'a>) -> Self {
        let snapshot = plan.snapshot();
        let all_worked = snapshot.reads().all(|(_, outcome)| outcome.is_ok()) && snapshot.first_failure().is_none();
        Self { plan, kept: if all_worked { "stays" } else { "not in this plan" } }
    }

    fn sought(&self, dependent: &Object, owner: &OwnerRef) -> String {
        match self.plan.whereabouts(dependent, owner) {
            Whereabouts::Found(id) => self.found(id),
            Whereabouts::Gone if self.plan.snapshot().catalog.is_dump() => {
                format!("{owner}: not in the dump, so it counts as gone")
            }
            Whereabouts::Gone => format!("{owner}: gone"),
            Whereabouts::Failed(_) => format!("{owner}: could not be read"),
            Whereabouts::NotRead => format!("{owner}: not read"),
        }
    }

    fn found(&self, id: Id) -> String {
        let object = self.plan.snapshot().object(id);
        let state = match &object.state {
            RunState::Finished(finish) => finish.describe(self.plan.snapshot().now),
            _ => state::describe(self.plan, object),
        };
        format!("{}: {state}{}", object.short(), self.verdict(Some(id)))
    }

    fn verdict(&self, id: Option<Id>) -> String {
        match id.map(|id| (self.plan.snapshot().object(id), self.plan.verdict(id))) {
            Some((object, _)) if object.terminating => "; being deleted".into(),
            Some((_, Some(verdict))) if verdict.deletes() => format!("; goes ({})", verdict.reason()),
            Some((_, Some(verdict))) => format!("; {} ({})", self.kept, verdict.reason()),
            _ => String::new(),
        }
    }
}
