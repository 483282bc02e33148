//! `deferToOwnTTL`: the time that an object, or a run above it, asks for itself.

use std::collections::HashSet;

use super::graph::{Graph, closure};
use super::world::World;
use crate::object::{Asked, Due};
use crate::policy::{Collect, Ignorable};
use crate::snapshot::{Doubt, Id, Snapshot};

pub struct Request {
    pub until: Due,
    /// Whose field or mark asks: `its janitor/ttl`, or `the janitor/ttl of Job/etl`.
    pub source: String,
}

/// The objects that ask for a time, and all that are below such a run. No other has to look upwards.
pub fn affected(snapshot: &Snapshot, graph: &Graph) -> HashSet<Id> {
    let asking = snapshot.ids().filter(|id| !snapshot.object(*id).marks().retentions.is_empty());
    closure(asking, |id| graph.below_run(id)).into_iter().collect()
}

/// The latest of the requests. `linked` are the owners that the rule found, which count as above the object.
pub fn latest_request(world: &World, id: Id, linked: &[Id], rule: &Collect) -> Result<Option<Request>, Doubt> {
    let lineage = [id].into_iter().chain(linked.iter().copied()).filter(|id| world.asks_for_a_time(*id));
    let mut latest: Option<Request> = None;
    for asker in closure(lineage, |id| world.graph.runs_above(id)) {
        let object = world.object(asker);
        for retention in &object.marks().retentions {
            let source = || match asker == id {
                true => format!("its {}", retention.source),
                false => format!("the {} of {}", retention.source, object.short()),
            };
            let unfinished_guard = if asker == id { Ignorable::Active } else { Ignorable::ActiveOwner };
            let until = match retention.asked {
                // A guard holds it in these two cases, and is the more telling reason.
                Asked::Until(Due::Never) if asker == id && object.marks().has_foreign_keep() => continue,
                Asked::AfterItFinishes if !rule.ignores(unfinished_guard) => continue,
                Asked::AfterItFinishes => Due::Never,
                Asked::Until(due) => due,
                Asked::Unreadable(cause) => return Err(format!("{} is unreadable: {cause}", source()).into()),
            };
            if latest.as_ref().is_none_or(|latest| until > latest.until) {
                latest = Some(Request { until, source: source() });
            }
        }
    }
    Ok(latest)
}
