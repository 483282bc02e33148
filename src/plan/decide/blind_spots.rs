//! The objects under which a failed read may hide something that must stay.
//!
//! Anything may own one of Kubernetes' own kinds, so failing to read one that the cascade check
//! needs holds all in that scope. Custom resources are owned by other custom resources, so failing
//! to read a custom kind holds those. It holds the rest only on evidence: a rule names their kind as
//! an owner of custom resources, or something that must stay hangs under an unread owner in their
//! namespace. Without that limit, one forbidden CRD would stop every rule.
//!
//! A kind with no lifecycle that no rule names is read only to see what stands between an owner
//! and something that must stay. No printed role can foresee it, so its being forbidden is kept apart.

use std::collections::{BTreeSet, HashMap};

use super::graph::{Ownership, owner_query};
use super::world::World;
use crate::object::{Filter, Kind, KindName, OwnerRef, Query, known};
use crate::plan::needs::could_go;
use crate::policy::{Matcher, Nature, PolicySet};
use crate::snapshot::{Consequence, Coverage, Doubt, Id, Unread};

pub struct BlindSpots {
    pub objects: Vec<(Id, Doubt)>,
    /// By namespace, with `None` for cluster-scoped owners. It holds only those that may not go unchecked.
    pub forbidden_between: ByNamespace,
}

type ByNamespace = HashMap<Option<String>, Doubt>;

impl BlindSpots {
    pub fn new(world: &World, must_stay: impl Fn(Id) -> bool, may_have_to_stay: impl Fn(Id) -> bool) -> Self {
        let seen: BTreeSet<_> = world.needs.kinds_whose_failure_holds_owners(&world.snapshot.catalog).collect();
        let is_incidental =
            |kind: &Kind| !seen.contains(kind) && world.policies.lifecycles.nature(kind) == Nature::Other;
        let (mut stranded, mut forbidden_between) = (ByNamespace::new(), ByNamespace::new());
        for (id, owner, unread) in unread_owners(world) {
            let (object, is_incidental) = (world.object(id), is_incidental(&owner.kind));
            let doubts = if is_incidental && unread.is_forbidden { &mut forbidden_between } else { &mut stranded };
            let home = object.namespace().filter(|_| world.snapshot.catalog.is_namespaced(&owner.kind));
            let home = home.map(str::to_owned);
            // What is below an unread run is always in doubt, so there a doubt is no evidence.
            let matters = if is_incidental { may_have_to_stay(id) } else { !owner.kind.is_custom() || must_stay(id) };
            if matters && !doubts.contains_key(&home) {
                let doubt = unread.doubt.so(Consequence::MayOwn { owner: owner.clone(), dependent: id });
                let doubt = cannot_see(doubt);
                doubts.entry(None).or_insert(doubt.clone());
                doubts.insert(home, doubt);
            }
        }
        Self { objects: objects(world, &seen, is_incidental, &stranded), forbidden_between }
    }
}

/// Each object with an owner that could not be read, and so may be below anything.
fn unread_owners<'w>(world: &'w World) -> impl Iterator<Item = (Id, &'w OwnerRef, &'w Unread)> {
    let snapshot = world.snapshot;
    let any_failed = snapshot.reads().any(|(_, outcome)| outcome.is_err());
    snapshot.ids().filter(move |_| any_failed).flat_map(move |id| {
        let object = snapshot.object(id);
        let owners = object.owners.iter().zip(world.graph.edges(id));
        let unfound = owners.filter(|(_, edge)| edge.owner().is_none() && **edge != Ownership::Absent);
        unfound.filter_map(move |(owner, _)| match snapshot.coverage(&owner_query(snapshot, object, owner)) {
            Coverage::Failed(unread) => Some((id, owner, unread)),
            _ => None,
        })
    })
}

fn objects(
    world: &World,
    seen: &BTreeSet<Kind>,
    is_incidental: impl Fn(&Kind) -> bool,
    stranded: &ByNamespace,
) -> Vec<(Id, Doubt)> {
    let snapshot = world.snapshot;
    let needed: Vec<_> = seen.iter().filter(|kind| !kind.is_custom()).collect();
    // The contents of a Namespace are all read to see what would be lost. Other incidental kinds are not.
    let is_contents = |query: &Query| {
        let namespace = query.namespace.as_deref().and_then(|name| snapshot.namespace(name).ok().flatten());
        namespace.is_some_and(|id| could_go(snapshot, id))
    };
    let failed = snapshot.failed_reads().filter(|(query, _)| !is_incidental(&query.kind) || is_contents(query));
    let failed: BTreeSet<_> = failed.map(|(query, _)| &query.kind).collect();
    let owners_of_custom = owners_of_custom_kinds(world.policies);
    let in_scope = |namespace: Option<&str>, kind: &Kind| {
        let owns_anything =
            kind.is_custom() || namespace.is_none() || owners_of_custom.iter().any(|name| name.names(kind));
        let possible = needed.iter().copied().chain(failed.iter().copied().filter(|_| owns_anything));
        let mut possible = possible.filter(|below| namespace.is_none() || snapshot.catalog.is_namespaced(below));
        let unread = possible.find_map(|below| match snapshot.coverage(&Query::new(below, namespace, Filter::All)) {
            Coverage::Failed(unread) => Some(unread.doubt.clone()),
            _ => None,
        });
        unread.map(cannot_see).or_else(|| stranded.get(&namespace.map(str::to_owned)).cloned())
    };
    let mut by_scope = HashMap::new();
    let spot = |id| {
        let object = snapshot.object(id);
        let doubt = if object.kind.is(known::NAMESPACE) {
            world
                .needs
                .lists_of_contents(snapshot, &object.name)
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

fn owners_of_custom_kinds(policies: &PolicySet) -> Vec<&KindName> {
    let custom = |matcher: &Matcher| matcher.kinds.iter().any(|kind| kind.guess().is_custom());
    let entries = policies.collect.iter().filter(|rule| custom(&rule.matcher)).flat_map(|rule| rule.trigger.owners());
    let by_match = policies.matchers().filter(|matcher| custom(matcher)).flat_map(Matcher::owner_kinds);
    entries.flat_map(|entry| &entry.kinds).chain(by_match).collect()
}

fn cannot_see(cause: Doubt) -> Doubt {
    cause.so(Consequence::DependentsUnknown)
}
