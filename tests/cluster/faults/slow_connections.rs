//! A DELETE needs a new connection, which is slow to come.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Once};
use std::thread::sleep;
use std::time::Duration;

use testbed::proxy::Verb;
use testbed::*;

use super::late_changes::{PROMISE, keep};
use super::{due_pods, numbered, pod_ids, proxy, run};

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
fn deletes_everything_although_each_handshake_takes_longer_than_a_delete_may_wait() {
    let ns = due_pods(numbered(0..40));
    let proxy = proxy(|request| {
        // No connection becomes free in time, so each of the deletes in flight needs a new one.
        if request.verb == Verb::Delete {
            sleep(Duration::from_secs(2));
        }
        request.forward()
    })
    .before_each_handshake(|| sleep(Duration::from_secs(1)));

    let report = run(&ns, &proxy).succeeds().report().within(&ns);

    assert_eq!(report.results(), each(pod_ids(0..40), "deleted"));
    assert_eq!(ns.contents(), set(["Pod/busy"]));
}
