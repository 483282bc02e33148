//! `deferToOwnTTL`: the time that an object, or a run above it, asks for itself.

use super::basis::OwnTtl;
use super::graph::closure;
use super::linked_owners::{LinkedOwners, Question};
use super::world::World;
use crate::object::{Asked, Due};
use crate::policy::{Collect, Ignorable};
use crate::snapshot::{Cause, Doubt, Id};

/// The latest of the requests. `linked` are the owners that the rule found, which count as above the object.
pub fn latest_request(world: &World, id: Id, linked: &LinkedOwners, rule: &Collect) -> Result<Option<OwnTtl>, Doubt> {
    let telling = linked.witnesses(Question::OwnTtl, |owners| {
        let request = |owner: &Id| latest_among(world, None, &[*owner], rule);
        let unreadable = owners.iter().find(|owner| request(owner).is_err());
        // Of equals, the first.
        let latest = owners.iter().rev().max_by_key(|owner| request(owner).ok().flatten().map(|it| it.until));
        unreadable.into_iter().chain(latest).copied().collect()
    });
    latest_among(world, Some(id), telling, rule)
}

fn latest_among(world: &World, itself: Option<Id>, owners: &[Id], rule: &Collect) -> Result<Option<OwnTtl>, Doubt> {
    let lineage = itself.iter().chain(owners).copied().filter(|id| world.asks_for_a_time(*id));
    let mut latest: Option<OwnTtl> = None;
    for asker in closure(lineage, |id| world.graph.runs_above(id)) {
        let object = world.object(asker);
        let is_itself = Some(asker) == itself;
        for retention in &object.marks().retentions {
            let run_above = (!is_itself).then_some(asker);
            let field = || retention.source.clone();
            let unfinished_guard = if is_itself { Ignorable::Active } else { Ignorable::ActiveOwner };
            let until = match retention.asked {
                // A guard holds it in these two cases, and is the more telling reason.
                Asked::Until(Due::Never) if is_itself && object.marks().has_foreign_keep() => continue,
                Asked::AfterItFinishes if !rule.ignores(unfinished_guard) => continue,
                Asked::AfterItFinishes => Due::Never,
                Asked::Until(due) => due,
                Asked::Unreadable(problem) => {
                    return Err(Cause::UnreadableOwnTtl { run_above, field: field(), problem }.into());
                }
            };
            if latest.as_ref().is_none_or(|latest| until > latest.until) {
                latest = Some(OwnTtl { until, field: field(), run_above });
            }
        }
    }
    Ok(latest)
}
