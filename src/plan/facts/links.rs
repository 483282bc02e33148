//! Finds an object's owners by a rule's `owners` entries.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use super::replicas::{Replicas, series_and_ordinal};
use super::{Case, Facts, LinkedOwners, OwnerGroup, Ownership, helm, owner_query};
use crate::object::helm::is_a_store;
use crate::object::{Filter, Kind, Labels, Object, Query, could_be_a_name};
use crate::plan::needs::release_queries;
use crate::policy::{Link, OwnerEntry, Place, PolicySet};
use crate::snapshot::{Cause, Consequence, Doubt, Id, Snapshot, Target};

/// An `owners` entry and a namespace, where `None` is "anywhere".
type Area<'a> = (usize, Option<&'a str>);

/// An `owners` entry, a namespace unless the owners are cluster-scoped, a kind, and the values by which they are linked.
type LinkInOneNamespace<'a> = (usize, Option<&'a str>, &'a Kind, Vec<&'a str>);
type LinkInAnyNamespace = (usize, Kind, Vec<String>);

pub struct Links<'a> {
    /// The possible owners of one kind that are linked by the same values.
    groups: HashMap<LinkInOneNamespace<'a>, Rc<OwnerGroup>>,
    /// The same, joined across namespaces. It is as large again, and most policies never ask for it.
    groups_anywhere: OnceCell<HashMap<LinkInAnyNamespace, Rc<OwnerGroup>>>,
    /// Where an entry's owner may hide in an object that could not be parsed.
    doubts: HashMap<Area<'a>, Doubt>,
    /// By entry: its kinds as the cluster has them.
    kinds: Vec<Vec<Kind>>,
    /// By entry: the record that shows its release to exist.
    releases: HashMap<usize, Result<Option<Id>, Doubt>>,
    /// The same by namespace and name, if some entry has `helmReleaseInLabel`.
    live_releases: BTreeMap<(Option<&'a str>, &'a str), Id>,
    pub replicas: Replicas<'a>,
}

impl<'a> Links<'a> {
    pub fn new(snapshot: &'a Snapshot, policies: &PolicySet) -> Self {
        let entries = Vec::from_iter(policies.owner_entries());
        let mut groups = HashMap::<_, Vec<Id>>::new();
        let mut doubts = HashMap::new();
        for id in snapshot.ids() {
            let object = snapshot.object(id);
            for found in snapshot.entry(id).matches.iter() {
                let Target::Owner(entry) = found.target else { continue };
                if let Some(doubt) = &found.doubt {
                    let doubt = doubt.so(Consequence::MayBeOwnedBy(id));
                    doubts.extend([None, object.namespace()].map(|namespace| ((entry, namespace), doubt.clone())));
                } else if let Some(values) = owner_values(&entries[entry].link, object) {
                    groups.entry((entry, object.namespace(), &object.kind, values)).or_default().push(id);
                }
            }
        }
        let kinds =
            entries.iter().map(|entry| entry.kinds.iter().map(|name| snapshot.catalog.kind_named(name)).collect());
        let releases = entries.iter().filter_map(|entry| match &entry.link {
            Link::HelmRelease(place) => Some((entry.id, helm::record_of_a_live_release(snapshot, place))),
            _ => None,
        });
        let by_label = Vec::from_iter(entries.iter().filter(|entry| matches!(entry.link, Link::HelmReleaseInLabel(_))));
        let mut live_releases = BTreeMap::new();
        if !by_label.is_empty() {
            live_releases = helm::records_of_live_releases(snapshot);
            for id in
                snapshot.ids().filter(|id| snapshot.entry(*id).is_malformed() && is_a_store(&snapshot.object(*id).kind))
            {
                let doubt = Doubt::from(Cause::Malformed).so(Consequence::MayBeAHelmRecord(id));
                doubts
                    .extend(by_label.iter().map(|entry| ((entry.id, snapshot.object(id).namespace()), doubt.clone())));
            }
        }
        let groups = groups.into_iter().map(|(key, ids)| (key, OwnerGroup::to_share(ids))).collect();
        Self {
            groups,
            groups_anywhere: OnceCell::new(),
            doubts,
            kinds: kinds.collect(),
            releases: releases.collect(),
            live_releases,
            replicas: Replicas::new(snapshot, policies),
        }
    }

