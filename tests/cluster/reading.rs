//! How reads are made: side by side, in their stages, merged across namespaces, and in pages that fit.

use std::sync::{Arc, Mutex};
use std::thread::sleep;
use std::time::Duration;

use serde_json::json;
use testbed::proxy::{Proxy, Reply, Request, Verb};
use testbed::*;

use crate::faults::gate::Gate;
use crate::faults::{due_pods, numbered, proxy};
use crate::kube_gc;

fn plan_in(namespaces: usize, proxy: &Proxy) -> Invocation {
    let flags = (0..namespaces).map(|n| format!("--namespace=absent-{n}"));
    kube_gc("plan -o json").args(flags).kubeconfig(proxy.kubeconfig())
}

#[test]
fn lists_of_one_stage_overlap_and_the_next_stage_waits_for_them_all() {
    let gate = Gate::default();
    let held = gate.clone();
    let proxy = proxy(move |request| {
        if request.is(Verb::List, "secrets") {
            held.pass();
        }
        request.forward()
    });

    let running = plan_in(3, &proxy).spawn();
    gate.wait_for_arrivals(3);
    assert!(!proxy.counts(Verb::List).contains_key("pods"));
    gate.open();

    running.wait().exited(0);
    assert_eq!(proxy.counts(Verb::List)["pods"], 3);
}

/// The most lists that were in flight at once, from the first of `secrets` on.
fn most_in_flight(reply: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> usize {
    let counts = Arc::new(Mutex::new((0, 0)));
    let shared = counts.clone();
    let proxy = proxy(move |request| {
        if request.is(Verb::List, "secrets") {
            shared.lock().map(|mut counts| *counts = (counts.0 + 1, counts.1.max(counts.0 + 1))).unwrap();
            sleep(Duration::from_millis(50));
            shared.lock().unwrap().0 -= 1;
        }
        reply(request)
    });
    plan_in(24, &proxy).succeeds();
    counts.lock().unwrap().1
}

#[test]
fn reads_stay_within_a_bound_which_falls_when_the_server_is_overloaded() {
    assert!((2..=16).contains(&most_in_flight(Request::forward)));

    let overloaded = |request: &Request| match request.is(Verb::List, "configmaps") && request.attempt == 1 {
        true => Reply::too_many_requests(1),
        false => request.forward(),
    };
    assert!(most_in_flight(overloaded) <= 4);
}

#[test]
fn large_objects_come_in_smaller_pages() {
    let ns = due_pods(["old"]);
    for name in numbered(0..3) {
        ns.seed([object("example.org/v1", "Backup", &name).with(json!({"spec": {"blob": "x".repeat(800_000)}}))]);
    }
    let proxy = proxy(|request| match request.is(Verb::List, "backups") {
        true => request.forward_in_pages_of(2),
        false => request.forward(),
    });
    let rule = "{name: a, match: {kinds: [Backup.example.org], where: 'has(object.spec)'}, ttlAfterCreation: 1h}";

    let plan = kube_gc("plan -o json").spec(&format!("collect: [{rule}]")).inside(&ns).kubeconfig(proxy.kubeconfig());

    assert_eq!(plan.succeeds().report().within(&ns).deletes(), set(["Backup/p000", "Backup/p001", "Backup/p002"]));
    let pages = proxy.requests().into_iter().filter(|request| request.is(Verb::List, "backups"));
    assert_eq!(Vec::from_iter(pages.map(|page| page.limit())), [Some(50), Some(19)]);
}

const PREVIEWS: &str = "run --yes -o json -p builtin:default -p builtin:preview-namespaces";

#[test]
fn due_namespaces_share_their_lists_and_hold_up_nothing_else_when_time_runs_out() {
    let plane = ControlPlane::borrow(Options { crds: SHARED_CRDS.map(crd).into(), ..Options::without_controllers() });
    let previews: Vec<_> = (0..12).map(|n| plane.namespace_named(&format!("pr-{n}"))).collect();
    for ns in &previews {
        plane.seed([ns.itself().label("environment", "preview").created(ago("9d"))]);
        ns.seed([object("example.org/v1", "Backup", "plain")]);
    }
    let marked = object("example.org/v1", "Backup", "last").annotation("kube-gc/keep", "true");
    let other = plane.namespace_named("other");
    previews[3].seed([marked.clone()]);
    other.seed([marked, pod("old").succeeded(ago("3d"))]);

    let is_silent =
        |request: &Request| ["backups", "leases"].contains(&&*request.resource) && request.namespace().is_none();
    let slow = Proxy::start(&plane, move |request| if is_silent(request) { Reply::never() } else { request.forward() });
    let report = kube_gc(PREVIEWS).words("--deadline 12s").kubeconfig(slow.kubeconfig()).exits(1).report();

    assert_eq!(report.results(), map([("Pod/other/old", "deleted")]));
    assert_eq!(report.keep_reasons(), each(previews.iter().map(|ns| format!("Namespace/{}", ns.name)), "Undetermined"));
    let [warning] = &report.json["warnings"].as_array().unwrap()[..] else { panic!("{:#}", report.json["warnings"]) };
    assert!(warning["message"].as_str().unwrap().contains("raise --deadline"), "{warning}");

    // A Namespace can own an object in any other, so only the list of the cluster will do.
    let is_spoilt = |request: &Request| request.is(Verb::List, "backups") && request.namespace().is_none();
    let spoil = move |it: &Request| if is_spoilt(it) { Reply::failure(500, "InternalError") } else { it.forward() };
    let spoilt = Proxy::start(&plane, spoil);
    let report = kube_gc(PREVIEWS).arg("--dry-run").kubeconfig(spoilt.kubeconfig()).exits(1).report();

    assert_eq!(report.deletes(), NOTHING);

    let proxy = Proxy::start(&plane, Request::forward);
    let report = kube_gc(PREVIEWS).kubeconfig(proxy.kubeconfig()).succeeds().report();

    assert_eq!(report.keep_reasons(), map([("Namespace/pr-3", "Cascade")]));
    assert_eq!(report.json["summary"]["results"], json!({"terminating": 22}));
    let lists = proxy.counts(Verb::List);
    assert!(lists["backups"] == 1 && lists.values().all(|count| *count == 1), "{lists:#?}");
}
