//! Kinds that are not installed, are forbidden, or belong to an API group that is down.

use std::sync::LazyLock;

use serde_json::json;
use testbed::*;

use crate::every_kind::assert_one_warning_with;
use crate::kube_gc;

const OLD_PODS: &str = "{name: pods, match: {kinds: [Pod]}, ttlAfterFinished: 1h}";

fn run(ns: &TestNamespace, rules: &[&str]) -> Invocation {
    let spec = format!("collect: [{}]", rules.join(", "));
    kube_gc("run --yes -o json").spec(&spec).inside(ns)
}

#[track_caller]
fn assert_one_mentions(messages: Vec<&str>, parts: &[&str]) {
    let has_all = |message: &&&str| parts.iter().all(|part| message.contains(part));
    assert_eq!(messages.iter().filter(has_all).count(), 1, "{parts:?} in {messages:#?}");
}

#[test]
fn a_crd_that_is_not_installed_is_a_notice() {
    let ns = ControlPlane::shared().namespace("not-installed");
    ns.seed([pod("old").succeeded(ago("2h"))]);
    let absent = "{name: runs, match: {kinds: [PipelineRun.tekton.dev]}, ttlAfterFinished: 1h}";

    let report = run(&ns, &[absent, OLD_PODS]).succeeds().report().within(&ns);

    assert_one_mentions(report.notices("KindNotServed"), &["PipelineRun"]);
    assert_eq!(report.warning_reasons(), NOTHING);
    assert_eq!(report.results(), map([("Pod/old", "deleted")]));
}

#[test]
fn an_owner_kind_that_may_be_a_typo_proves_no_orphan() {
    let ns = ControlPlane::shared().namespace("typo");
    ns.seed([config_map("index").label("backup", "nightly")]);
    let orphans = |kind| {
        let rule = format!(
            "{{name: a, match: {{kinds: [ConfigMap]}}, orphaned: {{minAge: 1h}}, \
              owners: [{{kinds: [{kind}], nameInLabel: backup}}]}}"
        );
        run(&ns, &[&rule]).succeeds().report().within(&ns)
    };

    let misspelt = orphans("Bakcup.example.org");
    assert_eq!(misspelt.keep_reasons(), map([("ConfigMap/index", "Undetermined")]));
    assert_eq!(misspelt.warning_reasons(), set(["Undetermined"]));

    assert_eq!(orphans("Backup.example.org").results(), map([("ConfigMap/index", "deleted")]));
}

/// A kubeconfig that may do anything in the namespace to these resources.
fn allowed_only(ns: &TestNamespace, resources: &[&str]) -> std::path::PathBuf {
    let user = ns.plane.service_account(&ns.name, "limited");
    ns.plane.grant(&user, Some(&ns.name), &["get", "list", "watch", "delete"], resources);
    ns.plane.kubeconfig_for(&user)
}

#[test]
fn a_forbidden_custom_kind_holds_what_is_under_it_and_the_rest_goes_on() {
    let ns = ControlPlane::shared().namespace("forbidden");
    let owner = object("kubeflow.org/v1", "TFJob", "done").succeeded(ago("2h"));
    let worker = pod("worker").owned_by(&owner).succeeded(ago("2h"));
    ns.seed([owner, worker, pod("loose").succeeded(ago("2h"))]);
    let built_in = allowed_only(&ns, &["*", "*.batch", "*.apps"]);

    let outcome = run(&ns, &[OLD_PODS]).words("--tolerate-unread *").kubeconfig(built_in).exits(1);

    let report = outcome.report().within(&ns);
    assert_eq!(report.keep_reasons(), map([("Pod/worker", "Undetermined")]));
    assert_eq!(report.results(), map([("Pod/loose", "deleted")]));
    assert_one_mentions(report.warnings("Unreadable"), &["list", "tfjobs", "kube-gc rbac"]);
    assert_eq!(ns.contents(), set(["TFJob/done", "Pod/worker"]));
}

#[test]
fn forbidden_pods_hold_their_namespace_and_no_other() {
    let [blind, seen] = ["blind", "seen"].map(|stem| ControlPlane::shared().namespace(stem));
    for ns in [&blind, &seen] {
        ns.seed([job("old").succeeded(ago("2h"))]);
    }
    let plane = blind.plane;
    let kubeconfig = allowed_only(&blind, &["namespaces", "persistentvolumeclaims", "*.batch", "*.apps"]);
    let user = plane.service_account(&blind.name, "limited");
    plane.grant(&user, Some(&seen.name), &["get", "list", "watch", "delete"], &["*.*"]);

    let jobs = "{name: jobs, match: {kinds: [Job]}, ttlAfterFinished: 1h}";
    let outcome = run(&blind, &[jobs]).args(["-n", &seen.name]).kubeconfig(kubeconfig).exits(1);

    let report = outcome.report().within(&blind);
    assert_eq!(report.keep_reasons(), map([("Job/old", "Undetermined")]));
    assert_one_mentions(report.warnings("Unreadable"), &["list", "pods", &blind.name]);
    assert_eq!(blind.contents(), set(["Job/old"]));
    assert_eq!(seen.contents(), NOTHING);
}

