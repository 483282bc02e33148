//! What has to be read before there can be verdicts. Later reads depend on what earlier ones found.

use std::collections::BTreeSet;

use super::graph::{could_go, is_candidate};
use super::links::release_queries;
use super::{Plan, Reason};
use crate::object::{Filter, Kind, Query, Usable, known};
use crate::policy::{Guard, Link, Nature, PolicySet};
use crate::snapshot::{Coverage, Snapshot};

/// The next reads, in the order in which to do them. Empty once the snapshot is ready to plan on.
pub fn next(snapshot: &Snapshot, policies: &PolicySet) -> Vec<Query> {
    let stages: [fn(&Snapshot, &PolicySet) -> Vec<Query>; 4] = [named, owners_and_users, searches, namespace_contents];
    let unread = |mut queries: Vec<Query>| {
        let mut asked = BTreeSet::new();
        queries.retain(|query| matches!(snapshot.coverage(query), Coverage::NotRead) && asked.insert(query.clone()));
        queries
    };
    stages
        .into_iter()
        .map(|stage| unread(stage(snapshot, policies)))
        .find(|queries| !queries.is_empty())
        .unwrap_or_default()
}

/// The kinds that the cascade check sees, whatever else is read.
pub(super) fn seen_kinds(snapshot: &Snapshot, policies: &PolicySet) -> Vec<Kind> {
    let named = policies.named_kinds().map(|name| snapshot.catalog.kind_named(name));
    named.chain(known::ALWAYS_SEEN.map(Kind::of)).collect()
}

/// Everything that a Namespace would take with it. Events are served twice, and read once.
pub(super) fn contents(snapshot: &Snapshot, policies: &PolicySet, namespace: &str) -> Vec<Query> {
    let resources =
        snapshot.catalog.resources().filter(|r| r.namespaced && r.stored && r.kind.group() != "events.k8s.io");
    let always = known::ALWAYS_SEEN.into_iter().chain(known::TEMPLATED).map(Kind::of);
    // A broken group may serve any kind, so that read is asked for and fails.
    let hidden = snapshot.catalog.broken_groups().map(|group| Kind::with_plural(group, "*", "*"));
    let kinds = resources.map(|resource| resource.kind.clone()).chain(always).chain(hidden);
    // It may also own cluster-scoped objects, which `-n` would leave unread.
    let global = seen_kinds(snapshot, policies)
        .into_iter()
        .filter(|kind| !snapshot.catalog.is_namespaced(kind) && !kind.is(known::NAMESPACE));
    kinds
        .map(|kind| Query::new(&kind, Some(namespace), Filter::All))
        .chain(global.map(|kind| Query::new(&kind, None, Filter::All)))
        .collect()
}

fn named(snapshot: &Snapshot, policies: &PolicySet) -> Vec<Query> {
    let owners = policies.owner_entries().flat_map(|entry| &entry.kinds).map(|name| snapshot.catalog.kind_named(name));
    let owners: BTreeSet<_> = owners.collect();
    let mut kinds = seen_kinds(snapshot, policies);
    kinds.push(Kind::of(known::NAMESPACE));
    kinds.sort_by_cached_key(|kind| (rank(kind, owners.contains(kind)), kind.clone()));
    kinds.dedup();
    let queries = |kind: &Kind| match &snapshot.namespaces[..] {
        [_, ..] if kind.is(known::NAMESPACE) => {
            snapshot.namespaces.iter().map(|name| Query::new(kind, None, Filter::Name(name.clone()))).collect()
        }
        [_, ..] if !snapshot.catalog.is_namespaced(kind) => Vec::new(),
        _ => in_scope(snapshot, kind),
    };
    kinds.iter().flat_map(queries).collect()
}

