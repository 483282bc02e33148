//! The model of a survey. JSON and YAML are this, serialised, and the other formats are made from it.

mod command;
mod markdown;
mod notes;
mod screen;
mod table;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};

pub use command::PlanCommand;
use serde::Serialize;

use self::notes::SurveyNote;
use super::{Format, yaml};
use crate::object::{Amounts, Kind, Origin, Time};
use crate::policy::DEFAULT_SET;
use crate::snapshot::Snapshot;
use crate::survey::{Category, Grouping, Heap, Inventory, TerminatedPods};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SurveyReport<'a> {
    api_version: &'static str,
    kind: &'static str,
    at: Time,
    #[serde(skip_serializing_if = "Origin::is_unknown")]
    cluster: &'a Origin,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    namespaces: &'a [String],
    by: String,
    scanned: usize,
    totals: Figures,
    /// `None` when pods could not be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    terminated_pods: Option<TerminatedPods>,
    categories: Vec<Finding<'a>>,
    /// The weightiest group first.
    findings: Vec<Finding<'a>>,
    #[serde(skip)]
    groups: Vec<GroupTotal<'a>>,
    /// It is no garbage, and so is not in `totals`. The weightiest group first.
    kept: Vec<Kept<'a>>,
    /// The one with the most objects first.
    largest_kinds: Vec<LargeKind>,
    notes: Vec<SurveyNote>,
    /// Each read that failed, in words.
    unreadable: Vec<String>,
}

#[derive(Clone, Copy, Serialize)]
struct Figures {
    objects: usize,
    due: usize,
    oldest: Option<Time>,
    #[serde(flatten)]
    held: Amounts,
}

/// The garbage of one category, in one group or in all.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Finding<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    group: Option<&'a str>,
    category: Category,
    #[serde(flatten)]
    figures: Figures,
    /// How many of the objects no built-in policy takes.
    without_policy: usize,
    /// As `-p` takes it. Where it takes several, the one that decides for the most objects.
    #[serde(skip_serializing_if = "Option::is_none")]
    policy: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    command: Option<String>,
    /// The names of the policies that decide for any of the objects, and that for the most first.
    #[serde(skip)]
    deciding: Vec<String>,
}

/// What marks and own TTLs hold back in one group.
#[derive(Serialize)]
struct Kept<'a> {
    group: &'a str,
    objects: usize,
    oldest: Option<Time>,
    #[serde(flatten)]
    held: Amounts,
}

#[derive(Serialize)]
struct LargeKind {
    kind: String,
    objects: usize,
    #[serde(skip)]
    name: String,
}

const LARGEST_KINDS: usize = 10;

struct GroupTotal<'a> {
    name: &'a str,
    figures: Figures,
}

impl<'a> SurveyReport<'a> {
    pub fn new(
        inventory: &'a Inventory,
        counts: &BTreeMap<Kind, usize>,
        snapshot: &'a Snapshot,
        cluster: &'a Origin,
        grouping: &Grouping,
        command: &PlanCommand,
    ) -> Self {
        let mut all = Heap::default();
        let mut categories = BTreeMap::new();
        let mut groups = BTreeMap::new();
        for ((group, category), heap) in &inventory.heaps {
            all.add(heap);
            Heap::add(categories.entry(*category).or_default(), heap);
            Heap::add(groups.entry(group.as_str()).or_default(), heap);
        }
        let totals = Figures::of(&all);
        let mut groups =
            Vec::from_iter(groups.iter().map(|(name, heap)| GroupTotal { name, figures: Figures::of(heap) }));
        groups.sort_by(|a, b| b.figures.share_of(&totals).total_cmp(&a.figures.share_of(&totals)));
        let findings = groups.iter().flat_map(|group| {
            categories.keys().filter_map(|category| {
                let heap = inventory.heaps.get(&(group.name.to_owned(), *category))?;
                // No -n reaches a cluster-scoped object.
                let namespaces: Option<Vec<_>> = heap.namespaces.iter().cloned().collect();
                Some(Finding::new(
                    Some(group.name),
                    *category,
                    heap,
                    command.taking(heap, &namespaces.unwrap_or_default()),
                ))
            })
        });
        let in_all_groups = |(category, heap): (&Category, &Heap)| {
            Finding::new(None, *category, heap, command.taking(heap, &snapshot.namespaces))
        };
        let mut largest = Vec::from_iter(counts.iter().filter(|(_, objects)| **objects > 0));
        largest.sort_by_key(|(_, objects)| Reverse(**objects));
        let large = |(kind, objects): &(&Kind, &usize)| LargeKind {
            kind: kind.to_string(),
            objects: **objects,
            name: kind.name().to_owned(),
        };
        Self {
            api_version: "kube-gc/v1",
            kind: "Survey",
            at: snapshot.now,
            cluster,
            namespaces: &snapshot.namespaces,
            by: grouping.to_string(),
            scanned: snapshot.len(),
            totals,
            terminated_pods: notes::has_read_every_pod(snapshot).then_some(inventory.terminated_pods),
            categories: categories.iter().map(in_all_groups).collect(),
            findings: findings.collect(),
            groups,
            kept: Kept::all(inventory),
            largest_kinds: largest.iter().take(LARGEST_KINDS).map(large).collect(),
            notes: notes::gather(inventory, &categories, &largest, snapshot),
            unreadable: snapshot.failures().collect(),
        }
    }

