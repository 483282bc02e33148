//! Each deletion leaves one line on stderr, with its rule and reason.

use serde_json::Value;
use testbed::*;

use crate::kube_gc;

/// Sweeps a finished application, and returns `[object, rule, reason, result]` of what must go.
fn sweep(flags: &str) -> (Outcome, [[String; 4]; 4]) {
    let ns = ControlPlane::shared().namespace("log");
    ns.seed(spark_application("etl", |pod| pod.succeeded(ago("2h"))));
    let applied = "kubectl.kubernetes.io/last-applied-configuration";
    ns.seed([ns.get("Secret/etl-keytab").annotation(applied, r#"{"stringData":{"password":"hunter2"}}"#)]);
    let dependent = ("spark/driver-dependents", "TTLAfterOwnerFinished");
    let expected = [
        ("ConfigMap", "etl-conf", dependent),
        ("Pod", "etl-exec-1", ("spark/executors", "TTLAfterFinished")),
        ("Secret", "etl-keytab", dependent),
        ("Service", "etl-svc", dependent),
    ];
    let expected = expected.map(|(kind, name, (rule, reason))| {
        [&format!("{kind}/{}/{name}", ns.name), rule, reason, "deleted"].map(String::from)
    });
    let outcome = kube_gc("run --yes -p builtin:spark").words(flags).inside(&ns).succeeds();
    assert_eq!(ns.contents(), set(["Pod/etl-driver"]));
    (outcome, expected)
}

#[test]
fn logs_one_text_line_for_each_deletion_that_starts_with_what_happened() {
    let (outcome, expected) = sweep("");
    let mut lines: Vec<_> = outcome.stderr.lines().skip(1).collect();
    lines.sort();
    let expected = expected.map(|[object, rule, reason, result]| {
        let why = match &*reason {
            "TTLAfterFinished" => "it succeeded 2h ago",
            _ => "its owner Pod/etl-driver succeeded 2h ago (going by its main container's exit)",
        };
        format!("{result} {object}: {why} [{rule}, {reason}]")
    });
    assert_eq!(lines, expected);
}

#[test]
fn logs_only_json_when_asked_to_with_one_entry_for_each_deletion() {
    let (outcome, expected) = sweep("--log-format json");
    let entries = outcome
        .stderr
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap_or_else(|_| panic!("not JSON: {line}")));
    let fields = ["object", "rule", "reason", "result"];
    let mut logged: Vec<_> = entries
        .filter(|entry| entry["result"].is_string())
        .inspect(|entry| {
            let keys = set(entry.as_object().unwrap().keys().map(String::as_str));
            assert_eq!(keys, set(["timestamp", "level", "message", "object", "rule", "reason", "result"]));
        })
        .map(|entry| fields.map(|field| entry[field].as_str().unwrap().to_owned()))
        .collect();
    logged.sort();
    assert_eq!(logged, expected);
}

#[test]
fn logs_nothing_when_quiet_but_still_reports() {
    let (outcome, expected) = sweep("-q -o json");
    assert_eq!(outcome.stderr, "");
    assert_eq!(outcome.report().deletes(), set(expected.map(|[object, ..]| object)));
}

#[test]
fn never_shows_what_a_secret_holds_even_when_verbose() {
    let (outcome, _) = sweep("-v -o json");
    let output = outcome.stdout + &outcome.stderr;
    assert!(output.contains("etl-keytab"));
    assert!(!output.contains("hunter2") && !output.contains("aHVudGVyMg"), "{output}");
}
