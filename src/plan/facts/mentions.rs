//! `Mentioned`: which objects have their name where it could be a reference.

use super::Facts;
use super::by_name::{ByName, whole_name};
use super::users::once_for_all_peers;
use crate::object::{Kind, Mention, Object, is_mentionable};
use crate::plan::needs::could_go;
use crate::snapshot::{Cause, Consequence, Doubt, Id, IdMap, Snapshot};

#[derive(Default)]
pub struct Mentioners {
    /// Those that hold the object.
    pub current: IdMap<Vec<Id>>,
    /// The finished runs that mentioned the object, or own something that does.
    pub past: IdMap<Vec<Id>>,
    /// Where a mention may have been missed.
    pub doubts: IdMap<Doubt>,
}

impl Mentioners {
    pub fn new(facts: &Facts) -> Self {
        let at_stake = Vec::from_iter(at_stake(facts));
        let by_name = ByName::new(facts.snapshot, &at_stake, whole_name);
        let mut found = Self { doubts: doubts(facts, &at_stake), ..Self::default() };
        for (user, mentions) in facts.snapshot.mentioners() {
            let mentioner = facts.object(user);
            let named = mentions.iter().flat_map(|it| by_name.find(it.namespace.or(mentioner.namespace()), it.name));
            let mut named = Vec::from_iter(named);
            named.sort_unstable();
            named.dedup();
            for id in named {
                let is_beside_it = facts.object(id).namespace() == mentioner.namespace();
                match facts.finished_owners(user) {
                    _ if !is_beside_it && !facts.object(id).owners.is_empty() => {}
                    _ if mentioner.state.outcome().is_some() => found.past.entry(id).or_default().push(user),
                    // Owners in another namespace may not have been read, and no verdict may depend on that.
                    Some(owners) if is_beside_it => found.past.entry(id).or_default().extend(owners),
                    _ => found.current.entry(id).or_default().push(user),
                }
            }
        }
        found
    }
}

/// What is always in use gains nothing by a mention, and a name such as `default` would hold every Namespace.
pub fn can_be_mentioned(object: &Object) -> bool {
    is_mentionable(&object.kind) && (object.usage.always_in_use.is_none() || object.usage.is_found_by_label)
}

pub fn at_stake(facts: &Facts) -> impl Iterator<Item = Id> {
    let could_be_lost = |id| could_go(facts.snapshot, id) || facts.graph.above(id).next().is_some();
    facts.snapshot.ids().filter(move |id| can_be_mentioned(facts.object(*id)) && could_be_lost(*id))
}

/// Objects that agree in this can be mentioned from the same lists, and were sought in the same searches.
pub fn peers<'o>(snapshot: &Snapshot, object: &'o Object) -> (Option<&'o str>, &'o Kind, bool, usize) {
    (object.namespace(), &object.kind, object.owners.is_empty(), snapshot.searches.for_name(&object.name).len())
}

/// Where the mentioner has the object's name.
pub fn path_of<'s>(snapshot: &'s Snapshot, mentioner: &Object, object: &Object) -> Option<&'s str> {
    let means_it = |mention: &Mention| {
        mention.name == &*object.name
            && mention.namespace.or(mentioner.namespace()).is_none_or(|it| Some(it) == object.namespace())
    };
    snapshot.searches.mentions_by(mentioner)?.iter().find(means_it).map(|mention| mention.path)
}

fn doubts(facts: &Facts, at_stake: &[Id]) -> IdMap<Doubt> {
    let snapshot = facts.snapshot;
    let unclear = Vec::from_iter(snapshot.mentioners().filter(|(_, it)| it.is_incomplete).map(|(id, _)| id));
    let doubt_about = |object: &Object| {
        facts.look.lists_of_mentioners(object).find_map(|list| {
            let unread = match facts.look.searched(&list, object) {
                failed if facts.cannot_do_without(&list, &failed, object) => snapshot.doubt_left_by(&list, failed),
                coverage => facts.doubt_left_by_a_look(&list, coverage),
            };
            let unclear = || unclear.iter().find(|user| list.finds(snapshot.object(**user)));
            unread.map(|doubt| doubt.so(Consequence::MentionsUnknown)).or_else(|| {
                Some(Cause::PossibleUser { user: *unclear()?, flaw: "is nested too deeply to search" }.into())
            })
        })
    };
    once_for_all_peers(facts, at_stake, |object| peers(snapshot, object), doubt_about)
}
