//! `--concurrency` and `--max-rate`. A slow machine can only make these tests easier to pass.

use std::time::{Duration, Instant};

use testbed::proxy::{Request, Verb};
use testbed::*;

use super::load::Load;
use crate::faults::gate::Gate;
use crate::faults::{due_pods, numbered, pod_ids, proxy, run};

#[test]
fn reaches_its_concurrency_and_never_passes_it() {
    let ns = due_pods(numbered(0..60));
    let gate = Gate::default();
    let load = Load::default();
    let held = gate.clone();
    let counted = load.clone();
    let proxy = proxy(move |request| match request.verb {
        Verb::Delete => counted.during(|_| {
            held.pass();
            request.forward()
        }),
        _ => request.forward(),
    });

    let running = run(&ns, &proxy).words("--concurrency 3").spawn();
    gate.wait_for_arrivals(3);
    gate.open();

    assert_eq!(running.wait().exited(0).report().within(&ns).results(), each(pod_ids(0..60), "deleted"));
    assert_eq!(load.history().into_iter().max(), Some(3));
    assert_eq!(ns.contents(), set(["Pod/busy"]));
}

#[test]
fn spaces_its_deletes_by_the_maximum_rate_from_the_first() {
    let ns = due_pods(numbered(0..21));
    let proxy = proxy(Request::forward);
    let start = Instant::now();

    let report = run(&ns, &proxy).words("--max-rate 10").succeeds().report().within(&ns);

    assert_eq!(report.results(), each(pod_ids(0..21), "deleted"));
    let deletes = proxy.requests().into_iter().filter(|request| request.verb == Verb::Delete);
    for (delete, earlier) in deletes.zip(0..) {
        assert!(delete.arrived - start >= Duration::from_millis(100) * earlier, "delete {earlier} came early");
    }
    assert_eq!(ns.contents(), set(["Pod/busy"]));
}
