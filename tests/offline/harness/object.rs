use serde_json::{Value, json};

pub const NOW: &str = "2026-03-01T12:00:00Z";

pub fn ago(duration: &str) -> String {
    let now: jiff::Timestamp = NOW.parse().unwrap();
    (now - humantime::parse_duration(duration).unwrap()).to_string()
}

#[derive(Clone)]
pub struct Object {
    pub json: Value,
}

/// An object in the namespace `ns`, created 100 days ago. A custom kind is written `Kind.group`.
pub fn object(kind: &str, name: &str) -> Object {
    let (kind, api_version) = match (kind.split_once('.'), kind) {
        (Some((kind, group)), _) => (kind, format!("{group}/v1")),
        (_, "Job" | "CronJob") => (kind, "batch/v1".into()),
        (_, "Deployment" | "ReplicaSet" | "StatefulSet" | "DaemonSet") => (kind, "apps/v1".into()),
        (_, "ClusterRole") => (kind, "rbac.authorization.k8s.io/v1".into()),
        _ => (kind, "v1".into()),
    };
    let mut metadata = json!({"name": name, "uid": format!("uid-{kind}-{name}"), "creationTimestamp": ago("100d")});
    if !matches!(kind, "Namespace" | "Node" | "ClusterRole") {
        metadata["namespace"] = json!("ns");
    }
    Object { json: json!({"apiVersion": api_version, "kind": kind, "metadata": metadata}) }
}

pub fn namespace(name: &str) -> Object {
    object("Namespace", name)
}

/// A running pod.
pub fn pod(name: &str) -> Object {
    object("Pod", name).status(json!({"phase": "Running"}))
}

/// An unfinished Job.
pub fn job(name: &str) -> Object {
    object("Job", name).status(json!({"active": 1}))
}

pub fn ended(container: &str, exit_code: i32, when: &str) -> Value {
    json!({"name": container, "state": {"terminated": {"exitCode": exit_code, "finishedAt": ago(when)}}})
}

pub fn running(container: &str) -> Value {
    json!({"name": container, "state": {"running": {"startedAt": ago("99d")}}})
}

pub fn condition(kind: &str, status: &str, when: &str) -> Value {
    json!({"type": kind, "status": status, "lastTransitionTime": ago(when)})
}

impl Object {
    /// Sets the field at a dotted path.
    pub fn with(mut self, path: &str, value: Value) -> Self {
        *path.split('.').fold(&mut self.json, |at, key| &mut at[key]) = value;
        self
    }

    pub fn spec(self, spec: Value) -> Self {
        self.with("spec", spec)
    }

    pub fn status(self, status: Value) -> Self {
        self.with("status", status)
    }

    pub fn within(self, namespace: &str) -> Self {
        self.with("metadata.namespace", json!(namespace))
    }

    pub fn created(self, when: &str) -> Self {
        self.with("metadata.creationTimestamp", json!(ago(when)))
    }

    pub fn terminating(self) -> Self {
        self.with("metadata.deletionTimestamp", json!(ago("1m")))
    }

    pub fn label(mut self, key: &str, value: &str) -> Self {
        self.json["metadata"]["labels"][key] = json!(value);
        self
    }

    pub fn annotation(mut self, key: &str, value: &str) -> Self {
        self.json["metadata"]["annotations"][key] = json!(value);
        self
    }

    pub fn written_by(self, manager: &str) -> Self {
        self.with("metadata.managedFields", json!([{"manager": manager, "operation": "Update"}]))
    }

    pub fn marked_keep(self) -> Self {
        self.annotation("kube-gc/keep", "true")
    }

    pub fn owned_by(mut self, owner: &Object) -> Self {
        let owner = &owner.json;
        let references = &mut self.json["metadata"]["ownerReferences"];
        let mut all = references.as_array().cloned().unwrap_or_default();
        all.push(json!({
            "apiVersion": owner["apiVersion"], "kind": owner["kind"],
            "name": owner["metadata"]["name"], "uid": owner["metadata"]["uid"],
        }));
        *references = all.into();
        self
    }

    /// For a Pod or a Job.
    pub fn succeeded(self, when: &str) -> Self {
        self.finished("Succeeded", "Complete", 0, when)
    }

    /// For a Pod or a Job.
    pub fn failed(self, when: &str) -> Self {
        self.finished("Failed", "Failed", 1, when)
    }

    pub fn evicted(self, when: &str) -> Self {
        self.failed(when).with("status.reason", json!("Evicted"))
    }

    fn finished(self, phase: &str, job_condition: &str, exit_code: i32, when: &str) -> Self {
        let status = match self.json["kind"].as_str() {
            Some("Pod") => json!({"phase": phase, "containerStatuses": [ended("main", exit_code, when)]}),
            _ => json!({"conditions": [condition(job_condition, "True", when)]}),
        };
        self.status(status)
    }
}
