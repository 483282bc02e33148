use serde_json::{Value, json};

use super::every;
use crate::harness::*;

const GIB: u64 = 1 << 30;

fn asking(name: &str, requests: Value) -> Value {
    json!({"name": name, "resources": {"requests": requests}})
}

fn cpu(name: &str, amount: &str) -> Value {
    asking(name, json!({"cpu": amount}))
}

fn sidecar(name: &str, amount: &str) -> Value {
    json!({"name": name, "restartPolicy": "Always", "resources": {"requests": {"cpu": amount}}})
}

fn scheduled(name: &str, spec: Value) -> Object {
    pod(name).spec(spec).with("spec.nodeName", json!("node"))
}

fn claim(name: &str, size: &str) -> Object {
    object("PersistentVolumeClaim", name)
        .spec(json!({"volumeName": format!("of-{name}"), "resources": {"requests": {"storage": "1Gi"}}}))
        .status(json!({"phase": "Bound", "capacity": {"storage": size}}))
}

fn volume(claim: &str, size: &str, policy: &str) -> Object {
    object("PersistentVolume", &format!("of-{claim}"))
        .spec(json!({
            "capacity": {"storage": size},
            "persistentVolumeReclaimPolicy": policy,
            "claimRef": {"namespace": "ns", "name": claim},
        }))
        .status(json!({"phase": "Released"}))
}

fn any_pod() -> Policy {
    collect(&every("Pod", "ignoreGuards: [Active]"))
}

/// The thousandths of a CPU, the bytes of memory and the GPUs.
#[track_caller]
fn freed_by(pod: Object) -> [u64; 3] {
    let plan = any_pod().plan([pod]);
    plan.deletes("p");
    ["cpuMillis", "memoryBytes", "gpus"].map(|key| plan.0["freed"][key].as_u64().unwrap())
}

/// In GiB: the storage that is freed, the unconfirmed part of that, and what is retained.
fn storage(plan: &Plan) -> [u64; 3] {
    ["storageBytes", "unconfirmedStorageBytes", "retainedStorageBytes"]
        .map(|key| plan.0["freed"][key].as_u64().unwrap() / GIB)
}

#[test]
fn a_pod_frees_the_requests_of_its_containers_and_its_overhead() {
    let spec = json!({
        "containers": [
            asking("a", json!({"cpu": "250m", "memory": "1.5Gi", "nvidia.com/gpu": "2", "nvidia.com/mig-1g.5gb": "7"})),
            asking("b", json!({"cpu": 0.5, "memory": "512Mi", "amd.com/gpu": 1})),
        ],
        "overhead": {"cpu": "10m", "memory": "1Gi"},
    });
    assert_eq!(freed_by(scheduled("p", spec)), [760, 3 * GIB, 3]);
}

#[test]
fn a_limit_counts_only_where_there_is_no_request() {
    let resources = json!({"requests": {"cpu": "1"}, "limits": {"cpu": "4", "nvidia.com/gpu": "8"}});
    assert_eq!(freed_by(scheduled("p", json!({"containers": [{"name": "a", "resources": resources}]}))), [1000, 0, 8]);
}

#[test]
fn an_init_container_runs_beside_the_sidecars_before_it_and_no_others() {
    let millis =
        |init: Value| freed_by(scheduled("p", json!({"initContainers": init, "containers": [cpu("a", "1")]})))[0];
    assert_eq!(millis(json!([cpu("small", "500m")])), 1000);
    assert_eq!(millis(json!([cpu("one", "3"), cpu("two", "2")])), 3000);
    assert_eq!(millis(json!([sidecar("proxy", "200m")])), 1200);
    assert_eq!(millis(json!([sidecar("proxy", "200m"), cpu("setup", "3")])), 3200);
    assert_eq!(millis(json!([cpu("setup", "3"), sidecar("proxy", "200m")])), 3000);
}

#[test]
fn a_request_of_the_whole_pod_replaces_that_of_its_containers() {
    let containers = json!([asking("a", json!({"cpu": "1", "memory": "1Gi", "nvidia.com/gpu": "1"}))]);
    let spec = json!({"resources": {"requests": {"cpu": "4"}}, "containers": containers, "overhead": {"cpu": "100m"}});
    assert_eq!(freed_by(scheduled("p", spec.clone())), [4100, GIB, 1]);
    let shrinking = scheduled("p", spec).with("status.allocatedResources", json!({"cpu": "6100m"}));
    assert_eq!(freed_by(shrinking), [6100, GIB, 1]);
}

