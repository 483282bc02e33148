//! A cluster with garbage of every category, and beside each something that is none.

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::json;

use crate::harness::*;

pub const GIB: u64 = 1 << 30;

/// The names of the garbage in each category.
pub const GARBAGE: [(&str, &str); 12] = [
    ("FinishedPods", "old recent etl-pod"),
    ("FinishedRuns", "etl train flow"),
    ("RunningUnderFinished", "train-ps"),
    ("StuckPending", "stuck"),
    ("StuckTerminating", "undying"),
    ("UnusedConfig", "settings-2456789bcd"),
    ("UnusedClaims", "idle"),
    ("ReleasedVolumes", "released"),
    ("OldReplicaSets", "web-1"),
    ("HelmHistory", "sh.helm.release.v1.shop.v1"),
    ("IdleReleases", "pr-7"),
    ("UnknownOwners", "widget-pod"),
];

pub fn claim(name: &str, size: &str) -> Object {
    object("PersistentVolumeClaim", name).status(json!({"phase": "Bound", "capacity": {"storage": size}}))
}

/// A running pod on a node, with 16 CPUs, 64 GiB and 8 GPUs.
pub fn large_pod(name: &str) -> Object {
    let requests = json!({"cpu": "16", "memory": "64Gi", "nvidia.com/gpu": "8"});
    pod(name).spec(json!({"nodeName": "node", "containers": [{"name": "main", "resources": {"requests": requests}}]}))
}

pub fn finished_tf_job(name: &str, when: &str) -> Object {
    object("TFJob.kubeflow.org", name).status(json!({"conditions": [condition("Succeeded", "True", when)]}))
}

pub fn deleted(object: Object, when: &str) -> Object {
    object.with("metadata.deletionTimestamp", json!(ago(when)))
}

fn pending(name: &str) -> Object {
    pod(name).status(json!({"phase": "Pending"}))
}

fn volume(name: &str, phase: &str) -> Object {
    let spec = json!({"capacity": {"storage": "2Ti"}, "persistentVolumeReclaimPolicy": "Retain"});
    object("PersistentVolume", name).spec(spec).status(json!({"phase": phase, "lastPhaseTransitionTime": ago("40d")}))
}

pub fn objects() -> Vec<Object> {
    [runs(), stuck(), unused(), histories()].concat()
}

fn runs() -> Vec<Object> {
    let etl = job("etl").succeeded("9d");
    let train = finished_tf_job("train", "2d");
    let busy = job("busy");
    let etl_pod = pod("etl-pod").succeeded("9d").owned_by(&etl);
    let etl_pod = etl_pod.spec(json!({"volumes": [{"name": "scratch", "ephemeral": {}}]}));
    let flow = object("Workflow.argoproj.io", "flow").label("workflows.argoproj.io/completed", "true");
    vec![
        pod("old").succeeded("30d"),
        pod("recent").succeeded("1h"),
        pod("marked").succeeded("30d").marked_keep(),
        claim("etl-pod-scratch", "500Gi").owned_by(&etl_pod),
        etl_pod,
        pod("busy-attempt").failed("30d").owned_by(&busy),
        large_pod("busy-pod").owned_by(&busy),
        large_pod("train-ps").label("training.kubeflow.org/replica-type", "ps").owned_by(&train),
        pod("widget-pod").succeeded("5d").owned_by(&object("Widget.example.com", "widget")),
        pod("widget-server").owned_by(&object("Widget.example.com", "widget")),
        flow.status(json!({"phase": "Succeeded", "finishedAt": ago("8d")})),
        etl,
        train,
        busy,
    ]
}

fn stuck() -> Vec<Object> {
    vec![
        pending("stuck").created("3d"),
        pending("starting").created("1h"),
        deleted(pod("undying"), "2h"),
        deleted(pod("stopping"), "5m"),
    ]
}

fn unused() -> Vec<Object> {
    let volumes = json!([
        {"name": "a", "configMap": {"name": "mounted-2456789bcd"}},
        {"name": "b", "persistentVolumeClaim": {"claimName": "database"}},
    ]);
    vec![
        object("ConfigMap", "settings-2456789bcd"),
        object("ConfigMap", "mounted-2456789bcd"),
        object("ConfigMap", "kube-root-ca.crt"),
        claim("idle", "21000Gi"),
        claim("database", "100Gi"),
        pod("server").spec(json!({"nodeName": "node", "volumes": volumes})),
        volume("released", "Released"),
        volume("bound", "Bound"),
    ]
}

fn histories() -> Vec<Object> {
    let web = object("Deployment", "web");
    let replica_set = |revision: u32| {
        let set = object("ReplicaSet", &format!("web-{revision}")).owned_by(&web);
        set.created(&format!("{}d", 90 - revision)).spec(json!({"replicas": u32::from(revision == 5)}))
    };
    let shop = |revision: u32| {
        let status = if revision == 6 { "deployed" } else { "superseded" };
        helm_record("shop", revision, status).created(&format!("{}d", 90 - revision))
    };
    let preview = |name, age| helm_record(name, 1, "deployed").label("environment", "preview").created(age);
    let previews = [preview("pr-7", "5d"), preview("pr-8", "1h")];
    (1..=5).map(replica_set).chain((1..=6).map(shop)).chain(previews).chain([web.clone()]).collect()
}

/// Its manifest has one Deployment, named after the release.
pub fn helm_record(release: &str, revision: u32, status: &str) -> Object {
    let manifest = format!("apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: {release}\n");
    let body = json!({"name": release, "namespace": "ns", "version": revision, "info": {"status": status}, "manifest": manifest});
    let mut packed = GzEncoder::new(Vec::new(), Compression::default());
    serde_json::to_writer(&mut packed, &body).unwrap();
    let data = BASE64_STANDARD.encode(BASE64_STANDARD.encode(packed.finish().unwrap()));
    let record = object("Secret", &format!("sh.helm.release.v1.{release}.v{revision}")).label("owner", "helm");
    let record = record.with("type", json!("helm.sh/release.v1")).with("data.release", json!(data));
    record.label("name", release).label("version", &revision.to_string()).label("status", status)
}
