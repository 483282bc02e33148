//! What must hold between any plan and its schedule.

use std::collections::{BTreeSet, HashMap};

use super::kubernetes::reach;
use crate::plan::Plan;
use crate::plan::schedule::{Planned, Schedule};
use crate::snapshot::Id;

/// The checks are naive, and so too slow for the one test of a very deep chain. Every generated cluster is smaller.
pub const MOST_OBJECTS: usize = 1_000;

fn id_of(plan: &Plan, planned: &Planned) -> Id {
    plan.snapshot().counterpart(planned.object()).unwrap()
}

/// After each group, the steps so far have removed what their followers say. In the end, that is what the plan deletes.
pub fn assert_steps_add_up_to_the_plan(plan: &Plan, schedule: &Schedule) {
    let snapshot = plan.snapshot();
    let mut gone = BTreeSet::new();
    for group in &schedule.groups {
        let done = &schedule.steps[..group.steps.end];
        let requested: BTreeSet<_> =
            done.iter().filter(|step| step.patch().is_none()).map(|step| id_of(plan, &step.target)).collect();
        let followers = done.iter().flat_map(|step| step.takes_along.iter()).filter(|follower| {
            follower.also_needs.iter().all(|other| requested.contains(&snapshot.counterpart(&other.0.object).unwrap()))
        });
        gone = followers.map(|follower| id_of(plan, &follower.planned)).chain(requested.iter().copied()).collect();
        let by_kubernetes = plan.followers(requested.iter().copied()).into_iter().chain(requested).collect();
        assert_eq!(gone, by_kubernetes, "the followers are not what the steps take along");
    }
    gone.retain(|id| !snapshot.object(*id).terminating);
    assert_eq!(gone, snapshot.ids().filter(|id| plan.deletes(*id)).collect(), "the steps do not add up to the plan");
}

/// Inside a group there is no such order.
pub fn assert_dependents_come_first(plan: &Plan, schedule: &Schedule) {
    let ids = Vec::from_iter(plan.snapshot().ids());
    let mut group_of = HashMap::new();
    for (index, group) in schedule.groups.iter().enumerate() {
        assert!(group.followed_by.iter().all(|(later, _)| *later > index), "an owner is ahead of its dependent");
        group_of.extend(
            schedule.steps[group.steps.clone()]
                .iter()
                .filter(|step| step.patch().is_none())
                .map(|step| (id_of(plan, &step.target).index(), index)),
        );
    }
    let used = plan.waiting_for_users();
    let waiting_for = |index: usize| {
        let id = ids[index];
        let linked = if plan.verdict(id).is_some_and(|it| it.is_due()) { plan.linked_owners(id) } else { Vec::new() };
        plan.with_all_above(id)
            .into_iter()
            .chain(linked)
            .chain(used.get(&id).into_iter().flatten().copied())
            .map(Id::index)
            .collect()
    };
    for (object, group) in &group_of {
        let later = reach(vec![*group], |group| schedule.groups[group].followed_by.iter().map(|it| it.0).collect());
        for waiting in reach(vec![*object], waiting_for).into_iter().filter_map(|other| group_of.get(&other)) {
            assert!(waiting == group || later.contains(waiting), "an owner does not wait for its dependent");
        }
    }
}
