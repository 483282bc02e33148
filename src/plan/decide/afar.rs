//! Which kinds can veto a deletion from outside the object's own namespace.

use std::collections::BTreeSet;

use super::plan::Plan;
use super::reason::Reason;
use crate::object::{Kind, is_mentionable};
use crate::snapshot::{Id, Target};

impl Plan<'_> {
    /// The kinds that count it in a threshold or rank it for a preserve rule's `last`.
    pub fn kinds_counted_with(&self, id: Id) -> BTreeSet<Kind> {
        let policies = self.policies();
        let by_a_threshold = self.verdict(id).filter(|verdict| verdict.reason() == Reason::OverThreshold);
        let ranking = self.snapshot().entry(id).matches.iter().filter_map(|found| match found.target {
            Target::Preserve(rule) if policies.preserve[rule].last.is_some() => Some(&policies.preserve[rule].matcher),
            _ => None,
        });
        let matchers =
            by_a_threshold.map(|verdict| &policies.collect[verdict.rule()].matcher).into_iter().chain(ranking);
        matchers.flat_map(|matcher| &matcher.kinds).map(|name| self.snapshot().catalog.kind_named(name)).collect()
    }

    /// The kinds that can use or mention it from anywhere. It is the same for each object of its kind that has an owner,
    /// and for each that has none.
    pub fn kinds_using_from_afar(&self, id: Id) -> BTreeSet<Kind> {
        let object = self.world.object(id);
        let mentioners = self.world.look.lists_of_mentioners(object).filter(|_| is_mentionable(&object.kind));
        let lists = self.world.needs.lists_of_users(self.snapshot(), object).into_iter().chain(mentioners);
        lists.filter(|list| list.namespace.is_none()).map(|list| list.kind).collect()
    }
}
