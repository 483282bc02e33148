//! What a run tells those who watch it: a metrics file, Events and the termination message.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use testbed::{
    ControlPlane, Invocation, Manifest, Port, Scratch, Status, TestNamespace, User, ago, job, map, now, pod, set,
};

use crate::kube_gc;

const LAST_SUCCESS: &str = "kube_gc_last_success_timestamp_seconds";

const SPEC: &str = "
    collect:
      - {name: pods, match: {kinds: [Pod]}, ttlAfterFinished: 1d}
      - {name: jobs, match: {kinds: [Job]}, ttlAfterFinished: 1d}
      - {name: cap, match: {kinds: [Pod]}, threshold: {max: 10}}";

const KEPT: [&str; 3] = ["Pod/busy", "Pod/marked", "Pod/recent"];

/// Three pods and a Job are due; `KEPT` stays.
fn littered(stem: &str) -> TestNamespace<'static> {
    let namespace = ControlPlane::shared().namespace(stem);
    let due = |run: Value| run.succeeded(ago("2d"));
    namespace.seed([pod("a"), pod("b"), pod("c"), job("d")].map(due));
    namespace.seed([
        due(pod("marked").annotation("kube-gc/keep", "true")),
        pod("recent").succeeded(ago("1h")),
        pod("busy").running(),
    ]);
    namespace
}

fn run(namespace: &TestNamespace, flags: &str) -> Invocation {
    kube_gc("run").words(flags).spec(SPEC).inside(namespace)
}

/// It may read everything, and do these to pods and Jobs.
fn account(namespace: &TestNamespace, verbs: &[&str]) -> User {
    let plane = namespace.plane;
    let scope = Some(namespace.name.as_str());
    let user = plane.service_account(&namespace.name, "kube-gc");
    plane.grant(&user, scope, &["get", "list", "watch"], &["*.*"]);
    plane.grant(&user, scope, verbs, &["pods", "jobs.batch"]);
    user
}

/// Each series, as it is written, and its value.
fn read_metrics(file: &Path) -> BTreeMap<String, String> {
    let text = fs::read_to_string(file).unwrap();
    let samples = text.lines().filter(|line| !line.starts_with('#'));
    map(samples.map(|line| line.rsplit_once(' ').unwrap()))
}

fn metrics_of(invocation: Invocation, code: i32) -> BTreeMap<String, String> {
    let folder = Scratch::new();
    let file = folder.join("kube-gc.prom");
    invocation.arg("--metrics-file").arg(&file).exits(code);
    read_metrics(&file)
}

fn deleted(metrics: &BTreeMap<String, String>) -> u32 {
    let series = metrics.iter();
    let series = series.filter(|(name, _)| name.starts_with("kube_gc_deleted_objects"));
    series.map(|(_, count)| count.parse::<u32>().unwrap()).sum()
}

fn events(namespace: &TestNamespace) -> Vec<Value> {
    namespace.plane.list("Event", Some(&namespace.name))
}

