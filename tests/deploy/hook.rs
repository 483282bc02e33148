//! The post-delete hook, through a real `helm install` and `helm uninstall`.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use testbed::{ControlPlane, Manifest, Running, Status, TestNamespace, id, object, set, wait_for, wait_until};

use crate::rig::checkout;
use crate::rig::cluster::{self, pending_pod_of_job, restricted_namespace};
use crate::rig::kubelet::Kubelet;

const KINDS: [&str; 9] =
    ["Pod", "Job", "Secret", "ConfigMap", "ServiceAccount", "Role", "RoleBinding", "ClusterRole", "ClusterRoleBinding"];

/// What any release of this name has in the cluster, in whichever namespace.
fn traces(plane: &ControlPlane, release: &str) -> BTreeSet<String> {
    let ids = plane.ids(&KINDS).into_iter();
    ids.filter(|id| id.contains(release)).collect()
}

/// Returns the application's pod. It runs on a node, so once deleted it stays terminating.
fn install(namespace: &TestNamespace, release: &str) -> Value {
    let plane = namespace.plane;
    let helm = plane.helm().args(["install", release]).inside(namespace);
    helm.arg(checkout::path("deploy/hook")).succeeds();
    let pod = wait_for("the Deployment has a pod", || {
        let mut pods = plane.list("Pod", Some(&namespace.name)).into_iter();
        pods.find(|pod| pod["metadata"]["labels"]["app"] == format!("{release}-app"))
    });
    let binding = object("v1", "Binding", pod["metadata"]["name"].as_str().unwrap())
        .with(json!({"metadata": {"uid": null}, "target": {"name": "node"}}));
    let path = format!("{}/binding", plane.api.path_of(&pod));
    plane.api.post(&path, &binding).success();
    plane.patch_status(&pod, pod.clone().running()["status"].take())
}

/// Returns Helm, which is waiting for the hook, and the hook's pod.
fn start_uninstall(namespace: &TestNamespace, release: &str) -> (Running, Value) {
    let plane = namespace.plane;
    let helm = plane.helm().args(["uninstall", release]);
    let helm = helm.inside(namespace).spawn();
    let job = format!("{release}-kube-gc");
    (helm, pending_pod_of_job(plane, &namespace.name, &job))
}

#[test]
fn removes_what_the_chart_leaks_and_then_itself_twice_over() {
    let plane = cluster::plane();
    let kubelet = Kubelet::new(&plane);
    let home = restricted_namespace(&plane, "home");
    // The same name in another namespace, and another name in the same, lose nothing.
    install(&restricted_namespace(&plane, "elsewhere"), "shop");
    install(&home, "blog");
    let namesake = traces(&plane, "shop");
    let neighbour = traces(&plane, "blog");

    for _ in 0..2 {
        let application = install(&home, "shop");
        let leaks =
            set(["ServiceAccount/home/shop-app", "ConfigMap/home/shop-settings", "ClusterRoleBinding/home:shop-app"]);
        let (helm, pod) = start_uninstall(&home, "shop");
        assert!(traces(&plane, "shop").is_superset(&leaks));

        kubelet.run(&pod).exited(0);

        helm.wait().exited(0);
        assert!(plane.exists(&application), "it was still shutting down");
        plane.delete(&application);
        plane.wait_until_gone(&pod);
        assert_eq!(traces(&plane, "shop"), namesake);
        assert_eq!(traces(&plane, "blog"), neighbour);
    }
}

#[test]
fn a_failed_hook_leaves_its_job_but_no_rbac_and_the_next_uninstall_recovers() {
    let plane = cluster::plane();
    let home = restricted_namespace(&plane, "home");
    let application = install(&home, "shop");
    let (helm, failed_pod) = start_uninstall(&home, "shop");

    plane.fail(&failed_pod);

    helm.wait().exited(1).complains("shop-kube-gc");
    plane.delete(&application);
    let expected = set([
        "ServiceAccount/home/shop-app",
        "ConfigMap/home/shop-settings",
        "ClusterRoleBinding/home:shop-app",
        "Job/home/shop-kube-gc",
        &id(&failed_pod),
    ]);
    assert_eq!(traces(&plane, "shop"), expected);

    let application = install(&home, "shop");
    let (helm, pod) = start_uninstall(&home, "shop");
    Kubelet::new(&plane).run(&pod).exited(0);
    helm.wait().exited(0);
    plane.delete(&application);
    wait_until("nothing is left", || traces(&plane, "shop").is_empty());
}
