//! What a run does under the narrow roles that version 0.1.0 printed.

use std::path::PathBuf;

use serde_json::{Value, json};
use testbed::*;

use crate::every_kind::assert_one_warning_with;
use crate::{kube_gc, mixed_cluster};

/// Applies the roles, which are bound to this ServiceAccount, and returns its kubeconfig.
fn install(home: &TestNamespace, account: &str, roles: &str) -> PathBuf {
    let account = home.plane.service_account(&home.name, account);
    home.plane.kubectl().words("apply -f -").stdin(roles).succeeds();
    home.plane.wait_until_allowed(&account, None, "list", "pods");
    home.plane.kubeconfig_for(&account)
}

#[test]
fn the_default_set_deletes_nothing_and_gives_both_remedies_in_one_message() {
    let plane = mixed_cluster::plane();
    let ns = plane.namespace_named("kube-gc");
    let kubeconfig = install(&ns, "kube-gc", include_str!("fixtures/narrow_roles/default.yaml"));
    mixed_cluster::fill(&ns);
    let everything = ns.contents();

    for flags in ["", "--lean"] {
        let run = kube_gc("run --yes -o json -p builtin:default").words(flags).kubeconfig(&kubeconfig);

        assert_one_warning_with(&run.exits(1).report(), &["kube-gc rbac", "--tolerate-unread '*'"]);
        assert_eq!(ns.contents(), everything);
    }
}

#[test]
fn with_the_flag_the_default_set_does_its_job() {
    let plane = mixed_cluster::plane();
    let ns = plane.namespace_named("kube-gc");
    let kubeconfig = install(&ns, "kube-gc", include_str!("fixtures/narrow_roles/default.yaml"));
    mixed_cluster::fill(&ns);
    let full = kube_gc("plan -o json").on(&plane).succeeds().report();

    let run = kube_gc("run --yes --wait -o json -p builtin:default --tolerate-unread *").kubeconfig(&kubeconfig);

    let run = run.succeeds().report();
    assert_eq!(run.results(), each(full.deletes(), "deleted"));
    assert!(run.deletes().contains("Secret/kube-gc/today-keytab"));
    assert_eq!(run.warning_reasons(), NOTHING);
}

#[test]
fn the_hook_needs_no_new_permission_and_takes_nothing_along() {
    let plane = mixed_cluster::plane();
    let ns = plane.namespace_named("my-namespace");
    let kubeconfig = install(&ns, "my-release-kube-gc", include_str!("fixtures/narrow_roles/hook.yaml"));
    let binding =
        object("rbac.authorization.k8s.io/v1", "ClusterRoleBinding", "my-namespace:my-release-app").with(json!({
            "roleRef": {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": "view"},
            "subjects": [{"kind": "ServiceAccount", "name": "my-release-app", "namespace": "my-namespace"}],
        }));
    plane.seed([binding]);
    let settings = config_map("my-release-settings");
    let unseen = object("example.org/v1", "Backup", "unseen").owned_by(&settings);
    ns.seed([object("v1", "ServiceAccount", "my-release-app"), settings, unseen]);

    let hook = kube_gc("run --yes --wait -o json").policy(include_str!("../../deploy/hook/kube-gc/policy.yaml"));
    let run = hook.kubeconfig(kubeconfig).succeeds().report();

    let leaked = [
        "ClusterRoleBinding/my-namespace:my-release-app",
        "ConfigMap/my-namespace/my-release-settings",
        "ServiceAccount/my-namespace/my-release-app",
    ];
    assert_eq!(run.results(), each(leaked, "deleted"));
    assert_eq!(ns.get("Backup/unseen")["metadata"]["ownerReferences"], Value::Null);
}
