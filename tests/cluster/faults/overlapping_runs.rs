//! A run is killed and another follows it, or two run at once. Neither needs a lock or a journal.

use rustix::process::Signal;
use testbed::proxy::{Request, Verb};
use testbed::*;

use super::gate::Gate;
use super::{due_pods, numbered, pod_ids, proxy, run_rules};

/// A threshold shows a miscount that a timer would hide: each pod too many is a wrong deletion.
const KEEP_FOUR: &str = "{name: cap, match: {kinds: [Pod]}, threshold: {max: 4}}";

fn the_newest_four() -> std::collections::BTreeSet<String> {
    set(["Pod/p008", "Pod/p009", "Pod/p010", "Pod/p011", "Pod/busy"])
}

#[test]
fn a_second_run_finishes_the_work_of_one_that_was_killed() {
    let ns = due_pods(numbered(0..12));
    let gate = Gate::default();
    let held = gate.clone();
    let doomed = proxy(move |request| {
        let reply = request.forward();
        if request.is(Verb::Delete, "pods/p002") {
            held.pass();
        }
        reply
    });
    let mut first = run_rules(&ns, &doomed, &[KEEP_FOUR]).words("--concurrency 1").spawn();
    gate.wait_for_arrivals(1);
    first.signal(Signal::KILL);
    first.wait().exited(-9);
    gate.open();

    let second = run_rules(&ns, &proxy(Request::forward), &[KEEP_FOUR]).succeeds();

    assert_eq!(second.report().within(&ns).results(), each(pod_ids(3..8), "deleted"));
    assert_eq!(ns.contents(), the_newest_four());
}

#[test]
fn two_runs_with_the_same_plan_delete_it_once_between_them() {
    let ns = due_pods(numbered(0..12));
    let gate = Gate::default();
    let held = gate.clone();
    // The server may answer 200 to both of two deletes that overlap, so these take turns.
    let turn = std::sync::Mutex::new(());
    let proxy = proxy(move |request| {
        if request.verb == Verb::Delete {
            held.pass();
        }
        let _turn = turn.lock().unwrap();
        request.forward()
    });
    let runs = [(); 2].map(|()| run_rules(&ns, &proxy, &[KEEP_FOUR]).words("--concurrency 1").spawn());
    gate.wait_for_arrivals(2);
    gate.open();

    let [one, other] = runs.map(|run| run.wait().exited(0).report().within(&ns).results());

    for results in [&one, &other] {
        assert_eq!(set(results.keys()), set(pod_ids(0..8)));
    }
    for id in pod_ids(0..8) {
        assert_eq!(set([&one[&id], &other[&id]]), set(["deleted", "gone"]), "{id}");
    }
    assert_eq!(ns.contents(), the_newest_four());
}
