//! A release's removal is cut short: by an upgrade, a refusal, SIGKILL, a limit or a failed read.

use std::sync::atomic::{AtomicBool, Ordering};

use rustix::process::Signal;
use testbed::proxy::{Reply, Verb};

use super::*;
use crate::faults::gate::Gate;
use crate::faults::proxy;

const RECORDS: [&str; 2] = ["Secret/sh.helm.release.v1.pr-1.v1", "Secret/sh.helm.release.v1.pr-1.v2"];

fn idle_release() -> TestNamespace<'static> {
    let ns = ControlPlane::shared().namespace("interrupted");
    deploy(&ns, "pr-1", "");
    deploy(&ns, "pr-1", "--set greeting=hi");
    age_records(&ns, "4d");
    ns
}

#[track_caller]
fn assert_the_next_run_finishes(ns: &TestNamespace) {
    assert!(named(ns, "pr-1").contains(RECORDS[1]));
    run(ns, &idle_releases("")).succeeds();
    assert_eq!(named(ns, "pr-1"), leftovers("pr-1"));
}

#[test]
fn an_upgrade_in_mid_removal_stops_it_at_once_and_leaves_a_whole_release() {
    for moment in ["deployments/pr-1-web", "secrets/sh.helm.release.v1.pr-1.v1"] {
        let ns = idle_release();
        let whole = named(&ns, "pr-1");
        let same = TestNamespace { plane: ns.plane, name: ns.name.clone() };
        let upgraded = AtomicBool::new(false);
        let proxy = proxy(move |request| {
            let reply = request.forward();
            if request.is(Verb::Delete, moment) && !upgraded.swap(true, Ordering::SeqCst) {
                deploy(&same, "pr-1", "--set greeting=hi");
            }
            reply
        });
        let report = run(&ns, &idle_releases(""))
            .words("--concurrency 1")
            .kubeconfig(proxy.kubeconfig())
            .succeeds()
            .report()
            .within(&ns);

        assert_eq!(report.results()["Release/pr-1"], "changed");
        assert_eq!(proxy.requests().iter().rfind(|it| it.verb == Verb::Delete).unwrap().target(), moment);
        let members = |all: BTreeSet<String>| set(all.into_iter().filter(|id| !id.contains("sh.helm")));
        assert_eq!(members(named(&ns, "pr-1")), members(whole));
    }
}

#[test]
fn the_records_stay_while_a_members_delete_is_refused() {
    let ns = idle_release();
    let proxy =
        proxy(
            |request| {
                if request.is(Verb::Delete, "deployments/pr-1-web") { Reply::forbidden() } else { request.forward() }
            },
        );
    let report = run(&ns, &idle_releases("")).kubeconfig(proxy.kubeconfig()).exits(1).report().within(&ns);
    assert_eq!(report.results()["Release/pr-1"], "failed");
    let needed = ["Deployment/pr-1-web", "ConfigMap/pr-1-settings", "Secret/pr-1-keys", "ServiceAccount/pr-1"];
    assert!(named(&ns, "pr-1").is_superset(&set(needed.into_iter().chain(RECORDS))));
    assert_the_next_run_finishes(&ns);
}

#[test]
fn the_next_run_finishes_after_sigkill_among_the_members_or_among_the_records() {
    for moment in ["deployments/pr-1-web", "secrets/sh.helm.release.v1.pr-1.v1"] {
        let ns = idle_release();
        let gate = Gate::default();
        let held = gate.clone();
        let proxy = proxy(move |request| {
            let reply = request.forward();
            if request.is(Verb::Delete, moment) {
                held.pass();
            }
            reply
        });
        let mut running = run(&ns, &idle_releases("")).kubeconfig(proxy.kubeconfig()).spawn();
        gate.wait_for_arrivals(1);
        running.signal(Signal::KILL);
        wait_until("it has died", || running.has_ended());
        gate.open();
        assert_the_next_run_finishes(&ns);
    }
}

#[test]
fn a_dry_run_deletes_nothing_and_a_limit_leaves_a_release_whole() {
    let ns = idle_release();
    let whole = named(&ns, "pr-1");
    let report = run(&ns, &idle_releases("")).arg("--dry-run=server").succeeds().report();
    assert_eq!(report.results(), each(report.deletes(), "dry-run"));
    assert_eq!(named(&ns, "pr-1"), whole);

    run(&ns, &idle_releases("")).words("--max-deletions 2").succeeds();
    assert_eq!(named(&ns, "pr-1"), whole);

    deploy(&ns, "pr-2", "");
    age_records(&ns, "4d");
    let one_and_a_half = report.deletes().len() * 3 / 2;
    let second = named(&ns, "pr-2");
    run(&ns, &idle_releases("")).words(&format!("--max-deletions {one_and_a_half}")).succeeds();
    assert_eq!([named(&ns, "pr-1"), named(&ns, "pr-2")], [leftovers("pr-1"), second]);
}

#[test]
fn a_body_a_store_or_a_members_kind_that_cannot_be_read_keeps_the_release() {
    let ns = idle_release();
    let whole = named(&ns, "pr-1");
    for (verb, target) in [
        (Verb::Get, "secrets/sh.helm.release.v1.pr-1.v2"),
        (Verb::List, "configmaps"),
        (Verb::List, "services"),
        (Verb::List, "pods"),
    ] {
        let proxy = proxy(move |request| if request.is(verb, target) { Reply::forbidden() } else { request.forward() });
        let report = run(&ns, &idle_releases("")).kubeconfig(proxy.kubeconfig()).exits(1).report().within(&ns);
        assert_eq!(report.keep_reasons(), map([("Release/pr-1", "Undetermined")]), "{target}");
    }
    assert_eq!(named(&ns, "pr-1"), whole);
}

#[test]
fn no_member_goes_when_the_saved_plan_does_not_cover_the_whole_release() {
    let ns = idle_release();
    let folder = Scratch::new();
    let saved =
        folder.write("plan.json", kube_gc("plan -o json").spec(&idle_releases("")).inside(&ns).succeeds().stdout);
    let assert_nothing_goes = || {
        let before = named(&ns, "pr-1");
        let report = run(&ns, &idle_releases("")).arg("--only").arg(&saved).succeeds().report();
        assert_eq!(report.results(), each(report.deletes(), "deferred"));
        assert_eq!(named(&ns, "pr-1"), before);
    };

    let newcomer = ns.create(pod("pr-1-newcomer").owned_by(&ns.get("Deployment/pr-1-web")));
    assert_nothing_goes();
    ns.plane.delete(&newcomer);
    deploy(&ns, "pr-1", "--set greeting=hi");
    age_records(&ns, "4d");
    assert_nothing_goes();
}

#[test]
fn an_upgrade_stops_a_removal_even_under_a_rule_that_would_take_the_new_revision() {
    let ns = idle_release();
    let gate = Gate::default();
    let held = gate.clone();
    let proxy = proxy(move |request| {
        let reply = request.forward();
        if request.verb == Verb::Delete {
            held.pass();
        }
        reply
    });
    let by_age = "collect: [{name: old, match: {kinds: [Release.helm.sh], names: [pr-1]}, ttlAfterCreation: 1d}]";
    let running = run(&ns, by_age).words("--concurrency 1").kubeconfig(proxy.kubeconfig()).spawn();
    gate.wait_for_arrivals(1);
    deploy(&ns, "pr-1", "--set greeting=hi");
    gate.open();
    running.wait().exited(0);
    assert_eq!(proxy.counts(Verb::Delete).len(), 1);
}
