//! A token stops working in the middle of a run.

use std::fs;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::json;
use testbed::proxy::{Proxy, Verb};
use testbed::*;

use super::{assert_explains, due_pods, kubeconfig_through, numbered, pod_ids, proxy, run};
use crate::connection::script::{HANG, Plugin, answer};

/// After the delete of `Pod/a`, calls `renew`, and has the real server reject the administrator's token.
fn expiring(renew: impl Fn() + Send + Sync + 'static) -> Proxy {
    let old = format!("Bearer {}", ControlPlane::shared().user(ADMIN).token);
    let expired = AtomicBool::new(false);
    proxy(move |request| {
        let mut request = request.clone();
        if expired.load(Ordering::SeqCst) && request.headers["authorization"] == old {
            request.headers.insert("authorization", "Bearer expired".parse().unwrap());
        }
        if request.is(Verb::Delete, "pods/a") {
            renew();
            expired.store(true, Ordering::SeqCst);
        }
        request.forward()
    })
}

/// Has the real server reject the administrator's token on every delete, so that many are refused at once.
fn refusing_deletes() -> Proxy {
    let old = format!("Bearer {}", ControlPlane::shared().user(ADMIN).token);
    proxy(move |request| {
        let mut request = request.clone();
        if request.verb == Verb::Delete && request.headers["authorization"] == old {
            request.headers.insert("authorization", "Bearer expired".parse().unwrap());
        }
        request.forward()
    })
}

/// The token of another user, who may do the same in this namespace.
fn successor(ns: &TestNamespace) -> String {
    let successor = ns.plane.service_account(&ns.name, "successor");
    ns.plane.grant(&successor, Some(&ns.name), &["get", "list", "delete"], &["*.*"]);
    successor.token
}

/// Its first run gives the administrator's token. Every later one runs this script.
fn plugin_that_later(script: &str) -> Plugin {
    let first = answer(json!({"token": ControlPlane::shared().user(ADMIN).token}));
    Plugin::running(&format!("if [ $RUN = 1 ]; then {first}; else {script}; fi"))
}

#[test]
fn reports_what_an_expired_token_could_not_delete() {
    let ns = due_pods(["a", "b", "c"]);
    let proxy = expiring(|| ());

    let report = run(&ns, &proxy).words("--concurrency 1").exits(1).report().within(&ns);

    assert_eq!(report.results(), map([("Pod/a", "deleted"), ("Pod/b", "failed"), ("Pod/c", "failed")]));
    assert_explains(&report, "Pod/b", "nauthorized");
    assert_eq!(ns.contents(), set(["Pod/b", "Pod/c", "Pod/busy"]));
}

#[test]
fn one_more_run_of_the_plugin_serves_every_request_that_was_refused() {
    let ns = due_pods(numbered(0..40));
    let proxy = refusing_deletes();
    let plugin = plugin_that_later(&format!("sleep 0.2; {}", answer(json!({"token": successor(&ns)}))));

    let run = run(&ns, &proxy).kubeconfig(kubeconfig_through(&proxy, ns.plane, plugin.user()));

    assert_eq!(run.succeeds().report().within(&ns).results(), each(pod_ids(0..40), "deleted"));
    assert_eq!(plugin.runs().len(), 2);
    assert_eq!(ns.contents(), set(["Pod/busy"]));
}

#[test]
fn kubectl_too_runs_the_plugin_once_more_after_a_401() {
    let ns = due_pods(["a", "b"]);
    let proxy = refusing_deletes();
    let plugin = plugin_that_later(&answer(json!({"token": successor(&ns)})));

    let kubectl = ns.plane.kubectl().words("delete pod a b --wait=false").inside(&ns);
    kubectl.kubeconfig(kubeconfig_through(&proxy, ns.plane, plugin.user())).exits(1);

    // Unlike kube-gc, it does not repeat the request that was refused.
    assert_eq!((plugin.runs().len(), ns.contents()), (2, set(["Pod/a", "Pod/busy"])));
}

