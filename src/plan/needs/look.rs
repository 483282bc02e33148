//! The look at every kind: which lists show all that an owner could take along, and all that could mention an object.

use std::collections::{BTreeSet, HashSet};

use crate::object::{Filter, Kind, Object, Query, SoughtNames, known};
use crate::policy::PolicySet;
use crate::snapshot::{Coverage, Read, Snapshot};

/// For this many namespaces or more, it pays to ask first whether the cluster has any object of the kind.
const FEWEST_TO_ASK_FIRST: usize = 3;

pub struct Look<'a> {
    snapshot: &'a Snapshot,
    /// Those of every kind that have not been listed across the cluster.
    open: Vec<Kind>,
    /// Those of every kind that can mention anything.
    mentioners: Vec<Kind>,
    /// Where objects of those kinds were seen, each also under `None`, and whether one of them had not finished.
    seen: HashSet<(&'a Kind, Option<&'a str>, bool)>,
    policies: &'a PolicySet,
}

impl<'a> Look<'a> {
    pub fn new(snapshot: &'a Snapshot, policies: &'a PolicySet) -> Self {
        let kinds = every_kind(snapshot, policies);
        let is_open =
            |kind: &&Kind| !matches!(snapshot.coverage(&Query::new(kind, None, Filter::All)), Coverage::Complete);
        let mentioners = kinds.iter().filter(|kind| policies.references.can_mention(kind)).cloned().collect();
        let mut places = Vec::from_iter(
            snapshot
                .ids()
                .map(|id| snapshot.object(id))
                .map(|object| (&object.kind, object.namespace(), object.state.outcome().is_none())),
        );
        places.dedup();
        let seen = places
            .into_iter()
            .flat_map(|(kind, namespace, is_live)| [(kind, namespace, is_live), (kind, None, is_live)]);
        Self {
            snapshot,
            open: kinds.iter().filter(is_open).cloned().collect(),
            mentioners,
            seen: seen.collect(),
            policies,
        }
    }

    /// The lists that may still hide a dependent of an owner in this namespace. An owner in none can have one anywhere.
    pub fn lists_below(&self, namespace: Option<&str>) -> impl Iterator<Item = Query> {
        let possible =
            self.open.iter().filter(move |kind| namespace.is_none() || self.snapshot.catalog.is_namespaced(kind));
        possible.map(move |kind| Query::new(kind, namespace, Filter::All))
    }

    /// The lists in which the object could be mentioned. One with an owner can be only from its own namespace.
    pub fn lists_of_mentioners(&self, object: &Object) -> impl Iterator<Item = Query> {
        self.mentioners.iter().filter_map(|kind| match kind.is_custom() && object.owners.is_empty() {
            true => Some(Query::new(kind, None, Filter::All)),
            false => {
                self.snapshot.catalog.is_namespaced(kind).then(|| Query::new(kind, object.namespace(), Filter::All))
            }
        })
    }

    /// Whether the list is known not to hide a mention of the object.
    pub fn searched(&self, list: &Query, object: &Object) -> Coverage<'a> {
        let has = |is_live| self.seen.contains(&(&list.kind, list.namespace.as_deref(), is_live));
        // Finished work mentions nothing, but it does show a last use.
        let has_one_to_search = has(true) || (has(false) && self.policies.times_the_unused(&object.kind));
        let mut coverage = match self.snapshot.coverage(list) {
            Coverage::Complete if has_one_to_search => Coverage::NotRead,
            Coverage::Complete => return Coverage::Complete,
            unlisted => unlisted,
        };
        for sought in self.snapshot.searches.for_name(&object.name) {
            match self.snapshot.coverage(&Query { filter: Filter::Mentions(sought.clone()), ..list.clone() }) {
                Coverage::Complete => return Coverage::Complete,
                Coverage::NotRead => {}
                failed => coverage = failed,
            }
        }
        coverage
    }

    /// The reads that show all that owners in these namespaces could take along.
    pub fn reads_below(&self, namespaces: &BTreeSet<Option<&str>>) -> Vec<Read> {
        let mut reads = Vec::new();
        for kind in &self.open {
            let inside = namespaces.iter().filter(|it| it.is_some() && self.snapshot.catalog.is_namespaced(kind));
            let lists = inside.map(|namespace| Query::new(kind, *namespace, Filter::All));
            let unread = lists.filter(|list| matches!(self.snapshot.coverage(list), Coverage::NotRead));
            reads.extend(self.fewest_reads(unread.collect(), &Filter::All));
        }
        // Last, as they are by far the longest. If time runs out on them, only what is cluster-scoped stays.
        let everywhere = self.lists_below(None).filter(|_| namespaces.contains(&None));
        reads.extend(everywhere.map(|list| Read { stage: 1, ..Read::look(list) }));
        reads
    }

    /// The reads that show every mention of these objects. `sought` must have their names.
    pub fn reads_of_mentions(&self, objects: &[&Object], sought: &SoughtNames) -> Vec<Read> {
        let mut unsearched = BTreeSet::new();
        for object in objects {
            let lists = self.lists_of_mentioners(object);
            unsearched.extend(lists.filter(|list| matches!(self.searched(list, object), Coverage::NotRead)));
        }
        let filter = Filter::Mentions(sought.clone());
        let unsearched = Vec::from_iter(unsearched);
        unsearched
            .chunk_by(|a, b| a.kind == b.kind)
            .flat_map(|lists| self.fewest_reads(lists.to_vec(), &filter))
            .collect()
    }

    /// The lists are of one kind, and sorted. Most kinds are empty in most clusters.
    fn fewest_reads(&self, mut lists: Vec<Query>, filter: &Filter) -> Vec<Read> {
        let Some(Query { kind, namespace, .. }) = lists.first() else { return Vec::new() };
        let first = Query::new(kind, None, Filter::First);
        if namespace.is_none() {
            lists.truncate(1);
        } else if lists.len() >= FEWEST_TO_ASK_FIRST
            && self.snapshot.namespaces.is_empty()
            && matches!(self.snapshot.coverage(&first), Coverage::NotRead)
        {
            return vec![Read::look(first)];
        }
        lists.into_iter().map(|list| Read::look(Query { filter: filter.clone(), ..list })).collect()
    }
}

/// Each kind that can be listed and deleted, but for those that need no look.
fn every_kind(snapshot: &Snapshot, policies: &PolicySet) -> BTreeSet<Kind> {
    let mut owning = Vec::from_iter(snapshot.ids().flat_map(|id| snapshot.object(id).owners.iter()).map(|it| &it.kind));
    owning.dedup();
    let owning = BTreeSet::from_iter(owning);
    let stored = snapshot.catalog.resources().filter(|it| it.stored).map(|resource| resource.kind.clone());
    // A broken group may serve any kind, so that read is asked for and fails.
    let hidden = snapshot.catalog.broken_groups().map(|group| Kind::with_plural(group, "*", "*"));
    let needs_a_look =
        |kind: &Kind| !policies.kinds.need_no_look.matches(kind) || owning.contains(kind) || policies.relies_on(kind);
    stored.chain(hidden).filter(|kind| !kind.is(known::RELEASE) && needs_a_look(kind)).collect()
}
