//! What a run says that it freed.

use serde_json::{Value, json};
use testbed::{ControlPlane, Manifest, Status, TestNamespace, ago, bound_claim, job, pod, with_an_ephemeral_claim};

use crate::kube_gc;

const GIB: u64 = 1 << 30;

const SPEC: &str = "
    collect:
      - {name: jobs, match: {kinds: [Job]}, ttlAfterFinished: 1d}
      - {name: pods, match: {kinds: [Pod], names: [trainer]}, ttlAfterCreation: 1d, ignoreGuards: [Active]}";

/// The older Job takes a claim of 500 GiB along, and the newer one of 20 GiB.
fn with_two_jobs(stem: &str) -> TestNamespace<'static> {
    let namespace = ControlPlane::shared().namespace(stem);
    for (name, age, size) in [("older", "9d", "500Gi"), ("newer", "2d", "20Gi")] {
        let owner = job(name).succeeded(ago(age));
        namespace.seed([owner.clone(), bound_claim(name, size).owned_by(&owner)]);
    }
    namespace
}

fn freed(namespace: &TestNamespace, command: &str) -> Value {
    kube_gc(command).words("-o json").spec(SPEC).inside(namespace).succeeds().report().json["freed"].take()
}

#[test]
fn a_run_counts_what_followed_its_deletes_and_not_what_it_left() {
    let namespace = with_two_jobs("freed");
    assert_eq!(freed(&namespace, "plan")["storageBytes"], 520 * GIB);
    assert_eq!(freed(&namespace, "run --dry-run")["storageBytes"], 520 * GIB);
    assert_eq!(freed(&namespace, "run --yes --max-deletions 1")["storageBytes"], 500 * GIB);

    let rest = kube_gc("run --yes").spec(SPEC).inside(&namespace).succeeds().stdout;
    assert!(rest.contains("Freed at most 20 GiB of storage.\n"), "{rest}");
}

#[test]
fn the_default_set_says_what_storage_it_frees() {
    let namespace = with_two_jobs("default-set");
    namespace.seed(with_an_ephemeral_claim(pod("worker").succeeded(ago("2d")), "7Gi"));
    let plan = kube_gc("plan").inside(&namespace).succeeds().stdout;
    assert!(plan.contains("Would free at most 7 GiB of storage.\n"), "{plan}");
}

#[test]
fn a_pod_frees_what_the_server_made_of_its_limits() {
    let namespace = ControlPlane::shared().namespace("freed-pod");
    let limits = json!({"cpu": "1.5", "memory": "0.5Gi", "nvidia.com/gpu": 8});
    let containers = json!([{"name": "main", "image": "example", "resources": {"limits": limits}}]);
    let trainer = pod("trainer").with(json!({"spec": {"nodeName": "node", "containers": containers}}));
    namespace.seed([trainer.running().created(ago("2d"))]);
    let expected = json!({
        "cpuMillis": 1500, "memoryBytes": GIB / 2, "gpus": 8,
        "storageBytes": 0, "unconfirmedStorageBytes": 0, "retainedStorageBytes": 0, "recycleBinStorageBytes": 0,
    });
    assert_eq!(freed(&namespace, "run --yes"), expected);
}
