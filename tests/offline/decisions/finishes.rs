//! Runs that look finished and are not, and runs that have finished at an unusual time or at none.

use serde_json::{Value, json};

use super::{FINISHED_PODS, every};
use crate::harness::*;

const BACKUPS: &str = "match: {kinds: [Backup.example.org]}, ttlAfterFinished: 1h";

fn by_default(objects: impl IntoIterator<Item = Object>) -> Plan {
    Workspace::new().cluster(objects).plan("-p builtin:default")
}

#[test]
fn mpi_operators_job_has_failed_only_once_it_has_a_completion_time() {
    let failed = |name, version: &str| {
        object("MPIJob.kubeflow.org", name)
            .with("apiVersion", json!(format!("kubeflow.org/{version}")))
            .status(json!({"conditions": [condition("Failed", "True", "40d")]}))
    };
    let ended = failed("ended", "v2beta1").with("status.completionTime", json!(ago("40d")));
    by_default([failed("elastic", "v2beta1"), ended, failed("training", "v1")])
        .is("elastic=NotFinished ended=TTLAfterFinished training=TTLAfterFinished");
}

/// A Running driver with these containers, of which the one named has exited.
fn driver(containers: Value, exited: &str) -> Object {
    let names = containers.as_array().unwrap().iter().map(|container| container["name"].as_str().unwrap());
    let statuses: Vec<_> =
        names.map(|name| if name == exited { ended(name, 0, "9d") } else { running(name) }).collect();
    pod("x")
        .label("spark-role", "driver")
        .spec(json!({"restartPolicy": "Never", "containers": containers}))
        .with("status.containerStatuses", statuses.into())
}

#[test]
fn sparks_container_is_known_by_its_port_and_argument_whatever_the_names() {
    let port = json!([{"name": "driver-rpc-port"}]);
    let containers = json!([
        {"name": "spark-kubernetes-driver"},
        {"name": "proxy", "ports": port},
        {"name": "spark", "args": ["driver", "--class"], "ports": port},
    ]);
    by_default([driver(containers.clone(), "spark")]).is("x=TTLAfterFinished");
    for sidecar in ["spark-kubernetes-driver", "proxy"] {
        by_default([driver(containers.clone(), sidecar)]).is("x=NotFinished");
    }
}

#[test]
fn a_main_container_that_can_start_again_has_not_ended_the_run() {
    const MAIN: &str = "spark-kubernetes-driver";
    let rules = |action: &str| json!([{"action": action, "exitCodes": {"operator": "In", "values": [0]}}]);
    for (main, sidecar, verdict) in [
        (json!({"name": MAIN, "restartPolicy": "Always"}), json!({"name": "s"}), "x=NotFinished"),
        (json!({"name": MAIN, "restartPolicyRules": rules("Restart")}), json!({"name": "s"}), "x=NotFinished"),
        (
            json!({"name": MAIN}),
            json!({"name": "s", "restartPolicyRules": rules("RestartAllContainers")}),
            "x=NotFinished",
        ),
        (json!({"name": MAIN}), json!({"name": "s", "restartPolicyRules": rules("Restart")}), "x=TTLAfterFinished"),
        (json!({"name": MAIN, "restartPolicy": "Never"}), json!({"name": "s"}), "x=TTLAfterFinished"),
    ] {
        by_default([driver(json!([main, sidecar]), MAIN)]).is(verdict);
    }
}

#[test]
fn a_pod_that_was_stopped_while_a_container_waited_ended_then_and_not_with_its_last_container() {
    let stopped = |reason: &str, init_exit| {
        pod("x").status(json!({
            "phase": "Failed", "reason": reason,
            "conditions": [condition("DisruptionTarget", "True", "1m")],
            "initContainerStatuses": [ended("first", init_exit, "3d")],
            "containerStatuses": [{"name": "main", "state": {"waiting": {}}}],
        }))
    };
    for pod in [stopped("Evicted", 0), stopped("DeadlineExceeded", 0), stopped("", 0), stopped("Evicted", 1)] {
        collect(FINISHED_PODS).plan([pod]).is("x=NotDue").field("x", "dueAt", "2026-03-01T12:59:00Z");
    }
    collect(FINISHED_PODS).plan([stopped("", 1)]).is("x=TTLAfterFinished");
}

fn backup(name: &str) -> Object {
    object("Backup.example.org", name).status(json!({"phase": "Done"}))
}

