use serde_json::{Value, json};

use super::messy_cluster::{self, GARBAGE, GIB, claim, deleted, finished_tf_job, helm_record, large_pod};
use super::{findings, items, notes, survey};
use crate::harness::*;

fn category<'a>(survey: &'a Value, name: &str) -> &'a Value {
    items(survey, "categories").iter().find(|it| it["category"] == name).unwrap()
}

#[test]
fn each_category_has_its_garbage_and_nothing_else() {
    let survey = survey(messy_cluster::objects(), "");
    let found: Vec<_> = items(&survey, "categories").iter().map(|it| json!([it["category"], it["objects"]])).collect();
    assert_eq!(found, GARBAGE.map(|(category, names)| json!([category, names.split(' ').count()])));
    assert_eq!(survey["totals"]["objects"], 16);
    assert_eq!(notes(&survey), ["UnusedNow", "RetainedDisks", "UnknownOwners", "KeptOnPurpose", "Dump"]);
}

#[test]
fn a_finding_has_what_its_objects_hold_and_the_policy_that_takes_them() {
    let survey = survey(messy_cluster::objects(), "");
    assert_eq!([&survey["apiVersion"], &survey["kind"], &survey["at"]], ["kube-gc/v1", "Survey", NOW]);
    let running = items(&survey, "findings").iter().find(|it| it["category"] == "RunningUnderFinished").unwrap();
    let policies = "-p builtin:default -p builtin:parameter-servers";
    let expected = json!({
        "group": "ns", "category": "RunningUnderFinished", "objects": 1, "due": 1, "oldest": ago("2d"),
        "cpuMillis": 16_000, "memoryBytes": 64 * GIB, "gpus": 8, "storageBytes": 0,
        "withoutPolicy": 0, "policy": "builtin:parameter-servers",
        "command": format!("kube-gc plan {policies} -n ns --at {NOW} --from cluster.json"),
    });
    assert_eq!(*running, expected);
    let storage = ["FinishedRuns", "UnusedClaims", "ReleasedVolumes"].map(|it| &category(&survey, it)["storageBytes"]);
    assert_eq!(storage, [500 * GIB, 21_000 * GIB, 2048 * GIB]);
    assert_eq!([&survey["totals"]["gpus"], &survey["totals"]["storageBytes"]], [8, 23_548 * GIB]);
    for without in ["StuckTerminating", "UnknownOwners"].map(|it| category(&survey, it)) {
        assert_eq!([without.get("policy"), without.get("command")], [None; 2]);
    }
}

#[test]
fn what_has_finished_is_garbage_before_it_is_due() {
    let driver = pod("driver").label("spark-role", "driver").succeeded("2d");
    let survey = survey([pod("old").succeeded("3d"), pod("recent").failed("1m"), driver], "");
    let pods = category(&survey, "FinishedPods");
    assert_eq!(json!([pods["objects"], pods["due"], pods["oldest"]]), json!([3, 1, ago("3d")]));
}

#[test]
fn what_a_guard_holds_is_no_garbage() {
    let kept = namespace("kept").marked_keep();
    let train = finished_tf_job("train", "2d").marked_keep();
    let objects = [
        pod("in-a-kept-namespace").succeeded("9d").within("kept"),
        claim("also-there", "1Gi").within("kept"),
        pod("until").succeeded("9d").annotation("kube-gc/keep-until", "2026-03-02"),
        pod("system").succeeded("9d").within("kube-system"),
        object("ConfigMap", "system").within("kube-system"),
        job("synced").succeeded("9d").annotation("argocd.argoproj.io/tracking-id", "app:batch/Job:ns/synced"),
        large_pod("below-a-mark").owned_by(&train),
        kept,
        train,
    ];
    let survey = survey(objects, "");
    assert_eq!(findings(&survey), [""; 0]);
    assert_eq!(survey["notes"][0]["message"], "Left out 5 pods or jobs that a mark, a preserve rule or GitOps keeps.");
}

#[test]
fn a_pod_that_runs_on_below_a_finished_job_is_found_though_no_policy_takes_it() {
    let done = job("done").failed("3d");
    let survey = survey([large_pod("zombie").owned_by(&done), done], "");
    assert_eq!(findings(&survey), ["ns/RunningUnderFinished=1"]);
    assert_eq!((survey["findings"][0].get("policy"), &survey["findings"][0]["gpus"]), (None, &json!(8)));
    assert_eq!(survey["notes"][0]["message"], "No built-in policy takes 1 RunningUnderFinished.");
}

