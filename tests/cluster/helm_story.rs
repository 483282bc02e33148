//! What a real `helm uninstall` of a YuniKorn-like chart leaves behind.

use serde_json::{Value, json};
use testbed::*;

use crate::kube_gc;

const CHART: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cluster/fixtures/yunikorn");

const HOOKS: [&str; 3] =
    ["ServiceAccount/yunikorn-admin", "ClusterRoleBinding/yunikorn-rbac", "ConfigMap/yunikorn-configs"];

/// Over the whole cluster, as the ClusterRoleBinding is in no namespace.
fn sweep(ns: &TestNamespace) -> Report {
    let run = kube_gc("run --yes --wait -p builtin:default -p builtin:yunikorn -o json");
    run.on(ns.plane).succeeds().report().within(ns)
}

fn helm(ns: &TestNamespace, arguments: &str) -> Invocation {
    ns.plane.helm().words(arguments).inside(ns)
}

#[track_caller]
fn assert_hooks_stay(ns: &TestNamespace) {
    let report = sweep(ns);
    assert_eq!(report.keep_reasons(), each(HOOKS, "OwnerExists"));
    assert_eq!(report.deletes(), NOTHING);
}

#[track_caller]
fn assert_hooks_go(ns: &TestNamespace) {
    let hooks = HOOKS.map(|id| ns.get(id));
    let report = sweep(ns);
    assert_eq!(report.delete_reasons(), each(HOOKS, "Orphaned"));
    assert_eq!(report.results(), each(HOOKS, "deleted"));
    assert!(!hooks.iter().any(|hook| ns.plane.exists(hook)));
}

/// Plays the kubelet for the pod that the real Job controller makes, and returns that pod.
fn install_with_setup_job(ns: &TestNamespace) -> Value {
    let mut install = helm(ns, "install yunikorn").arg(CHART).spawn();
    let pod = wait_for("the hook has a pod", || {
        assert!(!install.has_ended(), "helm: {}", install.stderr());
        ns.plane.list("Pod", Some(&ns.name)).pop()
    });
    ns.plane.succeed(&pod);
    install.wait().exited(0);
    pod
}

#[test]
fn takes_hooks_once_the_release_and_its_deployments_are_gone_and_never_before() {
    let plane = ControlPlane::borrow(Options::with_controllers(&["job"]));
    let ns = plane.namespace_named("scheduling");
    let setup_pod = install_with_setup_job(&ns);
    let setup_pod = format!("Pod/{}", setup_pod["metadata"]["name"].as_str().unwrap());
    assert_eq!(sweep(&ns).deletes(), NOTHING);

    // Two hours on, the hook Job has been finished for long enough.
    plane.age(&HOOKS.map(|id| ns.get(id)), "2h");
    plane.age(&[ns.get("Job/yunikorn-setup"), ns.get(&setup_pod)], "2h");
    let installed = sweep(&ns);
    let setup = [("Job/yunikorn-setup", "TTLAfterFinished"), (&setup_pod, "WithOwner")];
    assert_eq!(installed.delete_reasons(), map(setup));
    assert_eq!(ns.contents_of(&["Job", "Pod"]), NOTHING);

    // The release alone is enough: an upgrade brings its Deployments back.
    for deployment in plane.list("Deployment", None) {
        plane.delete(&deployment);
    }
    assert_hooks_stay(&ns);
    helm(&ns, "upgrade yunikorn").arg(CHART).succeeds();

    // So is one Deployment that outlasts the release.
    let finalizers = |names| json!({"metadata": {"finalizers": names}});
    let scheduler = ns.get("Deployment/yunikorn-scheduler");
    plane.patch(&scheduler, finalizers(json!(["example.org/hold"])));
    helm(&ns, "uninstall yunikorn").succeeds();
    assert_eq!(ns.contents_of(&["Secret", "Deployment"]), set(["Deployment/yunikorn-scheduler"]));
    assert_hooks_stay(&ns);

    plane.patch(&scheduler, finalizers(Value::Null));
    plane.wait_until_gone(&scheduler);
    assert_hooks_go(&ns);

    // A record that only says "uninstalled" is no release.
    helm(&ns, "install yunikorn --set setupJob=false").arg(CHART).succeeds();
    plane.age(&HOOKS.map(|id| ns.get(id)), "2h");
    assert_hooks_stay(&ns);
    helm(&ns, "uninstall yunikorn --keep-history").succeeds();
    assert_hooks_go(&ns);
    assert_eq!(ns.contents(), set(["Secret/sh.helm.release.v1.yunikorn.v1"]));
}
