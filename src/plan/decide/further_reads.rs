//! The reads that are worth their cost only once a first plan shows that something would go.

use std::collections::{BTreeMap, HashSet};

use super::graph::{Ownership, closure};
use super::plan::Plan;
use super::{releases, usage};
use crate::object::{Filter, Query, known};
use crate::plan::needs::{Needs, could_go, is_usable_from_afar, still_open};
use crate::policy::{Ignorable, Nature, PolicySet};
use crate::snapshot::{Coverage, Id, Need, Read, Snapshot, Target};

pub fn further_reads(snapshot: &Snapshot, policies: &PolicySet, needs: &Needs) -> Vec<Read> {
    if !may_be_needed(snapshot, policies, needs) {
        return Vec::new();
    }
    let plan = Plan::make(snapshot, policies);
    let waiting = [plan.waiting_for_reads(), plan.unread_releases_in_namespaces_that_go()].concat();
    // Last, as they are by far the most. If time runs out on them, only their Namespaces stay.
    let contents = plan.namespace_contents(&waiting).into_iter().map(|query| Read { stage: 1, ..Read::granted(query) });
    let members = still_open(snapshot, plan.members_of_releases(&waiting));
    if !members.is_empty() {
        return members;
    }
    plan.referrers(&waiting).into_iter().chain(plan.kinds_in_between(&waiting)).chain(contents).collect()
}

/// Spares most snapshots the first plan.
fn may_be_needed(snapshot: &Snapshot, policies: &PolicySet, needs: &Needs) -> bool {
    let (mut owner_kinds, mut rules) = (HashSet::new(), HashSet::new());
    for id in snapshot.ids() {
        let entry = snapshot.entry(id);
        let has_unread_users = snapshot.is_narrowed_from_the_cluster() && is_usable_from_afar(&entry.object);
        let holds_others = entry.object.kind.is(known::NAMESPACE) || entry.object.kind.is(known::RELEASE);
        if (holds_others || has_unread_users) && could_go(snapshot, id) {
            return true;
        }
        owner_kinds.extend(entry.object.owners.iter().map(|owner| &owner.kind));
        if entry.object.owners.is_empty() {
            rules.extend(entry.matches.iter().map(|found| (found.target, &entry.object.kind)));
        }
    }
    let has_other_referrers = |(target, kind)| {
        matches!(target, Target::Collect(rule) if policies.collect[rule].asks_about_unowned())
            && needs.has_users_when_unowned(kind)
    };
    rules.into_iter().any(has_other_referrers)
        || owner_kinds.into_iter().any(|kind| policies.lifecycles.nature(kind) == Nature::Other)
}

