//! The kinds whose absence from a dump a verdict rests on.

use std::collections::{BTreeSet, HashSet};

use crate::object::{Kind, known};
use crate::plan::Plan;
use crate::plan::facts::users::peers;
use crate::plan::needs::Needs;
use crate::policy::Link;

impl Plan<'_> {
    /// An owner of one of these counts as gone.
    pub(super) fn absent_owner_kinds(&self) -> BTreeSet<Kind> {
        let snapshot = self.snapshot();
        let mut kinds = BTreeSet::new();
        kinds.extend(snapshot.ids().flat_map(|id| snapshot.object(id).owners.iter()).map(|owner| owner.kind.clone()));
        for entry in self.policies().owner_entries() {
            kinds.extend(entry.kinds.iter().map(|name| snapshot.catalog.kind_named(name)));
            if let Link::HelmRelease(_) | Link::HelmReleaseInLabel(_) = entry.link {
                kinds.extend(known::HELM_STORES.map(Kind::of));
            }
        }
        kinds.retain(|kind| snapshot.catalog.get(kind).is_none());
        kinds
    }

    /// Those of Kubernetes' own kinds that most often keep what this plan deletes or gives a notice.
    pub(super) fn absent_keeping_kinds(&self) -> BTreeSet<Kind> {
        let snapshot = self.snapshot();
        let going = snapshot.ids().filter(|id| self.deletes(*id) || self.notice(*id).is_some());
        let mut seen = HashSet::new();
        let mut kinds = BTreeSet::new();
        for object in going.map(|id| snapshot.object(id)) {
            kinds.extend(Needs::list_of_volumes(snapshot, object).map(|list| list.kind));
            if seen.insert(peers(object)) {
                kinds.extend(self.facts.needs.lists_of_users(snapshot, object).into_iter().map(|list| list.kind));
                kinds.extend(object.namespace().map(|_| Kind::of(known::NAMESPACE)));
                kinds.extend(known::ALWAYS_SEEN.map(Kind::of));
            }
        }
        kinds.retain(|kind| {
            snapshot.catalog.get(kind).is_none() && (!kind.is_custom() || self.policies().relies_on(kind))
        });
        kinds
    }
}
