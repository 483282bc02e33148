//! The default set and the post-delete hook do their job under the roles that the first release printed.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::testbed::*;
use crate::{kube_gc, mixed_cluster};

/// Applies the roles, which are bound to this ServiceAccount, and returns its kubeconfig.
fn install(home: &TestNamespace, account: &str, roles: &str) -> PathBuf {
    let account = home.plane.service_account(&home.name, account);
    home.plane.kubectl().words("apply -f -").stdin(roles).succeeds();
    home.plane.wait_until_allowed(&account, None, "list", "pods");
    home.plane.kubeconfig_for(&account)
}

/// A running pod under a kind that no printed role may list.
fn busy_backup() -> [Value; 2] {
    let backup = object("example.org/v1", "Backup", "busy");
    [pod("busy-pod").owned_by(&backup).running(), backup]
}

#[test]
fn the_default_set_and_each_part_of_it_need_no_new_permission() {
    let plane = mixed_cluster::plane();
    let ns = plane.namespace_named("kube-gc");
    let kubeconfig = install(&ns, "kube-gc", include_str!("fixtures/first_release/default-rbac.yaml"));
    mixed_cluster::fill(&ns);
    ns.seed(busy_backup());

    for part in ["helm-hooks", "jobs", "kubeflow", "spark", "terminated-pods", "default"] {
        let plan = || kube_gc(&format!("plan -o json -p builtin:{part}"));
        let (limited, full) =
            (plan().kubeconfig(&kubeconfig).succeeds().report(), plan().on(&plane).succeeds().report());
        assert_eq!(limited.delete_reasons(), full.delete_reasons(), "{part}");
        let lean = plan().arg("--lean").kubeconfig(&kubeconfig).succeeds().report();
        assert_eq!(lean.delete_reasons(), full.delete_reasons(), "{part} with --lean");
        assert!(!limited.deletes().is_empty(), "{part}");
    }
    let run = kube_gc("run --yes --wait -o json -p builtin:default").kubeconfig(&kubeconfig).succeeds().report();

    assert_eq!(run.results(), each(run.deletes(), "deleted"));
    assert!(run.deletes().contains("Secret/kube-gc/today-keytab"));
    assert_eq!(run.warning_reasons(), NOTHING);
    let [notice] = run.notices("CheckSkipped")[..] else { panic!("{:#}", run.json["notices"]) };
    assert!(notice.contains("add the permission list on backups.example.org"), "{notice}");
}

#[test]
fn the_hook_needs_no_new_permission() {
    let plane = mixed_cluster::plane();
    let ns = plane.namespace_named("my-namespace");
    let kubeconfig = install(&ns, "my-release-kube-gc", include_str!("fixtures/first_release/hook-rbac.yaml"));
    let binding =
        object("rbac.authorization.k8s.io/v1", "ClusterRoleBinding", "my-namespace:my-release-app").with(json!({
            "roleRef": {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": "view"},
            "subjects": [{"kind": "ServiceAccount", "name": "my-release-app", "namespace": "my-namespace"}],
        }));
    plane.seed([binding]);
    ns.seed([object("v1", "ServiceAccount", "my-release-app"), config_map("my-release-settings")]);
    ns.seed(busy_backup());

    let hook = kube_gc("run --yes --wait -o json").policy(include_str!("fixtures/first_release/hook-policy.yaml"));
    let run = hook.kubeconfig(kubeconfig).succeeds().report();

    let leaked = [
        "ClusterRoleBinding/my-namespace:my-release-app",
        "ConfigMap/my-namespace/my-release-settings",
        "ServiceAccount/my-namespace/my-release-app",
    ];
    assert_eq!(run.results(), each(leaked, "deleted"));
}
