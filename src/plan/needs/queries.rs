//! Turns the table into reads of one cluster. Later reads depend on what earlier ones found.

use std::collections::BTreeSet;

use super::at_stake::{could_go, is_candidate};
use super::stage::ListStage;
use super::table::{Lookup, NeededRead, Needs, Purpose, When};
use crate::object::{Filter, Kind, Object, Query, known};
use crate::policy::Place;
use crate::snapshot::{Coverage, Read, Snapshot, Target};

impl<'a> Needs<'a> {
    /// The next reads that take no plan to choose, in the order in which to do them. Empty once all are done.
    pub fn reads_before_a_plan(&self, snapshot: &Snapshot) -> Vec<Read> {
        if snapshot.namespaces_in_scope().is_some_and(<[_]>::is_empty) {
            // Nothing can go. A name that was mistyped after -n must still be pointed out.
            let named = reads_of_namespaces(snapshot).into_iter().filter(|query| query.filter != Filter::All);
            return still_open(snapshot, named.map(Read::of).collect());
        }
        let rounds =
            [Self::first_lists, Self::owners_and_users, Self::signs_of_deploys, Self::owners_outside_the_scope];
        let mut open = rounds.into_iter().map(|round| still_open(snapshot, round(self, snapshot)));
        open.find(|reads| !reads.is_empty()).unwrap_or_default()
    }

    /// The lists that show every deploy in the Namespace.
    pub fn lists_of_deploys(&self, snapshot: &Snapshot, namespace: &str) -> Vec<Query> {
        let rows = self.rows.iter().filter(|row| matches!(row.when, When::DeploysAreTimed));
        rows.flat_map(|row| row.queries(snapshot, Some(namespace))).collect()
    }

    /// The lists that must be complete before it is sure that nothing uses the object.
    pub fn lists_of_users(&self, snapshot: &Snapshot, object: &Object) -> Vec<Query> {
        let is_whole_cluster = snapshot.namespaces.is_empty();
        let list = |row: &NeededRead| {
            let (When::CouldGo(used) | When::WouldGo(used)) = row.when else { return None };
            let is_within_its_limit =
                || matches!(row.purpose, Purpose::User(reference) if reference.reaches(object.namespace()));
            let kind = (used.same_as_kind(&object.kind) && is_within_its_limit()).then(|| row.kind_in(snapshot))?;
            let is_namespaced = snapshot.catalog.is_namespaced(&kind);
            let is_local = match row.when {
                // Only from its own namespace does such a referrer hold an object that has an owner.
                When::WouldGo(_) if !object.owners.is_empty() => {
                    object.namespace().filter(|_| is_namespaced)?;
                    true
                }
                _ if !matches!(row.lookup, Lookup::Scope) || !is_namespaced => false,
                When::WouldGo(_) => !is_whole_cluster,
                _ => !(is_whole_cluster && is_usable_from_afar(object)),
            };
            Some(Query::new(&kind, object.namespace().filter(|_| is_local), Filter::All))
        };
        self.rows.iter().filter_map(list).collect()
    }

    /// The list that shows the marks on the claim's volume. `None` for any object that has no volume.
    pub fn list_of_volumes(snapshot: &Snapshot, claim: &Object) -> Option<Query> {
        claim.usage.volume.as_ref()?;
        Some(Query::new(&snapshot.resource(&Kind::of(known::VOLUME)).kind, None, Filter::All))
    }

