//! All that the planner knows of Helm: what a release's manifest shows, and what its records mean.

use std::collections::BTreeMap;

use super::{By, Case, Facts};
use crate::object::helm::{self, HELM, Listed, ReleaseBody, Status};
use crate::object::{Filter, Kind, Object, Query, known};
use crate::plan::needs::release_queries;
use crate::policy::Place;
use crate::snapshot::{Cause, Consequence, Doubt, Id, Role, Snapshot};

/// The manifest of the release that a rule would take.
pub struct Manifest<'f> {
    case: Case<'f>,
    body: &'f ReleaseBody,
}

/// Why an object of a release's manifest may not go with it.
#[derive(Clone, Copy, Debug)]
pub enum Stray {
    /// The rule's `members` does not have its kind.
    OfAnotherKind,
    InAnotherNamespace,
    /// And `-n` was given.
    ClusterScoped,
}

impl<'f> Manifest<'f> {
    /// `None` for any other object, for a release that has only its records left, and for one that is in [`doubt`].
    pub fn of(case: Case<'f>) -> Option<Self> {
        Some(Self { case, body: body(case).ok()?? })
    }

    pub fn has_delete_hooks(&self) -> bool {
        self.body.has_delete_hooks
    }

    /// A member that another tool would create again. Many charts set the label by which Argo CD is guessed, and Argo CD
    /// leaves no record, so a guess does not count.
    pub fn member_of_another_tool(&self) -> Option<Id> {
        let is_managed = |member: &Object| {
            helm::is_marked_as_part_of(member, self.case.object)
                && member.marks().tracking.as_ref().is_some_and(|it| it.tool != HELM && !it.is_a_guess)
        };
        self.seen().filter(|id| is_managed(self.case.facts.object(*id))).last()
    }

    /// The first member that may not go with the release, by its place in the manifest.
    pub fn first_stray(&self) -> Option<(u32, Stray)> {
        self.listed().find_map(|(listed, place)| {
            Some((place, self.why_it_may_not_go(listed).filter(|_| self.may_be_a_member(listed))?))
        })
    }

    /// Without those that Helm keeps.
    fn listed(&self) -> impl Iterator<Item = (&'f Listed, u32)> {
        self.body.listed.iter().zip(0..).filter(|(listed, _)| !listed.is_kept)
    }

    fn seen(&self) -> impl Iterator<Item = Id> {
        self.listed().filter_map(|(listed, _)| self.case.facts.snapshot.find_listed(listed, self.case.object))
    }

    fn place_of(&self, listed: &Listed) -> Query {
        self.case.facts.snapshot.place_of(listed, self.case.object)
    }

    fn lists_of_members(&self) -> impl Iterator<Item = Query> {
        let members = self.listed().filter(|(listed, _)| self.why_it_may_not_go(listed).is_none());
        members.map(|(listed, _)| Query { filter: Filter::All, ..self.place_of(listed) })
    }

    fn why_it_may_not_go(&self, listed: &Listed) -> Option<Stray> {
        let place = self.place_of(listed);
        match place.namespace.as_deref() {
            Some(namespace) if Some(namespace) != self.case.object.namespace() => Some(Stray::InAnotherNamespace),
            _ if !self.case.rule.takes_as_a_member(&place.kind) => Some(Stray::OfAnotherKind),
            None if self.case.rule.scope.limit.is_set() => Some(Stray::InAnotherNamespace),
            None if self.case.facts.snapshot.namespaces_in_scope().is_some() => Some(Stray::ClusterScoped),
            _ => None,
        }
    }

    /// No role lets kube-gc look for such an object, so it counts as a member unless other reads happen to show that it is
    /// none. A kind that is not served shows nothing: the object may live on under another API group.
    fn may_be_a_member(&self, listed: &Listed) -> bool {
        let snapshot = self.case.facts.snapshot;
        match snapshot.find_listed(listed, self.case.object) {
            Some(id) => {
                helm::is_marked_as_part_of(snapshot.object(id), self.case.object)
                    && !snapshot.has_role(id, Role::Bystander)
            }
            None => !snapshot.serves(&listed.kind) || snapshot.certain_of(&self.place_of(listed)).is_err(),
        }
    }
}

fn body<'f>(Case { facts, object, .. }: Case<'f>) -> Result<Option<&'f ReleaseBody>, Doubt> {
    if object.release().is_some() {
        facts.snapshot.certain_of(&Query::new(&object.kind, object.namespace(), Filter::All))?;
    }
    facts.snapshot.body_of(object)
}

/// The reads that show a release's members: first its body, and then the kinds that this lists.
pub fn reads_of_members(case: Case) -> Vec<Query> {
    let manifest = Manifest::of(case);
    Snapshot::read_of_the_body(case.object)
        .into_iter()
        .chain(manifest.iter().flat_map(Manifest::lists_of_members))
        .collect()
}

