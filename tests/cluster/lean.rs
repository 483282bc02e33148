//! `--lean` deletes what a full plan does, and reads little else. It spans the cluster, so it has a plane of its own.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use testbed::proxy::{Proxy, Reply, Request, Verb};
use testbed::*;

use crate::faults::gate::Gate;
use crate::{kube_gc, mixed_cluster};

/// Every shipped policy that does not take running pods of any label, or Namespaces.
const POLICIES: &str = "-p builtin:default -p builtin:argo-workflows -p builtin:kubeflow-orphans \
    -p builtin:parameter-servers -p builtin:tekton -p builtin:unused-claims -p builtin:spark-client-mode";

/// Each of these has finished, or is due, and cannot go now.
fn nothing_that_can_go() -> Vec<Value> {
    let driver = |name| pod(name).label("spark-role", "driver");
    let others = [
        driver("cleaned-up").succeeded(ago("2d")),
        driver("latest-failure").label("spark-app-name", "etl").failed(ago("9d")),
        pod("marked").annotation("kube-gc/keep", "true").succeeded(ago("9d")),
        pod("recent").succeeded(ago("1h")),
    ];
    let applications = [spark_application("live", Status::running), spark_application("new", |it| it.succeeded(now()))];
    applications.into_iter().flatten().chain(others).collect()
}

/// Its phase is Running, because of a sidecar.
fn application_whose_main_container_has_exited() -> Vec<Value> {
    let mut objects = spark_application("sidecar", |pod| pod.succeeded(ago("2h")));
    objects[0]["status"]["phase"] = json!("Running");
    objects[0]["spec"]["volumes"] = json!([]);
    objects.retain(|object| object["kind"] != "Pod" || object["metadata"]["name"] == "sidecar-driver");
    objects
}

