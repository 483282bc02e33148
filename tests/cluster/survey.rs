//! `survey` on a live cluster, as an administrator and as a tenant.

use serde_json::{Value, json};
use testbed::proxy::{Proxy, Request, Verb};
use testbed::{
    ControlPlane, Invocation, Manifest, Options, Status, TestNamespace, ago, bound_claim, config_map, crd, job, object,
    pod, secret, set, with_an_ephemeral_claim,
};

use crate::kube_gc;

const GIB: u64 = 1 << 30;

fn litter(namespace: &TestNamespace) {
    let etl = job("etl").succeeded(ago("9d"));
    let crashed = job("crashed").failed(ago("2d"));
    let containers = json!([{"name": "main", "image": "example", "resources": {"limits": {"nvidia.com/gpu": "8"}}}]);
    let volumes = json!([{"name": "a", "secret": {"secretName": "mounted"}}]);
    let zombie =
        pod("zombie").with(json!({"spec": {"nodeName": "node", "containers": containers, "volumes": volumes}}));
    let [worker, scratch] = with_an_ephemeral_claim(pod("worker").owned_by(&etl).succeeded(ago("9d")), "500Gi");
    namespace.seed([
        etl.clone(),
        crashed.clone(),
        worker,
        scratch,
        zombie.owned_by(&crashed).running(),
        pod("old").succeeded(ago("2d")),
        pod("recent").succeeded(ago("1h")),
        pod("stuck"),
        bound_claim("idle", "21000Gi"),
        config_map("settings-2456789bcd"),
        secret("mounted"),
    ]);
}

#[track_caller]
fn json_of(survey: Invocation, code: i32) -> Value {
    survey.words("-o json").exits(code).report().json
}

/// Each as `[category, objects, due, GPUs, GiB of storage]`.
fn findings(survey: &Value) -> Vec<Value> {
    let brief = |it: &Value| {
        json!([it["category"], it["objects"], it["due"], it["gpus"], it["storageBytes"].as_u64().unwrap() / GIB])
    };
    survey["findings"].as_array().unwrap().iter().map(brief).collect()
}

#[track_caller]
fn assert_explains_the_gaps(survey: &Value) {
    let reasons = set(survey["notes"].as_array().unwrap().iter().map(|note| note["reason"].as_str().unwrap()));
    assert!(reasons.is_superset(&set(["Unreadable", "Undetermined"])), "{reasons:?}");
}

fn all_the_litter() -> Vec<Value> {
    vec![
        json!(["FinishedPods", 3, 2, 0, 0]),
        json!(["FinishedRuns", 1, 1, 0, 500]),
        json!(["RunningUnderFinished", 1, 0, 8, 0]),
        json!(["StuckPending", 1, 1, 0, 0]),
        json!(["UnusedConfig", 1, 0, 0, 0]),
        json!(["UnusedClaims", 1, 0, 0, 21_000]),
    ]
}

#[test]
fn a_survey_only_reads_and_each_of_its_commands_plans_for_its_finding() {
    let plane = ControlPlane::borrow(Options::without_controllers());
    let namespace = plane.namespace("data");
    litter(&namespace);
    let proxy = Proxy::start(&plane, Request::forward);

    let survey = json_of(kube_gc("survey --kubeconfig").arg(proxy.kubeconfig()), 0);

    assert_eq!(findings(&survey), all_the_litter());
    assert!(
        proxy
            .requests()
            .iter()
            .all(|request| matches!(request.verb, Verb::Discover | Verb::Get | Verb::List | Verb::AskVersion))
    );
    let plan_for = |finding: &Value| {
        let command = finding["command"].as_str()?.strip_prefix("kube-gc ").unwrap();
        let report = kube_gc(command).words("-o json").succeeds().report().within(&namespace);
        let mut waiting = report.keep_reasons();
        waiting.retain(|_, reason| reason == "NotDue");
        Some((report.deletes(), set(waiting.into_keys())))
    };
    let by_default = ["Job/etl", "Pod/worker", "PersistentVolumeClaim/worker-scratch", "Pod/old"];
    let not_due = || set(["Job/crashed", "Pod/recent"]);
    let expected = [
        Some((set(by_default), not_due())),
        Some((set(by_default), not_due())),
        None,
        Some((set(by_default.into_iter().chain(["Pod/stuck"])), not_due())),
        Some((set([""; 0]), set(["ConfigMap/settings-2456789bcd"]))),
        Some((set([""; 0]), set(["PersistentVolumeClaim/idle"]))),
    ];
    assert_eq!(Vec::from_iter(survey["findings"].as_array().unwrap().iter().map(plan_for)), expected);
}

