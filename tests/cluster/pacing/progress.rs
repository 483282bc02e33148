//! A terminal shows how far a run has got. A log file does not.

use testbed::proxy::{Request, Verb};
use testbed::*;

use crate::faults::gate::Gate;
use crate::faults::{due_pods, numbered, proxy, run};
use crate::kube_gc;

#[test]
fn a_terminal_shows_the_count_the_rate_and_the_time_left() {
    let ns = due_pods(numbered(0..7));
    let gate = Gate::default();
    let held = gate.clone();
    let proxy = proxy(move |request| {
        if request.is(Verb::Delete, "pods/p003") {
            held.pass();
        }
        request.forward()
    });
    let run = kube_gc("run --yes -p builtin:default --concurrency 1").inside(&ns).kubeconfig(proxy.kubeconfig());
    let mut terminal = run.on_terminal();

    for part in ["3/7", "/s", " left"] {
        terminal.wait_for(part);
    }

    gate.open();
    terminal.wait().exited(0);
    assert_eq!(ns.contents(), set(["Pod/busy"]));
}

#[test]
fn a_log_file_gets_whole_lines_and_no_progress_bar() {
    let ns = due_pods(numbered(0..7));
    let proxy = proxy(Request::forward);

    let outcome = run(&ns, &proxy).env("TERM", "xterm").words("--max-rate 20").succeeds();

    assert!(!outcome.stderr.contains(['\r', '\x1b']) && !outcome.stderr.contains("7/7"), "{}", outcome.stderr);
    assert_eq!(ns.contents(), set(["Pod/busy"]));
}
