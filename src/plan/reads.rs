//! What has to be read before there can be verdicts. Later reads depend on what earlier ones found.

use std::collections::BTreeSet;

use super::further_reads::further_reads;
use super::graph::{could_go, is_candidate};
use super::links::release_queries;
use super::usage::query_for_users;
use crate::object::{Filter, Kind, Query, known};
use crate::policy::{Link, Nature, PolicySet};
use crate::snapshot::{Coverage, Need, Read, Snapshot};

/// The next reads, in the order in which to do them. Empty once the snapshot is ready to plan on.
pub fn next(snapshot: &Snapshot, policies: &PolicySet) -> Vec<Read> {
    let is_open = |read: &Read| match snapshot.coverage(&read.query) {
        Coverage::Complete => false,
        Coverage::NotRead => true,
        // What was skipped is asked for again once a verdict rests on it, so that its failure counts.
        Coverage::Failed(unread) => unread.is_skipped && read.need != Need::IfAllowed,
    };
    let open = |mut reads: Vec<Read>| {
        let mut asked = BTreeSet::new();
        reads.retain(|read| is_open(read) && asked.insert(read.query.clone()));
        reads
    };
    let stages: [fn(&Snapshot, &PolicySet) -> Vec<Query>; 3] = [named, owners_and_users, searches];
    let granted = stages.into_iter().map(|stage| stage(snapshot, policies).into_iter().map(Read::granted).collect());
    let first = granted.map(open).find(|reads| !reads.is_empty());
    first.unwrap_or_else(|| open(further_reads(snapshot, policies)))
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
    let always = known::ALWAYS_SEEN.map(Kind::of);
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

/// The run and standing kinds above what was read, and the kinds that can keep any object in use.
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
    let at_stake: BTreeSet<_> =
        snapshot.ids().filter(|id| could_go(snapshot, *id)).map(|id| &snapshot.object(id).kind).collect();
    let references = at_stake.into_iter().flat_map(|kind| policies.references.holding(kind, true));
    let (anywhere, local): (Vec<_>, Vec<_>) = references.partition(|reference| reference.crosses_namespaces);
    kinds.extend(local.into_iter().map(|reference| snapshot.catalog.kind_named(reference.user())));
    let anywhere = anywhere.into_iter().map(|reference| query_for_users(snapshot, reference, None));
    kinds.iter().flat_map(|kind| in_scope(snapshot, kind)).chain(anywhere).collect()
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
