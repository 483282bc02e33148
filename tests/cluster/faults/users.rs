//! What is in use by something in the same plan goes after it, and only if it went.

use serde_json::json;
use testbed::proxy::{Proxy, Reply, Request, Verb};
use testbed::*;

use super::races::after_listing;
use super::{assert_explains, proxy, run_rules};

const SETTINGS: &str = "{name: settings, match: {kinds: [ConfigMap], names: [settings]}, ttlAfterCreation: 1h}";
const PODS: &str = "{name: pods, match: {kinds: [Pod], names: [user]}, ttlAfterCreation: 1h, ignoreGuards: [Active]}";
const JOBS: &str = "{name: jobs, match: {kinds: [Job]}, ttlAfterFinished: 1h, ignoreGuards: [Active]}";
const LINKED_SETTINGS: &str = "{name: settings, match: {kinds: [ConfigMap]}, ttlAfterOwnerFinished: 1h, \
    owners: [{kinds: [Job], nameInLabel: run}]}";

/// `Pod/user` runs under `Job/owner`, and mounts `ConfigMap/settings`, which is the longest overdue.
fn mounted() -> TestNamespace<'static> {
    let ns = ControlPlane::shared().namespace("users");
    let owner = job("owner").succeeded(ago("2h"));
    let volumes = json!({"spec": {"volumes": [{"name": "a", "configMap": {"name": "settings"}}]}});
    let user = pod("user").with(volumes).owned_by(&owner).created(ago("3h")).running();
    ns.seed([config_map("settings").label("run", "owner").created(ago("9d")), user, owner]);
    ns
}

fn deletes(proxy: &Proxy) -> Vec<String> {
    proxy.requests().iter().filter(|request| request.verb == Verb::Delete).map(Request::target).collect()
}

/// The rules, and the request that removes the user.
const CASES: [([&str; 2], &str); 3] =
    [([SETTINGS, PODS], "pods/user"), ([SETTINGS, JOBS], "jobs/owner"), ([LINKED_SETTINGS, JOBS], "jobs/owner")];

#[test]
fn the_user_goes_first() {
    for (rules, first) in CASES {
        let ns = mounted();
        let proxy = proxy(Request::forward);

        run_rules(&ns, &proxy, &rules).succeeds();

        assert_eq!(deletes(&proxy), [first, "configmaps/settings"]);
    }
}

#[test]
fn a_user_whose_delete_fails_keeps_what_it_uses() {
    for (rules, first) in CASES {
        let ns = mounted();
        let proxy =
            proxy(move |request| if request.is(Verb::Delete, first) { Reply::forbidden() } else { request.forward() });

        let report = run_rules(&ns, &proxy, &rules).exits(1).report().within(&ns);

        assert_explains(&report, "ConfigMap/settings", "it may still be in use");
        assert_eq!(ns.contents(), set(["ConfigMap/settings", "Job/owner", "Pod/user"]));
    }
}

#[test]
fn a_user_that_is_marked_after_the_list_keeps_what_it_uses() {
    let ns = mounted();
    let mark = json!({"metadata": {"annotations": {"kube-gc/keep": "true"}}});
    let proxy = after_listing(&ns, "pods", move |ns| _ = ns.plane.patch(&ns.get("Pod/user"), mark.clone()));

    let report = run_rules(&ns, &proxy, &[SETTINGS, PODS]).succeeds().report().within(&ns);

    assert_eq!(report.results(), each(["Pod/user", "ConfigMap/settings"], "changed"));
}

#[test]
fn a_user_that_another_client_orphans_keeps_what_it_uses() {
    let ns = mounted();
    let path = ns.plane.api.path_of(&ns.get("Job/owner"));
    let proxy = proxy(move |request| {
        if request.is(Verb::Delete, "jobs/owner") {
            let api = &ControlPlane::shared().api;
            api.delete(&path, &json!({"propagationPolicy": "Orphan"})).success();
            wait_until("the Job is gone", || api.get(&path).status == 404);
        }
        request.forward()
    });

    run_rules(&ns, &proxy, &[SETTINGS, JOBS]).succeeds();

    assert_eq!(ns.contents(), set(["ConfigMap/settings", "Pod/user"]));
}

#[test]
fn max_deletions_spends_its_budget_on_the_user_first() {
    let ns = mounted();
    let proxy = proxy(Request::forward);

    run_rules(&ns, &proxy, &[SETTINGS, PODS]).words("--max-deletions 1").succeeds();

    assert_eq!(deletes(&proxy), ["pods/user"]);
}

#[test]
fn a_user_that_a_finalizer_holds_keeps_what_it_uses_for_the_next_run() {
    let ns = mounted();
    let proxy = proxy(Request::forward);
    ns.seed([ns.get("Pod/user").finalizer("example.org/clean-up")]);

    let report = run_rules(&ns, &proxy, &[SETTINGS, PODS]).succeeds().report().within(&ns);

    assert_eq!(report.results(), map([("Pod/user", "terminating"), ("ConfigMap/settings", "deferred")]));
    assert_eq!(deletes(&proxy), ["pods/user"]);
}

#[test]
fn so_does_one_that_goes_with_its_owner() {
    let ns = mounted();
    let proxy = proxy(Request::forward);
    ns.seed([ns.get("Pod/user").finalizer("example.org/clean-up")]);

    let report = run_rules(&ns, &proxy, &[SETTINGS, JOBS]).succeeds().report().within(&ns);

    assert_eq!(report.results()["ConfigMap/settings"], "deferred");
    assert_eq!(deletes(&proxy), ["jobs/owner"]);
}

#[test]
fn an_account_whose_delete_fails_keeps_its_token() {
    let ns = ControlPlane::shared().namespace("users");
    let token = secret("ci").annotation("kubernetes.io/service-account.name", "ci").created(ago("9d"));
    ns.seed([token, object("v1", "ServiceAccount", "ci").created(ago("2d"))]);
    let refused = |request: &Request| request.is(Verb::Delete, "serviceaccounts/ci");
    let proxy = proxy(move |request| if refused(request) { Reply::forbidden() } else { request.forward() });

    let rule = "{name: both, match: {kinds: [Secret, ServiceAccount], names: [ci]}, ttlAfterCreation: 1h}";
    run_rules(&ns, &proxy, &[rule]).exits(1);

    assert_eq!(deletes(&proxy), ["serviceaccounts/ci"]);
}