    /// The reads that find the entry's owners. `None` when the object does not carry the link.
    pub fn queries(&self, facts: &Facts, object: &Object, entry: &OwnerEntry) -> Option<Vec<Query>> {
        let (namespace, filter) = match &entry.link {
            Link::References => return None,
            Link::HelmRelease(place) => return Some(release_queries(place).into()),
            Link::HelmReleaseInLabel(key) => {
                let name = object.labels.get(key).filter(|name| could_be_a_name(name))?.to_owned();
                return Some(release_queries(&Place { namespace: Some(object.namespace()?.to_owned()), name }).into());
            }
            Link::Replica => (series_and_ordinal(object).and(object.namespace()).map(Some)?, Filter::All),
            Link::SameName => (object.namespace(), Filter::Name(object.name.to_string())),
            Link::Named(place) => (place.namespace.as_deref(), Filter::Name(place.name.clone())),
            // A value such as `NAMESPACE/NAME` or `Nightly_Build` would find no owner, and the object would look orphaned.
            Link::NameInLabel(key) => (
                object.namespace(),
                Filter::Name(object.labels.get(key).filter(|name| could_be_a_name(name))?.to_owned()),
            ),
            Link::NameInAnnotation(key) => {
                let name = object.labels.get(&Labels::key_for_annotation(key)).filter(|name| could_be_a_name(name))?;
                (object.namespace(), Filter::Name(name.to_owned()))
            }
            Link::SameLabels(keys) => {
                let labels = keys.iter().map(|key| Some((key.clone(), object.labels.get(key)?.to_owned())));
                (object.namespace(), Filter::Labels(labels.collect::<Option<_>>()?))
            }
        };
        // A cluster-scoped owner is in no namespace, and must still be found.
        let query =
            |kind| Query::new(kind, namespace.filter(|_| facts.snapshot.catalog.is_namespaced(kind)), filter.clone());
        Some(self.kinds[entry.id].iter().map(query).collect())
    }

    /// The owners that one entry finds. `None` when the object does not carry the link.
    pub fn find(&self, case: Case, entry: &OwnerEntry) -> Option<Result<LinkedOwners, Doubt>> {
        let certain_of = |query: &Query| {
            case.facts.snapshot.certain_of(query)?;
            self.doubts.get(&(entry.id, query.namespace.as_deref())).cloned().map_or(Ok(()), Err)
        };
        Some(match &entry.link {
            Link::References => are_references_read(case, entry).map(|()| self.seen(case, entry)),
            Link::HelmRelease(_) => self.releases[&entry.id]
                .clone()
                .map(|record| LinkedOwners { groups: vec![OwnerGroup::of(Vec::from_iter(record))], dependent: None }),
            _ => {
                let queries = self.queries(case.facts, case.object, entry)?;
                let certainty = queries.iter().try_for_each(certain_of);
                if certainty.is_ok()
                    && matches!(entry.link, Link::Replica)
                    && self.replicas.sets_of(case.object).is_empty()
                {
                    return None;
                }
                certainty.map(|()| self.by_queries(case, entry, &queries))
            }
        })
    }

    /// The owners that the rule's entries find between them.
    pub fn of_all_entries(&self, case: Case) -> Result<LinkedOwners, Doubt> {
        let mut groups = Vec::new();
        for found in case.rule.trigger.owners().iter().filter_map(|entry| self.find(case, entry)) {
            groups.extend(found?.groups);
        }
        Ok(LinkedOwners { groups, dependent: Some(case.id) })
    }

