//! What is true of the cluster under these policies, before anything is decided.

mod ancestry;
mod by_label;
mod by_name;
mod case;
mod forecast;
mod graph;
pub mod groups;
pub mod helm;
mod id_lists;
mod linked_owners;
mod links;
mod matches;
pub mod mentions;
mod preserved;
mod removal;
mod replicas;
mod stamps;
mod units;
mod used_below;
pub mod users;

use std::collections::HashMap;

use rustc_hash::FxHashMap;

pub use self::ancestry::doubt_about_owners;
pub use self::case::Case;
pub use self::forecast::{Forecast, Warned};
pub use self::graph::{Graph, Ownership, closure, owner_query, spread};
pub use self::helm::Stray;
pub use self::linked_owners::{LinkedOwners, OwnerGroup};
pub use self::mentions::path_of as path_of_mention;
pub use self::preserved::natural_order;
pub use self::removal::{Carried, Going, Removal};
pub use self::stamps::is_a_bare_run;
pub use self::units::Unit;
pub use self::users::By;

use self::ancestry::Ancestry;
use self::links::Links;
use self::preserved::Preserved;
use self::users::Users;
use super::needs::{Look, Needs};
use super::{Amendment, Assumptions, Waits};
use crate::object::{Kind, Marks, Object, Query, RunState, Time, known};
use crate::policy::PolicySet;
use crate::snapshot::{Cause, Coverage, Doubt, Id, IdMap, Snapshot};

pub struct Facts<'a> {
    pub snapshot: &'a Snapshot,
    pub policies: &'a PolicySet,
    pub now: Time,
    pub assumptions: Assumptions,
    pub forecast: Forecast,
    pub graph: Graph<'a>,
    pub needs: Needs<'a>,
    pub look: Look<'a>,
    pub links: Links<'a>,
    pub ancestry: Ancestry,
    pub preserved: Preserved,
    pub users: Users,
    pub unrecorded_evidence: IdMap<Id>,
    /// The namespaces in which nothing goes, because a file that is limited to them cannot have its say.
    pub halted: HashMap<&'a str, Doubt>,
    namespaces: FxHashMap<&'a str, Result<Option<Id>, Doubt>>,
}

impl<'a> Facts<'a> {
    pub fn new(snapshot: &'a Snapshot, policies: &'a PolicySet, assumptions: Assumptions, forecast: Forecast) -> Self {
        let mut namespaces = FxHashMap::default();
        for home in snapshot.ids().filter_map(|id| snapshot.object(id).home()) {
            namespaces.entry(home).or_insert_with(|| snapshot.namespace(home));
        }
        let basic = Self {
            snapshot,
            policies,
            now: snapshot.now,
            assumptions,
            forecast,
            graph: Graph::new(snapshot, policies),
            needs: Needs::of(policies),
            look: Look::new(snapshot, policies),
            links: Links::new(snapshot, policies),
            ancestry: Ancestry::default(),
            preserved: Preserved::default(),
            users: Users::default(),
            unrecorded_evidence: IdMap::default(),
            halted: halted(snapshot, policies, namespaces.keys().copied()),
            namespaces,
        };
        // Each of these three is worked out from the basic facts alone.
        let facts = Self {
            ancestry: Ancestry::new(&basic),
            preserved: Preserved::new(&basic),
            users: Users::new(&basic),
            ..basic
        };
        Self { unrecorded_evidence: facts.find_unrecorded_evidence(), ..facts }
    }

