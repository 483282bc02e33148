//! The statuses that a kubelet, the Job controller and Kubeflow's operator would write.

use jiff::Timestamp;
use serde_json::{Value, json};

use super::now;

/// For a Pod or a Job. Any other kind gets the conditions of a Kubeflow training job.
pub trait Status {
    fn running(self) -> Self;
    fn succeeded(self, at: Timestamp) -> Self;
    fn failed(self, at: Timestamp) -> Self;
    /// A pod that was turned out with no container statuses left.
    fn evicted(self, at: Timestamp) -> Self;
}

impl Status for Value {
    fn running(self) -> Self {
        let status = match self["kind"].as_str() {
            Some("Pod") => pod_status(&self, "Running", json!({"running": {"startedAt": now()}})),
            Some("Job") => json!({"active": 1, "startTime": started(&self, now())}),
            _ => json!({"conditions": [condition("Running", now())]}),
        };
        replace_status(self, status)
    }

    fn succeeded(self, at: Timestamp) -> Self {
        let status = match self["kind"].as_str() {
            Some("Pod") => pod_status(&self, "Succeeded", exited(0, "Completed", at)),
            Some("Job") => json!({
                "active": 0, "succeeded": 1,
                "startTime": started(&self, at), "completionTime": at,
                "conditions": [condition("SuccessCriteriaMet", at), condition("Complete", at)],
            }),
            _ => json!({"completionTime": at, "conditions": [condition("Succeeded", at)]}),
        };
        replace_status(self, status)
    }

    fn failed(self, at: Timestamp) -> Self {
        let status = match self["kind"].as_str() {
            Some("Pod") => pod_status(&self, "Failed", exited(1, "Error", at)),
            Some("Job") => json!({
                "active": 0, "failed": 1, "startTime": started(&self, at),
                "conditions": [condition("FailureTarget", at), condition("Failed", at)],
            }),
            _ => json!({"completionTime": at, "conditions": [condition("Failed", at)]}),
        };
        replace_status(self, status)
    }

    fn evicted(self, at: Timestamp) -> Self {
        let conditions = [condition("DisruptionTarget", at)];
        let status = json!({"phase": "Failed", "reason": "Evicted", "conditions": conditions});
        replace_status(self, status)
    }
}

fn replace_status(mut object: Value, status: Value) -> Value {
    object["status"] = status;
    object
}

/// The server does not let a Job's start time change.
fn started(job: &Value, otherwise: Timestamp) -> Value {
    let existing = job.pointer("/status/startTime").cloned();
    existing.unwrap_or(json!(otherwise))
}

fn condition(name: &str, at: Timestamp) -> Value {
    json!({"type": name, "status": "True", "lastTransitionTime": at})
}

fn exited(code: i32, reason: &str, at: Timestamp) -> Value {
    let exit = json!({"exitCode": code, "reason": reason, "startedAt": at, "finishedAt": at});
    json!({"terminated": exit})
}

fn pod_status(pod: &Value, phase: &str, state: Value) -> Value {
    let containers = pod["spec"]["containers"].as_array().unwrap().iter();
    let statuses = containers.map(|container| {
        json!({
            "name": container["name"], "image": container["image"], "imageID": "",
            "ready": phase == "Running", "restartCount": 0, "state": state,
        })
    });
    json!({"phase": phase, "containerStatuses": statuses.collect::<Vec<_>>()})
}
