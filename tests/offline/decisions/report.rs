use serde_json::json;

use super::FINISHED_PODS;
use crate::harness::*;

fn mixed() -> Vec<Object> {
    vec![
        pod("c").succeeded("2h"),
        pod("b").succeeded("1m"),
        pod("a").succeeded("2h").marked_keep(),
        pod("d").failed("2h").within("alpha"),
        job("unmatched"),
    ]
}

#[test]
fn the_report_counts_by_rule_and_lists_matched_objects_in_order() {
    let plan = collect(FINISHED_PODS).plan(mixed());
    let report = &plan.0;
    assert_eq!(
        [&report["apiVersion"], &report["kind"], &report["mode"], &report["at"]],
        ["kube-gc/v1", "Report", "plan", NOW]
    );
    assert_eq!(report["summary"], json!({"scanned": 5, "delete": 2, "keep": 2}));
    let rule = &report["rules"][0];
    assert_eq!(
        json!([rule["name"], rule["matched"], rule["delete"], rule["keep"]]),
        json!(["p/r", 4, 2, {"MarkedKeep": 1, "NotDue": 1}])
    );
    let names: Vec<_> = plan.list("objects").iter().map(|object| &object["name"]).collect();
    assert_eq!(names, ["d", "a", "b", "c"]);
    assert_eq!(report["warnings"], json!([]));
}

#[test]
fn an_object_is_reported_with_its_whole_identity() {
    let plan = collect("match: {kinds: [Job]}, ttlAfterFinished: 1h").plan([job("a").succeeded("2h")]);
    plan.field("a", "apiVersion", "batch/v1").field("a", "kind", "Job").field("a", "namespace", "ns").field(
        "a",
        "uid",
        "uid-Job-a",
    );
    assert_eq!(plan.list("objects")[0].get("result"), None);
}

#[test]
fn the_report_lists_the_kinds_that_the_cascade_check_read() {
    let plan = collect("match: {kinds: [Job]}, ttlAfterFinished: 1h").plan([job("a").succeeded("2h")]);
    for kind in ["Pod", "Job.batch", "PersistentVolumeClaim"] {
        assert!(plan.list("kindsRead").contains(&json!(kind)), "{}", plan.0);
    }
}

#[test]
fn the_same_input_in_any_order_gives_the_same_bytes() {
    let jobs = policy("q").collect("jobs", "match: {kinds: [Job]}, threshold: {max: 1}");
    let saved = |objects| collect(FINISHED_PODS).saved().file("jobs.yaml", jobs.yaml()).cluster(objects);
    let forwards = saved(mixed());
    let backwards = saved(mixed().into_iter().rev().collect());
    for format in ["text", "text --all", "json", "yaml", "markdown"] {
        let first = forwards.on_cluster(&format!("plan -o {format} -p policy.yaml -p jobs.yaml")).exits(0);
        let second = backwards.on_cluster(&format!("plan -o {format} -p jobs.yaml -p policy.yaml")).exits(0);
        assert_eq!(first.stdout, second.stdout);
    }
}

#[test]
fn a_rule_that_matches_nothing_gets_a_notice() {
    collect(FINISHED_PODS)
        .collect("typo", "match: {kinds: [Pod], selector: app=tensorflow-job}, ttlAfterFinished: 1h")
        .preserve("idle", "match: {kinds: [Pod], selector: nobody}")
        .plan(mixed())
        .notices("p/typo=NoMatch p/idle=NoMatch");
}

#[test]
fn a_rule_whose_due_objects_are_all_vetoed_gets_a_notice_that_names_the_guard() {
    collect(FINISHED_PODS)
        .plan([pod("a").succeeded("2h").marked_keep(), pod("b").succeeded("1m")])
        .notices("p/r=AllHeld")
        .mentions("notices", "MarkedKeep");
}

#[test]
fn a_rule_whose_due_objects_are_all_overridden_gets_a_notice_that_names_priority() {
    collect(FINISHED_PODS)
        .collect("long", "match: {kinds: [Pod]}, ttlAfterFinished: 7d")
        .plan([pod("a").succeeded("2h")])
        .notices("p/r=Overridden")
        .mentions("notices", "priority")
        .mentions("notices", "p/long");
}

#[test]
fn a_rule_that_is_only_waiting_gets_no_notice() {
    collect(FINISHED_PODS).plan([pod("a").succeeded("1m")]).notices("");
}

#[test]
fn a_secrets_data_is_in_no_report_or_log() {
    let secret = object("Secret", "s")
        .with("data", json!({"k": "hunter2"}))
        .annotation("kubectl.kubernetes.io/last-applied-configuration", "hunter2");
    let rule = "match: {kinds: [Secret], where: 'object.metadata.annotations[\"kubectl.kubernetes.io/last-applied-configuration\"] + 1 == 2'}, ttlAfterCreation: 1h";
    let workspace = collect(rule).saved().cluster([secret]);
    for command in ["plan --all", "plan -o json", "plan -o markdown", "why secret/s -n ns"] {
        workspace
            .on_cluster(&format!("-v {command} -p policy.yaml"))
            .exits(0)
            .says(&["Undetermined"])
            .never_says(&["hunter2"]);
    }
}