#[test]
fn a_plugin_that_cannot_help_is_not_run_again_for_each_object() {
    let ns = due_pods(numbered(0..10));
    let proxy = refusing_deletes();
    let token = ns.plane.user(ADMIN).token;
    let same = answer(json!({"token": token}));
    for (script, cause) in [(same.clone(), "log in again"), (format!("{same}; exit 7"), "exit status: 7")] {
        let plugin = plugin_that_later(&script);

        let outcome = run(&ns, &proxy)
            .kubeconfig(kubeconfig_through(&proxy, ns.plane, plugin.user()))
            .words("--concurrency 1")
            .exits(1);

        let report = outcome.report().within(&ns);
        assert_eq!((report.results(), plugin.runs().len()), (each(pod_ids(0..10), "failed"), 2));
        assert_explains(&report, "Pod/p009", cause);
        assert!(!(outcome.stdout + &outcome.stderr).contains(&token));
    }
}

#[test]
fn a_login_that_takes_longer_than_a_request_may_is_not_started_over() {
    let ns = due_pods(["a"]);
    let proxy = refusing_deletes();
    let plugin = plugin_that_later(&format!("sleep 3; {}", answer(json!({"token": successor(&ns)}))));

    let run =
        run(&ns, &proxy).kubeconfig(kubeconfig_through(&proxy, ns.plane, plugin.user())).words("--request-timeout 2s");

    assert_eq!(run.succeeds().report().within(&ns).results(), map([("Pod/a", "deleted")]));
    assert_eq!(plugin.runs().len(), 2);
}

#[test]
fn a_signal_ends_a_plugin_that_hangs_in_the_middle_of_a_run() {
    let ns = due_pods(["a"]);
    let proxy = refusing_deletes();
    let plugin = plugin_that_later(HANG);
    let mut running = run(&ns, &proxy).kubeconfig(kubeconfig_through(&proxy, ns.plane, plugin.user())).spawn();
    wait_until("the plugin runs again", || plugin.runs().len() == 2);

    running.signal(rustix::process::Signal::TERM);

    wait_until("kube-gc ends", || running.has_ended());
    assert!(!plugin.is_running());
    running.wait().exited(143).report();
    assert_eq!(ns.contents(), set(["Pod/a", "Pod/busy"]));
}

#[test]
fn renews_a_token_at_its_stated_expiry_without_waiting_for_a_401() {
    let ns = due_pods(["a", "b"]);
    let old = ns.plane.user(ADMIN).token;
    let new = successor(&ns);
    let expiry = now() + jiff::SignedDuration::from_secs(4);
    let first = answer(json!({"token": old, "expirationTimestamp": expiry}));
    let later = answer(json!({"token": new}));
    let plugin = Plugin::running(&format!("if [ $RUN = 1 ]; then {first}; else {later}; fi"));
    let proxy = proxy(move |request| {
        if request.is(Verb::Delete, "pods/a") {
            wait_until("the token has expired", || now() >= expiry);
        }
        request.forward()
    });

    run(&ns, &proxy)
        .kubeconfig(kubeconfig_through(&proxy, ns.plane, plugin.user()))
        .words("--concurrency 1")
        .succeeds();

    let last_delete = proxy.requests().into_iter().find(|request| request.is(Verb::Delete, "pods/b")).unwrap();
    assert_eq!(last_delete.headers["authorization"], format!("Bearer {new}"));
    assert_eq!(plugin.runs().len(), 2);
}

#[test]
fn goes_on_with_a_token_that_was_replaced_in_its_file_or_in_the_kubeconfig() {
    for is_inline in [false, true] {
        let ns = due_pods(["a", "b"]);
        let folder = Scratch::new();
        let old = ns.plane.user(ADMIN).token;
        let new = successor(&ns);
        let token_file = folder.write("token", &old);
        let config = folder.join("config");
        let (user, replaced) = match is_inline {
            true => (json!({"token": old}), config.clone()),
            false => (json!({"tokenFile": token_file}), token_file),
        };
        let proxy =
            expiring(move || fs::write(&replaced, fs::read_to_string(&replaced).unwrap().replace(&old, &new)).unwrap());
        fs::copy(kubeconfig_through(&proxy, ns.plane, user), &config).unwrap();

        let run = run(&ns, &proxy).kubeconfig(&config).words("--concurrency 1");

        assert_eq!(run.succeeds().report().within(&ns).results(), each(["Pod/a", "Pod/b"], "deleted"));
    }
}
