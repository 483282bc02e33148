//! A snapshot that is kept up to date, and the changes to it that no plan has seen yet.
//!
//! News of one object can come from a watch and from a read, in either order. Its versions decide which is the later.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use crate::moment::Moment;
use crate::object::{Kind, Location, Query, Version};
use crate::policy::PolicySet;
use crate::snapshot::{ByUid, Entry, ReadError, Snapshot, Target};

pub struct Mirror {
    pub snapshot: Snapshot,
    /// Counts the changes that can move a verdict.
    pub generation: u64,
    /// What this run has asked to have patched. Each keeps its old stamps here, or every patch would call for a new plan.
    pub stamped: HashSet<ByUid>,
    unjudged: Vec<Change>,
    /// The last version of each object that has gone, by UID, so that late news does not bring it back.
    removed: HashMap<Box<str>, Version>,
}

struct Change {
    generation: u64,
    /// It was made at some time after this.
    after: Moment,
    /// The object before and after. It is empty when more has changed than some objects.
    copies: Vec<Arc<Entry>>,
}

impl Mirror {
    pub fn new(snapshot: Snapshot) -> Self {
        Self { snapshot, generation: 0, stamped: HashSet::new(), unjudged: Vec::new(), removed: HashMap::new() }
    }

    pub fn current(&self, kind: &Kind, namespace: Option<&str>, name: &str) -> Option<&Arc<Entry>> {
        self.snapshot.find(kind, namespace, name).map(|id| self.snapshot.entry(id))
    }

    pub fn mark_taken(&mut self, entry: &Arc<Entry>) {
        self.snapshot.taken.insert(ByUid(entry.clone()));
    }

    pub fn is_taken(&self, uid: &str) -> bool {
        self.snapshot.taken.contains(uid)
    }

    /// The object exists, as this entry has it.
    pub fn found(&mut self, mut entry: Entry, policies: &PolicySet, after: Moment) {
        if entry.take_mentions().is_some_and(|mentions| self.snapshot.searches.add(&entry.object, *mentions)) {
            // What it mentions can be in any namespace.
            self.note(after, Vec::new());
        }
        let object = &entry.object;
        let known = self.current(&object.kind, object.namespace(), &object.name).cloned();
        let last_versions = [known.as_ref().map(|it| &it.object.resource_version), self.removed.get(&object.uid)];
        if (object.terminating && self.is_taken(&object.uid))
            || last_versions.into_iter().flatten().any(|last| object.resource_version.is_no_later_than(last))
        {
            return;
        }
        entry.settle_in(&self.snapshot, policies);
        if known
            .as_ref()
            .is_some_and(|known| self.stamped.contains(&*known.object.uid) && known.differs_only_in_stamps(&entry))
        {
            return;
        }
        let entry = Arc::new(entry);
        if !known.as_ref().is_some_and(|known| known.has_the_facts_of(&entry)) {
            self.note(after, known.into_iter().chain([entry.clone()]).collect());
        }
        self.snapshot.replace(entry);
    }

    /// The object that this entry stands for no longer exists. `version` is the last that it is known to have had.
    pub fn lost(&mut self, entry: Arc<Entry>, version: &Version, after: Moment) {
        if let Some(id) = self.snapshot.counterpart(&entry.object).filter(|_| !self.is_taken(&entry.object.uid)) {
            self.snapshot.remove(id);
            self.removed.insert(entry.object.uid.clone(), version.clone());
            self.note(after, vec![entry]);
        }
    }

    /// The list can no longer be had, so what rests on it must be judged as after any failed read.
    pub fn forget(&mut self, list: &Query, error: &ReadError, after: Moment) {
        self.snapshot.forget(list, error);
        self.note(after, Vec::new());
    }

    fn note(&mut self, after: Moment, copies: Vec<Arc<Entry>>) {
        self.generation += 1;
        self.unjudged.push(Change { generation: self.generation, after, copies });
    }

    /// A plan has been made on the snapshot as it was at that generation.
    pub fn judged_up_to(&mut self, generation: u64) {
        self.unjudged.retain(|change| change.generation > generation);
    }

    pub fn is_judged_up_to(&self, generation: u64) -> bool {
        self.unjudged.first().is_none_or(|change| change.generation > generation)
    }

    /// Every change that no plan has seen was made after this.
    pub fn judged_as_of(&self) -> Option<Moment> {
        self.unjudged.iter().map(|change| change.after).min()
    }

    /// The same, of the changes that can bear on an object in this namespace by its owners, dependents or users.
    pub fn judged_as_of_in(&self, namespace: &str) -> Option<Moment> {
        let bears = |entry: &Arc<Entry>| {
            let object = &entry.object;
            let usage = &entry.object.usage;
            object.home().is_none_or(|home| home == namespace)
                || object.kind.is_custom()
                || usage.may_use_anything.is_some()
                || usage.uses.iter().any(|used| used.location != Location::Beside)
                || entry.matches.iter().any(|found| matches!(found.target, Target::Owner(_)) && found.doubt.is_some())
        };
        let bearing = self.unjudged.iter().filter(|change| change.copies.is_empty() || change.copies.iter().any(bears));
        bearing.map(|change| change.after).min()
    }

    /// Whether a change that no plan has seen is to something that one of the queries finds, or found.
    pub fn has_unjudged_change_to(&self, queries: &[Query]) -> bool {
        let is_found = |entry: &Arc<Entry>| queries.iter().any(|query| query.finds(&entry.object));
        self.unjudged.iter().any(|change| change.copies.is_empty() || change.copies.iter().any(is_found))
    }
}
