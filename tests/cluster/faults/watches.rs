//! A watch that has broken, or cannot be shown to be current, proves nothing.

use std::thread::sleep;
use std::time::Duration;

use serde_json::json;

use super::late_changes::{
    FIRST, STORES, assert_keeps_the_mounted_stores, changing, keep, mount_the_stores, stores, with_a_first_pod,
};
use super::proxy::{Reply, Request, Verb};
use super::{assert_explains, run, run_rules};
use crate::testbed::*;

/// The watch of pods meets the fault, so the new pod can be found only by listing again.
#[track_caller]
fn assert_lists_again_after(fault: fn(&Request) -> Reply) {
    let ns = with_a_first_pod(stores());
    let faulty =
        move |request: &Request| if request.is(Verb::Watch, "pods") { fault(request) } else { request.forward() };
    let proxy = changing(&ns, mount_the_stores, faulty);

    let run = run_rules(&ns, &proxy, &[FIRST, STORES]).words("--concurrency 1").succeeds();

    assert_keeps_the_mounted_stores(&ns, &run.report().within(&ns));
    assert!(proxy.counts(Verb::List)["pods"] > 1);
}

#[test]
fn a_watch_that_is_never_answered_proves_nothing() {
    assert_lists_again_after(|_| Reply::never());
}

#[test]
fn a_watch_that_opens_and_stays_silent_proves_nothing() {
    assert_lists_again_after(|_| Reply::text(200, "application/json", "  ").stalled_halfway());
}

#[test]
fn a_watch_that_ends_at_once_proves_nothing() {
    assert_lists_again_after(|_| Reply::text(200, "application/json", ""));
}

#[test]
fn a_watch_that_waits_in_a_queue_and_then_ends_at_once_proves_nothing() {
    assert_lists_again_after(|_| {
        sleep(Duration::from_secs(1));
        Reply::text(200, "application/json", "")
    });
}

#[test]
fn a_watch_that_is_reset_proves_nothing() {
    assert_lists_again_after(|_| Reply::reset());
}

#[test]
fn a_watch_whose_version_has_expired_proves_nothing() {
    assert_lists_again_after(|_| {
        let expired = json!({"kind": "Status", "metadata": {}, "code": 410, "message": "too old resource version"});
        Reply::text(200, "application/json", &format!("{}\n", json!({"type": "ERROR", "object": expired})))
    });
}

#[test]
fn what_can_neither_be_watched_nor_listed_again_keeps_what_rests_on_it() {
    let ns = with_a_first_pod(stores());
    let failing = |request: &Request| match request.is(Verb::Watch, "deployments")
        || (request.is(Verb::List, "deployments") && request.attempt > 1)
    {
        true => Reply::failure(400, "BadRequest"),
        false => request.forward(),
    };
    let proxy = changing(&ns, |_| {}, failing);

    let report = run_rules(&ns, &proxy, &[FIRST, STORES]).words("--concurrency 1").exits(1).report().within(&ns);

    let mut results = each(["Secret/keytab", "Secret/spare", "PersistentVolumeClaim/data"], "failed");
    results.extend(each(["Pod/first"], "deleted"));
    assert_eq!(report.results(), results);
    assert_explains(&report, "Secret/spare", "cannot list deployments");
}

#[test]
fn without_the_permission_it_reads_the_namespace_again_and_says_once_what_it_cannot_see() {
    let ns = with_a_first_pod([pod("second").succeeded(ago("3d"))]);
    let forbidding =
        |request: &Request| if request.verb == Verb::Watch { Reply::forbidden() } else { request.forward() };
    let proxy = changing(&ns, |ns| keep(ns, ns.itself()), forbidding);

    let report = run(&ns, &proxy).words("--concurrency 1").succeeds().report().within(&ns);

    assert_eq!(report.results(), map([("Pod/first", "deleted"), ("Pod/second", "changed")]));
    let [notice] = report.notices("CannotWatch")[..] else { panic!("{:#}", report.json["notices"]) };
    assert!(notice.contains("pods") && notice.contains("kube-gc rbac"), "{notice}");
    assert!(proxy.counts(Verb::Watch).values().all(|count| *count == 1));
}
