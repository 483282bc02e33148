//! A watch that has broken, or cannot be shown to be current, proves nothing.

use std::thread::sleep;
use std::time::Duration;

use serde_json::json;
use testbed::proxy::{Proxy, Reply, Request, Verb};
use testbed::*;

use super::late_changes::{
    FIRST, STORES, assert_keeps_the_mounted_stores, changing, mount_the_stores, stores, with_a_first_pod,
};
use super::{assert_explains, numbered, proxy, run, run_rules};
use crate::every_kind::assert_one_warning_with;

/// The watch of pods meets the fault, so the new pod can be found only by listing again.
#[track_caller]
fn assert_lists_again_after(fault: fn(&Request) -> Reply) {
    // A short list would be read again in any case.
    let ns = with_a_first_pod(stores().into_iter().chain(numbered(0..600).iter().map(|name| pod(name).running())));
    let faulty =
        move |request: &Request| if request.is(Verb::Watch, "pods") { fault(request) } else { request.forward() };
    let proxy = changing(&ns, mount_the_stores, faulty);

    let run = run_rules(&ns, &proxy, &[FIRST, STORES]).words("--concurrency 1").succeeds();

    assert_keeps_the_mounted_stores(&ns, &run.report().within(&ns));
    // Beyond the first list and the search for mentions.
    assert!(first_pages_of_pods(&proxy) > 2 && proxy.counts(Verb::Watch)["pods"] > 1);
}

fn first_pages_of_pods(proxy: &Proxy) -> usize {
    proxy.requests().iter().filter(|request| request.is(Verb::List, "pods") && !request.continues_a_list()).count()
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
fn without_the_permission_to_watch_nothing_goes_and_one_message_says_so() {
    let ns = with_a_first_pod([]);
    let proxy = proxy(|request| if request.verb == Verb::Watch { Reply::forbidden() } else { request.forward() });

    let report = run(&ns, &proxy).exits(1).report().within(&ns);

    assert_eq!(ns.contents(), set(["Pod/first"]));
    assert_one_warning_with(&report, &["kube-gc rbac"]);
}

/// As from a cache that lags behind etcd: it stays open for as long as was asked, and ends in good order.
#[test]
fn a_watch_that_ends_quietly_and_on_time_proves_nothing() {
    assert_lists_again_after(|_| Reply::silent_for(Duration::from_secs(3)));
}

#[test]
fn a_bookmark_from_before_the_change_proves_nothing() {
    assert_lists_again_after(|request| {
        let version = request.parameter("resourceVersion");
        let stale = json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"resourceVersion": version}});
        Reply::text(200, "application/json", &format!("{}\n", json!({"type": "BOOKMARK", "object": stale})))
    });
}

#[test]
fn a_bookmark_at_etcds_version_spares_reading_a_long_list_again() {
    let ns = with_a_first_pod(numbered(0..600).iter().map(|name| pod(name).running()));
    ns.seed([pod("second").succeeded(ago("2d"))]);
    let with_a_bookmark = |request: &Request| {
        if !request.is(Verb::Watch, "pods") {
            return request.forward();
        }
        let latest = ControlPlane::shared().api.get("/api/v1/pods?limit=1").success()["metadata"].take();
        let bookmark = json!({"type": "BOOKMARK", "object": {"apiVersion": "v1", "kind": "Pod", "metadata": latest}});
        Reply::text(200, "application/json", &format!("{bookmark}\n"))
    };
    let proxy = changing(&ns, |_| {}, with_a_bookmark);

    let rule = "{name: pods, match: {kinds: [Pod]}, ttlAfterFinished: 1h}";
    let report = run_rules(&ns, &proxy, &[rule]).words("--concurrency 1").succeeds().report().within(&ns);

    assert_eq!(report.results(), each(["Pod/first", "Pod/second"], "deleted"));
    assert_eq!(first_pages_of_pods(&proxy), 1);
}
