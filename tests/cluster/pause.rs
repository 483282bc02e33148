//! The pause on `kube-system`. It holds for a whole cluster, so the cases take turns on one of their own.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::sleep;
use std::time::Duration;

use serde_json::{Value, json};
use testbed::proxy::{Proxy, Reply, Verb};
use testbed::*;

use crate::faults::gate::Gate;
use crate::kube_gc;

fn annotate(plane: &ControlPlane, annotations: Value) {
    plane.patch(&plane.get("Namespace", "", "kube-system").unwrap(), json!({"metadata": {"annotations": annotations}}));
}

fn due_pods(plane: &ControlPlane) -> TestNamespace<'_> {
    let ns = plane.namespace("pause");
    ns.seed([("a", "5d"), ("b", "4d"), ("c", "3d")].map(|(name, age)| pod(name).succeeded(ago(age))));
    ns
}

fn run(ns: &TestNamespace) -> Invocation {
    kube_gc("run --yes -o json -p builtin:terminated-pods --concurrency 1").inside(ns)
}

#[test]
fn a_pause_defers_every_delete_until_it_ends() {
    let plane = ControlPlane::borrow(Options::without_controllers());
    a_date_pauses_until_it_has_passed_and_one_that_cannot_be_read_pauses(&plane);
    why_puts_a_withdrawal_off_too(&plane);
    no_delete_leaves_on_an_old_answer(&plane);
    a_run_in_progress_stops(&plane);
    a_reader_who_is_refused_is_not_paused_and_one_who_gets_an_error_deletes_nothing(&plane);
}

fn a_date_pauses_until_it_has_passed_and_one_that_cannot_be_read_pauses(plane: &ControlPlane) {
    let ns = due_pods(plane);
    for until in ["2999-01-01", "next week"] {
        annotate(plane, json!({"kube-gc/pause-until": until}));
        let report = run(&ns).succeeds().report().within(&ns);
        assert_eq!(report.results(), each(["Pod/a", "Pod/b", "Pod/c"], "deferred"));
        assert!(report.notices("Paused").concat().contains("kube-gc/pause-until"));
        let plan = kube_gc("plan -o json -p builtin:terminated-pods").inside(&ns).succeeds().report();
        assert_eq!((plan.deletes().len(), plan.notices("Paused").len()), (3, 1));
        let why = kube_gc("why pod/a -p builtin:terminated-pods").inside(&ns).succeeds().stdout;
        assert!(why.contains("goes at the first run after the pause") && !why.contains("next run"), "{why}");
        let spec = "collect: [{name: old, match: {kinds: [Pod]}, ttlAfterFinished: 1d, notice: 1d}]";
        let why = kube_gc("why pod/a").spec(spec).inside(&ns).succeeds().stdout;
        assert!(why.contains("the first run after the pause gives it") && !why.contains("next run"), "{why}");
    }
    annotate(plane, json!({"kube-gc/pause-until": "2020-01-01"}));
    run(&ns).succeeds();
    assert_eq!(ns.contents().len(), 0);
}

fn why_puts_a_withdrawal_off_too(plane: &ControlPlane) {
    let ns = due_pods(plane);
    let spec = "collect: [{name: old, match: {kinds: [Pod]}, ttlAfterFinished: 1d, notice: 1d}]";
    kube_gc("run --yes").spec(spec).inside(&ns).succeeds();
    plane.patch(&ns.get("Pod/a"), json!({"metadata": {"annotations": {"kube-gc/keep": "true"}}}));
    annotate(plane, json!({"kube-gc/pause": "true"}));
    let why = kube_gc("why pod/a").spec(spec).inside(&ns).succeeds().stdout;
    assert!(why.contains("the first run after the pause withdraws it") && !why.contains("next run"), "{why}");
    annotate(plane, json!({"kube-gc/pause": null}));
}

/// The answer about the pause is young enough when the step for `Pod/b` begins, and too old once that has read its Namespace.
fn no_delete_leaves_on_an_old_answer(plane: &ControlPlane) {
    let ns = due_pods(plane);
    let [deletes, answered, later_answers] = [(); 3].map(|()| Gate::default());
    let [held_deletes, has_answered, held_answers] = [&deletes, &answered, &later_answers].map(Gate::clone);
    answered.open();
    let (is_deleting, is_answered) = (AtomicBool::new(false), AtomicBool::new(false));
    let own_namespace = format!("namespaces/{}", ns.name);
    let proxy = Proxy::start(plane, move |request| {
        if request.verb == Verb::Delete {
            is_deleting.store(true, Ordering::SeqCst);
            held_deletes.pass();
        } else if is_deleting.load(Ordering::SeqCst) && request.is(Verb::Get, "namespaces/kube-system") {
            if !is_answered.swap(true, Ordering::SeqCst) {
                let reply = request.forward();
                has_answered.pass();
                return reply;
            }
            held_answers.pass();
        } else if is_deleting.load(Ordering::SeqCst) && request.is(Verb::Get, &own_namespace) {
            sleep(Duration::from_secs(3));
        }
        request.forward()
    });
    let running = run(&ns).kubeconfig(proxy.kubeconfig()).spawn();
    answered.wait_for_arrivals(1);
    annotate(plane, json!({"kube-gc/pause": "true"}));
    sleep(Duration::from_millis(2300));
    deletes.open();
    sleep(Duration::from_secs(4));
    later_answers.open();
    let report = running.wait().exited(0).report().within(&ns);
    assert_eq!(report.results(), map([("Pod/a", "deleted"), ("Pod/b", "deferred"), ("Pod/c", "deferred")]));
    annotate(plane, json!({"kube-gc/pause": null}));
}

fn a_run_in_progress_stops(plane: &ControlPlane) {
    let ns = due_pods(plane);
    let gate = Gate::default();
    let held = gate.clone();
    let proxy = Proxy::start(plane, move |request| {
        if request.is(Verb::Delete, "pods/a") {
            held.pass();
        }
        request.forward()
    });
    let running = run(&ns).kubeconfig(proxy.kubeconfig()).spawn();
    gate.wait_for_arrivals(1);
    annotate(plane, json!({"kube-gc/pause": "true"}));
    sleep(Duration::from_secs(5));
    gate.open();
    let report = running.wait().exited(0).report().within(&ns);
    assert_eq!(report.results(), map([("Pod/a", "deleted"), ("Pod/b", "deferred"), ("Pod/c", "deferred")]));
}

fn a_reader_who_is_refused_is_not_paused_and_one_who_gets_an_error_deletes_nothing(plane: &ControlPlane) {
    let ns = due_pods(plane);
    let answering = |reply: fn() -> Reply| {
        Proxy::start(
            plane,
            move |request| if request.path.contains("namespaces/kube-system") { reply() } else { request.forward() },
        )
    };
    let broken = answering(|| Reply::html(500));
    run(&ns).kubeconfig(broken.kubeconfig()).exits(1).complains("kube-system");
    assert_eq!(ns.contents().len(), 3);

    let refusing = answering(Reply::forbidden);
    let report = run(&ns).kubeconfig(refusing.kubeconfig()).succeeds().report();
    assert_eq!((report.notices("PauseUnseen").len(), ns.contents().len()), (1, 0));
}