#[test]
fn during_a_resize_the_largest_size_counts_unless_the_node_can_never_meet_it() {
    let millis = |asked, granted: &str, in_effect: &str, reason: &str| {
        let status = json!({
            "phase": "Running",
            "conditions": [{"type": "PodResizePending", "status": "True", "reason": reason}],
            "containerStatuses": [{"name": "a", "allocatedResources": {"cpu": granted}, "resources": {"requests": {"cpu": in_effect}}}],
        });
        freed_by(scheduled("p", json!({"containers": [cpu("a", asked)]})).status(status))[0]
    };
    assert_eq!(millis("4", "2", "2", "Deferred"), 4000);
    assert_eq!(millis("1", "3", "2", "Deferred"), 3000);
    assert_eq!(millis("1", "1", "2", "Deferred"), 2000);
    assert_eq!(millis("400", "2", "2", "Infeasible"), 2000);
}

#[test]
fn a_pod_that_has_finished_or_is_on_no_node_frees_nothing() {
    let spec = json!({"containers": [cpu("a", "1")]});
    assert_eq!(freed_by(scheduled("p", spec.clone()).succeeded("2h")), [0; 3]);
    assert_eq!(freed_by(pod("p").spec(spec.clone()).status(json!({"phase": "Pending"}))), [0; 3]);
    assert_eq!(freed_by(scheduled("p", spec).status(json!({"phase": "Pending"}))), [1000, 0, 0]);
}

#[test]
fn a_quantity_that_cannot_be_read_changes_no_verdict() {
    assert_eq!(freed_by(scheduled("p", json!({"containers": [cpu("a", "lots")]}))), [0; 3]);
}

#[test]
fn sums_that_are_too_large_stop_at_the_largest_number() {
    let huge = |name| scheduled(name, json!({"containers": [asking("a", json!({"cpu": "1e99", "memory": "8Ei"}))]}));
    let freed = &any_pod().plan(["a", "b", "c"].map(huge)).0["freed"];
    assert_eq!([&freed["cpuMillis"], &freed["memoryBytes"]], [u64::MAX; 2]);
}

#[test]
fn what_goes_with_an_owner_counts_and_what_stays_does_not() {
    let done = job("done").succeeded("2h");
    let objects = [claim("scratch", "500Gi").owned_by(&done), claim("data", "7Gi"), done];
    let plan = collect("match: {kinds: [Job]}, ttlAfterFinished: 1h").plan(objects);
    plan.deletes("done scratch");
    assert_eq!(storage(&plan), [500, 500, 0]);
}

#[test]
fn a_claim_that_has_no_disk_frees_none() {
    let waiting = claim("waiting", "1Gi").status(json!({"phase": "Pending"}));
    let lost = claim("lost", "5Gi").with("status.phase", json!("Lost"));
    let plan = collect(&every("PersistentVolumeClaim", "")).plan([waiting, lost]);
    plan.deletes("waiting lost");
    assert_eq!(storage(&plan), [0; 3]);
}

#[test]
fn a_claim_and_its_volume_count_once_and_a_retained_disk_is_not_freed() {
    let plan = collect(&every("PersistentVolumeClaim, PersistentVolume", "")).plan([
        claim("both", "1Gi"),
        volume("both", "1Gi", "Delete"),
        claim("kept", "20Gi"),
        volume("kept", "20Gi", "Retain").with("status.phase", json!("Bound")),
        volume("gone", "300Gi", "Retain"),
    ]);
    plan.deletes("both of-both kept of-gone");
    assert_eq!(storage(&plan), [1, 0, 320]);
}

#[test]
fn text_and_markdown_say_what_a_plan_frees() {
    let trainer = scheduled("p", json!({"containers": [asking("a", json!({"cpu": "1500m", "nvidia.com/gpu": "8"}))]}));
    let policy = collect(&every("Pod, PersistentVolumeClaim", "ignoreGuards: [Active]"));
    let workspace = policy.saved().cluster([trainer, claim("data", "500Gi")]);
    for format in ["text", "markdown"] {
        workspace.on_cluster(&format!("plan -p policy.yaml -o {format}")).exits(0).says(&[
            "Would free 8 GPUs, 1.5 CPUs and at most 500 GiB of storage.\n",
            "Volumes were not read. If they have the policy Retain, up to 500 GiB stays.\n",
        ]);
    }
    policy.saved().cluster([pod("p").succeeded("2h")]).on_cluster("plan -p policy.yaml").exits(0).never_says(&["free"]);
}
