//! Writes objects straight into etcd: the only way to have old ones, and the quick way to many.

use std::collections::HashMap;
use std::time::Duration;

use jiff::Timestamp;
use serde_json::{Value, json};

use super::etcd::{Etcd, Write};
use super::{ControlPlane, Manifest, Resource, ago, id};

impl ControlPlane {
    /// Stores objects as they are, in order, without validation, over any of the same name.
    /// Those without a creation time were created 90 days ago.
    #[track_caller]
    pub fn seed(&self, objects: impl IntoIterator<Item = Value>) {
        let long_ago = ago("90d");
        let mut prefixes = HashMap::new();
        Etcd::of(&self.servers).write(objects.into_iter().map(|object| {
            let resource = self.api.resource_of(&object);
            let prefix = prefixes
                .entry((resource.api_version.clone(), resource.kind.clone()))
                .or_insert_with(|| self.storage_prefix(&resource));
            let placed = object["metadata"]["namespace"].is_string();
            let id = id(&object);
            assert!(placed == resource.namespaced, "{id} has the wrong scope");
            let key = format!("/registry/{prefix}/{}", id.split_once('/').unwrap().1);
            Write { key, value: Some(as_stored(object, long_ago).to_string().into_bytes()) }
        }));
    }

    /// Lets time pass for these objects: every time in them, as stored now, moves into the past.
    #[track_caller]
    pub fn age<'a>(&self, objects: impl IntoIterator<Item = &'a Value>, by: &str) {
        let by = humantime::parse_duration(by).unwrap();
        self.seed(objects.into_iter().map(|object| {
            let mut stored = self.reload(object).expect("only what exists can age");
            move_back(&mut stored, by);
            stored
        }));
    }

    fn storage_prefix(&self, resource: &Resource) -> String {
        let group = resource.group();
        let plural = resource.plural.as_str();
        let definition = self.get("CustomResourceDefinition", "", &format!("{plural}.{group}"));
        match plural {
            _ if definition.is_some() => format!("{group}/{plural}"),
            "services" => "services/specs".to_owned(),
            "endpoints" => "services/endpoints".to_owned(),
            "nodes" => "minions".to_owned(),
            "ingresses" => "ingress".to_owned(),
            "replicationcontrollers" => "controllers".to_owned(),
            _ => plural.to_owned(),
        }
    }
}

/// Fills in what the API server would have on creation.
fn as_stored(object: Value, created: Timestamp) -> Value {
    let defaults = match object["kind"].as_str() {
        Some("Pod") => json!({"status": {"phase": "Pending"}}),
        Some("Namespace") => {
            json!({"spec": {"finalizers": ["kubernetes"]}, "status": {"phase": "Active"}})
        }
        _ => json!({}),
    };
    let stored = defaults.created(created).with(object);
    stored.with(json!({"metadata": {"resourceVersion": null}}))
}

fn move_back(value: &mut Value, by: Duration) {
    match value {
        Value::Object(fields) => fields.values_mut().for_each(|field| move_back(field, by)),
        Value::Array(items) => items.iter_mut().for_each(|item| move_back(item, by)),
        Value::String(text) => {
            // kube-gc's stamps are UID@TIME.
            let (before, time) = text.split_at(text.rfind('@').map_or(0, |at| at + 1));
            if let Ok(time) = time.parse::<Timestamp>() {
                *text = format!("{before}{}", time - by);
            }
        }
        _ => {}
    }
}
