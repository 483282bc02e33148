use serde_json::{Value, json};
use testbed::proxy::{Reply, Verb};

use super::*;
use crate::faults::proxy;
use crate::rbac::install_for;

const DEPLOYMENT: &str = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {revisionHistoryLimit: 1, strategy: {type: Recreate},
  selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [
    {name: web, image: example.org/web, envFrom: [{configMapRef: {name: env}}, {secretRef: {name: keys}}]}]}}}}";

fn stamp(object: &Value) -> Option<&str> {
    object["metadata"]["annotations"]["kube-gc/unused-since"].as_str()
}

/// The ConfigMap and the Secret that the Deployment's template names now.
fn in_the_template(ns: &TestNamespace) -> BTreeSet<String> {
    let from = ns.get("Deployment/web")["spec"]["template"]["spec"]["containers"][0]["envFrom"].take();
    let name = |reference: &Value| reference["name"].as_str().unwrap().to_owned();
    set([format!("ConfigMap/{}", name(&from[0]["configMapRef"])), format!("Secret/{}", name(&from[1]["secretRef"]))])
}

#[test]
fn kustomizes_leftovers_go_and_a_rollback_still_finds_its_config() {
    let plane = plane_with_workloads();
    let ns = plane.namespace_named("shop");
    let folder = Scratch::new();
    ns.create(object("v1", "ServiceAccount", "default"));
    folder.write("web.yaml", DEPLOYMENT);
    let revisions = [1, 2, 3].map(|revision| {
        let generator = |name| json!([{"name": name, "literals": [format!("REVISION={revision}")]}]);
        let kustomization = json!({"resources": ["web.yaml"], "configMapGenerator": generator("env"), "secretGenerator": generator("keys")});
        let file = folder.write("kustomization.yaml", kustomization.to_string());
        plane.kubectl().words("apply -k").arg(file.parent().unwrap()).inside(&ns).succeeds();
        // As a kubelet would. The controller prunes its history once a rollout is complete.
        wait_until("the rollout is complete", || {
            let ready = json!({"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]});
            for pod in plane.list("Pod", Some("shop")) {
                plane.api.patch(&format!("{}/status", plane.api.path_of(&pod)), &json!({"status": ready}));
            }
            plane.kubectl().words("rollout status deployment/web --watch=false").inside(&ns).succeeds().stdout.contains("successfully")
        });
        in_the_template(&ns)
    });
    wait_until("the first revision is pruned", || plane.list("ReplicaSet", Some("shop")).len() == 2);

    let kubeconfig = install_for(&ns, "config", kube_gc("rbac -p builtin:unused-config"));
    let sweep_after = |time| {
        plane.age(&[plane.list("ConfigMap", Some("shop")), plane.list("Secret", Some("shop"))].concat(), time);
        kube_gc("run --yes --lean -p builtin:unused-config -o json")
            .kubeconfig(&kubeconfig)
            .succeeds()
            .report()
            .within(&ns)
    };
    assert_eq!(sweep_after("100d").deletes(), NOTHING);
    assert_eq!(sweep_after("5d").deletes(), NOTHING);
    assert_eq!(sweep_after("3d 1m").delete_reasons(), each(&revisions[0], "Unused"));

    plane.kubectl().words("rollout undo deployment/web").inside(&ns).succeeds();
    assert_eq!(in_the_template(&ns), revisions[1]);
    assert_eq!(ns.contents_of(&["ConfigMap", "Secret"]), &revisions[1] | &revisions[2]);
}

#[test]
fn a_claim_that_is_used_idle_used_again_and_idle_again_gets_its_whole_time_twice() {
    let ns = ControlPlane::shared().namespace("claim");
    let size = json!({"spec": {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}});
    ns.seed([object("v1", "PersistentVolumeClaim", "data").with(size)]);
    let user = || {
        pod("user").with(json!({"spec": {"volumes": [{"name": "v", "persistentVolumeClaim": {"claimName": "data"}}]}}))
    };
    let after = |time| {
        ns.age(time);
        let report = kube_gc("run --yes -p builtin:idle-claims -o json").inside(&ns).succeeds().report().within(&ns);
        let row = report.object("PersistentVolumeClaim/data");
        format!("{} {}", row["reason"].as_str().unwrap(), row["action"].as_str().unwrap_or("-"))
    };
    let marks = || {
        let claim = ns.get("PersistentVolumeClaim/data");
        (stamp(&claim).is_some(), claim["metadata"]["labels"]["kube-gc/notice"].is_string())
    };

    let first = ns.create(user());
    assert_eq!((after("1s").as_str(), marks()), ("InUse -", (false, false)));
    ns.plane.delete(&first);
    assert_eq!((after("1s").as_str(), marks()), ("NotDue stamp", (true, false)));
    assert_eq!((after("13d").as_str(), marks()), ("NotDue stamp", (true, true)));

    let second = ns.create(user());
    assert_eq!((after("8d").as_str(), marks()), ("InUse unstamp", (false, false)));
    ns.plane.delete(&second);
    assert_eq!((after("1s").as_str(), marks()), ("NotDue stamp", (true, false)));
    assert_eq!((after("6d").as_str(), marks()), ("NotDue -", (true, false)));
    assert_eq!((after("2d").as_str(), marks()), ("NotDue stamp", (true, true)));
    assert_eq!(after("6d 1m"), "NoticePending -");
    assert_eq!(after("1d"), "Unused -");
    assert_eq!(ns.contents(), NOTHING);
}

#[test]
fn a_pod_that_ran_between_two_runs_is_remembered_after_it_is_deleted() {
    let ns = ControlPlane::shared().namespace("unused");
    let spec = "collect: [{name: maps, match: {kinds: [ConfigMap], names: [settings]}, unusedFor: 7d},
                          {name: pods, match: {kinds: [Pod]}, ttlAfterFinished: 1h}]";
    let sweep = || run(&ns, spec).succeeds().report().within(&ns).deletes();
    ns.seed([config_map("settings")]);
    sweep();
    ns.age("30d");
    ns.seed([pod("report")
        .with(json!({"spec": {"volumes": [{"name": "v", "configMap": {"name": "settings"}}]}}))
        .succeeded(ago("1d"))]);
    assert_eq!(sweep(), set(["Pod/report"]));
    assert_eq!(sweep(), NOTHING);
    ns.age("6d");
    assert_eq!(sweep(), set(["ConfigMap/settings"]));
}

#[test]
fn neither_a_dry_run_nor_a_failed_read_writes_or_removes_a_stamp() {
    let ns = ControlPlane::shared().namespace("unused");
    let spec = "collect: [{name: idle, match: {kinds: [Secret], names: ['*']}, unusedFor: 7d}]";
    let stamped = || ["Secret/old", "Secret/new"].map(|id| stamp(&ns.get(id)).is_some());
    ns.seed([secret("old")]);
    run(&ns, spec).succeeds();
    ns.age("30d");
    ns.seed([secret("new")]);

    run(&ns, spec).arg("--dry-run=server").succeeds();
    assert_eq!(stamped(), [true, false]);
    let proxy =
        proxy(|request| if request.is(Verb::List, "ingresses") { Reply::forbidden() } else { request.forward() });
    let report = run(&ns, spec).kubeconfig(proxy.kubeconfig()).exits(1).report().within(&ns);
    assert_eq!(report.keep_reasons(), each(["Secret/old", "Secret/new"], "Undetermined"));
    assert_eq!(stamped(), [true, false]);
}
