//! Reads and changes objects through the API, as the administrator.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{ControlPlane, Status, id, now, wait_until};

impl ControlPlane {
    /// Returns the object as stored: with a new UID, created now. A `status` is applied too.
    #[track_caller]
    pub fn create(&self, mut object: Value) -> Value {
        object["metadata"].as_object_mut().unwrap().remove("uid");
        let status = object.as_object_mut().unwrap().remove("status");
        let resource = self.api.resource_of(&object);
        let path = resource.path(object["metadata"]["namespace"].as_str());
        let created = self.api.post(&path, &object).success();
        match status {
            Some(status) => self.patch_status(&created, status),
            None => created,
        }
    }

    /// `namespace` is ignored for a cluster-scoped kind.
    #[track_caller]
    pub fn get(&self, kind: &str, namespace: &str, name: &str) -> Option<Value> {
        let collection = self.api.resource(kind).path(Some(namespace));
        self.read(&format!("{collection}/{name}"))
    }

    /// What is stored under that object's name now.
    #[track_caller]
    pub fn reload(&self, object: &Value) -> Option<Value> {
        self.read(&self.api.path_of(object))
    }

    #[track_caller]
    pub fn exists(&self, object: &Value) -> bool {
        self.reload(object).is_some()
    }

    #[track_caller]
    pub fn list(&self, kind: &str, namespace: Option<&str>) -> Vec<Value> {
        let resource = self.api.resource(kind);
        let mut list = self.api.get(&resource.path(namespace)).success();
        let mut items = std::mem::take(list["items"].as_array_mut().unwrap());
        for item in &mut items {
            item["apiVersion"] = json!(resource.api_version);
            item["kind"] = json!(resource.kind);
        }
        items
    }

    /// `Kind/namespace/name` of every object of these kinds in the cluster.
    #[track_caller]
    pub fn ids(&self, kinds: &[&str]) -> BTreeSet<String> {
        let objects = kinds.iter().flat_map(|kind| self.list(kind, None));
        objects.map(|object| id(&object)).collect()
    }

    /// A JSON merge patch.
    #[track_caller]
    pub fn patch(&self, object: &Value, patch: Value) -> Value {
        self.api.patch(&self.api.path_of(object), &patch).success()
    }

    #[track_caller]
    pub fn patch_status(&self, object: &Value, status: Value) -> Value {
        let path = format!("{}/status", self.api.path_of(object));
        self.api.patch(&path, &json!({"status": status})).success()
    }

    /// Ends a pod or Job successfully now, as a kubelet or the Job controller would.
    #[track_caller]
    pub fn succeed(&self, run: &Value) -> Value {
        self.patch_status(run, run.clone().succeeded(now())["status"].take())
    }

    #[track_caller]
    pub fn fail(&self, run: &Value) -> Value {
        self.patch_status(run, run.clone().failed(now())["status"].take())
    }

    /// With no grace period; the garbage collector takes its dependents later.
    #[track_caller]
    pub fn delete(&self, object: &Value) {
        let options = json!({"propagationPolicy": "Background", "gracePeriodSeconds": 0});
        let path = self.api.path_of(object);
        self.api.delete(&path, &options).success();
    }

    #[track_caller]
    pub fn wait_until_gone(&self, object: &Value) {
        wait_until(&format!("{} is gone", id(object)), || !self.exists(object));
    }

    #[track_caller]
    fn read(&self, path: &str) -> Option<Value> {
        let reply = self.api.get(path);
        (reply.status != 404).then(|| reply.success())
    }
}
