//! `--deadline` and signals stop new work, and the report is still written.

use std::thread::sleep;
use std::time::Duration;

use rustix::process::Signal;
use testbed::proxy::{Proxy, Reply, Verb};
use testbed::*;

use crate::faults::gate::Gate;
use crate::faults::{due_pods, proxy, run};

/// Logged when the first signal has been seen.
const ACKNOWLEDGEMENT: &str = "in flight";

/// A run of `a`, `b` and `c`, one at a time, that is held in the middle of deleting `b`.
struct HeldRun {
    ns: TestNamespace<'static>,
    running: Running,
    gate: Gate,
    _proxy: Proxy,
}

impl HeldRun {
    fn start(flags: &str) -> Self {
        let ns = due_pods(["a", "b", "c"]);
        let gate = Gate::default();
        let held = gate.clone();
        let proxy = proxy(move |request| {
            if request.is(Verb::Delete, "pods/b") {
                held.pass();
            }
            request.forward()
        });
        let running = run(&ns, &proxy).words("--concurrency 1").words(flags).spawn();
        gate.wait_for_arrivals(1);
        Self { ns, running, gate, _proxy: proxy }
    }

    fn interrupt(&mut self, signal: Signal) {
        self.running.signal(signal);
        wait_until("the signal is seen", || {
            self.running.has_ended() || self.running.stderr().contains(ACKNOWLEDGEMENT)
        });
    }

    #[track_caller]
    fn assert_finishes_b_and_defers_c(self, code: i32) {
        self.gate.open();
        let report = self.running.wait().exited(code).report().within(&self.ns);
        assert_eq!(report.results(), map([("Pod/a", "deleted"), ("Pod/b", "deleted"), ("Pod/c", "deferred")]));
        assert_eq!(self.ns.contents(), set(["Pod/c", "Pod/busy"]));
    }
}

#[test]
fn the_first_signal_finishes_what_is_in_flight_and_defers_the_rest() {
    for (signal, code) in [(Signal::INT, 130), (Signal::TERM, 143)] {
        let mut run = HeldRun::start("");
        run.interrupt(signal);
        run.assert_finishes_b_and_defers_c(code);
    }
}

#[test]
fn the_second_signal_waits_for_nothing() {
    for (signal, code) in [(Signal::INT, 130), (Signal::TERM, 143)] {
        let mut run = HeldRun::start("--request-timeout 1h");
        run.interrupt(signal);
        run.running.signal(signal);

        assert_eq!(run.running.wait().exited(code).stdout, "");
        assert_eq!(run.ns.contents(), set(["Pod/b", "Pod/c", "Pod/busy"]));
    }
}

#[test]
fn the_deadline_finishes_what_is_in_flight_and_defers_the_rest_with_exit_0() {
    let run = HeldRun::start("--deadline 5s");
    sleep(Duration::from_secs(5));
    run.assert_finishes_b_and_defers_c(0);
}

#[test]
fn a_signal_cuts_short_the_wait_before_a_retry() {
    let ns = due_pods(["a"]);
    let proxy =
        proxy(|request| if request.verb == Verb::Delete { Reply::too_many_requests(30) } else { request.forward() });
    let mut running = run(&ns, &proxy).spawn();
    wait_until("the delete is turned away", || !proxy.counts(Verb::Delete).is_empty());

    running.signal(Signal::TERM);

    assert_eq!(running.wait().exited(143).report().within(&ns).results(), map([("Pod/a", "deferred")]));
    assert_eq!(proxy.counts(Verb::Delete)["pods/a"], 1);
    assert_eq!(ns.contents(), set(["Pod/a", "Pod/busy"]));
}

fn never_listing_pods() -> Proxy {
    proxy(|request| if request.is(Verb::List, "pods") { Reply::never() } else { request.forward() })
}

#[test]
fn a_signal_while_it_is_still_reading_deletes_nothing() {
    let ns = due_pods(["a"]);
    let proxy = never_listing_pods();
    let mut running = run(&ns, &proxy).words("--request-timeout 1h").spawn();
    wait_until("it lists pods", || proxy.counts(Verb::List).contains_key("pods"));

    running.signal(Signal::TERM);

    assert_eq!(running.wait().exited(143).report().deletes(), NOTHING);
    assert_eq!(ns.contents(), set(["Pod/a", "Pod/busy"]));
}

#[test]
fn a_deadline_that_passes_while_it_is_still_reading_is_no_success() {
    let ns = due_pods(["a"]);
    let proxy = never_listing_pods();

    let outcome = run(&ns, &proxy).words("--request-timeout 1h --deadline 2s").exits(1);

    assert_eq!(outcome.report().deletes(), NOTHING);
    assert_eq!(ns.contents(), set(["Pod/a", "Pod/busy"]));
}
