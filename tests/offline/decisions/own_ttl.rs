//! `deferToOwnTTL`. Objects are created 100 days before `NOW`, which is 2026-03-01T12:00:00Z.

use serde_json::{Value, json};

use super::{FINISHED_PODS, every};
use crate::harness::*;

const DAY: u64 = 86_400;

fn deferring(kinds: &str) -> Policy {
    collect(&format!("match: {{kinds: [{kinds}]}}, ttlAfterFinished: 1h, deferToOwnTTL: true"))
}

fn job_asking(seconds: Value) -> Object {
    job("x").succeeded("1d").spec(json!({"ttlSecondsAfterFinished": seconds}))
}

fn by_default(objects: impl IntoIterator<Item = Object>) -> Plan {
    Workspace::new().cluster(objects).plan("-p builtin:default")
}

#[test]
fn a_longer_ttl_of_its_own_puts_the_rule_off_and_a_shorter_one_does_not_bring_it_forward() {
    deferring("Job")
        .plan([job_asking(json!(30 * DAY))])
        .is("x=NotDue")
        .field("x", "dueAt", "2026-03-30T12:00:00Z")
        .mentions("objects", "its spec.ttlSecondsAfterFinished asks to keep it longer");
    deferring("Job").plan([job_asking(json!(DAY))]).is("x=TTLAfterFinished");
    deferring("Job").plan([job_asking(json!(0)).succeeded("1m")]).is("x=NotDue");
    collect("match: {kinds: [Job]}, ttlAfterFinished: 1h").plan([job_asking(json!(30 * DAY))]).is("x=TTLAfterFinished");
}

#[test]
fn each_controllers_field_counts_from_the_finish() {
    let ended = |kind, how| object(kind, "x").status(json!({"conditions": [condition(how, "True", "1d")]}));
    let workflow = |phase: &str| {
        object("Workflow.argoproj.io", "x")
            .label("workflows.argoproj.io/completed", "true")
            .label("workflows.argoproj.io/phase", phase)
            .status(json!({"phase": phase, "finishedAt": ago("1d")}))
    };
    let strategy = |success: u64, failure: u64, completion: u64| {
        json!({"ttlStrategy": {
            "secondsAfterSuccess": success * DAY, "secondsAfterFailure": failure * DAY,
            "secondsAfterCompletion": completion * DAY,
        }})
    };
    let spark = json!({"applicationState": {"state": "COMPLETED"}, "terminationTime": ago("1d")});
    let apache = json!({"currentState": {"currentStateSummary": "ResourceReleased", "lastTransitionTime": ago("1d")}});
    for run in [
        object("SparkApplication.sparkoperator.k8s.io", "x").status(spark).spec(json!({"timeToLiveSeconds": 3 * DAY})),
        object("SparkApplication.spark.apache.org", "x")
            .status(apache.clone())
            .spec(json!({"applicationTolerations": {"ttlAfterStopMillis": 3000 * DAY}})),
        object("SparkApplication.spark.apache.org", "x")
            .status(apache)
            .spec(json!({"applicationTolerations": {"resourceRetainDurationMillis": 3000 * DAY}})),
        ended("PyTorchJob.kubeflow.org", "Succeeded").spec(json!({"runPolicy": {"ttlSecondsAfterFinished": 3 * DAY}})),
        ended("JobSet.jobset.x-k8s.io", "Completed").spec(json!({"ttlSecondsAfterFinished": 3 * DAY})),
        workflow("Succeeded").spec(strategy(3, 9, 9)),
        workflow("Failed").spec(strategy(9, 3, 9)),
        workflow("Error").spec(strategy(9, 9, 3)),
        workflow("Failed").spec(json!({"ttlStrategy": {"secondsAfterCompletion": 3 * DAY}})),
        workflow("Succeeded").with("status.storedWorkflowTemplateSpec", strategy(3, 9, 9)),
    ] {
        let group = run.json["apiVersion"].as_str().unwrap().trim_end_matches("/v1");
        let policy = deferring(&format!("{}.{group}", run.json["kind"].as_str().unwrap()));
        policy.plan([run]).is("x=NotDue").field("x", "dueAt", "2026-03-03T12:00:00Z");
    }
}

#[test]
fn each_cleaners_mark_means_what_it_means_to_that_cleaner() {
    const KYVERNO: &str = "cleanup.kyverno.io/ttl";
    const TWIN: &str = "k8s-ttl-controller.twin.sh/ttl";
    let x = || object("ConfigMap", "x").created("2h");
    let refreshed = x().annotation("k8s-ttl-controller.twin.sh/refreshed-at", NOW);
    let policy = collect(&every("ConfigMap", "deferToOwnTTL: true"));
    for (marked, due) in [
        (x().annotation("janitor/ttl", "1w"), "2026-03-08T10:00:00Z"),
        (x().annotation("janitor/expires", "2026-04-01"), "2026-04-01T00:00:00Z"),
        (x().annotation("janitor/expires", "2026-04-01T08:30"), "2026-04-01T08:30:00Z"),
        (x().label(KYVERNO, "1d12h"), "2026-03-02T22:00:00Z"),
        (x().label(KYVERNO, "121M"), "2026-03-01T12:01:00Z"),
        (x().label(KYVERNO, "2026-04-01T151438Z"), "2026-04-01T15:14:38Z"),
        (x().annotation(TWIN, "2.5h"), "2026-03-01T12:30:00Z"),
        (refreshed.annotation(TWIN, "1h"), "2026-03-01T13:00:00Z"),
        (x().annotation(TWIN, "3h").annotation("janitor/ttl", "4h"), "2026-03-01T14:00:00Z"),
    ] {
        policy.plan([marked]).is("x=NotDue").field("x", "dueAt", due);
    }
    for (marked, verdict) in [
        (x().annotation("janitor/ttl", "0s"), "x=NotDue"),
        (x().annotation("janitor/ttl", "forever"), "x=MarkedKeep"),
        (x().annotation("janitor/ttl", "90m"), "x=TTLAfterCreation"),
        (x().label(KYVERNO, "0s"), "x=TTLAfterCreation"),
        (x().annotation(KYVERNO, "9d"), "x=TTLAfterCreation"),
        (x().annotation("janitor/ttl", "1h30m"), "x=Undetermined"),
        (x().label(KYVERNO, "soon"), "x=Undetermined"),
        (x().annotation(TWIN, "1y"), "x=Undetermined"),
        (x().annotation(TWIN, "1h").annotation("k8s-ttl-controller.twin.sh/refreshed-at", "today"), "x=Undetermined"),
    ] {
        policy.plan([marked]).is(verdict);
    }
}

