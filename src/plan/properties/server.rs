//! Answers the planner's reads from a generated cluster, as a live one would: with only what is asked for.

use std::sync::Arc;

use super::manifest::{self, NOW};
use super::thing::{KINDS, Thing, api_version};
use crate::object::wire::Item;
use crate::object::{Catalog, Filter, Kind, Label, Labels, Phases, Query, Resource};
use crate::plan::{Waits, lean, reads};
use crate::policy::{PolicySet, Selector};
use crate::snapshot::{Entry, Narrowing, Read, ReadError, Reducer, Snapshot};

/// Every read of one kind fails.
#[derive(Clone, Copy, Debug)]
pub struct Failure {
    pub kind: &'static str,
    pub is_forbidden: bool,
}

pub struct Server<'a> {
    /// Each with its JSON.
    objects: Vec<(&'a Thing, Arc<Entry>, String)>,
    empty: Snapshot,
    policies: &'a PolicySet,
    failure: Option<Failure>,
}

impl<'a> Server<'a> {
    /// Its lists have the objects in this order.
    pub fn new(things: &'a [Thing], order: &[usize], policies: &'a PolicySet, failure: Option<Failure>) -> Self {
        let mut catalog = Catalog::default();
        let now = NOW.parse().unwrap();
        let resource = |kind| Resource::assumed(&Kind::from_api_version(&api_version(kind), kind));
        let kinds = KINDS.iter().map(|(_, kind)| *kind).chain(things.iter().map(|thing| thing.kind));
        kinds.for_each(|kind| catalog.offer(resource(kind)));
        let mut reducer = Reducer::new(policies, &catalog, now);
        let reduce = |&index: &usize| {
            let json = manifest::of(things, index).to_string();
            let entry = reducer.item(&resource(things[index].kind), &Item::parse(&json)).unwrap();
            assert!(!entry.is_malformed());
            (&things[index], Arc::new(entry), json)
        };
        let objects = order.iter().filter(|index| things[**index].exists).map(reduce).collect();
        Self { objects, empty: Snapshot::new(now, catalog, &[]), policies, failure }
    }

    pub fn observe(&self, narrowing: Option<Arc<Narrowing>>) -> Snapshot {
        let mut snapshot = self.empty.clone();
        snapshot.narrowing = narrowing;
        while let reads @ [_, ..] = &reads::next(&snapshot, self.policies, Waits::AsTheyAre)[..] {
            self.answer(reads, &mut snapshot);
        }
        snapshot
    }

    /// `None` if `--lean` has to read everything.
    pub fn scout(&self) -> Option<Arc<Narrowing>> {
        let mut scouted = self.empty.clone();
        loop {
            match lean::next(&scouted, self.policies) {
                lean::Next::Read(reads) => self.answer(&reads, &mut scouted),
                lean::Next::Narrow(narrowing) => return Some(Arc::new(narrowing)),
                lean::Next::ReadEverything(_) => return None,
            }
        }
    }

    fn as_asked_for(&self, query: &Query, entry: &Arc<Entry>, json: &str) -> Arc<Entry> {
        let Filter::Mentions(sought) = &query.filter else { return entry.clone() };
        let mut searched = Entry::clone(entry);
        searched.mentions = Some(Box::new(self.policies.references.mentions(&query.kind, json, Some(sought))));
        Arc::new(searched)
    }

    fn answer(&self, reads: &[Read], snapshot: &mut Snapshot) {
        for read in reads {
            let found = self.objects.iter().filter(|(thing, entry, _)| finds(&read.query, thing, entry));
            let result = match self.failure.filter(|failure| failure.kind == read.query.kind.name()) {
                Some(Failure { is_forbidden: true, .. }) => Err(ReadError::Forbidden("refused".to_owned())),
                Some(_) => Err(ReadError::Other("refused".to_owned())),
                None => Ok(found.map(|(_, entry, json)| self.as_asked_for(&read.query, entry, json)).collect()),
            };
            snapshot.record(read.clone(), result);
        }
        snapshot.settle(self.policies);
    }
}

fn finds(query: &Query, thing: &Thing, entry: &Entry) -> bool {
    let Filter::Selected(selection) = &query.filter else { return query.finds(&entry.object) };
    let labels = [
        Some(Label::new("app", &format!("app{}", thing.app))),
        thing.stamp.map(|_| Label::new("kube-gc/notice", "pending")),
    ];
    let labels = Labels::from(labels.into_iter().flatten().collect::<Arc<[Label]>>());
    let is_in_phase = selection.phases == Phases::Any || (selection.phases == Phases::Live) == thing.is_running();
    query.finds(&entry.object)
        && is_in_phase
        && selection.labels.as_ref().is_none_or(|text| text.parse::<Selector>().unwrap().matches(&labels))
}
