//! The reads that are worth their cost only once a first plan shows that something would go.
//!
//! In that plan, whatever would go is `Undetermined`, because these reads have not been made. They are made in rounds,
//! with a new plan after each, so that nothing more is read for an object that the last round has shown to stay:
//!
//! 1. the members of Helm releases;
//! 2. all that could use or mention an object, and the volumes of claims;
//! 3. every other kind that could go along. What that finds can call for the second round again.

use std::collections::{BTreeSet, HashSet};

use crate::object::{Object, SoughtNames};
use crate::plan::Plan;
use crate::plan::facts::{closure, helm, mentions, users};
use crate::plan::needs::{Needs, still_open};
use crate::plan::triggers::{self, Idleness};
use crate::policy::{CollectId, Ignorable};
use crate::snapshot::{Id, Read};

/// An object that these reads may let go, with the rule that would take it.
type Waiting = (Id, CollectId);

impl Plan<'_> {
    /// Empty when there are none left for the objects that `matter`.
    pub(super) fn further_reads(&self, matter: &dyn Fn(&Object) -> bool) -> Vec<Read> {
        let snapshot = self.snapshot();
        let waiting =
            Vec::from_iter(self.solution.unsettled.iter().copied().filter(|(id, _)| matter(snapshot.object(*id))));

        let rounds = [Self::members_of_releases, Self::users_and_volumes, Self::every_kind_below];
        let mut open = rounds.into_iter().map(|round| still_open(snapshot, round(self, &waiting)));
        open.find(|reads| !reads.is_empty()).unwrap_or_default()
    }

    fn members_of_releases(&self, waiting: &[Waiting]) -> Vec<Read> {
        waiting.iter().flat_map(|&(id, rule)| helm::reads_of_members(self.facts.case(id, rule))).map(Read::of).collect()
    }

    fn users_and_volumes(&self, waiting: &[Waiting]) -> Vec<Read> {
        let snapshot = self.snapshot();
        let object = |id| snapshot.object(id);

        let mut seen = HashSet::new();
        let usable =
            self.at_stake(waiting, Some(Ignorable::InUse)).into_iter().chain(self.perhaps_unused()).map(object);
        let usable = usable.filter(|object| seen.insert(users::peers(object)));
        let users = usable.flat_map(|object| self.facts.needs.lists_of_users(snapshot, object));
        let volumes =
            self.at_stake(waiting, None).into_iter().find_map(|id| Needs::list_of_volumes(snapshot, object(id)));
        let mut lists = Vec::from_iter(users.chain(volumes));
        lists.sort();

        let mentionable =
            self.perhaps_unused().filter(|id| triggers::is_heeded_for_disuse(&self.facts, *id, Ignorable::Mentioned));
        let mentionable = mentionable.chain(self.at_stake(waiting, Some(Ignorable::Mentioned)));
        let mut mentionable = Vec::from_iter(mentionable.map(object).filter(|it| mentions::can_be_mentioned(it)));
        let sought = self.names_to_seek(&mentionable);
        let mut seen = HashSet::new();
        mentionable.retain(|object| seen.insert(mentions::peers(snapshot, object)));
        let searches = self.facts.look.reads_of_mentions(&mentionable, &sought);

        // A search is a whole list too.
        let is_searched: HashSet<_> = searches
            .iter()
            .map(|read| &read.query)
            .filter(|it| it.filter.is_a_whole_list())
            .map(|it| (&it.kind, &it.namespace))
            .collect();
        lists.retain(|list| !is_searched.contains(&(&list.kind, &list.namespace)));
        lists.into_iter().map(Read::of).chain(searches).collect()
    }

    /// Those whose use only a doubt leaves open, whichever rule decides.
    fn perhaps_unused(&self) -> impl Iterator<Item = Id> {
        self.snapshot().ids().filter(|id| matches!(triggers::idleness(&self.facts, *id), Some(Idleness::Unknown(_))))
    }

    /// A new search seeks all that could go, so that a later round seldom needs another.
    fn names_to_seek(&self, needed: &[&Object]) -> SoughtNames {
        let so_far = self.snapshot().searches.made.last().cloned().unwrap_or_default();
        match needed.iter().all(|object| so_far.contains(&object.name)) {
            true => so_far,
            false => so_far.and(
                mentions::at_stake(&self.facts)
                    .map(|id| &*self.facts.object(id).name)
                    .chain(needed.iter().map(|it| &*it.name)),
            ),
        }
    }

    fn every_kind_below(&self, waiting: &[Waiting]) -> Vec<Read> {
        let owners = waiting.iter().filter(|(id, rule)| self.cascades(*id, *rule)).map(|(id, _)| *id);
        // Below an owner that is in no namespace, the lists of the whole cluster show everything.
        let owners = closure(owners, |id| {
            self.facts.graph.below(id).filter(move |_| self.facts.object(id).namespace().is_some())
        });
        let namespaces: BTreeSet<_> = owners.into_iter().map(|id| self.facts.object(id).namespace()).collect();
        self.facts.look.reads_below(&namespaces)
    }

    /// The objects whose rule heeds the guard, and all that they would take along.
    fn at_stake(&self, waiting: &[Waiting], guard: Option<Ignorable>) -> Vec<Id> {
        let heeding =
            waiting.iter().filter(|(id, rule)| guard.is_none_or(|guard| self.facts.case(*id, *rule).heeds(guard)));
        let (owners, alone): (Vec<Waiting>, Vec<Waiting>) = heeding.partition(|(id, rule)| self.cascades(*id, *rule));
        let mut all = closure(owners.into_iter().map(|(id, _)| id), |id| self.facts.graph.below(id));
        all.extend(alone.into_iter().map(|(id, _)| id));
        all
    }
}