    pub fn object(&self, id: Id) -> &'a Object {
        self.snapshot.object(id)
    }

    /// Why it cannot be told whether the object has finished.
    pub fn doubt_about_state(&self, object: &Object) -> Option<Doubt> {
        match &object.state {
            RunState::Unknown(why) => Some(self.snapshot.doubt_about_state(object, why)),
            _ => None,
        }
    }

    /// The Namespace that the object is in, or is.
    pub fn namespace_of(&self, object: &Object) -> &Result<Option<Id>, Doubt> {
        object.home().and_then(|home| self.namespaces.get(home)).unwrap_or(&Ok(None))
    }

    /// The volume that a claim is bound to, if that was read.
    pub fn volume_of(&self, claim: Id) -> Option<Id> {
        let name = self.object(claim).usage.volume.as_ref()?;
        self.snapshot.find(&Kind::of(known::VOLUME), None, name)
    }

    /// Another object whose own keep mark counts for this one: a claim's volume, or the ConfigMap that keeps a release.
    pub fn mark_bearer_of(&self, id: Id) -> Option<Id> {
        self.volume_of(id).or_else(|| helm::keeper_of(self.snapshot, self.object(id)))
    }

    /// A grace period counts as over if it ends by this time.
    pub fn end_of_grace(&self) -> Time {
        if self.assumptions.waits == Waits::AllAreOver { Time::from_timestamp(jiff::Timestamp::MAX) } else { self.now }
    }

    /// The object's marks, to be asked only whether they keep it.
    pub fn keep_marks(&self, id: Id) -> &'a Marks {
        static NONE: Marks = Marks::NONE;
        match &self.assumptions.amendment {
            Some(Amendment::Unmark(ids)) if ids.contains(&id) => &NONE,
            _ => self.object(id).marks(),
        }
    }

    /// Whether it has a mark that also keeps what is inside or below it.
    pub fn passes_on_a_keep_mark(&self, id: Id) -> bool {
        self.keep_marks(id).inherited_keep(self.now).is_some()
    }

    /// Its owners, if it is a leftover: it has owners, all that are left have finished, and nobody has marked it to stay.
    pub fn finished_owners(&self, id: Id) -> Option<Vec<Id>> {
        if self.keep_marks(id).own_keep(self.now).is_some() {
            return None;
        }
        let finished = |edge: &Ownership| edge.owner().filter(|owner| self.object(*owner).state.outcome().is_some());
        let left = self.graph.edges(id).iter().filter(|edge| **edge != Ownership::Absent);
        left.map(finished).collect::<Option<Vec<_>>>().filter(|owners| !owners.is_empty())
    }

    /// The doubt that is left by a read which only looks for what might object. An amended plan says what a change could
    /// take, so there a look that was not made is taken to find nothing.
    pub fn doubt_left_by_a_look(&self, list: &Query, coverage: Coverage) -> Option<Doubt> {
        match coverage.unless_tolerated() {
            Coverage::NotRead if self.assumptions.amendment.is_some() => None,
            coverage => self.snapshot.doubt_left_by(list, coverage),
        }
    }

    /// Whether the list of what may use or mention the object has failed, and no tolerance covers that for this object.
    /// A dormant pod spec may go unread only for an object that has an owner.
    pub fn cannot_do_without(&self, list: &Query, coverage: &Coverage, object: &Object) -> bool {
        matches!(coverage, Coverage::Failed(_))
            && object.owners.is_empty()
            && !self.policies.tolerates_unread(&list.kind)
    }
}

/// Such a file has a mistake, or relies on a kind that could not be read and that all other policies can do without.
fn halted<'a>(
    snapshot: &Snapshot,
    policies: &PolicySet,
    namespaces: impl Iterator<Item = &'a str>,
) -> HashMap<&'a str, Doubt> {
    let stopped =
        policies.stopped.iter().map(|it| (&it.limit, None, Doubt::from(Cause::PolicyStopped(it.path.clone()))));
    let lacking = snapshot.tolerated_reads().flat_map(|(query, unread)| {
        let limits = policies.limits_relying_on(&query.kind).into_iter().filter(|limit| limit.is_set());
        limits.map(|limit| (limit, query.namespace.as_deref(), unread.doubt.clone()))
    });
    let causes = Vec::from_iter(stopped.chain(lacking));
    let doubt_in = |namespace| {
        let cause = causes
            .iter()
            .find(|(limit, only, _)| limit.admits(Some(namespace)) && only.is_none_or(|only| only == namespace));
        cause.map(|(.., doubt)| (namespace, doubt.clone()))
    };
    namespaces.filter_map(doubt_in).collect()
}