    fn first_lists(&self, snapshot: &Snapshot) -> Vec<Read> {
        let rows = || self.rows.iter().filter(|row| matches!(row.when, When::First));
        let owners = rows().filter(|row| matches!(row.purpose, Purpose::Owner(_)));
        let owners: BTreeSet<_> = owners.map(|row| row.kind_in(snapshot)).collect();
        let kinds = rows().map(|row| row.kind_in(snapshot));
        let staged: BTreeSet<_> = kinds.map(|kind| (ListStage::of(&kind, owners.contains(&kind)), kind)).collect();
        // With -n, the only cluster-scoped objects in scope are those Namespaces themselves.
        let queries = |kind: &Kind| match snapshot.namespaces_in_scope() {
            _ if kind.is(known::NAMESPACE) => reads_of_namespaces(snapshot),
            Some(_) if !snapshot.catalog.is_namespaced(kind) => Vec::new(),
            _ => lists_in_scope(snapshot, kind),
        };
        let reads = |(stage, kind): (ListStage, Kind)| {
            queries(&kind).into_iter().map(move |query| Read { stage: stage as u8, ..Read::of(query) })
        };
        staged.into_iter().flat_map(reads).collect()
    }

    /// The kinds of the runs above what was read, and the kinds that run pods, which keep most of what is in use.
    fn owners_and_users(&self, snapshot: &Snapshot) -> Vec<Read> {
        if !snapshot.ids().any(|id| is_candidate(snapshot, id)) {
            return Vec::new();
        }
        let at_stake = snapshot.ids().filter(|id| could_go(snapshot, *id));
        let at_stake: BTreeSet<_> = at_stake.map(|id| &snapshot.object(id).kind).collect();
        let users = at_stake.into_iter().flat_map(|kind| {
            self.rows.iter().filter(|row| matches!(row.when, When::CouldGo(used) if used.same_as_kind(kind)))
        });
        let (local, anywhere): (Vec<_>, Vec<_>) = users.partition(|row| matches!(row.lookup, Lookup::Scope));
        let mut kinds = self.kinds_above(snapshot);
        kinds.extend(local.into_iter().map(|row| row.kind_in(snapshot)));
        let anywhere = anywhere.into_iter().flat_map(|row| row.queries(snapshot, None));
        let needed = kinds.iter().flat_map(|kind| lists_in_scope(snapshot, kind)).chain(anywhere);
        needed.map(Read::of).collect()
    }

    fn signs_of_deploys(&self, snapshot: &Snapshot) -> Vec<Read> {
        let is_timed = |target| matches!(target, Target::Collect(rule) if self.policies.collect[rule].trigger.counts_from_the_last_deploy());
        let entries = snapshot.ids().map(|id| snapshot.entry(id));
        let namespaces = entries.filter(|it| it.object.kind.is(known::NAMESPACE) && snapshot.in_scope(&it.object));
        let timed = namespaces.filter(|entry| entry.matches.iter().any(|found| is_timed(found.target)));
        timed.flat_map(|entry| self.lists_of_deploys(snapshot, &entry.object.name)).map(Read::of).collect()
    }

    /// As the ownerReferences spell them.
    fn kinds_above(&self, snapshot: &Snapshot) -> BTreeSet<Kind> {
        let objects = snapshot.ids().map(|id| snapshot.object(id)).filter(|object| snapshot.in_scope(object));
        let mut kinds = BTreeSet::new();
        kinds.extend(objects.flat_map(|object| object.owners.iter()).map(|owner| owner.kind.clone()));
        kinds.retain(|kind| self.policies.lifecycles.may_finish(kind));
        kinds
    }

    fn owners_outside_the_scope(&self, snapshot: &Snapshot) -> Vec<Read> {
        let rows = self.rows.iter().filter(|row| matches!(row.when, When::AfterTheLists));
        let queries = rows.flat_map(|row| row.queries(snapshot, None));
        queries.chain(self.runs_above_named_owners(snapshot)).map(Read::of).collect()
    }