#[test]
fn a_tenant_surveys_their_namespace_and_learns_what_they_could_not_read() {
    let plane = ControlPlane::shared();
    let namespace = plane.namespace("tenant");
    litter(&namespace);
    let tenant = plane.service_account(&namespace.name, "tenant");
    plane.grant(&tenant, Some(&namespace.name), &["get", "list"], &["*.*"]);
    let as_the_tenant = |survey: Invocation| survey.kubeconfig(plane.kubeconfig_for(&tenant));

    let survey = json_of(as_the_tenant(kube_gc("survey --tolerate-unread PersistentVolume").inside(&namespace)), 0);
    // An object that the tenant cannot see may name the ConfigMap or the claim.
    let visible = Vec::from_iter(
        all_the_litter().into_iter().filter(|finding| finding[0] != "UnusedConfig" && finding[0] != "UnusedClaims"),
    );
    assert_eq!(findings(&survey), visible);
    assert_explains_the_gaps(&survey);

    let everywhere = as_the_tenant(kube_gc("survey")).exits(1).stdout;
    assert!(everywhere.contains("No garbage found in what could be read."), "{everywhere}");
    assert!(everywhere.contains("Name yours with -n."), "{everywhere}");
    assert!(!everywhere.contains("Terminated pods"), "{everywhere}");
}

#[test]
fn with_few_permissions_what_has_finished_is_still_found_and_nothing_is_called_unused() {
    let plane = ControlPlane::shared();
    let namespace = plane.namespace("blind");
    litter(&namespace);
    let reader = plane.service_account(&namespace.name, "reader");
    let kinds = ["namespaces", "pods", "jobs.batch", "configmaps", "persistentvolumeclaims"];
    plane.grant(&reader, Some(&namespace.name), &["get", "list"], &kinds);

    let survey = json_of(kube_gc("survey").inside(&namespace).kubeconfig(plane.kubeconfig_for(&reader)), 0);

    let categories = set(findings(&survey).iter().map(|finding| finding[0].as_str().unwrap()));
    assert_eq!(categories, set(["FinishedPods", "FinishedRuns", "RunningUnderFinished", "StuckPending"]), "{survey:#}");
    assert_eq!(survey["totals"]["due"], 0, "a run by this user could delete none");
    assert_explains_the_gaps(&survey);
}

#[test]
fn a_misspelt_namespace_does_not_look_clean() {
    let survey = kube_gc("survey -n misspelt").on(ControlPlane::shared()).succeeds().stdout;
    assert!(survey.contains("There is no namespace misspelt. Check -n."), "{survey}");
}

#[test]
fn the_screen_in_the_docs_is_what_such_a_cluster_gives() {
    let crds = vec![crd(("kubeflow.org/v1", "TFJob"))];
    let plane = ControlPlane::start(Options { crds, ..Options::without_controllers() });
    let [ci, data, ml] = ["ci", "data", "ml"].map(|name| plane.namespace_named(name));
    ci.seed((0..1_200).map(|n| pod(&format!("build-{n}")).succeeded(ago(if n < 900 { "41d" } else { "2h" }))));
    data.seed((0..21).map(|n| bound_claim(&format!("shuffle-{n}"), "1000Gi")));
    let train = object("kubeflow.org/v1", "TFJob", "train").succeeded(ago("3d"));
    let limits = json!({"cpu": "32", "memory": "256Gi", "nvidia.com/gpu": "8"});
    let containers = json!([{"name": "main", "image": "example", "resources": {"limits": limits}}]);
    let server = pod("train-ps-0").label("training.kubeflow.org/replica-type", "ps").owned_by(&train);
    ml.seed([train, server.with(json!({"spec": {"nodeName": "node", "containers": containers}})).running()]);

    let screen = kube_gc("survey").on(&plane).succeeds().stdout;

    let (_heading, rest) = screen.split_once('\n').unwrap();
    // How many roles a cluster starts with depends on its version.
    let (before, after) = rest.split_once("1,201 Pod").unwrap();
    let (_, after) = after.split_once('\n').unwrap();
    let page = include_str!("../../docs/survey.md");
    assert!(page.contains(&format!("{before}1,201 Pod")) && page.contains(&format!("{after}```")), "{screen}");
}
