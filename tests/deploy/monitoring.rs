//! Metrics in a real Pushgateway, and the alerts under promtool.

use std::collections::BTreeSet;
use std::fs;

use testbed::*;

use crate::kube_gc;
use crate::rig::checkout::{self, program};
use crate::rig::cluster::litter;
use crate::rig::pushgateway::Pushgateway;
use crate::rig::render::{documents, items, text};

const ALERTS: &str = "deploy/monitoring/alerts.yaml";
const ALERT_TESTS: &str = "deploy/monitoring/alerts.test.yaml";
const LAST_SUCCESS: &str = "kube_gc_last_success_timestamp_seconds";

fn run(namespace: &TestNamespace) -> Invocation {
    kube_gc("run --yes -p builtin:default").inside(namespace)
}

fn metric_names(text: &str) -> BTreeSet<String> {
    let words = text.split(|it: char| !it.is_ascii_alphanumeric() && it != '_');
    set(words.filter(|word| word.starts_with("kube_gc_")))
}

#[test]
fn every_alert_has_a_unit_test_and_passes_it() {
    let promtool = |words, file| program("promtool").words(words).arg(checkout::path(file));
    promtool("check rules", ALERTS).succeeds();
    promtool("test rules", ALERT_TESTS).succeeds();
    let alerts = &documents(&checkout::read(ALERTS))[0]["groups"][0]["rules"];
    let tests = &documents(&checkout::read(ALERT_TESTS))[0]["tests"];
    let cases = items(tests).iter().flat_map(|it| items(&it["alert_rule_test"]));
    let fired = cases.filter(|case| !items(&case["exp_alerts"]).is_empty());
    assert_eq!(
        set(fired.map(|case| text(&case["alertname"]))),
        set(items(alerts).iter().map(|rule| text(&rule["alert"])))
    );
}

#[test]
fn a_run_s_metrics_pass_promtool_and_are_those_that_the_alerts_and_docs_name() {
    let namespace = ControlPlane::shared().namespace("names");
    let folder = Scratch::new();
    litter(&namespace);
    let file = folder.join("kube-gc.prom");
    let with_notice =
        "collect: [{name: r, match: {kinds: [Secret], selector: scratch}, ttlAfterCreation: 1d, notice: 1d}]";
    run(&namespace).spec(with_notice).arg("--metrics-file").arg(&file).succeeds();

    let metrics = fs::read_to_string(file).unwrap();
    let promtool = program("promtool").words("check metrics");
    promtool.stdin(&metrics).succeeds();
    let written = metric_names(&metrics);
    assert_eq!(metric_names(&checkout::read("docs/monitoring.md")), written);
    let alerted = metric_names(&checkout::read(ALERTS));
    assert_eq!(&alerted - &written, BTreeSet::new());
}

#[test]
fn a_push_replaces_the_counts_of_the_run_before() {
    let namespace = ControlPlane::shared().namespace("push");
    let gateway = Pushgateway::start();
    litter(&namespace);
    let push = || run(&namespace).args(["--pushgateway", &gateway.url()]);
    let deleted = || {
        let mut series = gateway.series("kube_gc_deleted_objects");
        series.retain(|(_, count)| *count > 0.0);
        series
    };

    push().succeeds();
    let expected = [
        "job=kube-gc,kind=Job,rule=jobs/finished",
        "job=kube-gc,kind=Pod,rule=terminated-pods/finished",
        "job=kube-gc,kind=Secret,rule=spark/driver-dependents",
        "job=kube-gc,kind=Service,rule=spark/driver-dependents",
    ];
    let expected = expected.map(|labels| (labels.to_owned(), 1.0));
    assert_eq!(deleted(), expected);

    push().succeeds();
    assert_eq!(deleted(), []);
}

