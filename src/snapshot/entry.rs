//! One object's facts, with the rules that it matched while it was still whole.

use std::sync::Arc;

use super::{Doubt, Snapshot};
use crate::object::{Finish, Kind, Object, RunState};
use crate::policy::PolicySet;

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub object: Object,
    /// All but `outcome` and `namespaces.selector` has been tested.
    pub matches: Arc<[Match]>,
    pub(super) main_exits: Option<Box<MainExits>>,
    pub(super) damaged: bool,
    pub(super) round: u32,
}

/// The states that a pod can have. Which one holds depends on its Namespace's labels, and those can change.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct MainExits {
    pub by_phase: RunState,
    /// With the index of each Pod lifecycle that fits.
    pub by_lifecycle: Box<[(usize, RunState)]>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Match {
    pub target: Target,
    /// Set when it could not be told whether the object matches.
    pub doubt: Option<Doubt>,
}

/// An index into the policies' collect rules, preserve rules or `owners` entries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    Collect(usize),
    Preserve(usize),
    Owner(usize),
}

impl Entry {
    pub fn key(&self) -> (Option<&str>, &Kind, &str) {
        (self.object.namespace(), &self.object.kind, &self.object.name)
    }

    /// Why the object could not be parsed in full.
    pub fn damage(&self) -> Option<&Doubt> {
        match &self.object.state {
            RunState::Unknown(cause) if self.damaged => Some(cause),
            _ => None,
        }
    }

    pub fn may_own(&self, owners_entry: usize) -> bool {
        self.matches.iter().any(|found| found.target == Target::Owner(owners_entry))
    }

    /// Whether the two would get the same verdict. Every fact counts, including any that is added later.
    pub fn has_the_facts_of(&self, other: &Self) -> bool {
        let object = Object { resource_version: other.object.resource_version.clone(), ..self.object.clone() };
        Self { object, round: other.round, ..self.clone() } == *other
    }

    /// For a dependent that was read again. Its owners are left out, as they go one by one.
    pub fn may_go_as_planned(&self, then: &Self) -> bool {
        let object = Object { owners: then.object.owners.clone(), ..self.object.clone() };
        self.object.uid == then.object.uid
            && (self.object.terminating || Self { object, ..self.clone() }.has_the_facts_of(then))
    }

    /// For an entry read after the snapshot was settled.
    pub fn settle_in(&mut self, snapshot: &Snapshot, policies: &PolicySet) {
        if let Some(state) = self.state_by_main_containers(snapshot, policies) {
            self.object.state = state;
        }
    }

    /// Where several Pod lifecycles hold, the run ends with the last of their containers.
    pub(super) fn state_by_main_containers(&self, snapshot: &Snapshot, policies: &PolicySet) -> Option<RunState> {
        let exits = self.main_exits.as_ref()?;
        let namespace = snapshot.namespace(self.object.namespace()?);
        let mut end: Option<Finish> = None;
        for (index, state) in &exits.by_lifecycle {
            match (snapshot.selected(&policies.lifecycles.main_containers[*index].scope, &namespace), state) {
                (Err(doubt), _) => return Some(RunState::Unknown(doubt)),
                (Ok(false), _) => {}
                (Ok(true), RunState::Finished(exit)) => {
                    let other = end.unwrap_or(*exit);
                    end = Some(Finish { outcome: exit.outcome.max(other.outcome), at: exit.at.max(other.at), ..*exit });
                }
                (Ok(true), unfinished) => return Some(unfinished.clone()),
            }
        }
        Some(end.map_or_else(|| exits.by_phase.clone(), RunState::Finished))
    }
}
