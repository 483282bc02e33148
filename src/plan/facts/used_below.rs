//! Who would be left without something if an owner went, and took along what they use.

use std::cell::LazyCell;

use super::{By, Case, Facts, Going, Removal, closure, helm};
use crate::policy::Ignorable;
use crate::snapshot::{Id, IdSet};

/// An object below an owner, and a user of it that would not go with that owner.
pub struct UsedBelow {
    pub dependent: Id,
    pub user: Id,
}

impl Facts<'_> {
    pub fn used_below(&self, owner: Id, by: By) -> impl Iterator<Item = UsedBelow> {
        let users = &self.users;
        let leads_to_users = move |id: &Id| users.has_any_below(*id) || users.has_any(*id);
        let down = move |id| self.graph.below(id).filter(leads_to_users);
        let mut dependents = if users.has_any_below(owner) { closure(down(owner), down) } else { Vec::new() };
        let mut seen = IdSet::default();
        dependents.retain(|dependent| seen.insert(users.first_alike(*dependent, by)));
        let with_the_owner = LazyCell::new(move || self.removal_of_only(owner));
        // A Namespace can be large, and most users are in it.
        let goes_too = move |user| self.graph.members.namespace_of(user) == Some(owner) || with_the_owner.goes(user);
        let pairs = move |dependent| users.of(dependent, by).iter().map(move |&user| UsedBelow { dependent, user });
        let is_left_without = move |used: &UsedBelow| {
            helm::is_needed_by_a_kept_member(self, used.dependent, used.user, by) || !goes_too(used.user)
        };
        dependents.into_iter().flat_map(pairs).filter(is_left_without)
    }

    /// The unit's bystanders count as going, as they are of no use without it.
    fn removal_of_only(&self, unit: Id) -> Removal {
        let going = |id| Going { id, cascades: id == unit || !self.object(id).has_orphan_finalizer };
        let mut removal = Removal::default();
        removal.remove(&self.graph, self.graph.members.bystanders_of(unit).chain([unit]).map(going));
        removal
    }
}

impl<'f> Case<'f> {
    /// Those that refer to or mention the object, or what would go with it, as far as the rule heeds them.
    pub fn users_in_the_way(self) -> impl Iterator<Item = Id> + use<'f> {
        let ways = [(Ignorable::InUse, By::Name), (Ignorable::Mentioned, By::Mention)];
        ways.into_iter().filter(move |(guard, _)| self.heeds(*guard)).flat_map(move |(_, by)| {
            let below = self.cascades().then(|| self.facts.used_below(self.id, by));
            self.facts.users.of(self.id, by).iter().copied().chain(below.into_iter().flatten().map(|used| used.user))
        })
    }
}