#[test]
fn a_failed_run_pushes_its_exit_code_and_leaves_the_last_success() {
    let plane = ControlPlane::shared();
    let namespace = plane.namespace("failure");
    let gateway = Pushgateway::start();
    let push = || run(&namespace).args(["--pushgateway", &gateway.url()]);
    push().succeeds();
    let success = gateway.value(LAST_SUCCESS);
    assert_eq!(success, gateway.value("kube_gc_last_run_timestamp_seconds"));

    let powerless = plane.kubeconfig_for(&plane.service_account(&namespace.name, "powerless"));
    push().kubeconfig(powerless).exits(1);

    assert_eq!(gateway.value("kube_gc_exit_code"), 1.0);
    assert!(gateway.value("kube_gc_unreadable_kinds") > 0.0);
    assert_eq!(gateway.value(LAST_SUCCESS), success);
}

#[test]
fn a_url_with_its_own_group_is_used_as_it_is() {
    let namespace = ControlPlane::shared().namespace("group");
    let gateway = Pushgateway::start();
    let url = format!("{}/metrics/job/cleaner/instance/team-a", gateway.url());
    run(&namespace).args(["--pushgateway", &url]).succeeds();
    let expected = [("instance=team-a,job=cleaner".to_owned(), 0.0)];
    assert_eq!(gateway.series("kube_gc_exit_code"), expected);
}

#[test]
fn a_group_may_have_a_label_named_namespace() {
    let namespace = ControlPlane::shared().namespace("tenant");
    let gateway = Pushgateway::start();
    litter(&namespace);
    let url = format!("{}/metrics/job/kube-gc/namespace/team-a", gateway.url());
    run(&namespace).args(["--pushgateway", &url]).succeeds();
    let series = |name: &str, count| (format!("job=kube-gc,namespace=team-a,object_namespace={name}"), count);
    let expected = [series("(other)", 0.0), series(&namespace.name, 4.0)];
    assert_eq!(gateway.series("kube_gc_namespace_deleted_objects"), expected);
}

#[test]
fn a_push_that_is_refused_is_only_a_warning() {
    let namespace = ControlPlane::shared().namespace("refused");
    let gateway = Pushgateway::start();
    litter(&namespace);
    let url = format!("{}/not-here", gateway.url());
    let outcome = run(&namespace).args(["--pushgateway", &url]).succeeds();
    outcome.complains("404");
    let left = set(["Pod/busy", "Pod/driver", "Pod/recent"]);
    assert_eq!(namespace.contents(), left);
}

#[test]
fn a_push_ends_the_series_of_rules_that_are_gone_even_if_the_run_fails() {
    let plane = ControlPlane::shared();
    let namespace = plane.namespace("stale");
    let gateway = Pushgateway::start();
    let powerless = plane.kubeconfig_for(&plane.service_account(&namespace.name, "powerless"));
    for (kubeconfig, exit) in [(plane.kubeconfig(), 0), (powerless, 1)] {
        run(&namespace).args(["--pushgateway", &gateway.url()]).succeeds();
        assert!(gateway.value("kube_gc_threshold_max") > 0.0);

        let jobs_alone = kube_gc("run --yes -p builtin:jobs").inside(&namespace).kubeconfig(kubeconfig);
        jobs_alone.args(["--pushgateway", &gateway.url()]).exits(exit);

        assert!(gateway.series("kube_gc_threshold_max").iter().all(|(labels, _)| !labels.contains("rule=")));
    }
}

#[test]
fn a_tenants_unreadable_mark_is_not_counted_as_undetermined() {
    let namespace = ControlPlane::shared().namespace("typo");
    let gateway = Pushgateway::start();
    namespace.seed([pod("typo").succeeded(ago("9d")).annotation("kube-gc/ttl", "a week")]);

    run(&namespace).args(["--pushgateway", &gateway.url()]).succeeds();

    let kept = gateway.series("kube_gc_kept_objects").into_iter().filter(|(_, count)| *count > 0.0);
    assert_eq!(Vec::from_iter(kept), [("job=kube-gc,reason=UnreadableMark".to_owned(), 1.0)]);
}
