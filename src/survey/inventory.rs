//! The garbage of a snapshot, summed up by group and category.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::kept::is_kept_for_long;
use super::sorting::{Sorted, sort};
use super::takers::{Takers, policy_of};
use super::{Category, Grouping, broken};
use crate::object::{Amounts, Holding, RunState, Time, known};
use crate::plan::{Plan, Waits};
use crate::policy::{DEFAULT_SET, PolicySet};
use crate::snapshot::{Id, Snapshot};

pub struct Inventory {
    pub heaps: BTreeMap<(String, Category), Heap>,
    /// By group: what marks and own TTLs hold back for good, or for long.
    pub kept: BTreeMap<String, Heap>,
    pub terminated_pods: TerminatedPods,
    /// Finished runs, and pods below them, that a mark, a preserve rule or a managing tool keeps.
    pub kept_on_purpose: usize,
    /// The objects that might be garbage, and cannot be judged.
    pub undetermined: Vec<Id>,
    /// The kinds of the owners behind [`Category::UnknownOwners`].
    pub unknown_kinds: BTreeSet<String>,
    /// Of the volumes that were found, the size of those whose disks would stay.
    pub retained_bytes: u64,
}

/// Some garbage: that of one group and category, or several such added up.
#[derive(Clone, Default)]
pub struct Heap {
    pub objects: usize,
    /// How many of them a run would delete now.
    pub due: usize,
    pub oldest: Option<Time>,
    /// With what goes along and is in no category itself, such as a finished Job's claim.
    pub held: Amounts,
    /// Every policy that it takes, with the number of objects that it decides. Empty when none takes any.
    pub policies: BTreeMap<String, usize>,
    /// `None` stands for the cluster's own objects.
    pub namespaces: BTreeSet<Option<String>>,
}

/// What Kubernetes' own pod collector counts, and the count above which it starts.
#[derive(Clone, Copy, Serialize)]
pub struct TerminatedPods {
    pub count: usize,
    pub threshold: usize,
}

impl Inventory {
    /// `policies` are those of [`super::policies`].
    pub fn take(snapshot: &Snapshot, policies: &PolicySet, grouping: &Grouping) -> Self {
        // The two plans are never held at once.
        let is_due = due_now(&Plan::make(snapshot, policies));
        let plan = Plan::assuming(Waits::AllAreOver.into(), snapshot, policies);
        let takers = Takers::new(&plan);
        let broken = broken::pods(&plan);
        let mut inventory = Self {
            heaps: BTreeMap::new(),
            kept: BTreeMap::new(),
            terminated_pods: terminated_pods(&plan),
            kept_on_purpose: 0,
            undetermined: Vec::new(),
            unknown_kinds: BTreeSet::new(),
            retained_bytes: 0,
        };
        for id in snapshot.ids().filter(|id| snapshot.in_scope(snapshot.object(*id))) {
            let object = snapshot.object(id);
            let group = |id| grouping.group_of(&plan, id).to_owned();
            if is_kept_for_long(&plan, id) {
                let heap = inventory.kept.entry(group(id)).or_default();
                heap.count(0, object.aged_since().or(object.created), object.home());
                heap.held += object
                    .holding
                    .as_deref()
                    .filter(|it| !is_a_claim_s_disk(it))
                    .map(Holding::amounts)
                    .unwrap_or_default();
                inventory.kept_on_purpose += usize::from(object.state != RunState::NotARun);
                continue;
            }
            let (category, since) = match sort(&plan, id) {
                Sorted::NoGarbage if let Some(since) = broken.get(&id) => (Category::BrokenWorkloads, Some(*since)),
                Sorted::Garbage { category, since } => (category, since),
                Sorted::UnderAnUnknownOwner(kind) => {
                    inventory.unknown_kinds.insert(kind.to_string());
                    (Category::UnknownOwners, object.aged_since())
                }
                Sorted::KeptOnPurpose => {
                    inventory.kept_on_purpose += 1;
                    continue;
                }
                Sorted::Undetermined => {
                    inventory.undetermined.push(id);
                    continue;
                }
                Sorted::NoGarbage => {
                    if let Some(holding) = &object.holding
                        && let Some((owner, category)) = garbage_that_takes_along(&plan, id)
                    {
                        inventory.heaps.entry((group(owner), category)).or_default().held += holding.amounts();
                    }
                    continue;
                }
            };
            let heap = inventory.heaps.entry((group(id), category)).or_default();
            heap.count(usize::from(is_due[id.index()]), since, object.home());
            if let Some(deciding) = takers.deciding(id) {
                heap.needs(deciding, takers.others(id).into_iter().chain(category.is_of_runs().then_some(DEFAULT_SET)));
            }
            if let Some(holding) = object.holding.as_deref().filter(|it| !is_a_claim_s_disk(it)) {
                heap.held += holding.amounts();
                if let Holding::Volume(volume) = holding
                    && !volume.deletes_its_disk
                {
                    inventory.retained_bytes = inventory.retained_bytes.saturating_add(volume.bytes);
                }
            }
        }
        inventory
    }
}

impl Heap {
    pub fn add(&mut self, other: &Self) {
        self.objects += other.objects;
        self.due += other.due;
        self.held += other.held;
        self.oldest = self.oldest.into_iter().chain(other.oldest).min();
        other.policies.iter().for_each(|(name, count)| *self.policies.entry(name.clone()).or_default() += count);
        self.namespaces.extend(other.namespaces.iter().cloned());
    }

    /// How many of the objects no built-in policy takes.
    pub fn without_policy(&self) -> usize {
        self.objects - self.policies.values().sum::<usize>()
    }

    fn count(&mut self, due: usize, since: Option<Time>, namespace: Option<&str>) {
        self.objects += 1;
        self.due += due;
        self.oldest = self.oldest.into_iter().chain(since).min();
        self.namespaces.insert(namespace.map(str::to_owned));
    }

    fn needs<'n>(&mut self, deciding: &str, others: impl Iterator<Item = &'n str>) {
        *self.policies.entry(deciding.to_owned()).or_default() += 1;
        others.for_each(|name| _ = self.policies.entry(name.to_owned()).or_default());
    }
}

/// By id.
fn due_now(plan: &Plan) -> Vec<bool> {
    let going = |id| plan.verdict(id).filter(|it| it.deletes());
    plan.snapshot().ids().map(|id| going(id).and_then(|verdict| policy_of(plan, verdict)).is_some()).collect()
}

fn garbage_that_takes_along(plan: &Plan, id: Id) -> Option<(Id, Category)> {
    plan.carriers(id).find_map(|owner| match sort(plan, owner) {
        Sorted::Garbage { category, .. } => Some((owner, category)),
        _ => None,
    })
}

/// A bound volume can be stuck terminating. Its size is its claim's, and counts only if that is garbage.
fn is_a_claim_s_disk(holding: &Holding) -> bool {
    matches!(holding, Holding::Volume(volume) if volume.is_bound)
}

/// By phase, as Kubernetes counts them. The threshold is that of the default set.
fn terminated_pods(plan: &Plan) -> TerminatedPods {
    let snapshot = plan.snapshot();
    let rules = &plan.policies().collect;
    let pods = snapshot.ids().map(|id| snapshot.object(id)).filter(|object| object.kind.is(known::POD));
    let threshold = rules.iter().filter(|rule| rule.in_default_set).find_map(|rule| rule.trigger.threshold());
    TerminatedPods {
        count: pods
            .filter(|pod| !pod.usage.is_live_pod && pod.state.outcome().is_some() && snapshot.in_scope(pod))
            .count(),
        threshold: threshold.map_or(0, |threshold| threshold.max),
    }
}