#[test]
fn a_field_that_is_no_number_holds_and_a_negative_one_asks_for_nothing() {
    deferring("Job").plan([job_asking(json!("30d"))]).is("x=Undetermined").mentions("warnings", "is unreadable");
    deferring("Job").plan([job_asking(json!(-1))]).is("x=TTLAfterFinished");
}

#[test]
fn a_run_at_any_height_above_puts_a_pod_off() {
    let top = job("top").succeeded("1d").annotation("janitor/ttl", "forever");
    let middle = job("middle").succeeded("1d").owned_by(&top);
    deferring("Pod")
        .plan([pod("leaf").succeeded("1d").owned_by(&middle), middle, top])
        .is("leaf=NotDue")
        .mentions("objects", "the janitor/ttl of Job/top");
}

#[test]
fn the_ttl_of_an_unfinished_run_has_not_begun() {
    let busy = job("busy").spec(json!({"ttlSecondsAfterFinished": 60}));
    let objects = [pod("x").succeeded("1d").owned_by(&busy), busy];
    deferring("Pod").plan(objects.clone()).is("x=ActiveOwner");
    collect(&format!("{FINISHED_PODS}, deferToOwnTTL: true, ignoreGuards: [ActiveOwner]")).plan(objects).is("x=NotDue");
}

#[test]
fn a_threshold_overrides_it_and_cannot_have_it() {
    let threshold = "match: {kinds: [Pod]}, threshold: {max: 0}";
    let marked = pod("x").succeeded("1d").annotation("janitor/ttl", "900d");
    deferring("Pod").collect("crowd", threshold).plan([marked]).is("x=OverThreshold");
    let both = collect(&format!("{threshold}, deferToOwnTTL: true"));
    both.saved().run("validate -p policy.yaml").exits(2).says(&["deferToOwnTTL is only for timers"]);
}

#[test]
fn the_default_set_defers_for_jobs_hooks_applications_training_jobs_drivers_and_pods() {
    let spark = json!({"applicationState": {"state": "COMPLETED"}, "terminationTime": ago("40d")});
    let objects = [
        job("job").succeeded("40d"),
        job("hook").succeeded("40d").annotation("helm.sh/hook", "test"),
        object("SparkApplication.sparkoperator.k8s.io", "application").status(spark),
        object("TFJob.kubeflow.org", "training").status(json!({"conditions": [condition("Succeeded", "True", "40d")]})),
        pod("driver").succeeded("40d").label("spark-role", "driver"),
        pod("pod").succeeded("40d"),
    ];
    by_default(objects.clone()).deletes("job hook application training driver pod");
    by_default(objects.map(|object| object.annotation("janitor/ttl", "200d")))
        .is("job=NotDue hook=NotDue application=NotDue training=NotDue driver=NotDue pod=NotDue");
}

#[test]
fn an_application_that_asks_apaches_operator_to_retain_its_resources_keeps_its_drivers_too() {
    let plan = |tolerations: Value| {
        let state =
            json!({"currentStateSummary": "TerminatedWithoutReleaseResources", "lastTransitionTime": ago("1d")});
        let application = object("SparkApplication.spark.apache.org", "app").status(json!({"currentState": state}));
        let driver = pod("driver").label("spark-role", "driver").label("spark.operator/spark-app-name", "app");
        let driver = driver.succeeded("1d").owned_by(&application);
        let conf = object("ConfigMap", "conf").owned_by(&driver);
        by_default([application.spec(json!({"applicationTolerations": tolerations})), driver, conf])
    };
    plan(json!({})).deletes("conf");
    plan(json!({"resourceRetainDurationMillis": 3000 * DAY})).deletes("").field(
        "conf",
        "dueAt",
        "2026-03-03T12:00:00Z",
    );
}

#[test]
fn the_policy_for_argo_defers_to_a_workflows_ttl_strategy() {
    let workflow = |name, seconds: u64| {
        object("Workflow.argoproj.io", name)
            .label("workflows.argoproj.io/completed", "true")
            .status(json!({"phase": "Succeeded", "finishedAt": ago("8d")}))
            .spec(json!({"ttlStrategy": {"secondsAfterCompletion": seconds}}))
    };
    Workspace::new()
        .cluster([workflow("longer", 90 * DAY), workflow("shorter", DAY)])
        .plan("-p builtin:argo-workflows")
        .is("longer=NotDue shorter=TTLAfterFinished");
}
