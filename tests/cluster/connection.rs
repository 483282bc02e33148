//! The kubectl flags, the ways to log in, and what happens when the cluster cannot be reached.

pub mod script;

mod certificates;
mod identity_provider;
mod key_exchange;
mod oidc;
mod pair;
mod plugins;
mod proxies;
mod settings;

use serde_json::{Value, json};
use testbed::*;

use crate::kube_gc;

fn one_old_pod() -> TestNamespace<'static> {
    let ns = ControlPlane::shared().namespace("connection");
    ns.seed([pod("old").succeeded(ago("2d"))]);
    ns
}

fn run(ns: &TestNamespace) -> Invocation {
    kube_gc("run --yes -p builtin:terminated-pods -o json").inside(ns)
}

fn admin_document(plane: &ControlPlane) -> Value {
    plane.kubeconfig_document(&plane.url(), &plane.user(ADMIN))
}

fn stranger() -> User {
    User { name: "stranger".to_owned(), token: "a-token-that-was-never-issued".to_owned() }
}

#[track_caller]
fn assert_sweeps(run: Invocation, ns: &TestNamespace) -> Report {
    let report = run.succeeds().report().within(ns);
    assert_eq!(report.results(), map([("Pod/old", "deleted")]));
    assert_eq!(ns.contents(), NOTHING);
    report
}

#[track_caller]
fn assert_refuses(run: Invocation, ns: &TestNamespace, code: i32, complaint: &str) -> Outcome {
    let outcome = run.exits(code).complains(complaint);
    assert_eq!(ns.contents(), set(["Pod/old"]));
    outcome
}

#[test]
fn the_kubeconfig_flag_beats_the_variable() {
    let ns = one_old_pod();
    let run = run(&ns).kubeconfig(ns.plane.kubeconfig_for(&stranger()));
    assert_sweeps(run.arg("--kubeconfig").arg(ns.plane.kubeconfig()), &ns);
}

#[test]
fn falls_back_to_the_kubeconfig_in_the_home_folder() {
    let ns = one_old_pod();
    let home = Scratch::new();
    home.write(".kube/config", admin_document(ns.plane).to_string());
    let run = kube_gc("run --yes -p builtin:default -o json -n").arg(&ns.name);
    assert_sweeps(run.env("HOME", home.path()), &ns);
}

#[test]
fn uses_the_context_that_is_asked_for_and_reports_it() {
    let ns = one_old_pod();
    let context = |name| json!({"name": name, "context": {"cluster": "testbed", "user": name}});
    let user = |name, user: User| json!({"name": name, "user": {"token": user.token}});
    let file = ns.plane.write_kubeconfig(&admin_document(ns.plane).with(json!({
        "current-context": "current",
        "contexts": [context("current"), context("other")],
        "users": [user("current", stranger()), user("other", ns.plane.user(ADMIN))],
    })));
    let run = |flags| run(&ns).kubeconfig(&file).words(flags);

    assert_refuses(run(""), &ns, 3, "log in");
    assert_refuses(run("--context missing"), &ns, 2, "missing");
    let cluster = &assert_sweeps(run("--context other"), &ns).json["cluster"];
    assert_eq!(cluster["context"], "other");
    assert_eq!(cluster["server"].as_str().unwrap().trim_end_matches('/'), ns.plane.url());
}

#[test]
fn merges_a_kubeconfig_list_and_skips_its_missing_files() {
    let ns = one_old_pod();
    let whole = admin_document(ns.plane);
    let files = [
        ns.plane.scratch.join("missing.yaml"),
        ns.plane.write_kubeconfig(&whole.clone().with(json!({"users": null}))),
        ns.plane.write_kubeconfig(&whole.with(json!({"clusters": null, "contexts": null}))),
    ];
    assert_sweeps(run(&ns).kubeconfig(std::env::join_paths(files).unwrap()), &ns);
}

