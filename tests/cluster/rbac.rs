//! What `kube-gc rbac` prints is enough for a run.

use std::path::PathBuf;

use testbed::*;

use crate::{kube_gc, mixed_cluster};

/// Applies the output of `rbac` for a new ServiceAccount, and returns that account's kubeconfig.
fn install(home: &TestNamespace, name: &str, flags: &str) -> PathBuf {
    install_for(home, name, kube_gc("rbac").words(flags))
}

pub fn install_for(home: &TestNamespace, name: &str, rbac: Invocation) -> PathBuf {
    let plane = home.plane;
    let account = plane.service_account(&home.name, name);
    let subject = format!("--service-account {0}/{name} --name {0}-{name}", home.name);
    let manifests = rbac.words(&subject).succeeds().stdout;
    plane.kubectl().words("apply -f -").stdin(manifests).succeeds();
    // The authorizer learns of roles and bindings in order: once later ones hold, so do these.
    for scope in [None, Some(home.name.as_str())] {
        let nothing = format!("{}-{name}.example.org", scope.unwrap_or("cluster"));
        plane.grant(&account, scope, &["get"], &[&nothing]);
    }
    plane.kubeconfig_for(&account)
}

/// Runs with only the printed rights, and expects all that the administrator's plan would do.
#[track_caller]
fn run_with_least_rights(home: &TestNamespace, name: &str, flags: &str) -> Report {
    let kubeconfig = install(home, name, flags);
    let plan = kube_gc("plan -o json").words(flags).on(home.plane).succeeds().report();
    let run = kube_gc("run --yes --wait -o json").words(flags).kubeconfig(kubeconfig);
    let report = run.succeeds().report();
    assert_eq!(report.delete_reasons(), plan.delete_reasons());
    assert_eq!(report.keep_reasons(), plan.keep_reasons());
    assert_eq!(report.results(), each(plan.deletes(), "deleted"));
    assert!(!plan.deletes().is_empty());

    report
}

#[test]
fn is_enough_for_the_shipped_policies_over_the_whole_cluster() {
    let plane = mixed_cluster::plane();
    let [first, second] = ["first", "second"].map(|name| plane.namespace_named(name));
    mixed_cluster::fill(&first);
    run_with_least_rights(&first, "default-set", "-p builtin:default");

    let third = plane.namespace_named("third");
    mixed_cluster::fill(&third);
    let cluster_wide = plane.kubeconfig_for(&plane.service_account("first", "default-set"));
    kube_gc("run --yes --wait -p builtin:default -n third").kubeconfig(cluster_wide).succeeds();

    mixed_cluster::fill(&second);
    let report = run_with_least_rights(&first, "optional", mixed_cluster::POLICIES);
    mixed_cluster::assert_judged_in_full(&report, &second);

    let leaked = [
        object("v1", "ServiceAccount", "yunikorn-admin").in_namespace("first"),
        object("rbac.authorization.k8s.io/v1", "ClusterRole", "yunikorn-scheduler"),
    ];
    plane.seed(leaked.clone());
    let report = run_with_least_rights(&first, "yunikorn", "-p builtin:yunikorn");
    assert_eq!(report.deletes(), set(leaked.iter().map(id)));

    plane.seed([object("v1", "Namespace", "pr-1").label("environment", "preview")]);
    let report = run_with_least_rights(&first, "previews", "-p builtin:preview-namespaces");
    assert_eq!(report.deletes(), set(["Namespace/pr-1"]));
}

#[test]
fn with_a_namespace_is_enough_there_and_grants_nothing_elsewhere() {
    let ns = ControlPlane::shared().namespace("rbac");
    mixed_cluster::fill(&ns);

    run_with_least_rights(&ns, "tenant", &format!("-p builtin:default -n {}", ns.name));

    let tenant = ns.plane.kubeconfig_for(&ns.plane.service_account(&ns.name, "tenant"));
    let elsewhere = ns.plane.kubectl().words("get pods -n default").kubeconfig(tenant);
    elsewhere.exits(1).complains("forbidden");
}

