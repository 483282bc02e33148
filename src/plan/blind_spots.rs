//! The objects under which a failed read may hide something that must stay.
//!
//! Anything may own one of Kubernetes' own kinds, so failing to read one that the cascade check
//! needs holds all in that scope. Custom resources are owned by other custom resources, so failing
//! to read a custom kind holds those. It holds the rest only on evidence: a rule names their kind as
//! an owner of custom resources, or something that must stay hangs under an unread owner in their
//! namespace. Without that limit, one forbidden CRD would stop every rule.

use std::collections::{BTreeSet, HashMap};

use super::graph::{Ownership, could_go, owner_query};
use super::reads;
use super::world::World;
use crate::object::{Filter, Kind, KindName, Query, known};
use crate::policy::{Matcher, PolicySet};
use crate::snapshot::{Coverage, Doubt, Id};

pub fn blind_spots(world: &World, must_stay: impl Fn(Id) -> bool) -> Vec<(Id, Doubt)> {
    let snapshot = world.snapshot;
    let needed: BTreeSet<_> =
        reads::seen_kinds(snapshot, world.policies).into_iter().filter(|kind| !kind.is_custom()).collect();
    let failed: BTreeSet<_> =
        snapshot.reads().filter(|(_, outcome)| outcome.is_err()).map(|(query, _)| &query.kind).collect();
    let stranded = if failed.is_empty() { HashMap::new() } else { stranded(world, must_stay) };
    let owners_of_custom = owners_of_custom_kinds(world.policies);
    let in_scope = |namespace: Option<&str>, kind: &Kind| {
        let owns_anything =
            kind.is_custom() || namespace.is_none() || owners_of_custom.iter().any(|name| name.names(kind));
        let possible = needed.iter().chain(failed.iter().copied().filter(|_| owns_anything));
        let mut possible = possible.filter(|below| namespace.is_none() || snapshot.catalog.is_namespaced(below));
        let unread = possible.find_map(|below| match snapshot.coverage(&Query::new(below, namespace, Filter::All)) {
            Coverage::Failed(cause) => Some(cause.clone()),
            _ => None,
        });
        unread.or_else(|| stranded.get(&namespace).cloned()).map(cannot_see)
    };
    let mut by_scope = HashMap::new();
    let spot = |id| {
        let object = snapshot.object(id);
        let doubt = if object.kind.is(known::NAMESPACE) {
            reads::contents(snapshot, world.policies, &object.name)
                .iter()
                .find_map(|query| snapshot.certain_of(query).err())
                .map(cannot_see)
        } else {
            let key = (object.namespace(), &object.kind);
            by_scope.entry(key).or_insert_with(|| in_scope(key.0, key.1)).clone()
        };
        Some((id, doubt?))
    };
    snapshot.ids().filter(|id| could_go(snapshot, *id)).filter_map(spot).collect()
}

/// The namespaces, and `None` if there is any, with an owner that could not be read and may be below anything.
fn stranded<'a>(world: &World<'a>, must_stay: impl Fn(Id) -> bool) -> HashMap<Option<&'a str>, Doubt> {
    let (snapshot, mut stranded) = (world.snapshot, HashMap::new());
    for id in snapshot.ids() {
        let object = snapshot.object(id);
        for (owner, edge) in object.owners.iter().zip(world.graph.edges(id)) {
            if edge.owner().is_none()
                && *edge != Ownership::Absent
                && !stranded.contains_key(&object.namespace())
                && let Coverage::Failed(cause) = snapshot.coverage(&owner_query(snapshot, object, owner))
                && (!owner.kind.is_custom() || must_stay(id))
            {
                let doubt = Doubt::from(format!("it may own {owner}, which owns {}, and {cause}", object.short()));
                stranded.entry(None).or_insert(doubt.clone());
                if snapshot.catalog.is_namespaced(&owner.kind) {
                    stranded.insert(object.namespace(), doubt);
                }
            }
        }
    }
    stranded
}

fn owners_of_custom_kinds(policies: &PolicySet) -> Vec<&KindName> {
    let custom = |matcher: &Matcher| matcher.kinds.iter().any(|kind| kind.guess().is_custom());
    let entries = policies.collect.iter().filter(|rule| custom(&rule.matcher)).flat_map(|rule| rule.trigger.owners());
    let by_match = policies.matchers().filter(|matcher| custom(matcher)).flat_map(Matcher::owner_kinds);
    entries.flat_map(|entry| &entry.kinds).chain(by_match).collect()
}

fn cannot_see(cause: Doubt) -> Doubt {
    format!("what would go with it is unknown: {cause}").into()
}
