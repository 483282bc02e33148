//! Splits objects by a rule's `per`.

use std::collections::HashMap;

use super::Facts;
use crate::object::{Object, Outcome};
use crate::policy::Per;
use crate::snapshot::Id;

#[derive(PartialEq, Eq, Hash)]
enum Part<'a> {
    Namespace(Option<&'a str>),
    Outcome(Option<Outcome>),
    Label(Option<&'a str>, &'a str),
    Owners(Option<&'a str>, Vec<(&'a str, &'a str, &'a str)>),
    /// It lacks the owner or the label.
    Alone(Id),
}

/// Groups and their members keep the order of `ids`.
pub fn split(facts: &Facts, ids: impl IntoIterator<Item = Id>, per: &[Per]) -> Vec<Vec<Id>> {
    let mut places = HashMap::new();
    let mut groups = Vec::<Vec<Id>>::new();
    for id in ids {
        let key: Vec<_> = per.iter().map(|per| part(facts.object(id), per).unwrap_or(Part::Alone(id))).collect();
        let place = *places.entry(key).or_insert(groups.len());
        groups.resize_with(groups.len().max(place + 1), Vec::new);
        groups[place].push(id);
    }
    groups
}

fn part<'a>(object: &'a Object, per: &Per) -> Option<Part<'a>> {
    Some(match per {
        Per::Namespace => Part::Namespace(object.namespace()),
        Per::Outcome => Part::Outcome(object.state.outcome()),
        Per::Label(key) => Part::Label(object.namespace(), object.labels.get(key)?),
        Per::Owner => {
            let controlled = object.owners.iter().any(|owner| owner.controller);
            let owners = object.owners.iter().filter(|owner| owner.controller || !controlled);
            let mut owners: Vec<_> = owners.map(|owner| (owner.kind.name(), &*owner.name, &*owner.uid)).collect();
            owners.sort_unstable();
            Part::Owners(object.namespace(), (!owners.is_empty()).then_some(owners)?)
        }
    })
}