/// `waiting` are the objects that only a doubt keeps, which these reads may settle.
impl Plan<'_> {
    /// A Namespace that would go stays `Undetermined` until all that is in it has been read.
    fn namespace_contents(&self, waiting: &[Id]) -> Vec<Query> {
        let at_stake = closure(waiting.iter().copied(), |id| self.world.graph.below(id)).into_iter();
        let namespaces = at_stake.map(|id| self.world.object(id)).filter(|object| object.kind.is(known::NAMESPACE));
        namespaces.flat_map(|namespace| self.world.needs.lists_of_contents(self.snapshot(), &namespace.name)).collect()
    }

    /// A Namespace leaves a release's cluster-scoped members behind, so a release that is due itself is still judged.
    fn unread_releases_in_namespaces_that_go(&self) -> Vec<Id> {
        let releases = self.snapshot().ids().filter(|id| self.world.object(*id).release().is_some());
        releases.filter(|id| self.verdict_without_its_owner(*id).is_some_and(|own| own.is_undetermined())).collect()
    }

    /// The rule that decides on the object by itself.
    fn own_rule(&self, id: Id) -> Option<usize> {
        let of_a_release = self.world.object(id).release().and_then(|_| self.verdict_without_its_owner(id));
        Some(of_a_release.as_ref().or(self.verdict(id))?.rule())
    }

    /// First the body of each release that would go, and then the kinds that it lists.
    fn members_of_releases(&self, waiting: &[Id]) -> Vec<Read> {
        let reads = |&id: &Id| Some(releases::findings(&self.world, id, self.own_rule(id)?).reads);
        waiting.iter().filter_map(reads).flatten().map(Read::granted).collect()
    }

    /// The kinds that hold only an object with no owner, and those that `--lean` has read in some namespaces only.
    fn referrers(&self, waiting: &[Id]) -> Vec<Read> {
        let asks = |id: &Id| {
            let object = self.world.object(*id);
            self.own_rule(*id).map(|rule| &self.policies().collect[rule]).is_some_and(|rule| {
                rule.asks_about_unowned() || (!object.owners.is_empty() && !rule.ignores(Ignorable::InUse))
            })
        };
        let mut at_stake = closure(waiting.iter().copied().filter(asks), |id| self.world.graph.below(id));
        at_stake.extend(self.perhaps_unused());
        if self.snapshot().is_narrowed_from_the_cluster() {
            let all = closure(waiting.iter().copied(), |id| self.world.graph.below(id));
            at_stake.extend(all.into_iter().filter(|id| is_usable_from_afar(self.world.object(*id))));
        }
        let mut seen = HashSet::new();
        let objects = at_stake.into_iter().map(|id| self.world.object(id));
        let queries = objects
            .filter(|object| seen.insert(usage::peers(object)))
            .flat_map(|object| self.world.needs.lists_of_users(self.snapshot(), object));
        let mut reads = still_open(self.snapshot(), queries.map(Read::granted).collect());
        if self.snapshot().namespaces.is_empty() {
            // Without -n, one list of the cluster serves every namespace.
            reads.iter_mut().for_each(|read| read.query.namespace = None);
        }
        reads.sort_by(|a, b| a.query.cmp(&b.query));
        reads
    }

    /// Under `--lean`, a claim is in doubt until its users have been looked for everywhere. That must be settled before
    /// the doubt calls for a kind that a full plan would not ask for, and that may be forbidden.
    fn unread_users_from_afar(&self, id: Id) -> Vec<Read> {
        if !self.snapshot().is_narrowed_from_the_cluster() || self.guards.must_stay(&self.world, id) {
            return Vec::new();
        }
        let below = closure([id], |id| self.world.graph.below(id)).into_iter().map(|id| self.world.object(id));
        let lists = below
            .filter(|it| is_usable_from_afar(it))
            .flat_map(|it| self.world.needs.lists_of_users(self.snapshot(), it));
        still_open(self.snapshot(), lists.map(Read::granted).collect())
    }

    /// The kinds with no lifecycle that own something that must stay, where an owner above them could go.
    fn kinds_in_between(&self, waiting: &[Id]) -> Vec<Read> {
        let (snapshot, world) = (self.snapshot(), &self.world);
        let due = self.verdicts().filter(|(_, verdict)| verdict.is_due()).map(|(id, _)| id);
        let mut needs = BTreeMap::new();
        for id in due.chain(world.forecast.warned.keys().copied()).chain(waiting.iter().copied()) {
            let Some(rule) = self.verdict(id).map(|it| it.rule()).filter(|rule| world.cascades(id, *rule)) else {
                continue;
            };
            let need = needs.entry(world.object(id).namespace()).or_insert(Need::IfAllowed);
            if !world.may_go_unchecked(id, rule) {
                *need = Need::Unforeseen;
            }
        }
        let mut wanted = BTreeMap::new();
        for id in snapshot.ids().filter(|id| snapshot.in_scope(world.object(*id))) {
            let object = world.object(id);
            let unread = object.owners.iter().zip(world.graph.edges(id));
            for (owner, _) in unread.filter(|(_, edge)| **edge == Ownership::Unknown(None)) {
                // A cluster-scoped object can own one in any namespace, and only it can own a cluster-scoped one.
                let home = object.namespace().filter(|_| snapshot.catalog.is_namespaced(&owner.kind));
                let mut above = [needs.get(&home), needs.get(&None)].into_iter().flatten().peekable();
                if above.peek().is_some() && self.guards.may_have_to_stay(world, id) {
                    let users = self.unread_users_from_afar(id);
                    if !users.is_empty() {
                        return users;
                    }
                    let query = Query::new(&owner.kind, home.filter(|_| !snapshot.namespaces.is_empty()), Filter::All);
                    let is_awaited = above.any(|need| *need == Need::Unforeseen);
                    *wanted.entry(query).or_insert(false) |= is_awaited;
                }
            }
        }
        wanted.retain(|query, _| !matches!(snapshot.coverage(query), Coverage::Complete));
        let need = |is_awaited| if is_awaited { Need::Unforeseen } else { Need::IfAllowed };
        wanted.into_iter().map(|(query, is_awaited)| Read { need: need(is_awaited), ..Read::granted(query) }).collect()
    }
}