#[test]
fn with_a_namespace_is_enough_for_objects_that_could_be_named_from_anywhere() {
    let ns = ControlPlane::shared().namespace("rbac");
    mixed_cluster::fill(&ns);

    let report = run_with_least_rights(&ns, "tenant", &format!("{} -n {}", mixed_cluster::POLICIES, ns.name));

    mixed_cluster::assert_judged_in_full(&report, &ns);
}

#[test]
fn with_no_wildcard_for_pods_needs_no_access_to_secrets() {
    let ns = ControlPlane::shared().namespace("rbac");
    mixed_cluster::fill(&ns);

    let flags = format!("-p builtin:terminated-pods --tolerate-unread * -n {}", ns.name);
    let run = kube_gc("run --yes -o json").words(&flags).kubeconfig(install(&ns, "pods", &flags));

    assert!(run.succeeds().report().within(&ns).deletes().contains("Pod/bulky"));

    let account = ns.plane.kubeconfig_for(&ns.plane.service_account(&ns.name, "pods"));
    let secrets = ns.plane.kubectl().words("get secrets").inside(&ns).kubeconfig(account);
    secrets.exits(1).complains("forbidden");
}

#[test]
fn a_rule_that_lists_its_names_may_delete_only_those() {
    let ns = ControlPlane::shared().namespace("rbac");
    ns.seed([config_map("listed"), config_map("other")]);
    let policy = "{apiVersion: kube-gc/v1, kind: RetentionPolicy, metadata: {name: few}, spec: \
        {collect: [{name: few, match: {kinds: [ConfigMap], names: [listed]}, ttlAfterCreation: 1h}]}}";
    let policy = ns.plane.scratch.write(&format!("{}.yaml", ns.name), policy);

    run_with_least_rights(&ns, "few", &format!("-p {} -n {}", policy.display(), ns.name));

    let account = ns.plane.kubeconfig_for(&ns.plane.service_account(&ns.name, "few"));
    let other = ns.plane.kubectl().words("delete configmap other").inside(&ns).kubeconfig(account);
    other.exits(1).complains("forbidden");
}

#[test]
fn read_only_is_enough_to_plan_and_cannot_delete() {
    let ns = ControlPlane::shared().namespace("rbac");
    mixed_cluster::fill(&ns);
    let everything = ns.contents();
    let flags = format!("{} -n {}", mixed_cluster::POLICIES, ns.name);
    let reader = install(&ns, "reader", &format!("{flags} --read-only"));

    let plan = kube_gc("plan -o json").words(&flags).kubeconfig(&reader).succeeds();
    mixed_cluster::assert_judged_in_full(&plan.report(), &ns);

    kube_gc("run --yes").words(&flags).kubeconfig(&reader).exits(1).complains("forbidden");
    assert_eq!(ns.contents(), everything);
}

#[test]
fn a_namespaces_admin_needs_nothing_more_for_the_default_set_on_a_cluster_without_crds() {
    let plane = ControlPlane::borrow(Options::with_controllers(&["clusterrole-aggregation"]));
    let ns = plane.namespace_named("team");
    let admin = plane.service_account("team", "lead");
    plane
        .kubectl()
        .words("create rolebinding lead --clusterrole=admin --serviceaccount=team:lead")
        .inside(&ns)
        .succeeds();
    for verb in ["list", "delete"] {
        plane.wait_until_allowed(&admin, Some("team"), verb, "pods");
    }
    ns.seed(spark_application("etl", |it| it.succeeded(ago("8d"))));
    ns.seed(job_with_pod("batch", |it| it.succeeded(ago("2d"))));

    let run =
        kube_gc("run --yes --wait -p builtin:default -o json").inside(&ns).kubeconfig(plane.kubeconfig_for(&admin));

    assert_eq!(run.succeeds().report().warning_reasons(), NOTHING);
    ns.settles_on([]);
}