#[test]
fn refuses_a_named_kubeconfig_that_is_broken_or_missing_and_uses_no_other() {
    let ns = one_old_pod();
    let home = Scratch::new();
    home.write(".kube/config", admin_document(ns.plane).to_string());
    let broken = home.write("broken.yaml", "clusters: [\n");
    let missing = home.join("missing.yaml");
    let run = || run(&ns).env("HOME", home.path());

    for (file, name) in [(&broken, "broken.yaml"), (&missing, "missing.yaml")] {
        assert_refuses(run().arg("--kubeconfig").arg(file), &ns, 2, name);
        assert_refuses(run().kubeconfig(file), &ns, 2, name);
    }
    let list = std::env::join_paths([broken, ns.plane.kubeconfig()]).unwrap();
    assert_refuses(run().kubeconfig(list), &ns, 2, "broken.yaml");
}

#[test]
fn says_so_when_there_is_no_kubeconfig_at_all() {
    kube_gc("plan").exits(3).complains("kubeconfig");
}

#[test]
fn exits_3_naming_a_server_that_does_not_answer() {
    let ns = one_old_pod();
    let closed = Port::reserve();
    let url = format!("https://127.0.0.1:{closed}");
    let file = ns.plane.kubeconfig_at(&url, &ns.plane.user(ADMIN));
    assert_refuses(run(&ns).kubeconfig(file), &ns, 3, &url);
}

#[test]
fn exits_3_when_the_server_is_not_the_one_that_the_kubeconfig_trusts() {
    let ns = one_old_pod();
    let other = ns.plane.scratch.write("other-ca.crt", Certificates::generate().authority);
    let mut document = admin_document(ns.plane);
    document["clusters"][0]["cluster"] = json!({"server": ns.plane.url(), "certificate-authority": other});
    let file = ns.plane.write_kubeconfig(&document);
    assert_refuses(run(&ns).kubeconfig(file), &ns, 3, "certificate");
}

#[test]
fn exits_3_on_a_bad_token_and_never_prints_it() {
    let ns = one_old_pod();
    let run = run(&ns).arg("-v").kubeconfig(ns.plane.kubeconfig_for(&stranger()));
    let outcome = assert_refuses(run, &ns, 3, "log in");
    assert!(!(outcome.stdout + &outcome.stderr).contains(&stranger().token));
}

#[test]
fn acts_with_the_rights_of_the_impersonated_user_and_groups() {
    let ns = one_old_pod();
    let refused = run(&ns).words("--as carol").exits(1).report();
    assert!(refused.warnings("Unreadable")[0].contains("carol"), "{refused:?}");
    assert_eq!(ns.contents(), set(["Pod/old"]));

    assert_sweeps(run(&ns).words("--as carol --as-group a --as-group system:masters"), &ns);
}

#[test]
fn stays_inside_the_namespaces_that_are_named() {
    let [first, second, other] = [(); 3].map(|()| one_old_pod());

    let report = run(&first).args(["--namespace", &second.name]).succeeds().report();

    let named = [&first, &second].map(|ns| format!("Pod/{}/old", ns.name));
    assert_eq!(report.results(), each(named, "deleted"));
    assert_eq!(other.contents(), set(["Pod/old"]));
}

#[test]
fn takes_its_scope_from_the_policy_and_never_from_the_context() {
    let scoped = one_old_pod();
    let in_context = one_old_pod();
    let mut document = admin_document(scoped.plane);
    document["contexts"][0]["context"]["namespace"] = json!(in_context.name);
    let spec = format!(
        "namespaces: {{include: [{}]}}
collect: [{{name: old, match: {{kinds: [Pod]}}, ttlAfterFinished: 1h}}]",
        scoped.name
    );

    let run = kube_gc("run --yes -o json").spec(&spec);
    assert_sweeps(run.kubeconfig(scoped.plane.write_kubeconfig(&document)), &scoped);

    assert_eq!(in_context.contents(), set(["Pod/old"]));
}
