//! The pods that hold resources for a workload which has had no ready pod for a week.

use std::collections::HashMap;

use crate::object::{Object, OwnerRef, SYSTEM_NAMESPACES, Span, Time, known};
use crate::plan::{Ownership, Plan};
use crate::snapshot::{Id, IdMap};

const BROKEN_AFTER: Span = Span::days(7);
/// A Deployment's pod has two generations above it. The bound ends a cycle.
const MOST_GENERATIONS: usize = 4;

/// Each with the time since which no pod of its workload has been ready.
pub fn pods(plan: &Plan) -> IdMap<Time> {
    let snapshot = plan.snapshot();
    let live_pods = || {
        snapshot.ids().filter(|id| snapshot.object(*id).usage.is_live_pod && snapshot.object(*id).kind.is(known::POD))
    };
    let unready_since = |id| snapshot.object(id).idle_facts().unready_since;
    let suspects =
        live_pods().filter(|id| unready_since(*id).is_some_and(|since| snapshot.now.since(since) >= BROKEN_AFTER));
    let mut workloads = HashMap::<_, Vec<Id>>::new();
    for (pod, workload) in suspects.filter_map(|pod| Some((pod, workload_of(plan, pod)?))) {
        workloads.entry(workload).or_default().push(pod);
    }
    for pod in live_pods() {
        let was_ready_lately = unready_since(pod).is_none_or(|since| snapshot.now.since(since) < BROKEN_AFTER);
        if was_ready_lately
            && !workloads.is_empty()
            && let Some(workload) = workload_of(plan, pod)
        {
            workloads.remove(&workload);
        }
    }
    let is_left_alone = |pod: &Id| {
        let is_marked = |above: Id| snapshot.object(above).marks().own_keep(snapshot.now).is_some();
        let object = snapshot.object(*pod);
        object.namespace().is_some_and(|it| SYSTEM_NAMESPACES.contains(&it))
            || plan.with_all_above(*pod).into_iter().any(is_marked)
    };
    let of_workload = |pods: Vec<Id>| {
        let since = pods.iter().filter_map(|pod| unready_since(*pod)).max();
        pods.into_iter()
            .filter(|pod| !is_left_alone(pod) && snapshot.object(*pod).holding.is_some())
            .filter_map(move |pod| Some((pod, since?)))
    };
    workloads.into_values().flat_map(of_workload).collect()
}

/// Its topmost owner. `None` unless its own owner is of a kind that never finishes: work need not be ready.
fn workload_of<'a>(plan: &Plan<'a>, pod: Id) -> Option<(Option<&'a str>, &'a OwnerRef)> {
    let first_owner = |object: &'a Object| object.owners.first();
    let snapshot = plan.snapshot();
    let mut workload = first_owner(snapshot.object(pod)).filter(|owner| !owner.kind.is(known::NODE))?;
    let Ownership::Standing(mut above) = *plan.ownerships(pod).first()? else { return None };
    for _ in 0..MOST_GENERATIONS {
        let Some((id, owner)) = above.and_then(|id| Some((id, first_owner(snapshot.object(id))?))) else { break };
        workload = owner;
        above = plan.ownerships(id).first().and_then(|edge| edge.owner());
    }
    Some((snapshot.object(pod).namespace(), workload))
}
