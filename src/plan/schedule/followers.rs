//! What Kubernetes removes after each request.

use std::collections::HashMap;
use std::sync::Arc;

use super::order::Order;
use super::step::{Follower, Planned};
use crate::plan::Plan;
use crate::plan::decide::closure;
use crate::snapshot::{ByUid, Id, Role};

/// By the object of the request. One that takes nothing along is left out.
pub fn of_each_step(
    plan: &Plan,
    order: &Order,
    mut planned: impl FnMut(Id) -> Arc<Planned>,
) -> HashMap<Id, Vec<Follower>> {
    let owners = order.requests.iter().map(|request| request.id).filter(|id| plan.below(*id).next().is_some());
    let mut taken = Vec::new();
    let mut needed = HashMap::<Id, Vec<Id>>::new();
    for owner in owners.filter(|id| plan.takes_dependents(*id)) {
        let has_gone_before =
            |id: &Id| order.group_of.get(id).is_some_and(|group| Some(group) != order.group_of.get(&owner));
        let is_its_record =
            |id| plan.due_release_of(id) == Some(owner) && plan.snapshot().has_role(id, Role::OlderRecord);
        // A due release has deleted its records before its Namespace goes.
        let is_in_it = |id| {
            plan.container(id) == Some(owner)
                && !(plan.snapshot().has_role(id, Role::OlderRecord) && plan.due_release_of(id).is_some())
        };
        let inside = |id: &Id| (is_in_it(*id) || is_its_record(*id)) && !has_gone_before(id);
        let contents: Vec<_> = plan.below(owner).filter(inside).collect();
        let dependents = |above| {
            let follows =
                move |id: &Id| plan.takes_dependents(above) && plan.follows_its_owners(*id) && !has_gone_before(id);
            plan.below(above).filter(follows).filter(move |id| plan.owners(*id).any(|it| it == above))
        };
        // A Namespace that goes takes all of its own, including what is then the first of a chain of owners.
        let roots = contents
            .iter()
            .copied()
            .filter(|id| !plan.follows_its_owners(*id) || waits_for_itself(plan, order, *id))
            .chain([owner]);
        let by_owners = closure(roots, dependents);
        by_owners.iter().filter(|id| **id != owner).for_each(|id| needed.entry(*id).or_default().push(owner));
        let mut all = [contents, by_owners].concat();
        all.retain(|id| *id != owner && !plan.snapshot().has_role(*id, Role::NewestRecord));
        all.sort_unstable();
        all.dedup();
        taken.push((owner, all));
    }
    let mut follower = |owner: Id, id: Id| {
        let others =
            needed.get(&id).into_iter().flatten().filter(|other| **other != owner && plan.container(id) != Some(owner));
        Follower {
            planned: planned(id),
            also_needs: others.map(|other| ByUid(plan.snapshot().entry(*other).clone())).collect(),
        }
    };
    taken.into_iter().map(|(owner, ids)| (owner, ids.into_iter().map(|id| follower(owner, id)).collect())).collect()
}

/// Whether the object is among its own owners, by way of others that have no request. Its other owners' going does not
/// free it then, and only its Namespace takes it.
fn waits_for_itself(plan: &Plan, order: &Order, id: Id) -> bool {
    let unrequested_owners = |id| plan.owners(id).filter(|owner| !order.group_of.contains_key(owner));
    plan.owners(id).nth(1).is_some() && closure(unrequested_owners(id), unrequested_owners).contains(&id)
}