    /// The owners among what was read. There may be others.
    pub fn seen(&self, case: Case, entry: &OwnerEntry) -> LinkedOwners {
        if !matches!(entry.link, Link::References) {
            return self.by_queries(case, entry, &self.queries(case.facts, case.object, entry).unwrap_or_default());
        }
        let runs = case.facts.graph.runs_above(case.id).filter(|run| case.facts.snapshot.entry(*run).may_own(entry.id));
        LinkedOwners { groups: vec![OwnerGroup::of(runs.collect())], dependent: Some(case.id) }
    }

    fn by_queries(&self, case: Case, entry: &OwnerEntry, queries: &[Query]) -> LinkedOwners {
        let object = case.object;
        let of_its_own = |ids| LinkedOwners { groups: vec![OwnerGroup::of(ids)], dependent: None };
        if let Link::HelmReleaseInLabel(key) = &entry.link {
            let record =
                object.labels.get(key).and_then(|name| self.live_releases.get(&(object.namespace(), name)).copied());
            return of_its_own(Vec::from_iter(record));
        }
        if let Link::Replica = entry.link {
            let mut sets = self.replicas.sets_of(object);
            sets.retain(|set| {
                self.replicas.may_need(case.facts.object(*set), object) || case.facts.passes_on_a_keep_mark(*set)
            });
            return of_its_own(sets);
        }
        let group = |query: &Query| {
            let values = match &query.filter {
                Filter::Labels(labels) => labels.iter().map(|(_, value)| value.as_str()).collect(),
                Filter::Name(name) => vec![name.as_str()],
                _ => Vec::new(),
            };
            match query.namespace.as_deref() {
                None => {
                    let link = (entry.id, query.kind.clone(), values.into_iter().map(str::to_owned).collect());
                    self.groups_anywhere.get_or_init(|| self.joined_across_namespaces()).get(&link).cloned()
                }
                namespace => self.groups.get(&(entry.id, namespace, &query.kind, values)).cloned(),
            }
        };
        LinkedOwners { groups: queries.iter().filter_map(group).collect(), dependent: Some(case.id) }
    }

    fn joined_across_namespaces(&self) -> HashMap<LinkInAnyNamespace, Rc<OwnerGroup>> {
        let mut joined = HashMap::<_, BTreeSet<Id>>::new();
        for ((entry, _, kind, values), group) in &self.groups {
            let link = (*entry, (*kind).clone(), values.iter().copied().map(str::to_owned).collect());
            joined.entry(link).or_default().extend(&group.ids);
        }
        joined.into_iter().map(|(link, ids)| (link, OwnerGroup::to_share(Vec::from_iter(ids)))).collect()
    }

    /// An owner kind that the cluster lacks, and that may be a typo rather than an uninstalled operator.
    pub fn suspect_kind(&self, facts: &Facts, entry: &OwnerEntry) -> Option<&Kind> {
        let mut unserved = self.kinds[entry.id]
            .iter()
            .filter(|kind| !facts.snapshot.serves(kind) && !matches!(entry.link, Link::Replica));
        unserved.find(|kind| facts.policies.lifecycles.builtin_name(kind).is_none())
    }
}

fn owner_values<'a>(link: &Link, owner: &'a Object) -> Option<Vec<&'a str>> {
    match link {
        Link::SameLabels(keys) => keys.iter().map(|key| owner.labels.get(key)).collect(),
        Link::NameInLabel(_) | Link::NameInAnnotation(_) | Link::SameName | Link::Named(_) => Some(vec![&owner.name]),
        Link::References | Link::HelmRelease(_) | Link::HelmReleaseInLabel(_) | Link::Replica => None,
    }
}

fn are_references_read(Case { facts, id, object, .. }: Case, entry: &OwnerEntry) -> Result<(), Doubt> {
    let owners = object.owners.iter().zip(facts.graph.edges(id));
    let mut unread = owners.filter(|(owner, edge)| **edge == Ownership::Unread && entry.takes_kind(&owner.kind));
    unread.try_for_each(|(owner, _)| facts.snapshot.certain_of(&owner_query(facts.snapshot, object, owner)))
}
