//! Shares out among the requests all that the plan says will go along.

use std::sync::Arc;

use super::order::Order;
use super::step::{Follower, Planned};
use crate::plan::Plan;
use crate::plan::facts::{closure, helm};
use crate::snapshot::{ByUid, Id, IdMap};

/// By the object of the request. One that takes nothing along is left out.
pub fn of_each_step(plan: &Plan, order: &Order, mut planned: impl FnMut(Id) -> Arc<Planned>) -> IdMap<Vec<Follower>> {
    let graph = &plan.facts.graph;
    let members = &graph.members;
    let is_a_part_of = |unit, id| members.is_a_part(id) && plan.due_release_of(id) == Some(unit);
    let follows_its_owners =
        |id| plan.carrier(id).is_some_and(|carrier| graph.owners(id).any(|owner| owner == carrier));
    let units = order.requests.iter().map(|request| request.id).filter(|id| graph.below(*id).next().is_some());
    let mut taken = Vec::new();
    let mut needed = IdMap::<Vec<Id>>::default();
    for unit in units.filter(|id| plan.takes_dependents(*id)) {
        let has_gone_before = |id| order.group_of(id).is_some_and(|group| Some(group) != order.group_of(unit));
        // A due release has deleted its parts before its Namespace goes.
        let is_inside =
            |id| match plan.due_release_of(id).filter(|_| members.is_a_part(id) && !members.stands_for_its_unit(id)) {
                Some(release) => release == unit,
                None => members.namespace_of(id) == Some(unit),
            };
        let contents = Vec::from_iter(graph.below(unit).filter(|id| is_inside(*id) && !has_gone_before(*id)));
        let dependents = |above| {
            let follows =
                move |id: &Id| plan.takes_dependents(above) && follows_its_owners(*id) && !has_gone_before(*id);
            graph.below(above).filter(follows).filter(move |id| graph.owners(*id).any(|it| it == above))
        };
        // A Namespace that goes takes all of its own, including what is then the first of a chain of owners.
        let roots =
            contents.iter().copied().filter(|id| !follows_its_owners(*id) || waits_for_itself(plan, order, *id));
        let by_owners = closure(roots.chain([unit]), dependents);
        by_owners.iter().filter(|id| **id != unit).for_each(|id| needed.entry(*id).or_default().push(unit));
        let mut all = [contents, by_owners].concat();
        all.retain(|id| *id != unit && !members.stands_for_its_unit(*id));
        all.sort_unstable_by_key(|id| {
            (is_a_part_of(unit, *id).then(|| helm::turn_of_record(plan.facts.object(*id))), *id)
        });
        all.dedup();
        taken.push((unit, all));
    }
    let mut follower = |unit: Id, id: Id| {
        let others = needed
            .get(&id)
            .into_iter()
            .flatten()
            .filter(|other| **other != unit && members.namespace_of(id) != Some(unit));
        Follower {
            planned: planned(id),
            also_needs: others.map(|other| ByUid(plan.snapshot().entry(*other).clone())).collect(),
            is_a_part: is_a_part_of(unit, id),
        }
    };
    taken.into_iter().map(|(unit, ids)| (unit, ids.into_iter().map(|id| follower(unit, id)).collect())).collect()
}

/// Whether the object is among its own owners, by way of others that have no request. Its other owners' going does not
/// free it then, and only its Namespace takes it.
fn waits_for_itself(plan: &Plan, order: &Order, id: Id) -> bool {
    let unrequested_owners = |id| plan.owners(id).filter(|owner| order.group_of(*owner).is_none());
    plan.owners(id).nth(1).is_some() && closure(unrequested_owners(id), unrequested_owners).contains(&id)
}