fn with_backups(policy: Policy, finished_at: &str) -> Policy {
    policy.lifecycle(&format!(
        "kind: Backup.example.org, succeeded: {{where: object.status.phase == 'Done'}}, finishedAt: {finished_at}"
    ))
}

#[test]
fn finished_at_takes_the_first_source_that_is_present() {
    let policy =
        with_backups(collect(BACKUPS), "[status.end, 'condition:Done', 'annotation:end', 'label:end', creation]");
    let labelled = backup("x").label("end", "2026-02-04");
    let annotated = labelled.clone().annotation("end", "2026-02-03T00:00:00Z");
    let with_condition = |status| annotated.clone().with("status.conditions", json!([condition("Done", status, "1d")]));
    for (backup, due) in [
        (with_condition("True").with("status.end", json!("2026-02-01T00:00:00Z")), "2026-02-01T01:00:00Z"),
        (with_condition("True"), "2026-02-28T13:00:00Z"),
        (with_condition("False"), "2026-02-03T01:00:00Z"),
        (labelled.clone(), "2026-02-04T01:00:00Z"),
        (backup("x").created("2h"), "2026-03-01T11:00:00Z"),
        (labelled.created("2h"), "2026-03-01T11:00:00Z"),
    ] {
        policy.plan([backup]).field("x", "dueAt", due);
    }
    policy
        .plan([backup("x").annotation("end", "yesterday")])
        .is("x=Undetermined")
        .mentions("warnings", "annotation:end");
}

#[test]
fn a_misspelt_time_source_is_refused() {
    let policy = with_backups(collect(BACKUPS), "'conditon:Done'");
    policy.saved().run("validate -p policy.yaml").exits(2).says(&["condition:TYPE"]);
}

#[test]
fn a_success_does_not_count_from_its_submission() {
    let status = json!({"applicationState": {"state": "COMPLETED"}, "lastSubmissionAttemptTime": ago("31d")});
    by_default([object("SparkApplication.sparkoperator.k8s.io", "long").status(status)]).is("long=Undetermined");
}

#[test]
fn a_failed_submission_ended_at_its_last_attempt() {
    let failed = |name, when| {
        object("SparkApplication.sparkoperator.k8s.io", name).status(json!({
            "applicationState": {"state": "FAILED"}, "terminationTime": null, "lastSubmissionAttemptTime": ago(when),
        }))
    };
    by_default([failed("old", "31d"), failed("recent", "29d")]).is("old=TTLAfterFinished recent=NotDue");
}

#[test]
fn only_what_counts_from_a_missing_finish_time_is_held_for_lack_of_it() {
    let plan = |policy| with_backups(policy, "status.end").plan([backup("x")]);
    let by_age = every("Backup.example.org", "");
    plan(collect(BACKUPS)).is("x=Undetermined").mentions("warnings", "does not record when");
    plan(collect(&by_age)).is("x=TTLAfterCreation");
    plan(collect("match: {kinds: [Backup.example.org]}, ttlAfterFinished: never")).is("x=NotDue");
    plan(collect("match: {kinds: [Backup.example.org]}, ttlAfterFinished: {failed: 1h}")).is("x=NoRule");
    plan(collect(&by_age).collect("later", BACKUPS)).is("x=Undetermined");
    plan(collect(&by_age).collect("lower", &format!("{BACKUPS}, priority: -1"))).is("x=TTLAfterCreation");
    plan(collect(&by_age).collect("crowd", "match: {kinds: [Backup.example.org]}, threshold: {max: 9}")).deletes("x");
    plan(collect(&by_age).preserve("recent", "match: {kinds: [Backup.example.org]}, for: 1d")).is("x=Undetermined");
}

#[test]
fn a_run_with_no_finish_time_holds_neither_its_pods_nor_its_owner() {
    let owner = job("owner").succeeded("2h");
    let untimed = backup("untimed").owned_by(&owner);
    let objects = [pod("below").succeeded("2h").owned_by(&untimed), untimed, owner];
    let plan = |rule| with_backups(collect(rule), "status.end").plan(objects.clone());
    plan(FINISHED_PODS).is("below=TTLAfterFinished");
    plan("match: {kinds: [Job]}, ttlAfterFinished: 1h").deletes("owner untimed below");
    plan("match: {kinds: [Pod]}, ttlAfterOwnerFinished: 1h, owners: [{kinds: [Backup.example.org]}]")
        .is("below=Undetermined");
}
