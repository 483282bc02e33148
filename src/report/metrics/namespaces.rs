//! Metrics by namespace. Each names only the namespaces with the largest values, and has one series for the rest.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::exposition::{Exposition, labels};
use crate::object::Amounts;
use crate::plan::{Guard, Reason};
use crate::report::Report;
use crate::report::freed::Freed;
use crate::snapshot::Id;
use crate::sweep::Fate;

/// Not `namespace`: a Pushgateway's group and a scrape's target often have that label, and would overwrite it.
const LABEL: &str = "object_namespace";
/// No namespace can have either name.
const CLUSTER_SCOPED: &str = "(cluster)";
const THE_REST: &str = "(other)";

/// None is zero.
type ByNamespace<'a> = BTreeMap<&'a str, u64>;

pub fn write(report: &Report, most: usize, out: &mut Exposition) {
    let rows = &report.objects;
    let plan = report.objects.plan;
    let snapshot = report.objects.plan.snapshot();
    let home = |id| snapshot.object(id).home().unwrap_or(CLUSTER_SCOPED);
    let count = |counts: &dyn Fn(Id) -> bool| {
        let mut all = ByNamespace::new();
        snapshot.ids().filter(|id| counts(*id)).for_each(|id| *all.entry(home(id)).or_default() += 1);
        all
    };
    let fate = |id| rows.outcome(id).map(|outcome| outcome.fate);
    let went = |id| fate(id).is_some_and(Fate::removed);
    let is_held = |id, guard| plan.verdict(id).is_some_and(|verdict| verdict.reason() == Reason::Held(guard));
    let has_an_unreadable_mark = |id| plan.verdict(id).is_some_and(super::has_an_unreadable_mark);
    let was_stamped = |id| rows.stamp_outcome(id).is_some_and(|outcome| outcome.fate == Fate::Done);
    let is_on_notice = |id| plan.notice(id).is_some_and(|notice| notice.given.is_some() || was_stamped(id));

    let help = "Objects that the last run deleted.";
    out.family("kube_gc_namespace_deleted_objects", help, bounded(count(&went), most, &[]));
    let help = "Objects whose notice is running, after the last run.";
    out.family("kube_gc_namespace_on_notice_objects", help, bounded(count(&is_on_notice), most, &[]));

    let stuck = [
        ("failed", count(&|id| fate(id) == Some(Fate::Failed))),
        ("terminating", count(&|id| is_held(id, Guard::Terminating))),
        ("undetermined", count(&|id| is_held(id, Guard::Undetermined) && !has_an_unreadable_mark(id))),
        ("unreadable-mark", count(&has_an_unreadable_mark)),
    ];
    let stuck = stuck.into_iter().flat_map(|(cause, counts)| bounded(counts, most, &[("cause", cause)]));
    out.family("kube_gc_namespace_stuck_objects", "Objects that the last run could not delete or judge.", stuck);

    let freed = Freed::by_group(
        rows,
        |fate| fate.removed() || fate == Fate::Done,
        |id| {
            let former_claim = snapshot.object(id).idle_facts().volume.as_ref().filter(|_| plan.frees_its_disk(id));
            former_claim.map_or(home(id), |volume| &volume.claim_ref.namespace)
        },
    );
    let series = |amount: fn(&Amounts) -> u64| {
        let amounts = freed.iter().map(|(namespace, freed)| (*namespace, amount(&freed.amounts)));
        bounded(amounts.filter(|(_, amount)| *amount > 0).collect(), most, &[])
    };
    let cores = series(|it| it.cpu_millis).into_iter().map(|(labels, millis)| (labels, millis as f64 / 1000.0));
    out.family("kube_gc_freed_cpu_cores", "Processors that the last run freed.", cores);
    out.family("kube_gc_freed_memory_bytes", "Memory that the last run freed.", series(|it| it.memory_bytes));
    out.family("kube_gc_freed_gpus", "GPUs that the last run freed.", series(|it| it.gpus));
    out.family("kube_gc_freed_storage_bytes", "Storage that the last run freed.", series(|it| it.storage_bytes));
}

/// The series for the rest is there even at zero, so that a sum always has a value.
fn bounded(values: ByNamespace, most: usize, further: &[(&str, &str)]) -> Vec<(String, u64)> {
    let mut largest = Vec::from_iter(values);
    largest.sort_by_key(|(_, value)| Reverse(*value));
    let rest = largest.split_off(most.min(largest.len()));
    largest.push((THE_REST, rest.into_iter().map(|(_, value)| value).fold(0, u64::saturating_add)));
    largest.into_iter().map(|(namespace, value)| (labels(&[&[(LABEL, namespace)], further].concat()), value)).collect()
}
