//! A RayJob's life under `builtin:ray`, with only the rights that `kube-gc rbac` prints.

use serde_json::{Value, json};
use testbed::*;

use crate::{kube_gc, rbac};

const RAY_KINDS: [(&str, &str); 2] = [("ray.io/v1", "RayJob"), ("ray.io/v1", "RayCluster")];
const KINDS: [&str; 3] = ["RayJob.ray.io", "RayCluster.ray.io", "Pod"];

/// A RayJob, its cluster, and that cluster's running head.
fn ray_job(name: &str, status: Value) -> [Value; 3] {
    let job = object("ray.io/v1", "RayJob", name).with(json!({"spec": {"entrypoint": "train"}, "status": status}));
    let cluster = object("ray.io/v1", "RayCluster", name).owned_by(&job);
    let head = pod(name).owned_by(&cluster).running();
    [job, cluster, head]
}

fn age(ns: &TestNamespace, by: &str) {
    let objects: Vec<_> = KINDS.iter().flat_map(|kind| ns.plane.list(kind, Some(&ns.name))).collect();
    ns.plane.age(&objects, by);
}

#[test]
fn the_cluster_is_warned_then_stopped_and_the_job_goes_a_week_later() {
    let plane = ControlPlane::start(Options { crds: RAY_KINDS.map(crd).into(), ..Options::default() });
    let ml = plane.namespace("ml");
    let spared = plane.namespace("spared");
    let ended = json!({"jobDeploymentStatus": "Complete", "jobStatus": "SUCCEEDED", "endTime": ago("2h")});
    ml.seed(ray_job("done", ended.clone()));
    ml.seed(ray_job("retrying", json!({"jobDeploymentStatus": "Retrying", "jobStatus": "FAILED"})));
    spared.seed(ray_job("done", ended));
    let policies = format!("-p builtin:default -p builtin:ray:exclude={}", spared.name);
    let kubeconfig = rbac::install_for(&ml, "ray", kube_gc("rbac").words(&policies));
    let sweep = || {
        let run = kube_gc("run --yes --wait -o json").words(&policies).kubeconfig(kubeconfig.clone());
        run.succeeds().report().within(&ml)
    };
    let pass = |time| [&ml, &spared].iter().for_each(|ns| age(ns, time));

    let warned = sweep();
    assert_eq!(warned.deletes(), NOTHING);
    assert_eq!(warned.keep_reasons()["RayCluster/done"], "NoticePending");

    pass("61m");
    assert_eq!(sweep().results(), each(["RayCluster/done", "Pod/done"], "deleted"));

    pass("7d");
    assert_eq!(sweep().results(), each(["RayJob/done"], "deleted"));
    assert_eq!(ml.contents_of(&KINDS), set(["RayJob/retrying", "RayCluster/retrying", "Pod/retrying"]));
    assert_eq!(spared.contents_of(&KINDS), set(["RayJob/done", "RayCluster/done", "Pod/done"]));
}
