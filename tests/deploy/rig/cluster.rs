//! A control plane whose controllers make pods, and garbage to put in it.

use serde_json::Value;
use testbed::{
    ControlPlane, Manifest, Options, Status, TestNamespace, ago, job, object, pod, secret, service, wait_for,
    wait_until,
};

use super::render::{items, text};
use super::static_build;

/// What `litter` leaves in a namespace.
pub const LITTER: [&str; 7] =
    ["Job/old", "Pod/busy", "Pod/driver", "Pod/old", "Pod/recent", "Secret/driver-keytab", "Service/driver-svc"];

/// What the default policies leave of it.
pub const SWEPT: [&str; 3] = ["Pod/busy", "Pod/driver", "Pod/recent"];

pub fn plane() -> ControlPlane {
    // The first build takes longer than Helm waits for a hook, or a Job for its pod.
    static_build::binary();
    ControlPlane::borrow(Options {
        service_account_admission: true,
        ..Options::with_controllers(&[
            "cronjob",
            "job",
            "deployment",
            "replicaset",
            "serviceaccount",
            "root-ca-cert-publisher",
        ])
    })
}

pub fn restricted_namespace<'plane>(plane: &'plane ControlPlane, name: &str) -> TestNamespace<'plane> {
    let namespace = object("v1", "Namespace", name);
    plane.create(namespace.label("pod-security.kubernetes.io/enforce", "restricted"));
    let name = name.to_owned();
    TestNamespace { plane, name }
}

pub fn litter(namespace: &TestNamespace) {
    let driver = pod("driver").label("spark-role", "driver");
    namespace.seed([
        driver.clone().succeeded(ago("1h")),
        service("driver-svc").owned_by(&driver),
        secret("driver-keytab").owned_by(&driver),
        pod("old").succeeded(ago("2d")),
        pod("recent").succeeded(ago("1h")),
        pod("busy").running(),
        job("old").succeeded(ago("2d")),
    ]);
}

/// Of the kinds that `litter` makes, less Helm's and kube-gc's own objects.
pub fn remains(namespace: &TestNamespace) -> Vec<String> {
    let contents = namespace.contents_of(&["Pod", "Job", "Service", "Secret"]);
    let is_litter = |id: &String| !id.contains("kube-gc") && !id.contains("sh.helm.");
    contents.into_iter().filter(is_litter).collect()
}

/// Backdates the CronJob, so that its controller sees a run to be due, and waits for that pod.
pub fn scheduled_pod(plane: &ControlPlane, namespace: &str, cron_job: &str) -> Value {
    plane.age([&plane.get("CronJob", namespace, cron_job).unwrap()], "1h");
    pending_pod_of_job(plane, namespace, cron_job)
}

pub fn pending_pod_of_job(plane: &ControlPlane, namespace: &str, job_prefix: &str) -> Value {
    wait_for(&format!("the Job {job_prefix}… has a pod"), || {
        plane.list("Pod", Some(namespace)).into_iter().find(|pod| {
            let job = pod["metadata"]["labels"]["job-name"].as_str();
            job.is_some_and(|job| job.starts_with(job_prefix)) && pod["status"]["phase"] == "Pending"
        })
    })
}

pub fn wait_until_job_completes(plane: &ControlPlane, pod: &Value) {
    let metadata = &pod["metadata"];
    let name = text(&metadata["labels"]["job-name"]);
    wait_until("the Job controller sees the Job complete", || {
        let job = plane.get("Job", text(&metadata["namespace"]), name);
        let is_complete = |it: &Value| it["type"] == "Complete" && it["status"] == "True";
        job.is_some_and(|job| items(&job["status"]["conditions"]).iter().any(is_complete))
    });
}

pub fn termination_message(plane: &ControlPlane, pod: &Value) -> String {
    let status = &plane.reload(pod).unwrap()["status"]["containerStatuses"][0];
    text(&status["state"]["terminated"]["message"]).to_owned()
}