/// Objects are listed before whatever may own or use them, or a fresh install would look orphaned.
fn rank(kind: &Kind, is_owner: bool) -> usize {
    match [known::CONFIG_MAP, known::SECRET, known::POD, known::JOB].iter().position(|known| kind.is(*known)) {
        _ if kind.is(known::NAMESPACE) => 7,
        Some(run @ 2..) => run + 1,
        _ if is_owner => 6,
        Some(store) => store + 1,
        None if kind.is_custom() || kind.group() == "apps" || kind.is(known::CRON_JOB) => 5,
        None => 0,
    }
}

fn in_scope(snapshot: &Snapshot, kind: &Kind) -> Vec<Query> {
    if snapshot.namespaces.is_empty() || !snapshot.catalog.is_namespaced(kind) {
        return vec![Query::new(kind, None, Filter::All)];
    }
    snapshot.namespaces.iter().map(|namespace| Query::new(kind, Some(namespace), Filter::All)).collect()
}

/// The run and standing kinds above what was read, and the kinds whose templates keep things in use.
fn owners_and_users(snapshot: &Snapshot, policies: &PolicySet) -> Vec<Query> {
    let candidates = || snapshot.ids().filter(|id| is_candidate(snapshot, *id)).map(|id| snapshot.object(id));
    if candidates().next().is_none() {
        return Vec::new();
    }
    let objects = snapshot.ids().map(|id| snapshot.object(id)).filter(|object| snapshot.in_scope(object));
    let mut kinds = BTreeSet::new();
    kinds.extend(objects.flat_map(|object| object.owners.iter()).map(|owner| owner.kind.clone()));
    // A Node, say, can only be below something that is cluster-scoped too.
    let anything_global = candidates().any(|object| object.home().is_none());
    kinds.retain(|kind| match policies.lifecycles.nature(kind) {
        Nature::Run => true,
        Nature::Standing => anything_global || snapshot.catalog.is_namespaced(kind),
        Nature::Other => false,
    });
    if snapshot.ids().any(|id| Usable::of(&snapshot.object(id).kind).is_some() && could_go(snapshot, id)) {
        kinds.extend(known::TEMPLATED.map(Kind::of));
    }
    kinds.iter().flat_map(|kind| in_scope(snapshot, kind)).collect()
}

/// Owners that `-n` must not hide, and Helm's records.
fn searches(snapshot: &Snapshot, policies: &PolicySet) -> Vec<Query> {
    let mut queries = Vec::new();
    for entry in policies.owner_entries() {
        let kinds = entry.kinds.iter().map(|name| snapshot.catalog.kind_named(name));
        let namespaced = |kind: &Kind| snapshot.catalog.is_namespaced(kind);
        match &entry.link {
            Link::HelmRelease(place) => queries.extend(release_queries(place)),
            Link::Named(place) => queries.extend(kinds.map(|kind| {
                Query::new(
                    &kind,
                    place.namespace.as_deref().filter(|_| namespaced(&kind)),
                    Filter::Name(place.name.clone()),
                )
            })),
            _ => {
                queries.extend(kinds.filter(|kind| !namespaced(kind)).map(|kind| Query::new(&kind, None, Filter::All)))
            }
        }
    }
    queries
}

/// A Namespace that would go stays `Undetermined` until all that is in it has been read.
fn namespace_contents(snapshot: &Snapshot, policies: &PolicySet) -> Vec<Query> {
    let namespaces =
        snapshot.ids().filter(|id| snapshot.object(*id).kind.is(known::NAMESPACE) && could_go(snapshot, *id));
    let mut namespaces: Vec<_> = namespaces.collect();
    if !namespaces.is_empty() {
        let plan = Plan::make(snapshot, policies);
        let waits = |id| plan.verdict(id).is_some_and(|verdict| verdict.reason == Reason::Held(Guard::Undetermined));
        namespaces.retain(|namespace| plan.with_all_above(*namespace).into_iter().any(waits));
    }
    namespaces.into_iter().flat_map(|id| contents(snapshot, policies, &snapshot.object(id).name)).collect()
}
