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
    /// The state that each Pod lifecycle would give, by its index, until the Namespace is known.
    pub(super) main_exits: Box<[(usize, RunState)]>,
    pub(super) damaged: bool,
    pub(super) round: u32,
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

    /// Whether all that a dependent's verdict can rest on is as it was. A status update alone is no change.
    pub fn same_facts(&self, other: &Self) -> bool {
        let (a, b) = (&self.object, &other.object);
        (&a.uid, &a.state, &a.marks, &a.owners, &self.matches)
            == (&b.uid, &b.state, &b.marks, &b.owners, &other.matches)
    }

    /// For a dependent that was read again. Its owners are left out, as they go one by one.
    pub fn may_go_as_planned(&self, then: &Self) -> bool {
        let (a, b) = (&self.object, &then.object);
        a.uid == b.uid && (a.terminating || (&a.state, &a.marks, &self.matches) == (&b.state, &b.marks, &then.matches))
    }

    /// The same object, perhaps read at another moment that changed nothing of note.
    pub fn is_copy_of(&self, other: &Self) -> bool {
        let resource_version = other.object.resource_version.clone();
        Self { object: Object { resource_version, ..self.object.clone() }, ..self.clone() } == *other
    }

    /// For an entry read after the snapshot was settled.
    pub fn settle_in(&mut self, snapshot: &Snapshot, policies: &PolicySet) {
        if let Some(state) = self.state_by_main_containers(snapshot, policies) {
            self.settle(state);
        }
    }

    pub(super) fn settle(&mut self, state: RunState) {
        self.object.state = state;
        self.main_exits = Box::default();
    }

    /// Where several Pod lifecycles hold, the run ends with the last of their containers.
    pub(super) fn state_by_main_containers(&self, snapshot: &Snapshot, policies: &PolicySet) -> Option<RunState> {
        let namespace = snapshot.namespace(self.object.namespace().filter(|_| !self.main_exits.is_empty())?);
        let mut end: Option<Finish> = None;
        for (index, state) in &self.main_exits {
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
        Some(end.map_or_else(|| self.object.state.clone(), RunState::Finished))
    }
}
