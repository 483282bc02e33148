//! Answers the planner's reads from a generated cluster, as a live one would: with only what is asked for.

use std::sync::Arc;

use serde_json::Value;

use super::thing::{KINDS, api_version};
use crate::object::wire::Item;
use crate::object::{Catalog, Filter, Kind, Label, Labels, Phases, Query, Resource, Shared, Time};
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
    objects: Vec<Stored>,
    empty: Snapshot,
    policies: &'a PolicySet,
    failure: Option<Failure>,
}

struct Stored {
    entry: Arc<Entry>,
    manifest: Value,
    json: String,
}

impl<'a> Server<'a> {
    /// Its lists have the objects in this order. One with no metadata only makes its kind known.
    pub fn new(manifests: Vec<Value>, now: Time, policies: &'a PolicySet, failure: Option<Failure>) -> Self {
        let resource = |version: &str, kind: &str| Resource::assumed(&Kind::from_api_version(version, kind));
        let resource_of = |it: &Value| resource(it["apiVersion"].as_str().unwrap(), it["kind"].as_str().unwrap());
        let mut catalog = Catalog::default();
        KINDS.iter().for_each(|(_, kind)| catalog.offer(resource(&api_version(kind), kind)));
        manifests.iter().for_each(|manifest| catalog.offer(resource_of(manifest)));
        let mut reducer = Reducer::new(policies, &catalog, now);
        let store = |manifest: Value| {
            let json = manifest.to_string();
            let entry = Arc::new(reducer.item(&resource_of(&manifest), &Item::parse(&json)).unwrap());
            assert!(!entry.is_malformed(), "{json}");
            Stored { entry, manifest, json }
        };
        let objects = manifests.into_iter().filter(|manifest| manifest["metadata"].is_object()).map(store).collect();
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

    fn as_asked_for(&self, query: &Query, Stored { entry, json, .. }: &Stored) -> Arc<Entry> {
        match &query.filter {
            Filter::Body(_) => Arc::new(Entry::clone(entry).with_its_body_decoded(json)),
            Filter::Mentions(sought) => {
                let mentions = self.policies.references.mentions(&query.kind, json, Some(sought));
                Arc::new(Entry::clone(entry).with_mentions(Some(Box::new(mentions))))
            }
            _ => entry.clone(),
        }
    }

    fn answer(&self, reads: &[Read], snapshot: &mut Snapshot) {
        for read in reads {
            let found = self.objects.iter().filter(|stored| finds(&read.query, stored));
            let result = match self.failure.filter(|failure| failure.kind == read.query.kind.name()) {
                Some(Failure { is_forbidden: true, .. }) => Err(ReadError::Forbidden("refused".to_owned())),
                Some(_) => Err(ReadError::Other("refused".to_owned())),
                None => Ok(found.map(|stored| self.as_asked_for(&read.query, stored)).collect()),
            };
            snapshot.record(read.clone(), result);
        }
        snapshot.settle(self.policies);
    }
}

fn finds(query: &Query, Stored { entry, manifest, .. }: &Stored) -> bool {
    let Filter::Selected(selection) = &query.filter else { return query.finds(&entry.object) };
    let labels = manifest["metadata"]["labels"].as_object().into_iter().flatten();
    let labels =
        Labels::from(labels.map(|(key, value)| Label::new(key, value.as_str().unwrap())).collect::<Shared<[Label]>>());
    let is_live = manifest["status"]["phase"] == "Running";
    query.finds(&entry.object)
        && (selection.phases == Phases::Any || (selection.phases == Phases::Live) == is_live)
        && selection.labels.as_ref().is_none_or(|text| text.parse::<Selector>().unwrap().matches(&labels))
}
