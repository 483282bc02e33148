//! With a TTL of 1000 days nothing is due, and `dueAt` shows which finish time was taken.

use serde_json::{Value, json};

use crate::harness::*;

#[track_caller]
fn finished(object: Object, when: &str) {
    let finish: jiff::Timestamp = ago(when).parse().unwrap();
    let due = finish + jiff::SignedDuration::from_hours(24_000);
    collect("match: {kinds: [Pod, Job]}, ttlAfterFinished: 1000d").plan([object]).is("a=NotDue").field(
        "a",
        "dueAt",
        &due.to_string(),
    );
}

fn failed_pod(status: Value) -> Object {
    pod("a").status(status).with("status.phase", json!("Failed"))
}

#[test]
fn a_pod_finished_when_its_last_container_did() {
    let status = json!({
        "containerStatuses": [ended("x", 0, "5h"), ended("y", 1, "3h")],
        "conditions": [condition("Ready", "False", "1h")],
    });
    finished(failed_pod(status), "3h");
}

#[test]
fn a_native_sidecar_counts_and_an_ephemeral_container_does_not() {
    let status = json!({
        "containerStatuses": [ended("main", 1, "5h")],
        "initContainerStatuses": [ended("sidecar", 0, "4h")],
        "ephemeralContainerStatuses": [ended("debug", 0, "1h")],
    });
    finished(failed_pod(status), "4h");
}

#[test]
fn a_container_that_never_started_needs_no_time() {
    let status = json!({
        "initContainerStatuses": [ended("init", 1, "5h")],
        "containerStatuses": [{"name": "main", "state": {"waiting": {"reason": "PodInitializing"}}}],
        "conditions": [condition("Ready", "False", "1h")],
    });
    finished(failed_pod(status), "5h");
}

#[test]
fn a_pod_with_no_statuses_takes_the_latest_of_its_other_times() {
    finished(failed_pod(json!({})), "100d");
    finished(failed_pod(json!({"startTime": ago("9h")})), "9h");
    let conditions = [condition("DisruptionTarget", "True", "2h"), condition("Ready", "False", "4h")];
    finished(failed_pod(json!({"startTime": ago("9h"), "conditions": conditions})), "2h");
}

#[test]
fn only_a_write_to_the_status_counts_among_managed_fields() {
    let fields = json!([
        {"manager": "kubelet", "subresource": "status", "time": ago("3h")},
        {"manager": "kubectl-label", "time": ago("1h")},
    ]);
    finished(failed_pod(json!({"startTime": ago("9h")})).with("metadata.managedFields", fields), "3h");
}

#[test]
fn one_container_with_no_usable_time_brings_in_the_other_clocks() {
    let lost = |time| json!({"name": "lost", "state": {"terminated": {"exitCode": 137, "reason": "ContainerStatusUnknown", "finishedAt": time}}});
    for container in [lost(json!(null)), lost(json!("1970-01-01T00:00:00Z")), running("lost")] {
        let status = json!({
            "containerStatuses": [ended("main", 0, "50d"), container],
            "conditions": [condition("Ready", "False", "2h")],
        });
        finished(failed_pod(status), "2h");
    }
}

#[test]
fn nothing_finishes_before_it_was_created() {
    finished(pod("a").created("1h").succeeded("50d"), "1h");
    finished(job("a").created("1h").failed("50d"), "1h");
}

#[test]
fn a_job_finished_when_its_final_condition_came_true() {
    for last in ["Complete", "Failed"] {
        let conditions = [
            condition("FailureTarget", "True", "5h"),
            condition(last, "True", "3h"),
            condition("Suspended", "False", "1h"),
        ];
        finished(job("a").status(json!({"conditions": conditions})), "3h");
    }
}

#[test]
fn a_job_with_only_other_conditions_has_not_finished() {
    let with =
        |name, kind, status| job(name).status(json!({"succeeded": 1, "conditions": [condition(kind, status, "9d")]}));
    let jobs = [
        with("a", "SuccessCriteriaMet", "True"),
        with("b", "FailureTarget", "True"),
        with("c", "Suspended", "True"),
        with("d", "Complete", "False"),
    ];
    collect("match: {kinds: [Job]}, ttlAfterFinished: 0s")
        .plan(jobs)
        .is("a=NotFinished b=NotFinished c=NotFinished d=NotFinished");
}

#[test]
fn only_the_phase_says_that_a_pod_has_finished() {
    let in_phase = |phase| pod(phase).succeeded("9d").with("status.phase", json!(phase));
    let pods = [in_phase("Running"), in_phase("Pending"), in_phase("Unknown"), object("Pod", "no-status")];
    collect(super::FINISHED_PODS)
        .plan(pods)
        .is("Running=NotFinished Pending=NotFinished Unknown=NotFinished no-status=NotFinished")
        .warns("");
}
