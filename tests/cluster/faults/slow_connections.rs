//! Connections and replies are slow to come, so facts grow old before a DELETE can leave.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Once};
use std::thread::sleep;
use std::time::Duration;

use testbed::proxy::{Request, Verb};
use testbed::*;

use super::late_changes::{PROMISE, keep};
use super::{due_pods, proxy, run};

#[test]
fn a_keep_mark_that_is_set_while_a_delete_waits_for_its_connection_holds() {
    let ns = due_pods(["a", "b"]);
    let has_deleted = Arc::new(AtomicBool::new(false));
    let deleting = has_deleted.clone();
    let marked = TestNamespace { plane: ns.plane, name: ns.name.clone() };
    let hold_up = Once::new();
    let proxy = proxy(move |request| {
        deleting.fetch_or(request.verb == Verb::Delete, Ordering::SeqCst);
        request.forward().closing()
    })
    .before_each_handshake(move || {
        if has_deleted.load(Ordering::SeqCst) {
            hold_up.call_once(|| {
                keep(&marked, marked.itself());
                sleep(PROMISE);
            });
        }
    });

    let report = run(&ns, &proxy).words("--concurrency 1").succeeds().report().within(&ns);

    assert_eq!(report.results(), map([("Pod/a", "deleted"), ("Pod/b", "changed")]));
    assert_eq!(ns.contents(), set(["Pod/b", "Pod/busy"]));
}

#[test]
fn deletes_although_each_request_needs_a_slow_handshake() {
    let ns = due_pods(["a", "b"]);
    let has_listed = Arc::new(AtomicBool::new(false));
    let listing = has_listed.clone();
    let proxy = proxy(move |request| {
        listing.fetch_or(request.resource == "pods", Ordering::SeqCst);
        request.forward().closing()
    })
    .before_each_handshake(move || {
        if has_listed.load(Ordering::SeqCst) {
            sleep(Duration::from_millis(800));
        }
    });

    let report = run(&ns, &proxy).succeeds().report().within(&ns);

    assert_eq!(report.results(), each(["Pod/a", "Pod/b"], "deleted"));
    assert_eq!(ns.contents(), set(["Pod/busy"]));
}

/// After the first list of pods, these reads take this long.
fn assert_deletes_with_slow_reads(delay: Duration, is_slow: fn(&Request) -> bool) {
    let ns = due_pods(["a"]);
    let has_listed = AtomicBool::new(false);
    let proxy = proxy(move |request| {
        if has_listed.fetch_or(request.resource == "pods", Ordering::SeqCst) && is_slow(request) {
            sleep(delay);
        }
        request.forward()
    });

    let report = run(&ns, &proxy).words("--deadline 90s").succeeds().report().within(&ns);

    assert_eq!((report.results(), ns.contents()), (map([("Pod/a", "deleted")]), set(["Pod/busy"])));
}

#[test]
fn deletes_although_the_pause_and_the_namespace_are_too_slow_to_read_in_turn() {
    assert_deletes_with_slow_reads(Duration::from_millis(2500), |request| request.resource == "namespaces");
}

#[test]
fn deletes_although_the_pods_and_the_namespace_are_too_slow_to_read_in_turn() {
    assert_deletes_with_slow_reads(Duration::from_millis(1800), |request| {
        ["namespaces", "pods"].contains(&request.resource.as_str())
    });
}
