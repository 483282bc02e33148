//! What holds a Helm release, besides what holds any owner.

use super::hold::{Hold, Stray};
use super::world::World;
use crate::object::helm::{self, HELM, Listed};
use crate::object::{Filter, Object, Query};
use crate::policy::Ignorable;
use crate::snapshot::{Cause, Consequence, Doubt, Id, Role, Snapshot};

/// What the manifest of a release shows. It is empty for any other object.
#[derive(Default)]
pub struct Findings {
    pub git_ops: Option<Hold>,
    pub delete_hooks: Option<Hold>,
    pub stray: Option<Hold>,
    /// Its members are not all known.
    pub doubt: Option<Doubt>,
    /// The reads that show them.
    pub reads: Vec<Query>,
}

pub fn findings(world: &World, id: Id, rule: usize) -> Findings {
    let snapshot = world.snapshot;
    let release = world.object(id);
    let mut found = Findings::default();
    if release.release().is_none() {
        return found;
    }
    found.reads.extend(Snapshot::read_of_the_body(release));
    let records = snapshot.certain_of(&Query::new(&release.kind, release.namespace(), Filter::All));
    let body = match records.and_then(|()| snapshot.body_of(release)) {
        Ok(Some(body)) => body,
        Ok(None) => return found,
        Err(doubt) => return Findings { doubt: Some(doubt.so(Consequence::DependentsUnknown)), ..found },
    };
    found.delete_hooks =
        (body.has_delete_hooks && !world.ignores(rule, Ignorable::DeleteHooks)).then_some(Hold::DeleteHooks);
    for (listed, index) in body.listed.iter().zip(0..).filter(|(listed, _)| !listed.is_kept) {
        let place = snapshot.place_of(listed, release);
        let seen = snapshot.find_listed(listed, release);
        if let Some(malformed) = seen.filter(|seen| snapshot.entry(*seen).is_malformed()) {
            found.doubt = Some(Doubt::from(Cause::Malformed).so(Consequence::DependentCannotBeJudged(malformed)));
        }
        let is_managed = |member: &Id| is_managed_by_another_tool(world.object(*member), release);
        if let Some(member) = seen.filter(is_managed).filter(|_| !world.ignores(rule, Ignorable::GitOps)) {
            found.git_ops = Some(Hold::GitOpsMember(member));
        }
        match why_it_may_not_go(world, &place, release, rule) {
            Some(why) if may_be_a_member(snapshot, listed, release) => {
                found.stray.get_or_insert(Hold::StrayMember { listed: index, why });
            }
            Some(_) => {}
            None => found.reads.push(Query { filter: Filter::All, ..place }),
        }
    }
    let unread = || found.reads.iter().find_map(|list| snapshot.certain_of(list).err());
    Findings { doubt: found.doubt.clone().or_else(|| Some(unread()?.so(Consequence::DependentsUnknown))), ..found }
}

fn why_it_may_not_go(world: &World, place: &Query, release: &Object, rule: usize) -> Option<Stray> {
    match place.namespace.as_deref() {
        Some(namespace) if Some(namespace) != release.namespace() => Some(Stray::InAnotherNamespace),
        _ if !world.policies.collect[rule].takes_as_a_member(&place.kind) => Some(Stray::OfAnotherKind),
        None if world.snapshot.namespaces_in_scope().is_some() => Some(Stray::ClusterScoped),
        _ => None,
    }
}

/// No role lets kube-gc look for such an object, so it counts as a member unless other reads happen to show that it is
/// none. A kind that is not served shows nothing: the object may live on under another API group.
fn may_be_a_member(snapshot: &Snapshot, listed: &Listed, release: &Object) -> bool {
    match snapshot.find_listed(listed, release) {
        Some(id) => helm::is_marked_as_part_of(snapshot.object(id), release) && !snapshot.has_role(id, Role::Bystander),
        None => !snapshot.serves(&listed.kind) || snapshot.certain_of(&snapshot.place_of(listed, release)).is_err(),
    }
}

/// Many charts set the label by which Argo CD is guessed, and Argo CD leaves no record.
fn is_managed_by_another_tool(member: &Object, release: &Object) -> bool {
    helm::is_marked_as_part_of(member, release)
        && member.marks().tracking.as_ref().is_some_and(|it| it.tool != HELM && !it.is_a_guess)
}
