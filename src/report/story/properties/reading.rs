//! Answers the planner's reads from a scenario, and asks `why` about each object in it.

use std::sync::Arc;

use serde_json::Value;

use super::super::{NextRun, PolicySources, Story};
use super::generate::{KINDS, Scenario, now};
use crate::object::wire::Item;
use crate::object::{Catalog, Kind, Object, Resource};
use crate::plan::{Plan, Reason, reads};
use crate::policy::PolicySet;
use crate::snapshot::{Entry, Focus, ReadError, Reducer, Snapshot};

/// How the cluster is read. The default is all of it, with no failure.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reading {
    /// As with `-n`.
    pub only: Option<&'static str>,
    /// Each read of this kind fails.
    pub failing: Option<&'static str>,
    pub is_forbidden: bool,
}

/// What `plan` and `why` make of one object.
#[derive(Debug)]
pub struct Answer {
    pub object: Object,
    /// `None` for an object that the plan did not read.
    pub reason: Option<Reason>,
    pub headline: String,
}

impl Answer {
    pub fn says_it_goes(&self) -> bool {
        self.headline.starts_with(&format!("{} goes ", self.object))
    }

    pub fn says_it_stays(&self) -> bool {
        self.headline.starts_with(&format!("{} stays ", self.object))
    }

    pub fn says_it_cannot_tell(&self) -> bool {
        self.headline.starts_with("cannot tell whether ")
    }
}

impl Reading {
    /// In the order of the scenario's objects, and `None` for those outside `-n`.
    pub fn answers(self, Cluster { catalog, entries }: &Cluster, policies: &PolicySet) -> Vec<Option<Answer>> {
        let snapshot = self.snapshot(catalog.clone(), entries, policies);
        let plan = Plan::make(&snapshot, policies);
        let sources = PolicySources::default();
        let answer = |object: &Object| {
            let id = snapshot.counterpart(object);
            let story = match id {
                Some(id) => Story::of(&plan, id, &Focus::default(), &sources, NextRun::AsUsual),
                None => Story::of_unread(&plan, object, &sources, NextRun::AsUsual),
            };
            let reason = id.map(|id| plan.verdict(id).map_or(Reason::NoRule, |verdict| verdict.reason()));
            Answer { object: object.clone(), reason, headline: story.headline.text }
        };
        entries.iter().map(|entry| snapshot.in_scope(&entry.object).then(|| answer(&entry.object))).collect()
    }

    fn snapshot(self, catalog: Catalog, entries: &[Arc<Entry>], policies: &PolicySet) -> Snapshot {
        let mut snapshot = Snapshot::new(now(), catalog, self.only.map(str::to_owned).as_slice());
        loop {
            snapshot.settle(policies);
            let next = reads::next(&snapshot, policies, crate::plan::Waits::AsTheyAre);
            if next.is_empty() {
                return snapshot;
            }
            for read in next {
                let query = &read.query;
                let result = if self.failing == Some(query.kind.name()) {
                    Err(if self.is_forbidden { ReadError::Forbidden } else { ReadError::Other }("it is down".into()))
                } else {
                    let of_its_kind = entries.iter().filter(|entry| entry.object.kind == query.kind);
                    Ok(of_its_kind.filter(|entry| query.finds(&entry.object)).cloned().collect())
                };
                snapshot.record(read, result);
            }
        }
    }
}

/// All that a read could find.
pub struct Cluster {
    catalog: Catalog,
    entries: Vec<Arc<Entry>>,
}

pub fn cluster_of(scenario: &Scenario, policies: &PolicySet) -> Cluster {
    let resource = |name: &str, api_version: &str| Resource {
        version: "v1".into(),
        namespaced: name != "Namespace",
        ..Resource::assumed(&Kind::from_api_version(api_version, name))
    };
    let mut catalog = Catalog::default();
    KINDS.iter().for_each(|(name, api_version)| catalog.offer(resource(name, api_version)));
    let mut reducer = Reducer::new(policies, &catalog, now());
    let reduce = |json: &Value| {
        let resource = resource(json["kind"].as_str().unwrap(), json["apiVersion"].as_str().unwrap());
        Arc::new(reducer.item(&resource, &Item::parse(&json.to_string())).unwrap())
    };
    let entries = scenario.objects.iter().map(reduce).collect();
    Cluster { catalog, entries }
}