/// Why the members of a release are not all known.
pub fn doubt(case: Case) -> Option<Doubt> {
    let snapshot = case.facts.snapshot;
    let manifest = match body(case) {
        Ok(body) => Manifest { case, body: body? },
        Err(doubt) => return Some(doubt.so(Consequence::DependentsUnknown)),
    };
    match manifest.seen().filter(|id| snapshot.entry(*id).is_malformed()).last() {
        Some(malformed) => Some(Doubt::from(Cause::Malformed).so(Consequence::DependentCannotBeJudged(malformed))),
        None => Some(
            manifest
                .lists_of_members()
                .find_map(|it| snapshot.certain_of(&it).err())?
                .so(Consequence::DependentsUnknown),
        ),
    }
}

pub fn keeper_of(snapshot: &Snapshot, release: &Object) -> Option<Id> {
    release.release()?;
    snapshot.find(
        &Kind::of(known::CONFIG_MAP),
        release.namespace(),
        &format!("{}{}", helm::KEEPER_PREFIX, release.name),
    )
}

/// The read that shows an upgrade of the release, which starts by writing a new record before it touches any member.
pub fn read_of_revisions(release: &Object) -> Option<Query> {
    Some(Query::new(&release.release()?.store, release.namespace(), Filter::Revisions(release.name.to_string())))
}

/// The order in which to delete a release's older records. The oldest goes last, as a rule can count from its creation.
pub fn turn_of_record(record: &Object) -> impl Ord + use<> {
    std::cmp::Reverse(record.marks().helm_record.as_ref().map(|it| it.revision))
}

/// A member that Helm keeps outlives its release. It holds what it mentions, and what no archive can bring back.
pub fn is_needed_by_a_kept_member(facts: &Facts, used: Id, user: Id, by: By) -> bool {
    let kind = &facts.object(used).kind;
    facts.snapshot.has_role(user, Role::Bystander)
        && facts.object(user).owners.is_empty()
        && (matches!(by, By::Mention) || kind.is(known::SECRET) || kind.is(known::CLAIM))
}

/// The Helm records of a group, with the highest revision first. Those are kept as well as the latest created, because a
/// restored backup has its records created in any order.
pub fn by_revision(facts: &Facts, group: &[Id]) -> Vec<Id> {
    let record = |id: &Id| facts.object(*id).marks().helm_record.as_deref();
    let release = |id: &Id| record(id).map(|record| (facts.object(*id).namespace(), &record.release));
    let is_of_one_release =
        group.iter().all(|id| record(id).is_some() && release(id) == group.first().and_then(release));
    let mut records = if is_of_one_release { group.to_vec() } else { Vec::new() };
    records.sort_by_key(|id| std::cmp::Reverse(record(id).map(|record| record.revision)));
    records
}

/// For `helmRelease`: the record that shows the release to exist.
pub fn record_of_a_live_release(snapshot: &Snapshot, place: &Place) -> Result<Option<Id>, Doubt> {
    let queries = release_queries(place);
    let mut records = Vec::new();
    for id in snapshot.ids().filter(|id| queries.iter().any(|query| query.kind == snapshot.object(*id).kind)) {
        if snapshot.entry(id).is_malformed() {
            return Err(Doubt::from(Cause::Malformed).so(Consequence::MayBeAHelmRecord(id)));
        }
        records.extend(queries.iter().any(|query| query.finds(snapshot.object(id))).then(|| (id, snapshot.object(id))));
    }
    queries.iter().try_for_each(|query| snapshot.certain_of(query)).map(|()| live_record(records))
}

/// For `helmReleaseInLabel`: the same for every release, by its namespace and name.
pub fn records_of_live_releases(snapshot: &Snapshot) -> BTreeMap<(Option<&str>, &str), Id> {
    let mut records = BTreeMap::<_, Vec<_>>::new();
    for (id, object) in snapshot.ids().map(|id| (id, snapshot.object(id))) {
        if let Some(record) = object.marks().helm_record.as_ref().filter(|_| helm::is_a_store(&object.kind)) {
            records.entry((object.namespace(), &*record.release)).or_default().push((id, object));
        }
    }
    records.into_iter().filter_map(|(release, records)| Some((release, live_record(records)?))).collect()
}

/// Of one release's records, one that shows it to exist: in some namespace, the highest revision
/// is not `uninstalled`. A revision that is no number may be the highest.
fn live_record<'a, T>(records: impl IntoIterator<Item = (T, &'a Object)>) -> Option<T> {
    #[derive(Clone, Copy, PartialEq, PartialOrd)]
    struct Rank {
        revision: u64,
        is_live: bool,
    }
    let mut highest = BTreeMap::new();
    for (tag, object) in records {
        let Some(record) = &object.marks().helm_record else { continue };
        let is_live = record.status != Status::Uninstalled;
        let rank = Rank { revision: record.revision.unwrap_or(if is_live { u64::MAX } else { 0 }), is_live };
        if highest.get(&object.namespace()).is_none_or(|(best, _)| rank > *best) {
            highest.insert(object.namespace(), (rank, tag));
        }
    }
    highest.into_values().find(|(rank, _)| rank.is_live).map(|(_, tag)| tag)
}
