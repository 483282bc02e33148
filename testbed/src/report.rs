//! kube-gc's JSON report as sets and maps, so that one object too many fails a test.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::TestNamespace;

pub const NOTHING: BTreeSet<String> = BTreeSet::new();

pub fn set(items: impl IntoIterator<Item: Into<String>>) -> BTreeSet<String> {
    items.into_iter().map(Into::into).collect()
}

pub fn map<K: Into<String>, V: Into<String>>(pairs: impl IntoIterator<Item = (K, V)>) -> BTreeMap<String, String> {
    let pairs = pairs.into_iter();
    pairs.map(|(k, v)| (k.into(), v.into())).collect()
}

/// Maps every key to the one value.
pub fn each(keys: impl IntoIterator<Item: Into<String>>, value: &str) -> BTreeMap<String, String> {
    map(keys.into_iter().map(|key| (key, value)))
}

/// Objects are known as `Kind/namespace/name`, or `Kind/name` when cluster-scoped.
#[derive(Debug)]
pub struct Report {
    pub json: Value,
    implied_namespace: Option<String>,
}

impl Report {
    pub fn new(json: Value) -> Self {
        Self { json, implied_namespace: None }
    }

    /// Shortens the names of objects in that namespace to `Kind/name`. It hides no other object.
    pub fn within(mut self, namespace: &TestNamespace) -> Self {
        self.implied_namespace = Some(namespace.name.clone());
        self
    }

    /// The objects with the verdict `delete`.
    pub fn deletes(&self) -> BTreeSet<String> {
        self.delete_reasons().into_keys().collect()
    }

    pub fn delete_reasons(&self) -> BTreeMap<String, String> {
        self.field("reason", |entry| entry["verdict"] == "delete")
    }

    pub fn keep_reasons(&self) -> BTreeMap<String, String> {
        self.field("reason", |entry| entry["verdict"] == "keep")
    }

    /// The `result` of each object that has one.
    pub fn results(&self) -> BTreeMap<String, String> {
        self.field("result", |_| true)
    }

    /// The entry of one object.
    #[track_caller]
    pub fn object(&self, id: &str) -> &Value {
        let found = self.entries("objects").find(|entry| self.id(entry) == id);
        found.unwrap_or_else(|| panic!("{id} is not in the report: {:#}", self.json))
    }

    pub fn warning_reasons(&self) -> BTreeSet<String> {
        let warnings = self.entries("warnings");
        set(warnings.filter_map(|warning| warning["reason"].as_str()))
    }

    /// The messages of the warnings with this reason.
    pub fn warnings(&self, reason: &str) -> Vec<&str> {
        self.messages("warnings", reason)
    }

    /// The messages of the notices with this reason.
    pub fn notices(&self, reason: &str) -> Vec<&str> {
        self.messages("notices", reason)
    }

    fn messages(&self, list: &str, reason: &str) -> Vec<&str> {
        let entries = self.entries(list).filter(|entry| entry["reason"] == reason);
        entries.filter_map(|it| it["message"].as_str()).collect()
    }

    fn field(&self, name: &str, wanted: impl Fn(&Value) -> bool) -> BTreeMap<String, String> {
        let entries = self.entries("objects").filter(|entry| wanted(entry));
        map(entries.filter_map(|entry| Some((self.id(entry), entry[name].as_str()?))))
    }

    fn entries(&self, list: &str) -> std::slice::Iter<'_, Value> {
        self.json[list].as_array().map_or([].iter(), |it| it.iter())
    }

    fn id(&self, entry: &Value) -> String {
        let namespace = entry["namespace"].as_str();
        let namespace = namespace.filter(|it| Some(*it) != self.implied_namespace.as_deref());
        let parts = [entry["kind"].as_str(), namespace, entry["name"].as_str()];
        parts.into_iter().flatten().collect::<Vec<_>>().join("/")
    }
}