#[test]
fn the_metrics_file_counts_what_went_and_what_stayed() {
    let namespace = littered("metrics");
    let started = now().as_second() as f64;
    let mut metrics = metrics_of(run(&namespace, "--yes"), 0);

    let mut take = |name: &str| metrics.remove(name).unwrap().parse::<f64>().unwrap();
    let last_run = take("kube_gc_last_run_timestamp_seconds");
    assert!(last_run >= started);
    assert_eq!(take(LAST_SUCCESS), last_run);
    assert_eq!(take("kube_gc_last_counts_timestamp_seconds"), last_run);
    assert_eq!(take(&format!(r#"kube_gc_namespace_deleted_objects{{object_namespace="{}"}}"#, namespace.name)), 4.0);
    assert!(take("kube_gc_run_duration_seconds") > 0.0);
    assert!(take("kube_gc_scanned_objects") >= 7.0);
    let expected = map([
        ("kube_gc_exit_code", "0"),
        ("kube_gc_dry_run", "0"),
        (r#"kube_gc_deleted_objects{rule="test/pods",kind="Pod"}"#, "3"),
        (r#"kube_gc_deleted_objects{rule="test/jobs",kind="Job"}"#, "1"),
        (r#"kube_gc_deleted_objects{rule="test/cap",kind="Pod"}"#, "0"),
        (r#"kube_gc_would_delete_objects{rule="test/pods",kind="Pod"}"#, "0"),
        (r#"kube_gc_would_delete_objects{rule="test/jobs",kind="Job"}"#, "0"),
        (r#"kube_gc_would_delete_objects{rule="test/cap",kind="Pod"}"#, "0"),
        (r#"kube_gc_kept_objects{reason="Undetermined"}"#, "0"),
        (r#"kube_gc_kept_objects{reason="MarkedKeep"}"#, "1"),
        (r#"kube_gc_kept_objects{reason="NotDue"}"#, "1"),
        (r#"kube_gc_kept_objects{reason="NotFinished"}"#, "1"),
        ("kube_gc_failed_objects", "0"),
        ("kube_gc_deferred_objects", "0"),
        ("kube_gc_changed_objects", "0"),
        ("kube_gc_unreadable_kinds", "0"),
        ("kube_gc_failed_stamps", "0"),
        ("kube_gc_paused", "0"),
        ("kube_gc_undelivered_messages", "0"),
        (r#"kube_gc_rule_matched_objects{rule="test/pods"}"#, "6"),
        (r#"kube_gc_rule_matched_objects{rule="test/jobs"}"#, "1"),
        (r#"kube_gc_rule_matched_objects{rule="test/cap"}"#, "6"),
        (r#"kube_gc_threshold_objects{rule="test/cap"}"#, "2"),
        (r#"kube_gc_threshold_max{rule="test/cap"}"#, "10"),
        (r#"kube_gc_namespace_deleted_objects{object_namespace="(other)"}"#, "0"),
        (r#"kube_gc_namespace_on_notice_objects{object_namespace="(other)"}"#, "0"),
        (r#"kube_gc_namespace_stuck_objects{object_namespace="(other)",cause="failed"}"#, "0"),
        (r#"kube_gc_namespace_stuck_objects{object_namespace="(other)",cause="terminating"}"#, "0"),
        (r#"kube_gc_namespace_stuck_objects{object_namespace="(other)",cause="unreadable-mark"}"#, "0"),
        (r#"kube_gc_namespace_stuck_objects{object_namespace="(other)",cause="undetermined"}"#, "0"),
        (r#"kube_gc_freed_cpu_cores{object_namespace="(other)"}"#, "0"),
        (r#"kube_gc_freed_memory_bytes{object_namespace="(other)"}"#, "0"),
        (r#"kube_gc_freed_gpus{object_namespace="(other)"}"#, "0"),
        (r#"kube_gc_freed_storage_bytes{object_namespace="(other)"}"#, "0"),
    ]);
    assert_eq!(metrics, expected);
}

#[test]
fn a_metric_names_only_the_namespaces_with_the_largest_values_and_sums_up_the_rest() {
    let [large, small, smaller] = ["large", "small", "smaller"].map(littered);
    large.seed([pod("one-more").succeeded(ago("2d"))]);
    smaller.plane.delete(&smaller.get("Pod/a"));
    let all = run(&small, "--yes --metrics-namespaces 1").args(["-n", &large.name, "-n", &smaller.name]);

    let mut metrics = metrics_of(all, 0);
    metrics.retain(|series, _| series.starts_with("kube_gc_namespace_deleted_objects"));
    let series = |name: &str| format!(r#"kube_gc_namespace_deleted_objects{{object_namespace="{name}"}}"#);
    assert_eq!(metrics, map([(series(&large.name), "5"), (series("(other)"), "7")]));
}

#[test]
fn deferred_deletes_are_not_counted_as_done() {
    let namespace = littered("deferred");
    let metrics = metrics_of(run(&namespace, "--yes --max-deletions 1"), 0);
    assert_eq!(metrics["kube_gc_deferred_objects"], "3");
    assert_eq!(deleted(&metrics), 1);
}

#[test]
fn an_object_that_is_marked_after_the_plan_is_counted_as_changed() {
    let namespace = littered("changed");
    let folder = Scratch::new();
    let file = folder.join("kube-gc.prom");
    let mut terminal = run(&namespace, "--metrics-file").arg(&file).on_terminal();
    terminal.wait_for("[y/N]");
    namespace.plane.patch(&namespace.get("Pod/a"), json!({}).label("kube-gc/keep", "true"));
    terminal.type_in("yes\n");
    terminal.wait().exited(0);

    let metrics = read_metrics(&file);
    assert_eq!(metrics["kube_gc_changed_objects"], "1");
    assert_eq!(deleted(&metrics), 3);
}

#[test]
fn a_dry_run_counts_what_it_would_delete_but_no_deletion_and_writes_no_event() {
    let namespace = littered("dry");
    let metrics = metrics_of(run(&namespace, "--dry-run --events"), 0);
    assert_eq!(metrics["kube_gc_dry_run"], "1");
    assert_eq!(metrics[r#"kube_gc_would_delete_objects{rule="test/pods",kind="Pod"}"#], "3");
    assert_eq!(metrics[r#"kube_gc_would_delete_objects{rule="test/jobs",kind="Job"}"#], "1");
    assert_eq!(deleted(&metrics), 0);
    assert_eq!(events(&namespace), [] as [Value; 0]);
}

/// Or the alert would stay quiet exactly when nothing can be deleted.
#[test]
fn the_threshold_metric_counts_pods_whose_delete_failed() {
    let namespace = littered("still-there");
    let reader = namespace.plane.kubeconfig_for(&account(&namespace, &["get"]));
    let metrics = metrics_of(run(&namespace, "--yes").kubeconfig(reader), 1);
    assert_eq!(metrics[r#"kube_gc_threshold_objects{rule="test/cap"}"#], "5");
}

#[test]
fn a_failed_run_keeps_the_last_success_of_the_file_before() {
    let namespace = littered("failed");
    let folder = Scratch::new();
    let file = folder.write("kube-gc.prom", format!("{LAST_SUCCESS} 1700000000\n"));
    let reader = namespace.plane.kubeconfig_for(&account(&namespace, &["get"]));

    let failing = run(&namespace, "--yes --metrics-file").arg(&file);
    failing.kubeconfig(reader).exits(1);

    let metrics = read_metrics(&file);
    assert_eq!(metrics[LAST_SUCCESS], "1700000000");
    assert_eq!(metrics["kube_gc_exit_code"], "1");
    assert_eq!(metrics["kube_gc_failed_objects"], "4");
    let stuck = format!(r#"kube_gc_namespace_stuck_objects{{object_namespace="{}",cause="failed"}}"#, namespace.name);
    assert_eq!(metrics[&stuck], "4");
    assert_eq!(deleted(&metrics), 0);
}

#[test]
fn a_run_that_is_refused_or_cannot_log_in_still_writes_its_exit_code() {
    let namespace = littered("refused");
    let mut stranger = namespace.plane.user("alice");
    stranger.token = "wrong".to_owned();
    let stranger = namespace.plane.kubeconfig_for(&stranger);
    for (invocation, code) in
        [(run(&namespace, "--yes --abort-above 1"), 4), (run(&namespace, "--yes").kubeconfig(stranger), 3)]
    {
        let metrics = metrics_of(invocation, code);
        assert_eq!(metrics["kube_gc_exit_code"], code.to_string());
        assert_eq!(metrics.get(LAST_SUCCESS), None);
    }
}

#[test]
fn there_is_one_event_for_each_namespace_and_rule() {
    let both = littered("events");
    let jobless = littered("events");
    jobless.plane.delete(&jobless.get("Job/d"));

    let two_namespaces = run(&both, "--yes --events").args(["-n", &jobless.name]);
    two_namespaces.succeeds();

    for (namespace, expected) in [(&both, vec!["test/jobs", "test/pods"]), (&jobless, vec!["test/pods"])] {
        let mut rules = Vec::new();
        for event in events(namespace) {
            assert_eq!(event["reason"], "GarbageCollected");
            assert_eq!(event["involvedObject"]["kind"], "Namespace");
            assert_eq!(event["involvedObject"]["name"], namespace.name);
            let message = event["message"].as_str().unwrap();
            let mut counts = [("test/jobs", '1'), ("test/pods", '3')].into_iter();
            let (rule, count) = counts.find(|(rule, _)| message.contains(rule)).unwrap();
            assert!(message.contains(count), "{message}");
            rules.push(rule);
        }
        rules.sort();
        assert_eq!(rules, expected);
    }
}

#[test]
fn there_are_no_events_unless_asked_for() {
    let namespace = littered("quiet");
    run(&namespace, "--yes").succeeds();
    assert_eq!(namespace.contents(), set(KEPT));
    assert_eq!(events(&namespace), [] as [Value; 0]);
}

#[test]
fn the_termination_message_is_the_totals_line() {
    let namespace = littered("termination");
    let folder = Scratch::new();
    let file = folder.write("termination-log", "");
    let outcome = run(&namespace, "--yes --termination-log").arg(&file);
    let report = outcome.succeeds().stdout;
    let message = fs::read_to_string(file).unwrap();
    assert_eq!(Some(message.trim_end()), report.lines().last());
    assert!(message.contains('4'), "{message}");
}

#[test]
fn every_failure_to_report_is_only_a_warning() {
    let namespace = littered("unheard");
    let folder = Scratch::new();
    let closed = Port::reserve();
    let without_events = account(&namespace, &["delete"]);
    let not_a_folder = folder.write("file", "");

    let outcome = run(&namespace, "--yes -o json --events")
        .arg(format!("--pushgateway=http://127.0.0.1:{closed}"))
        .arg("--metrics-file")
        .arg(not_a_folder.join("kube-gc.prom"))
        .arg("--termination-log")
        .arg(not_a_folder.join("termination-log"))
        .kubeconfig(namespace.plane.kubeconfig_for(&without_events))
        .succeeds();

    let deleted = ["Job/d", "Pod/a", "Pod/b", "Pod/c"].map(|id| (id, "deleted"));
    assert_eq!(outcome.report().within(&namespace).results(), map(deleted));
    assert_eq!(namespace.contents(), set(KEPT));
    let warnings = outcome.stderr.lines().filter(|line| line.starts_with("warning:"));
    let warnings = warnings.collect::<String>().to_lowercase();
    for subject in ["pushgateway", "kube-gc.prom", "termination-log", "event"] {
        assert!(warnings.contains(subject), "{subject}: {}", outcome.stderr);
    }
}