    /// A full plan has these from its lists of the cluster. `--lean` may have left their namespaces out.
    fn runs_above_named_owners(&self, snapshot: &Snapshot) -> Vec<Query> {
        let named = self.rows.iter().filter(|_| snapshot.is_narrowed_from_the_cluster());
        let named =
            named.filter(|row| matches!(row.lookup, Lookup::ByName(_))).flat_map(|it| it.queries(snapshot, None));
        let named: Vec<_> = named.collect();
        let mut below: Vec<_> = named.iter().flat_map(|it| snapshot.found_by(it)).map(|entry| &entry.object).collect();
        let mut lists = Vec::new();
        let mut seen = BTreeSet::new();
        while let Some(object) = below.pop() {
            for owner in object.owners.iter().filter(|it| self.policies.lifecycles.may_finish(&it.kind)) {
                let namespace = object.namespace().filter(|_| snapshot.catalog.is_namespaced(&owner.kind));
                lists.push(Query::new(&owner.kind, namespace, Filter::All));
                let found = snapshot.find(&owner.kind, namespace, &owner.name);
                below.extend(found.filter(|id| seen.insert(*id)).map(|id| snapshot.object(id)));
            }
        }
        lists
    }
}

impl NeededRead<'_> {
    /// The kind as this cluster has it.
    fn kind_in(&self, snapshot: &Snapshot) -> Kind {
        snapshot.catalog.kind_named(&self.kind)
    }

    /// `inside` is the Namespace that the row is about, if it is about one.
    fn queries(&self, snapshot: &Snapshot, inside: Option<&str>) -> Vec<Query> {
        let kind = &self.kind_in(snapshot);
        let is_namespaced = snapshot.catalog.is_namespaced(kind);
        match self.lookup {
            Lookup::Scope => lists_in_scope(snapshot, kind),
            Lookup::ClusterScopedOnly if is_namespaced => Vec::new(),
            Lookup::Cluster | Lookup::ClusterScopedOnly => vec![Query::new(kind, None, Filter::All)],
            Lookup::InsideNamespace => vec![Query::new(kind, inside, Filter::All)],
            Lookup::ByName(place) => {
                let namespace = place.namespace.as_deref().filter(|_| is_namespaced);
                vec![Query::new(kind, namespace, Filter::Name(place.name.clone()))]
            }
            Lookup::Release(place) => vec![release_query(kind, place)],
        }
    }
}

/// Whether a pod or a template can name the object from another namespace. A claim's `dataSourceRef` is the only way.
fn is_usable_from_afar(object: &Object) -> bool {
    object.kind.is(known::CLAIM)
}

/// Leaves out repeats, and what the snapshot has an answer to.
pub fn still_open(snapshot: &Snapshot, mut reads: Vec<Read>) -> Vec<Read> {
    let is_open = |read: &Read| matches!(snapshot.coverage(&read.query), Coverage::NotRead);
    let mut asked = BTreeSet::new();
    reads.retain(|read| is_open(read) && asked.insert(read.query.clone()));
    reads
}

/// The reads that find a Helm release's records.
pub fn release_queries(place: &Place) -> [Query; 2] {
    known::HELM_STORES.map(|store| release_query(&Kind::of(store), place))
}

fn release_query(store: &Kind, place: &Place) -> Query {
    Query::new(store, place.namespace.as_deref(), Filter::Release(place.name.clone()))
}

pub fn lists_in_scope(snapshot: &Snapshot, kind: &Kind) -> Vec<Query> {
    match snapshot.namespaces_in_scope().filter(|_| snapshot.catalog.is_namespaced(kind)) {
        Some(namespaces) => namespaces.iter().map(|namespace| Query::new(kind, Some(namespace), Filter::All)).collect(),
        None => vec![Query::new(kind, None, Filter::All)],
    }
}

/// Those of `-n` by name, which is all that a Role can allow, or else their list.
pub fn reads_of_namespaces(snapshot: &Snapshot) -> Vec<Query> {
    let kind = snapshot.resource(&Kind::of(known::NAMESPACE)).kind;
    match &snapshot.namespaces[..] {
        [] => vec![Query::new(&kind, None, Filter::All)],
        names => names.iter().map(|name| Query::new(&kind, None, Filter::Name(name.clone()))).collect(),
    }
}
