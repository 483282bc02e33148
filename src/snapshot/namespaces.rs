//! What depends on an object's Namespace, and so has to wait until that has been read.

use std::sync::Arc;

use super::contents::Snapshot;
use super::doubt::{Cause, Doubt};
use super::entry::Entry;
use super::failure::Failure;
use super::id::Id;
use crate::object::{Filter, Kind, Labels, Object, Query, RunState, WhyUnknown, known};
use crate::policy::{PolicySet, Scope};

impl Snapshot {
    /// Sorts, keeps the latest read of each object, and applies what had to wait for the Namespaces.
    pub fn settle(&mut self, policies: &PolicySet) {
        // Each read was added at the end, and the sort is stable.
        self.entries.sort_by(|a, b| a.key().cmp(&b.key()));
        self.entries.dedup_by(|later, kept| {
            let is_the_same = later.key() == kept.key();
            if is_the_same {
                std::mem::swap(later, kept);
            }
            is_the_same
        });
        self.apply_tolerance(policies);
        self.derive_releases(policies);
        for index in 0..self.entries.len() {
            let state = self.state_by_main_containers(&self.entries[index], policies);
            if let Some(state) = state.filter(|state| *state != self.entries[index].object.state) {
                Arc::make_mut(&mut self.entries[index]).object.state = state;
            }
        }
    }

    /// The names given with `-n` that the cluster does not have. A dump need not hold its Namespaces.
    pub fn absent_namespaces(&self) -> impl Iterator<Item = &String> {
        self.namespaces.iter().filter(|name| self.namespace(name) == Ok(None) && !self.catalog.is_dump())
    }

    /// The Namespace object. One that is proved absent has no labels or marks.
    pub fn namespace(&self, name: &str) -> Result<Option<Id>, Doubt> {
        let kind = Kind::of(known::NAMESPACE);
        match self.find(&kind, None, name) {
            Some(id) if self.entry(id).is_malformed() => {
                Err(Cause::Failed(Failure::Malformed(format!("Namespace/{name}"))).into())
            }
            Some(id) => Ok(Some(id)),
            None => self.certain_of(&Query::new(&kind, None, Filter::Name(name.to_owned()))).map(|()| None),
        }
    }

    /// Whether a Namespace, as [`Self::namespace`] gave it, passes a policy's `namespaces.selector`.
    pub fn selected(&self, scope: &Scope, namespace: &Result<Option<Id>, Doubt>) -> Result<bool, Doubt> {
        let Some(selector) = &scope.selector else { return Ok(true) };
        Ok(match namespace.clone()? {
            Some(id) => selector.matches(&self.object(id).labels),
            None => selector.matches(&Labels::default()),
        })
    }

    /// The doubt behind an object's [`RunState::Unknown`].
    pub fn doubt_about_state(&self, object: &Object, why: &WhyUnknown) -> Doubt {
        match why {
            WhyUnknown::Lifecycle(report) => Cause::Lifecycle(report.clone()).into(),
            WhyUnknown::Malformed => Cause::Malformed.into(),
            WhyUnknown::NamespaceInDoubt => {
                let name = object.namespace().unwrap_or_default();
                // The Namespace can have arrived since the state was settled.
                let query = || Query::new(&Kind::of(known::NAMESPACE), None, Filter::Name(name.to_owned()));
                self.namespace(name).err().unwrap_or_else(|| Cause::NotRead(query()).into())
            }
        }
    }

    fn state_by_main_containers(&self, entry: &Entry, policies: &PolicySet) -> Option<RunState> {
        let exits = entry.main_exits()?;
        let namespace = self.namespace(entry.object.namespace()?);
        Some(exits.state(|lifecycle| self.selected(&policies.lifecycles.main_containers[lifecycle].scope, &namespace)))
    }
}

impl Entry {
    /// For an entry read after the snapshot was settled.
    pub fn settle_in(&mut self, snapshot: &Snapshot, policies: &PolicySet) {
        if let Some(state) = snapshot.state_by_main_containers(self, policies) {
            self.object.state = state;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::object::wire::Item;
    use crate::object::{Catalog, Resource, Time};
    use crate::snapshot::{Read, Reducer};

    #[test]
    fn the_latest_read_of_an_object_stands_whatever_its_version() {
        let policies = crate::policy::load(&["builtin:default".to_owned()]).unwrap().policies;
        let catalog = Catalog::serving_everything();
        let now = Time::from_timestamp(jiff::Timestamp::UNIX_EPOCH);
        let secrets = Resource::assumed(&Kind::of(known::SECRET));
        let mut reducer = Reducer::new(&policies, &catalog, now);
        let mut snapshot = Snapshot::new(now, catalog.clone(), &[]);
        // Enough of them that a sort which is not stable would show.
        for version in ["9", "5", "7"] {
            let secret = |name: usize| {
                let metadata = serde_json::json!({"name": name.to_string(), "namespace": "a", "uid": "u", "resourceVersion": version});
                let json = serde_json::json!({"metadata": metadata}).to_string();
                Arc::new(reducer.item(&secrets, &Item::parse(&json)).unwrap())
            };
            let read = Read::of(Query::new(&secrets.kind, None, Filter::All));
            snapshot.record(read, Ok((0..100).rev().map(secret).collect()));
        }
        snapshot.settle(&policies);
        let versions = Vec::from_iter(snapshot.ids().map(|id| snapshot.object(id).resource_version.to_string()));
        assert_eq!(versions, ["7"; 100]);
    }
}