#[test]
fn the_cluster_of_a_finished_ray_job_is_found_with_its_gpus() {
    let status = json!({"jobDeploymentStatus": "Complete", "jobStatus": "SUCCEEDED", "endTime": ago("2d")});
    let ray_job = object("RayJob.ray.io", "tune").spec(json!({})).status(status);
    let cluster = object("RayCluster.ray.io", "tune-cluster").owned_by(&ray_job);
    let survey =
        survey([large_pod("head").owned_by(&cluster), large_pod("worker").owned_by(&cluster), cluster, ray_job], "");
    // The RayJob can go only after them.
    assert_eq!(findings(&survey), ["ns/RunningUnderFinished=2"]);
    assert_eq!(json!([survey["findings"][0]["gpus"], survey["findings"][0]["policy"]]), json!([16, "builtin:ray"]));
}

#[test]
fn unused_config_of_any_name_is_found_and_the_policy_takes_only_generated_names() {
    let survey =
        survey([object("Secret", "token"), object("ConfigMap", "notes"), object("ConfigMap", "a-2456789bcd")], "");
    let config = category(&survey, "UnusedConfig");
    assert_eq!(
        json!([config["objects"], config["withoutPolicy"], config["policy"]]),
        json!([3, 2, "builtin:unused-config"])
    );
    assert_eq!(survey["notes"][1]["message"], "No built-in policy takes 2 UnusedConfig.");
}

#[test]
fn an_idle_release_holds_what_its_pods_do_and_needs_a_preview_s_name_but_no_label() {
    let deployment = object("Deployment", "pr-9").label("app.kubernetes.io/managed-by", "Helm");
    let deployment =
        deployment.annotation("meta.helm.sh/release-name", "pr-9").annotation("meta.helm.sh/release-namespace", "ns");
    let set = object("ReplicaSet", "pr-9-a").spec(json!({"replicas": 1})).owned_by(&deployment);
    let records = ["pr-9", "database"].map(|name| helm_record(name, 1, "deployed"));
    let survey = survey([large_pod("web").owned_by(&set), set, deployment].into_iter().chain(records), "");
    assert_eq!(findings(&survey), ["ns/IdleReleases=1"]);
    assert_eq!((survey["findings"][0].get("policy"), &survey["findings"][0]["gpus"]), (None, &json!(8)));
}

#[test]
fn an_idle_preview_namespace_holds_what_is_in_it() {
    let preview = namespace("pr-3").label("environment", "preview");
    let survey = survey([preview, large_pod("web").within("pr-3")], "");
    assert_eq!(findings(&survey), ["pr-3/IdleReleases=1"]);
    assert_eq!(
        json!([survey["findings"][0]["policy"], survey["findings"][0]["gpus"]]),
        json!(["builtin:idle-previews", 8])
    );
}

#[test]
fn a_stuck_claim_and_its_bound_volume_hold_one_disk() {
    let volume = object("PersistentVolume", "disk").spec(json!({"capacity": {"storage": "5Gi"}}));
    let objects = [claim("data", "5Gi"), volume.status(json!({"phase": "Bound"}))].map(|it| deleted(it, "3d"));
    let stuck = &survey(objects, "")["categories"][0];
    assert_eq!(
        json!([stuck["category"], stuck["objects"], stuck["storageBytes"]]),
        json!(["StuckTerminating", 2, 5 * GIB])
    );
}

#[test]
fn what_cannot_be_judged_is_left_out_and_named() {
    let untimed =
        object("TaskRun.tekton.dev", "build").status(json!({"conditions": [{"type": "Succeeded", "status": "True"}]}));
    let survey = survey([untimed], "");
    assert_eq!(findings(&survey), [""; 0]);
    assert_eq!(survey["notes"][0]["message"], "Left out 1 object that cannot be judged, such as TaskRun/ns/build.");
}

#[test]
fn every_terminated_pod_counts_towards_the_threshold_whether_or_not_it_is_garbage() {
    let pods = [pod("a").succeeded("9d").marked_keep(), pod("b").failed("1m").within("kube-system"), pod("c")];
    assert_eq!(survey(pods, "")["terminatedPods"], json!({"count": 2, "threshold": 12_500}));
}

#[test]
fn at_moves_what_is_due() {
    let workspace = Workspace::new().cluster([pod("a").succeeded("1h")]);
    let due = |at| {
        let output = workspace.run(&format!("survey -o json --from cluster.json --at {at}")).exits(0);
        serde_json::from_str::<Value>(&output.stdout).unwrap()["totals"]["due"].clone()
    };
    assert_eq!([due(NOW), due("2026-03-03")], [0, 1]);
}
