//! What `why` advises: the narrowest change, and what else a change would take.

use serde_json::json;

use crate::harness::*;

const FINISHED_PODS: &str = "match: {kinds: [Pod]}, ttlAfterFinished: 1h";

#[track_caller]
fn why(name: &str, policy: &Policy, objects: impl IntoIterator<Item = Object>) -> Output {
    policy.saved().cluster(objects).on_cluster(&format!("why {name} -p policy.yaml")).exits(0)
}

#[test]
fn a_scaled_down_claim_is_to_be_deleted_by_hand_and_a_mounted_one_is_not() {
    let set = object("StatefulSet", "db")
        .spec(json!({"replicas": 1, "volumeClaimTemplates": [{"metadata": {"name": "data"}}]}));
    let mounting = json!({"volumes": [{"name": "data", "persistentVolumeClaim": {"claimName": "data-db-0"}}]});
    let claim = |name| object("PersistentVolumeClaim", name);
    let objects = [pod("db-0").spec(mounting).owned_by(&set), set, claim("data-db-0"), claim("data-db-1")];
    let policy = collect("match: {kinds: [PersistentVolumeClaim], names: ['data-*']}, ttlAfterCreation: 30d");

    why("pvc/data-db-1", &policy, objects.clone())
        .says(&["stays (InUse)", "StatefulSet/db will if that replica comes back", "delete this one claim by hand"])
        .never_says(&["ignoreGuards"]);
    why("pvc/data-db-0", &policy, objects)
        .says(&["stays (InUse)", "no longer used by", "Pod/db-0"])
        .never_says(&["ignoreGuards", "by hand"]);
}

#[test]
fn a_stuck_application_is_freed_through_its_pod_and_never_by_orphaning_it() {
    let application = object("SparkApplication.sparkoperator.k8s.io", "etl")
        .status(json!({"applicationState": {"state": "FAILED"}, "terminationTime": ago("40d")}));
    Workspace::new()
        .cluster([pod("etl-driver").owned_by(&application), application])
        .on_cluster("why SparkApplication.sparkoperator.k8s.io/etl")
        .exits(0)
        .says(&["stays (Cascade)", "wait until Pod/etl-driver has finished", "delete Pod/etl-driver by hand"])
        .never_says(&["Orphan", "ignoreGuards"]);
}

#[test]
fn a_terminating_pod_waits_for_finalizers_only_if_it_has_some() {
    let policy = collect(FINISHED_PODS);
    let leaving = pod("x").succeeded("2h").terminating();
    why("pod/x", &policy, [leaving.clone()])
        .says(&["is already being deleted", "it has no finalizers", "check that node"])
        .never_says(&["metadata.finalizers", "stays"]);
    why("pod/x", &policy, [leaving.with("metadata.finalizers", json!(["example.org/hold"]))])
        .says(&["is already being deleted", "metadata.finalizers"])
        .never_says(&["no finalizers", "node"]);
}

#[test]
fn names_what_else_a_shorter_ttl_would_take_and_the_plan_bears_that_out() {
    let pods = [pod("x").succeeded("30m"), pod("older").succeeded("40m"), pod("newer").succeeded("5m")];
    why("pod/x", &collect(FINISHED_PODS), pods.clone())
        .says(&["cut the TTL of p/r by about 30m; that would also take Pod/older\n"])
        .never_says(&["newer", "built in"]);
    collect("match: {kinds: [Pod]}, ttlAfterFinished: 30m").plan(pods).deletes("older x");
}

#[test]
fn names_what_else_lifting_a_guard_would_take() {
    let policy = collect(FINISHED_PODS);
    let done = |name| pod(name).succeeded("2h");
    why("pod/x", &policy, [namespace("ns").marked_keep(), done("x"), done("neighbour")])
        .says(&["remove kube-gc/keep from Namespace/ns; that would also take Pod/neighbour"]);
    why("pod/x", &policy, [done("x").marked_keep(), done("neighbour").marked_keep()])
        .says(&["remove kube-gc/keep from it; that would take nothing else now"]);

    let widget = object("Widget.example.org", "w");
    why("pod/x", &policy, [done("x").owned_by(&widget), done("sibling").owned_by(&widget), widget]).says(&[
        "under lifecycles",
        "from then on",
        "add UnknownOwner to the ignoreGuards of p/r; that would also take Pod/sibling",
    ]);

    why("pod/x", &policy.preserve("week", "match: {kinds: [Pod]}, for: 7d"), [done("x"), done("neighbour")])
        .says(&["leave it out of the match of p/week", "remove p/week; that would also take Pod/neighbour"]);
}

#[test]
fn advises_a_delete_by_hand_only_where_the_guards_checked_what_it_takes() {
    let owner = job("x").succeeded("5m");
    let jobs = |more| collect(&format!("match: {{kinds: [Job]}}, ttlAfterFinished: 1h{more}"));
    let done = pod("child").succeeded("5m").owned_by(&owner);
    let running = pod("child").owned_by(&owner);

    why("job/x", &jobs(""), [owner.clone(), done]).says(&["delete it by hand; that also takes Pod/child"]);
    why("job/x", &jobs(""), [owner.clone(), running.clone()]).says(&["NotDue"]).never_says(&["delete it by hand"]);
    why("job/x", &jobs(", propagationPolicy: Orphan"), [owner, running]).says(&["NotDue"]).never_says(&["by hand"]);
}

#[test]
fn a_built_in_rule_must_be_copied_to_be_changed() {
    let cluster = Workspace::new().cluster([job("x").succeeded("5m")]);
    let copy = "jobs is built in: to change it, save \"kube-gc builtin jobs\" as a file";
    cluster.on_cluster("why job/x").exits(0).says(&[copy, "a -p for each other policy"]);
    cluster.on_cluster("why job/x -p builtin:jobs").exits(0).says(&[copy]).never_says(&["each other policy"]);

    let copied = cluster.file("jobs.yaml", std::fs::read(repository().join("policies/jobs.yaml")).unwrap());
    copied.on_cluster("why job/x -p jobs.yaml").exits(0).says(&["cut the TTL of jobs/"]).never_says(&["built in"]);
}

#[test]
fn a_deferred_timer_is_moved_by_the_objects_own_ttl_and_not_by_the_rule() {
    let asking = job("x").succeeded("1d").spec(json!({"ttlSecondsAfterFinished": 30 * 86_400}));
    why("job/x", &collect("match: {kinds: [Job]}, ttlAfterFinished: 1h, deferToOwnTTL: true"), [asking])
        .says(&["stays (NotDue)", "shorten its spec.ttlSecondsAfterFinished", "deferToOwnTTL"])
        .never_says(&["cut the TTL"]);
}

#[test]
fn a_job_that_a_sidecar_holds_open_is_told_what_helps() {
    let open = job("etl");
    let containers = serde_json::json!([ended("main", 0, "9d"), running("proxy")]);
    let held =
        pod("etl-x").owned_by(&open).status(serde_json::json!({"phase": "Running", "containerStatuses": containers}));
    Workspace::new()
        .cluster([open, held])
        .on_cluster("why job/etl")
        .exits(0)
        .says(&["kubectl delete job etl", "activeDeadlineSeconds"]);
}
