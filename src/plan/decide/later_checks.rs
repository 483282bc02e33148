//! The reads of `further_reads` that an object has not caused yet, because something else keeps it.

use std::collections::{BTreeSet, HashSet};

use super::graph::{Ownership, closure, owner_query};
use super::{Hold, Plan, releases, usage};
use crate::object::{Kind, Query, known};
use crate::policy::Ignorable;
use crate::snapshot::{Coverage, Doubt, Id};

/// Each of these may still keep the object.
#[derive(Default)]
pub struct LaterChecks {
    /// What is in the Namespace that it is, or takes along.
    pub contents: bool,
    /// What the manifest of the Helm release lists.
    pub members: bool,
    /// Kinds that may use it, or something below it.
    pub referrers: BTreeSet<Kind>,
    /// Kinds that own something that must stay, and may be below it.
    pub in_between: BTreeSet<Kind>,
    /// What the guards say of the reads that were not made.
    doubts: Vec<Doubt>,
}

impl LaterChecks {
    pub fn is_empty(&self) -> bool {
        !self.contents && !self.members && self.referrers.is_empty() && self.in_between.is_empty()
    }

    /// Whether the hold says only that one of these checks has not been made.
    pub fn account_for(&self, hold: &Hold) -> bool {
        hold.doubt().is_some_and(|held| self.doubts.iter().any(|doubt| doubt.cause() == held.root()))
    }
}

impl Plan<'_> {
    pub fn later_checks(&self, id: Id, rule: usize) -> LaterChecks {
        let (world, snapshot) = (&self.world, self.snapshot());
        let is_not_read = |query: &Query| matches!(snapshot.coverage(query), Coverage::NotRead);
        let cascades = world.cascades(id, rule);
        let at_stake = closure([id], |id| world.graph.below(id).filter(move |_| cascades));
        let at_stake = || at_stake.iter().map(|id| world.object(*id));

        let namespaces = at_stake().filter(|object| object.kind.is(known::NAMESPACE));
        let contents = namespaces.flat_map(|namespace| world.needs.lists_of_contents(snapshot, &namespace.name));
        let contents: Vec<_> = contents.filter(is_not_read).collect();

        let (heeds_use, mut seen) = (!world.ignores(rule, Ignorable::InUse), HashSet::new());
        let usable = at_stake().filter(|object| heeds_use && seen.insert(usage::peers(object)));
        let referrers: Vec<_> =
            usable.flat_map(|object| world.needs.lists_of_users(snapshot, object)).filter(is_not_read).collect();

        let home = world.object(id).namespace();
        let mut in_between = BTreeSet::new();
        for other in snapshot.ids().filter(|other| cascades && *other != id) {
            let object = world.object(other);
            for (owner, edge) in object.owners.iter().zip(world.graph.edges(other)) {
                if *edge == Ownership::Unknown(None)
                    && (home.is_none() || home == object.namespace())
                    && is_not_read(&owner_query(snapshot, object, owner))
                    && self.guards.may_have_to_stay(world, other)
                {
                    in_between.insert(owner.kind.clone());
                }
            }
        }
        let members: Vec<_> = releases::findings(world, id, rule).reads.into_iter().filter(is_not_read).collect();
        LaterChecks {
            members: !members.is_empty(),
            doubts: contents
                .iter()
                .chain(&referrers)
                .chain(&members)
                .filter_map(|query| snapshot.certain_of(query).err())
                .collect(),
            contents: !contents.is_empty(),
            referrers: referrers.into_iter().map(|query| query.kind).collect(),
            in_between,
        }
    }
}
