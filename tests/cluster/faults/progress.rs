//! Work that cannot be done does not starve work that can.

use rustix::process::Signal;
use serde_json::{Value, json};
use testbed::proxy::{Reply, Request, Verb};
use testbed::*;

use super::webhook::Webhook;
use super::{assert_explains, due_pods, numbered, pod_ids, proxy, run};

#[test]
fn pods_behind_a_webhook_that_times_out_do_not_hold_up_another_namespace() {
    let stuck = ControlPlane::shared().namespace("stuck");
    let free = due_pods(numbered(0..100));
    stuck.seed((0..100).map(|n| pod(&format!("held-{n}")).label("audited", "true").succeeded(ago("90d"))));
    let _webhook = Webhook::install(&stuck, 5);
    let proxy = proxy(Request::forward);

    let mut running = run(&free, &proxy).args(["-n", &stuck.name]).spawn();
    free.settles_on(["Pod/busy"]);
    running.signal(Signal::TERM);

    assert_explains(&running.wait().exited(143).report().within(&stuck), "Pod/held-0", "audit.example.org");

    let deletes = proxy.requests().into_iter().filter(|request| request.verb == Verb::Delete);
    let is_held: Vec<_> = deletes.map(|request| request.name.starts_with("held")).collect();
    let last_free = is_held.iter().rposition(|is_held| !is_held).unwrap();
    assert!(is_held[..last_free].iter().filter(|is_held| **is_held).count() < 20, "{is_held:?}");
}

#[test]
fn the_report_names_the_webhook_and_no_run_retries_every_pod_behind_it() {
    let ns = ControlPlane::shared().namespace("stuck");
    let held: Vec<_> = (0..8).map(|n| format!("held-{n}")).collect();
    ns.seed(held.iter().map(|name| pod(name).label("audited", "true").succeeded(ago("90d"))));
    ns.seed(numbered(0..20).iter().map(|name| pod(name).succeeded(ago("3d"))));
    let _webhook = Webhook::install(&ns, 1);
    let proxy = proxy(Request::forward);

    let report = run(&ns, &proxy).exits(1).report().within(&ns);

    let mut results = each(held.iter().map(|name| format!("Pod/{name}")), "failed");
    results.extend(each(pod_ids(0..20), "deleted"));
    assert_eq!(report.results(), results);
    assert_explains(&report, "Pod/held-7", "audit.example.org");
    assert!(proxy.counts(Verb::Delete).values().sum::<usize>() < 20 + 8 * 5);
}

/// A webhook refuses them, as Kubernetes 1.25 has no admission policies.
#[test]
fn a_refused_delete_uses_up_no_budget() {
    let ns = due_pods(numbered(0..15));
    ns.seed((0..10).map(|n| pod(&format!("refused-{n}")).label("audited", "true").succeeded(ago("90d"))));
    let _webhook = Webhook::install(&ns, 5);
    let proxy = proxy(Request::forward);

    let report = run(&ns, &proxy).words("--max-deletions 10").exits(1).report().within(&ns);

    let mut results = each((0..10).map(|n| format!("Pod/refused-{n}")), "failed");
    results.extend(each(pod_ids(0..10), "deleted"));
    results.extend(each(pod_ids(10..15), "deferred"));
    assert_eq!(report.results(), results);
}

#[test]
fn a_delete_that_waits_for_a_webhook_is_not_retried_while_others_wait_for_the_budget() {
    let stuck = ControlPlane::shared().namespace("stuck");
    let free = due_pods(["next"]);
    stuck.seed([pod("held").label("audited", "true").succeeded(ago("90d"))]);
    let _webhook = Webhook::install(&stuck, 1);
    let proxy = proxy(Request::forward);

    run(&free, &proxy).args(["--max-deletions=1", "-n", &stuck.name]).exits(1);

    assert_eq!(proxy.counts(Verb::Delete), [("pods/held".to_owned(), 1), ("pods/next".to_owned(), 1)].into());
}

#[test]
fn a_delete_that_may_have_happened_uses_up_its_share() {
    let ns = due_pods(["lost", "next"]);
    let proxy =
        proxy(|request| match (request.forward(), request.is(Verb::Delete, "pods/lost") && request.attempt == 1) {
            (_, true) => Reply::reset(),
            (reply, false) => reply,
        });

    let report = run(&ns, &proxy).words("--max-deletions 1").succeeds().report().within(&ns);

    assert_eq!(report.results(), map([("Pod/lost", "gone"), ("Pod/next", "deferred")]));
}

/// Annotates `Pod/a` just before each of its first deletes arrives.
fn results_when_annotated(times: usize, key: &'static str) -> (Value, usize) {
    let ns = due_pods(["a"]);
    let pod = ns.get("Pod/a");
    let proxy = proxy(move |request| {
        if request.verb == Verb::Delete && request.attempt <= times {
            ControlPlane::shared().patch(&pod, json!({}).annotation(key, &request.attempt.to_string()));
        }
        request.forward()
    });
    let report = run(&ns, &proxy).succeeds().report().within(&ns);
    (report.object("Pod/a")["result"].clone(), proxy.counts(Verb::Delete)["pods/a"])
}

#[test]
fn a_pod_that_has_changed_is_judged_again_and_goes_if_the_verdict_stands() {
    assert_eq!(results_when_annotated(3, "example.org/heartbeat"), (json!("deleted"), 4));
    assert_eq!(results_when_annotated(1, "kube-gc/keep"), (json!("changed"), 1));
}

#[test]
fn a_pod_that_changes_before_every_delete_is_given_up() {
    assert_eq!(results_when_annotated(usize::MAX, "example.org/heartbeat"), (json!("changed"), 6));
}