fn claim(name: &str) -> Value {
    let spec = json!({"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}});
    object("v1", "PersistentVolumeClaim", name).with(json!({"spec": spec}))
}

fn namespaces_listed(proxy: &Proxy, resource: &str) -> BTreeSet<String> {
    let lists = proxy.requests().into_iter().filter(|it| it.is(Verb::List, resource) && !it.has_a_selector());
    lists.map(|list| list.namespace().unwrap_or("all").to_owned()).collect()
}

fn assert_same_deletions(plane: &ControlPlane, plan: impl Fn() -> Invocation) -> Report {
    let [full, lean] = ["", "--lean"].map(|flag| plan().words(flag).on(plane).succeeds().report());
    assert_eq!(lean.delete_reasons(), full.delete_reasons());
    assert_eq!((&lean.json["thresholds"], lean.warning_reasons()), (&full.json["thresholds"], full.warning_reasons()));
    lean
}

#[test]
fn deletes_what_a_full_plan_does_and_reads_only_where_something_may_go() {
    let plane = mixed_cluster::plane();
    let [quiet, busy, sidecar] = ["quiet", "busy", "sidecar"].map(|name| plane.namespace_named(name));
    quiet.seed(nothing_that_can_go());
    with_nothing_due_it_only_scouts(&plane);

    mixed_cluster::fill(&busy);
    sidecar.seed(application_whose_main_container_has_exited());
    for policies in ["-p builtin:default", POLICIES, mixed_cluster::POLICIES] {
        let lean = assert_same_deletions(&plane, || kube_gc("plan -o json").words(policies));
        assert!(lean.deletes().is_superset(&set(["Secret/busy/today-keytab", "Secret/sidecar/sidecar-keytab"])));
    }
    assert_same_deletions(&plane, || kube_gc("plan -o json -n quiet -n sidecar"));
    rules_that_count_across_namespaces_see_them_all(&plane);
    a_search_that_fails_leads_to_a_full_reading(&plane);
    a_mark_that_is_set_after_the_scouting_holds(&plane, &busy);
    a_template_in_a_namespace_that_is_left_out_holds_the_claim_that_it_clones(&plane, &quiet, &sidecar);
    a_claim_that_is_newer_than_the_list_of_its_users_is_not_taken_for_unused(&plane, &sidecar);
    the_run_above_a_named_owner_is_read_in_a_namespace_that_is_left_out(&plane, &quiet, &sidecar);

    let full = kube_gc("plan -o json -p builtin:default").on(&plane).succeeds().report();
    let proxy = Proxy::start(&plane, Request::forward);
    let untouched = quiet.contents();
    let run = kube_gc("run --yes --lean --wait -o json -p builtin:default").kubeconfig(proxy.kubeconfig());
    let report = run.succeeds().report();

    assert_eq!(report.results(), each(full.deletes(), "deleted"));
    assert_eq!(quiet.contents(), untouched);
    assert_eq!(namespaces_listed(&proxy, "pods"), set(["busy", "sidecar"]));
    let [notice] = report.notices("Lean")[..] else { panic!("{:#}", report.json["notices"]) };
    assert!(notice.contains("2 of 7 namespaces") && notice.contains("leaves out"), "{notice}");
    assert_eq!(report.notices("NoMatch"), [""; 0]);

    // Last, since its claim makes every later lean plan look for users in all namespaces.
}

fn with_nothing_due_it_only_scouts(plane: &ControlPlane) {
    let proxy = Proxy::start(plane, Request::forward);

    let run = kube_gc("run --yes --lean -o json -p builtin:default").kubeconfig(proxy.kubeconfig());
    let report = run.succeeds().report();

    assert_eq!((report.deletes(), namespaces_listed(&proxy, "pods")), (NOTHING, NOTHING));
    assert_eq!(namespaces_listed(&proxy, "secrets"), set(["quiet"]), "a driver there may have left something");
    assert_eq!(report.json["thresholds"][0]["before"], 6);
    assert!(report.notices("Lean")[0].contains("none of them can go now"));
}

fn rules_that_count_across_namespaces_see_them_all(plane: &ControlPlane) {
    let threshold = "collect: [{name: cap, match: {kinds: [Pod]}, threshold: {max: 5}}]";
    let last = "collect: [{name: all, match: {kinds: [Pod], names: [recent, bulky]}, ttlAfterFinished: 1d}]\n\
        preserve: [{name: newest, match: {kinds: [Pod], names: [recent, bulky]}, last: {count: 1}}]";

    assert!(!assert_same_deletions(plane, || kube_gc("plan -o json").spec(threshold)).deletes().is_empty());
    assert_eq!(assert_same_deletions(plane, || kube_gc("plan -o json").spec(last)).deletes(), set(["Pod/busy/bulky"]));
}

fn a_template_in_a_namespace_that_is_left_out_holds_the_claim_that_it_clones(
    plane: &ControlPlane,
    left_out: &TestNamespace,
    chosen: &TestNamespace,
) {
    let owner = pod("clone-owner").succeeded(ago("1h"));
    let free = pod("clone-free").succeeded(ago("1h"));
    chosen.seed([claim("clone-owned").owned_by(&owner), claim("clone-spare").owned_by(&free), owner, free]);
    chosen.seed([claim("clone-bare"), claim("clone-unused")]);
    let templates = ["clone-owned", "clone-bare"].map(|name| {
        let source = json!({"kind": "PersistentVolumeClaim", "name": name, "namespace": chosen.name});
        json!({"metadata": {"name": name}, "spec": claim(name)["spec"].take().with(json!({"dataSourceRef": source}))})
    });
    left_out
        .seed([object("apps/v1", "StatefulSet", "cloner").with(json!({"spec": {"volumeClaimTemplates": templates}}))]);
    let rule = |kind: &str| {
        format!("collect: [{{name: all, match: {{kinds: [{kind}], names: ['clone-*']}}, ttlAfterCreation: 0s}}]")
    };

    let by_owner = assert_same_deletions(plane, || kube_gc("plan -o json").spec(&rule("Pod")));
    let by_rule = assert_same_deletions(plane, || kube_gc("plan -o json").spec(&rule("PersistentVolumeClaim")));

    // Before Kubernetes 1.26 a source has no namespace, so the templates refer to nothing here.
    let served = left_out.get("StatefulSet/cloner")["spec"]["volumeClaimTemplates"][0].take();
    let mut expected = set(["Pod/sidecar/clone-free", "PersistentVolumeClaim/sidecar/clone-spare"]);
    if served["spec"]["dataSourceRef"]["namespace"].is_null() {
        assert!(kubernetes_version().starts_with("1.25."));
        expected.extend(set(["Pod/sidecar/clone-owner", "PersistentVolumeClaim/sidecar/clone-owned"]));
    } else {
        assert_eq!(by_rule.object("PersistentVolumeClaim/sidecar/clone-bare")["reason"], "InUse");
    }
    assert_eq!(by_owner.deletes(), expected);
    assert!(by_rule.deletes().contains("PersistentVolumeClaim/sidecar/clone-unused"));
}

fn a_claim_that_is_newer_than_the_list_of_its_users_is_not_taken_for_unused(plane: &ControlPlane, ns: &TestNamespace) {
    let gate = Gate::default();
    let held = gate.clone();
    let proxy = Proxy::start(plane, move |request| {
        let is_of_the_cluster = request.namespace().is_none() && !request.has_a_selector();
        if request.is(Verb::List, "persistentvolumeclaims") && is_of_the_cluster {
            held.pass();
        }
        request.forward()
    });
    ns.seed([claim("race-old").label("race", "true")]);
    let rule = "collect: [{name: all, match: {kinds: [PersistentVolumeClaim], selector: race}, ttlAfterCreation: 0s}]";

    let running = kube_gc("plan --lean -o json").spec(rule).kubeconfig(proxy.kubeconfig()).spawn();
    gate.wait_for_arrivals(1);
    ns.seed([claim("race-new").label("race", "true")]);
    gate.open();

    assert_eq!(running.wait().exited(0).report().deletes(), set(["PersistentVolumeClaim/sidecar/race-old"]));
}

fn the_run_above_a_named_owner_is_read_in_a_namespace_that_is_left_out(
    plane: &ControlPlane,
    left_out: &TestNamespace,
    chosen: &TestNamespace,
) {
    let above = job("far-job").annotation("kube-gc/keep", "true").succeeded(ago("1h"));
    left_out.seed([pod("far-pod").owned_by(&above).succeeded(ago("1h")), above]);
    chosen.seed([config_map("far-result")]);
    let rule = "collect: [{name: all, match: {kinds: [ConfigMap], names: [far-result]}, ttlAfterOwnerFinished: 1m, \
        owners: [{kinds: [Pod], named: quiet/far-pod}]}]";

    let [full, lean] = ["", "--lean"].map(|flag| kube_gc("plan -o json").words(flag).spec(rule).on(plane).succeeds());

    assert_eq!(lean.report().json["objects"][0]["reason"], full.report().json["objects"][0]["reason"]);
    assert_eq!(lean.report().keep_reasons(), map([("ConfigMap/sidecar/far-result", "MarkedKeep")]));
}

fn a_search_that_fails_leads_to_a_full_reading(plane: &ControlPlane) {
    let refuse = |request: &Request| match request.has_a_selector() {
        true => Reply::failure(400, "BadRequest"),
        false => request.forward(),
    };
    let proxy = Proxy::start(plane, refuse);

    let lean = kube_gc("plan --lean -o json").kubeconfig(proxy.kubeconfig()).succeeds().report();

    assert_eq!(lean.delete_reasons(), kube_gc("plan -o json").on(plane).succeeds().report().delete_reasons());
    assert!(namespaces_listed(&proxy, "pods").contains("all"));
}

fn a_mark_that_is_set_after_the_scouting_holds(plane: &ControlPlane, busy: &TestNamespace) {
    let gate = Gate::default();
    let held = gate.clone();
    let proxy = Proxy::start(plane, move |request| {
        if request.is(Verb::List, "persistentvolumeclaims") {
            held.pass();
        }
        request.forward()
    });

    let running = kube_gc("plan --lean -o json").kubeconfig(proxy.kubeconfig()).spawn();
    gate.wait_for_arrivals(1);
    plane.patch(&busy.get("Pod/evicted"), json!({}).annotation("kube-gc/keep", "true"));
    gate.open();

    assert_eq!(running.wait().exited(0).report().object("Pod/busy/evicted")["reason"], "MarkedKeep");
}
