//! For the properties that have a small model of their own: manifests and rules, written out by hand.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::manifest::{NOW, ago, merge};
use super::server::Server;
use super::thing::api_version;
use crate::plan::Plan;
use crate::policy::{self, PolicySet};

/// In the namespace `a`, unless it is a Namespace. Its name is its UID.
pub fn object(kind: &str, name: &str, hours_old: i64, more: impl IntoIterator<Item = Value>) -> Value {
    let namespace = (kind != "Namespace").then_some("a");
    let metadata = json!({"name": name, "namespace": namespace, "uid": name, "resourceVersion": "1", "creationTimestamp": ago(hours_old)});
    let mut object = json!({"apiVersion": api_version(kind), "kind": kind, "metadata": metadata});
    more.into_iter().for_each(|part| merge(&mut object, part));
    object
}

pub fn annotated(key: &str, value: impl Into<Value>) -> Value {
    json!({"metadata": {"annotations": {key: value.into()}}})
}

pub fn labelled(key: &str, value: &str) -> Value {
    json!({"metadata": {"labels": {key: value}}})
}

pub fn owned_by(kind: &str, name: &str) -> Value {
    json!({"metadata": {"ownerReferences": [{"apiVersion": api_version(kind), "kind": kind, "name": name, "uid": name}]}})
}

/// The status of a pod. `None` is one that still runs.
pub fn ended(hours_ago: Option<i64>) -> Value {
    json!({"status": {"phase": if hours_ago.is_some() { "Succeeded" } else { "Running" }, "startTime": hours_ago.map(ago)}})
}

/// Each policy is given by its name and its collect rules.
pub fn policies<'t>(all: impl IntoIterator<Item = (&'t str, String)>) -> PolicySet {
    let text = |(name, rules)| {
        format!(
            "{{apiVersion: kube-gc/v1, kind: RetentionPolicy, metadata: {{name: {name}}}, spec: {{collect: [{rules}]}}}}"
        )
    };
    policy::from_texts(&Vec::from_iter(all.into_iter().map(text)))
}

/// The names of what a plan deletes.
pub fn deleted(manifests: Vec<Value>, rules: String) -> BTreeSet<String> {
    let policies = policies([("only", rules)]);
    let snapshot = Server::new(manifests, NOW.parse().unwrap(), &policies, None).observe(None);
    let plan = Plan::make(&snapshot, &policies);
    snapshot.ids().filter(|id| plan.deletes(*id)).map(|id| snapshot.object(id).name.to_string()).collect()
}
