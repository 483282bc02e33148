//! `deferToOwnTTL`: the time that an object, or a run above it, asks for itself.

use super::basis::OwnTtl;
use super::graph::closure;
use super::world::World;
use crate::object::{Asked, Due};
use crate::policy::{Collect, Ignorable};
use crate::snapshot::{Cause, Doubt, Id};

/// The latest of the requests. `linked` are the owners that the rule found, which count as above the object.
pub fn latest_request(world: &World, id: Id, linked: &[Id], rule: &Collect) -> Result<Option<OwnTtl>, Doubt> {
    let lineage = [id].into_iter().chain(linked.iter().copied()).filter(|id| world.asks_for_a_time(*id));
    let mut latest: Option<OwnTtl> = None;
    for asker in closure(lineage, |id| world.graph.runs_above(id)) {
        let object = world.object(asker);
        for retention in &object.marks().retentions {
            let (run_above, field) = ((asker != id).then_some(asker), || retention.source.clone());
            let unfinished_guard = if asker == id { Ignorable::Active } else { Ignorable::ActiveOwner };
            let until = match retention.asked {
                // A guard holds it in these two cases, and is the more telling reason.
                Asked::Until(Due::Never) if asker == id && object.marks().has_foreign_keep() => continue,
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
