//! Builds objects as JSON. Each has a UID from the start, which `seed` keeps and `create` does not.

use jiff::Timestamp;
use serde_json::{Value, json};

pub fn object(api_version: &str, kind: &str, name: &str) -> Value {
    let hex = format!("{:032x}", fastrand::u128(..));
    let uid = [0..8, 8..12, 12..16, 16..20, 20..32].map(|part| &hex[part]);
    json!({
        "apiVersion": api_version,
        "kind": kind,
        "metadata": {"name": name, "uid": uid.join("-")},
    })
}

/// On no node, with one container named `main`.
pub fn pod(name: &str) -> Value {
    object("v1", "Pod", name).with(json!({"spec": pod_spec()}))
}

pub fn job(name: &str) -> Value {
    // A Job that is seeded gets no generated selector, and every later update needs one.
    let labels = json!({"job-name": name});
    object("batch/v1", "Job", name).with(json!({"spec": {
        "manualSelector": true,
        "selector": {"matchLabels": labels},
        "template": {"metadata": {"labels": labels}, "spec": pod_spec()},
    }}))
}

/// Headless, so that a seeded one needs no address. It selects nothing.
pub fn service(name: &str) -> Value {
    let spec = json!({"clusterIP": "None", "clusterIPs": ["None"], "ports": [{"port": 7078}]});
    object("v1", "Service", name).with(json!({"spec": spec}))
}

/// Its one value is `hunter2`, which is `aHVudGVyMg==` in base64.
pub fn secret(name: &str) -> Value {
    object("v1", "Secret", name).with(json!({"data": {"password": "aHVudGVyMg=="}}))
}

pub fn config_map(name: &str) -> Value {
    object("v1", "ConfigMap", name).with(json!({"data": {"setting": "on"}}))
}

/// Bound to the volume `of-NAME`, which need not exist.
pub fn bound_claim(name: &str, size: &str) -> Value {
    object("v1", "PersistentVolumeClaim", name).with(json!({
        "spec": {
            "accessModes": ["ReadWriteOnce"],
            "resources": {"requests": {"storage": size}},
            "volumeName": format!("of-{name}"),
        },
        "status": {"phase": "Bound", "capacity": {"storage": size}},
    }))
}

fn pod_spec() -> Value {
    json!({"restartPolicy": "Never", "containers": [{"name": "main", "image": "example"}]})
}

/// `Kind/namespace/name`, or `Kind/name` for a cluster-scoped object.
pub fn id(object: &Value) -> String {
    let metadata = &object["metadata"];
    let parts = [&object["kind"], &metadata["namespace"], &metadata["name"]];
    let parts: Vec<_> = parts.into_iter().filter_map(Value::as_str).collect();
    parts.join("/")
}

pub trait Manifest: Sized {
    /// Applies a JSON merge patch: maps merge, `null` removes, anything else replaces.
    fn with(self, patch: Value) -> Self;

    /// Adds an ownerReference; the first is the controller. The garbage collector removes an
    /// object whose owners do not exist, so store the owner first.
    fn owned_by(self, owner: &Value) -> Self;

    fn in_namespace(self, namespace: &str) -> Self {
        self.with(json!({"metadata": {"namespace": namespace}}))
    }

    fn label(self, key: &str, value: &str) -> Self {
        self.with(json!({"metadata": {"labels": {key: value}}}))
    }

    fn annotation(self, key: &str, value: &str) -> Self {
        self.with(json!({"metadata": {"annotations": {key: value}}}))
    }

    fn finalizer(self, name: &str) -> Self {
        self.with(json!({"metadata": {"finalizers": [name]}}))
    }

    /// Only `seed` honours it.
    fn created(self, at: Timestamp) -> Self {
        self.with(json!({"metadata": {"creationTimestamp": at}}))
    }

    /// Names a pod's containers. Call it before giving the pod a status.
    fn containers(self, names: &[&str]) -> Self {
        let container = |name| json!({"name": name, "image": "example"});
        let containers: Vec<_> = names.iter().map(container).collect();
        self.with(json!({"spec": {"containers": containers}}))
    }
}

impl Manifest for Value {
    fn with(mut self, patch: Value) -> Self {
        let Value::Object(fields) = patch else {
            return patch;
        };
        if !self.is_object() {
            self = json!({});
        }
        let target = self.as_object_mut().unwrap();
        for (key, value) in fields {
            let old = target.remove(&key).unwrap_or_default();
            if !value.is_null() {
                target.insert(key, old.with(value));
            }
        }
        self
    }

    fn owned_by(self, owner: &Value) -> Self {
        let existing = self["metadata"]["ownerReferences"].as_array();
        let mut references = existing.cloned().unwrap_or_default();
        references.push(json!({
            "apiVersion": owner["apiVersion"],
            "kind": owner["kind"],
            "name": owner["metadata"]["name"],
            "uid": owner["metadata"]["uid"],
            "controller": references.is_empty(),
            "blockOwnerDeletion": true,
        }));
        self.with(json!({"metadata": {"ownerReferences": references}}))
    }
}