#[test]
fn a_forbidden_namespace_object_may_carry_a_keep_mark_so_it_holds_its_contents() {
    let ns = ControlPlane::shared().namespace("forbidden");
    ns.seed([pod("old").succeeded(ago("2h"))]);
    let kubeconfig = allowed_only(&ns, &["pods", "persistentvolumeclaims", "*.batch", "*.apps"]);

    let report = run(&ns, &[OLD_PODS]).kubeconfig(kubeconfig).exits(1).report().within(&ns);

    assert_eq!(report.keep_reasons(), map([("Pod/old", "Undetermined")]));
    assert_one_mentions(report.warnings("Unreadable"), &["namespaces"]);
    assert_eq!(ns.contents(), set(["Pod/old"]));
}

/// A plane on which the API group of Tekton is registered, with no Service behind it.
static BROKEN: LazyLock<ControlPlane> = LazyLock::new(|| plane_with_a_broken_group("tekton.dev"));

fn plane_with_a_broken_group(group: &str) -> ControlPlane {
    let plane = ControlPlane::start(Options::without_controllers());
    let registration = object("apiregistration.k8s.io/v1", "APIService", &format!("v1.{group}"));
    plane.create(registration.with(json!({"spec": {
        "group": group, "version": "v1",
        "groupPriorityMinimum": 100, "versionPriority": 100,
        "service": {"namespace": "default", "name": "absent"},
    }})));
    wait_until("the group is listed and down", || {
        let groups = plane.api.get("/apis").success().to_string();
        groups.contains(group) && plane.api.get(&format!("/apis/{group}/v1")).status == 503
    });
    plane
}

#[test]
fn a_broken_metrics_api_changes_nothing() {
    let plane = plane_with_a_broken_group("metrics.k8s.io");
    let ns = plane.namespace("not-needed");
    ns.seed([pod("old").succeeded(ago("2d"))]);

    let run = kube_gc("run --yes -p builtin:default -o json").inside(&ns);

    let report = run.succeeds().report().within(&ns);
    assert_eq!(report.results(), map([("Pod/old", "deleted")]));
    assert_eq!(report.warning_reasons(), NOTHING);
}

#[test]
fn any_other_broken_group_may_hide_a_dependent_and_is_one_warning_until_it_is_tolerated() {
    let ns = BROKEN.namespace("hidden");
    ns.seed(["a", "b"].map(|name| pod(name).succeeded(ago("2d"))));

    let held = run(&ns, &[OLD_PODS]).exits(1).report().within(&ns);
    assert_eq!(held.keep_reasons(), each(["Pod/a", "Pod/b"], "Undetermined"));
    assert_one_warning_with(&held, &["--tolerate-unread '*.tekton.dev'"]);

    run(&ns, &[OLD_PODS]).words("--tolerate-unread *.tekton.dev").succeeds();
    assert_eq!(ns.contents(), NOTHING);
}

#[test]
fn a_broken_group_is_unknown_and_never_absent() {
    let ns = BROKEN.namespace("needed");
    let owner = object("tekton.dev/v1", "TaskRun", "build");
    ns.seed([
        pod("step").owned_by(&owner).succeeded(ago("2h")),
        config_map("params").label("run", "build"),
        pod("loose").succeeded(ago("2h")),
    ]);
    let orphans = "{name: orphans, match: {kinds: [ConfigMap]}, orphaned: {minAge: 1h}, \
                    owners: [{kinds: [TaskRun.tekton.dev], nameInLabel: run}]}";

    let report = run(&ns, &[OLD_PODS, orphans]).words("--tolerate-unread *").exits(1).report().within(&ns);

    let held = ["Pod/step", "ConfigMap/params"];
    assert_eq!(report.keep_reasons(), each(held, "Undetermined"));
    assert_one_mentions(report.warnings("Unreadable"), &["tekton.dev"]);
    assert_eq!(report.notices("KindNotServed"), [""; 0]);
    assert_eq!(ns.contents(), set(held));
}

#[test]
fn a_broken_group_may_hide_a_keep_mark_so_it_holds_a_namespace() {
    let ns = BROKEN.namespace("doomed");
    BROKEN.age([&ns.itself()], "2h");
    let rule = "{name: a, match: {kinds: [Namespace], names: [doomed-*]}, ttlAfterCreation: 1h}";

    let report = run(&ns, &[rule]).exits(1).report();

    assert_eq!(report.keep_reasons(), map([(id(&ns.itself()), "Undetermined")]));
    assert_eq!(ns.itself()["status"]["phase"], "Active");
}
