//! What a survey could not read, and what it cannot know.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::object::{Kind, known};
use crate::report::freed;
use crate::report::numbers::{count, grouped};
use crate::snapshot::Snapshot;
use crate::survey::{Category, Heap, Inventory};

#[derive(Serialize)]
pub struct SurveyNote {
    pub(super) reason: &'static str,
    /// One sentence, which fits a line unless it names a kind or an object.
    pub message: String,
}

impl SurveyNote {
    pub(super) const TOO_MANY: &str = "TooManyOfAKind";
}

/// More than this of one kind is far more than its users need, unless there are as many pods.
const TOO_MANY: usize = 10_000;

/// A pod has a few Events, and may have a Secret, an endpoint or a report of its own.
fn too_many(largest: &[(&Kind, &usize)]) -> Option<String> {
    let pods = largest.iter().find(|(kind, _)| kind.is(known::POD)).map_or(0, |(_, pods)| **pods);
    let usual = |kind: &Kind| TOO_MANY.max(pods * if kind.name() == "Event" { 10 } else { 2 });
    let (kind, objects) = largest.iter().find(|(kind, objects)| **objects >= usual(kind))?;
    Some(format!(
        "{} {} weigh on etcd. Stop what creates them; a rule with ttlAfterCreation can collect the old ones.",
        grouped(**objects),
        kind.resource_name()
    ))
}

/// The weightiest first.
pub fn gather(
    inventory: &Inventory,
    categories: &BTreeMap<Category, Heap>,
    largest: &[(&Kind, &usize)],
    snapshot: &Snapshot,
) -> Vec<SurveyNote> {
    let has = |category| categories.contains_key(&category);
    let unread: BTreeSet<_> = snapshot.failed_reads().map(|(query, _)| query.kind.resource_name()).collect();
    let tolerated: BTreeSet<_> = snapshot.tolerated_reads().map(|(query, _)| query.kind.resource_name()).collect();
    let is_refused_the_cluster = snapshot
        .failed_reads()
        .any(|(query, unread)| query.kind.is(known::POD) && query.namespace.is_none() && unread.is_forbidden);
    let undetermined = inventory.undetermined.first().map(|id| {
        let objects = count(inventory.undetermined.len(), "object", "objects");
        format!("Left out {objects} that cannot be judged, such as {}.", snapshot.object(*id))
    });
    let kept = count(inventory.kept_on_purpose, "pod or job", "pods or jobs");
    let absent = Vec::from_iter(snapshot.absent_namespaces().map(String::as_str)).join(" or ");
    let notes = [
        ("NoSuchNamespace", (!absent.is_empty()).then(|| format!("There is no namespace {absent}. Check -n."))),
        (
            "Forbidden",
            is_refused_the_cluster.then(|| "You may not list pods in every namespace. Name yours with -n.".into()),
        ),
        ("Unreadable", some_of(&unread).map(|kinds| format!("Could not read {kinds}."))),
        ("UnreadTolerated", some_of(&tolerated).map(|kinds| format!("Could not read {kinds}, which went unchecked."))),
        (SurveyNote::TOO_MANY, too_many(largest)),
        ("Undetermined", undetermined),
        (
            "UnusedNow",
            (has(Category::UnusedConfig) || has(Category::UnusedClaims))
                .then(|| "\"Unused\" means unused now. A survey cannot tell for how long.".into()),
        ),
        ("WithoutPolicy", without_policy(categories)),
        (
            "RetainedDisks",
            (inventory.retained_bytes > 0).then(|| {
                format!("Deleting the volumes leaves {} of retained disks.", freed::bytes(inventory.retained_bytes))
            }),
        ),
        (
            "UnknownOwners",
            some_of(&inventory.unknown_kinds).map(|kinds| format!("No lifecycle says when these finish: {kinds}.")),
        ),
        (
            "KeptOnPurpose",
            (inventory.kept_on_purpose > 0)
                .then(|| format!("Left out {kept} that a mark, a preserve rule or GitOps keeps.")),
        ),
        (
            "Dump",
            snapshot.catalog.is_dump().then(|| "What the dump lacks counts as absent, and so uses nothing.".into()),
        ),
    ];
    notes.into_iter().filter_map(|(reason, message)| Some(SurveyNote { reason, message: message? })).collect()
}

/// Says why a row has no command, or why its command shows fewer objects.
fn without_policy(categories: &BTreeMap<Category, Heap>) -> Option<String> {
    // The first is deleted already, and the second has a note of its own.
    let is_explained = |category| matches!(category, Category::StuckTerminating | Category::UnknownOwners);
    let left = categories.iter().filter(|(category, heap)| !is_explained(**category) && heap.without_policy() > 0);
    let parts = Vec::from_iter(left.map(|(category, heap)| format!("{} {category}", grouped(heap.without_policy()))));
    (!parts.is_empty()).then(|| format!("No built-in policy takes {}.", parts.join(" or ")))
}

pub fn has_read_every_pod(snapshot: &Snapshot) -> bool {
    let mut failed = snapshot.failed_reads().map(|(query, _)| query);
    !failed.any(|query| query.kind.is(known::POD) && (query.namespace.is_some() || snapshot.namespaces.is_empty()))
}

/// `pods`, `pods and secrets`, `pods and 4 more kinds`.
fn some_of(kinds: &BTreeSet<String>) -> Option<String> {
    let first = kinds.first()?;
    let last = kinds.last()?;
    Some(match kinds.len() {
        1 => first.clone(),
        2 => format!("{first} and {last}"),
        all => format!("{first} and {} more kinds", all - 1),
    })
}