    /// `all` lets text grow past one screen.
    pub fn write(&self, format: Format, all: bool, out: &mut impl Write) -> io::Result<()> {
        match format {
            Format::Text => screen::write(self, all, out),
            Format::Markdown => markdown::write(self, out),
            Format::Yaml => yaml::write(self, out),
            Format::Json => {
                serde_json::to_writer_pretty(&mut *out, self).map_err(io::Error::from).and_then(|()| writeln!(out))
            }
        }
    }
}

impl Figures {
    fn of(heap: &Heap) -> Self {
        Self { objects: heap.objects, due: heap.due, oldest: heap.oldest, held: heap.held }
    }

    /// From 0 to 1. kube-gc knows no prices, so objects, CPU with memory, GPUs and storage weigh the same.
    fn share_of(&self, all: &Self) -> f64 {
        let weigh = |figures: &Self| {
            let part = |amount: fn(&Self) -> u64| amount(figures) as f64 / amount(all).max(1) as f64;
            let compute = (part(|it| it.held.cpu_millis) + part(|it| it.held.memory_bytes)) / 2.0;
            part(|it| it.objects as u64) + compute + part(|it| it.held.gpus) + part(|it| it.held.storage_bytes)
        };
        weigh(self) / weigh(all).max(1.0)
    }
}

impl<'a> Finding<'a> {
    fn new(group: Option<&'a str>, category: Category, heap: &Heap, command: Option<String>) -> Self {
        let mut deciding = Vec::from_iter(heap.policies.iter().filter(|(_, objects)| **objects > 0));
        deciding.sort_by_key(|(name, objects)| (Reverse(**objects), *name != DEFAULT_SET));
        let deciding = Vec::from_iter(deciding.into_iter().map(|(name, _)| name.clone()));
        let policy = deciding.first().map(|name| format!("builtin:{name}"));
        let without_policy = heap.without_policy();
        Self { group, category, figures: Figures::of(heap), without_policy, policy, command, deciding }
    }
}

impl<'a> Kept<'a> {
    fn all(inventory: &'a Inventory) -> Vec<Self> {
        let mut all = Heap::default();
        inventory.kept.values().for_each(|heap| all.add(heap));
        let share = |heap| Figures::of(heap).share_of(&Figures::of(&all));
        let mut groups = Vec::from_iter(&inventory.kept);
        groups.sort_by(|a, b| share(b.1).total_cmp(&share(a.1)));
        groups
            .into_iter()
            .map(|(group, heap)| Self { group, objects: heap.objects, oldest: heap.oldest, held: heap.held })
            .collect()
    }

    fn figures(&self) -> Figures {
        Figures { objects: self.objects, due: 0, oldest: self.oldest, held: self.held }
    }
}
