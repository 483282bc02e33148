//! A server in trouble is asked for less.

use std::sync::Mutex;
use std::thread::sleep;
use std::time::Duration;

use testbed::proxy::{Reply, Verb};
use testbed::*;

use super::load::Load;
use crate::faults::{due_pods, numbered, pod_ids, proxy, run};

#[test]
fn sends_no_delete_at_all_until_retry_after_has_passed() {
    let ns = due_pods(["a", "b"]);
    let proxy = proxy(|request| match request.is(Verb::Delete, "pods/a") && request.attempt == 1 {
        true => Reply::too_many_requests(2),
        false => request.forward(),
    });

    let report = run(&ns, &proxy).words("--concurrency 1").succeeds().report().within(&ns);

    assert_eq!(report.results(), each(["Pod/a", "Pod/b"], "deleted"));
    let deletes = proxy.requests().into_iter().filter(|request| request.verb == Verb::Delete);
    let arrivals: Vec<_> = deletes.map(|request| request.arrived).collect();
    assert_eq!(arrivals.len(), 3);
    assert!(arrivals[1] - arrivals[0] >= Duration::from_secs(2));
    assert_eq!(ns.contents(), set(["Pod/busy"]));
}

#[test]
fn outlasts_more_429s_than_it_would_errors() {
    let ns = due_pods(["a"]);
    let proxy = proxy(|request| match request.verb == Verb::Delete && request.attempt <= 5 {
        true => Reply::too_many_requests(0),
        false => request.forward(),
    });

    assert_eq!(run(&ns, &proxy).succeeds().report().within(&ns).results(), map([("Pod/a", "deleted")]));
    assert_eq!(ns.contents(), set(["Pod/busy"]));
}

/// The server answers side by side at first, and then one request at a time.
#[test]
fn sends_fewer_at_once_when_the_server_begins_to_queue() {
    const HEALTHY: usize = 60;
    const PODS: usize = 160;
    let ns = due_pods(numbered(0..PODS));
    let load = Load::default();
    let queue = Mutex::new(());
    let counted = load.clone();
    let proxy = proxy(move |request| match request.verb {
        Verb::Delete => counted.during(|arrival| {
            let _turn = (arrival.index >= HEALTHY).then(|| queue.lock().unwrap());
            sleep(Duration::from_millis(60));
            request.forward()
        }),
        _ => request.forward(),
    });

    let report = run(&ns, &proxy).words("--concurrency 32").succeeds().report().within(&ns);

    assert_eq!(report.results(), each(pod_ids(0..PODS), "deleted"));
    // A client that did not yield would end with all 32 in the queue.
    let history = load.history();
    assert!(history[PODS - 1] <= 16, "in flight at each arrival: {history:?}");
    assert_eq!(ns.contents(), set(["Pod/busy"]));
}
