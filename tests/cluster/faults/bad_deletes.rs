//! A DELETE is refused, lost or never answered.

use testbed::proxy::{Proxy, Reply, Request, Verb};
use testbed::*;

use super::{assert_explains, due_pods, numbered, pod_ids, proxy, run};

const ATTEMPTS: usize = 5;

/// Each pod is named after the fault that its DELETE meets.
const PASSING_FAULTS: [&str; 5] = ["throttled", "internal", "unavailable", "gateway", "reset"];

fn fault_named_by(request: &Request) -> Reply {
    match request.name.as_str() {
        "throttled" => Reply::too_many_requests(1),
        "internal" => Reply::failure(500, "InternalError"),
        "unavailable" => Reply::failure(503, "ServiceUnavailable"),
        "gateway" => Reply::html(502),
        "reset" => Reply::reset(),
        "silent" => Reply::never(),
        "forbidden" => Reply::forbidden(),
        "misrouted" => Reply::html(404),
        "captive" => Reply::html(200),
        _ => request.forward(),
    }
}

fn failing_deletes(times: usize) -> Proxy {
    proxy(move |request| match request.verb == Verb::Delete && request.attempt <= times {
        true => fault_named_by(request),
        false => request.forward(),
    })
}

fn ids(names: &[&str]) -> Vec<String> {
    names.iter().map(|name| format!("Pod/{name}")).collect()
}

#[test]
fn tries_again_after_429_500_502_503_and_a_reset() {
    let ns = due_pods(PASSING_FAULTS);
    let proxy = failing_deletes(2);

    let report = run(&ns, &proxy).succeeds().report().within(&ns);

    assert_eq!(report.results(), each(ids(&PASSING_FAULTS), "deleted"));
    assert_eq!(report.warning_reasons(), NOTHING);
    assert_eq!(proxy.counts(Verb::Delete), PASSING_FAULTS.map(|name| (format!("pods/{name}"), 3)).into());
    assert_eq!(ns.contents(), set(["Pod/busy"]));
}

#[test]
fn gives_up_after_five_attempts_and_does_the_rest() {
    let broken = ["internal", "reset", "unavailable"];
    let ns = due_pods(broken.iter().chain(&["sound"]));
    let proxy = failing_deletes(usize::MAX);

    let report = run(&ns, &proxy).exits(1).report().within(&ns);

    let mut results = each(ids(&broken), "failed");
    results.extend(each(["Pod/sound"], "deleted"));
    assert_eq!(report.results(), results);
    assert_explains(&report, "Pod/internal", "injected InternalError");
    for name in broken {
        assert_eq!(proxy.counts(Verb::Delete)[&format!("pods/{name}")], ATTEMPTS, "{name}");
    }
    assert_eq!(ns.contents(), set(["Pod/internal", "Pod/reset", "Pod/unavailable", "Pod/busy"]));
}

#[test]
fn tries_again_when_a_reply_never_comes() {
    let ns = due_pods(["silent", "sound"]);
    let proxy = failing_deletes(1);

    let report = run(&ns, &proxy).words("--request-timeout 3s").succeeds().report().within(&ns);

    assert_eq!(report.results(), each(["Pod/silent", "Pod/sound"], "deleted"));
    assert_eq!(ns.contents(), set(["Pod/busy"]));
}

#[test]
fn a_refusal_or_a_page_of_html_is_a_failure_and_never_gone_or_deleted() {
    let refused = ["captive", "forbidden", "misrouted"];
    let ns = due_pods(refused.iter().chain(&["sound"]));
    let proxy = failing_deletes(usize::MAX);

    let report = run(&ns, &proxy).exits(1).report().within(&ns);

    let mut results = each(ids(&refused), "failed");
    results.extend(each(["Pod/sound"], "deleted"));
    assert_eq!(report.results(), results);
    assert_explains(&report, "Pod/forbidden", "kube-gc rbac");
    assert_eq!(proxy.counts(Verb::Delete)["pods/forbidden"], 1);
    assert_eq!(ns.contents(), set(["Pod/captive", "Pod/forbidden", "Pod/misrouted", "Pod/busy"]));
}

#[test]
fn a_retry_after_a_lost_reply_finds_the_pod_gone_and_spares_its_successor() {
    let ns = due_pods(["lost", "succeeded"]);
    let successor = pod("succeeded").in_namespace(&ns.name);
    let proxy = proxy(move |request| {
        let reply = request.forward();
        if request.verb != Verb::Delete || request.attempt > 1 {
            return reply;
        }
        if request.name == "succeeded" {
            ControlPlane::shared().create(successor.clone());
        }
        Reply::reset()
    });

    let report = run(&ns, &proxy).succeeds().report().within(&ns);

    assert_eq!(report.results(), map([("Pod/lost", "gone"), ("Pod/succeeded", "changed")]));
    assert_eq!(ns.contents(), set(["Pod/succeeded", "Pod/busy"]));
}

#[test]
fn what_was_to_go_with_an_owner_fails_with_it() {
    let ns = due_pods(["sound"]);
    let proxy = failing_deletes(usize::MAX);
    let owner = job("forbidden").succeeded(ago("2d"));
    ns.seed([owner.clone(), pod("retry").owned_by(&owner).failed(ago("2d"))]);

    let report = run(&ns, &proxy).exits(1).report().within(&ns);

    assert_eq!(report.results(), map([("Job/forbidden", "failed"), ("Pod/retry", "failed"), ("Pod/sound", "deleted")]));
    assert_eq!(ns.contents(), set(["Job/forbidden", "Pod/retry", "Pod/busy"]));
}

#[test]
fn stops_asking_a_server_that_has_gone_away() {
    let ns = due_pods(numbered(0..200));
    let proxy = proxy(|request| match request.verb == Verb::Delete && request.name != "p000" {
        true => Reply::reset(),
        false => request.forward(),
    });

    let report = run(&ns, &proxy).exits(1).report().within(&ns);

    let mut results = each(pod_ids(1..200), "failed");
    results.extend(each(["Pod/p000"], "deleted"));
    assert_eq!(report.results(), results);
    assert_explains(&report, "Pod/p199", "stopped answering");
    assert!(!proxy.counts(Verb::Delete).contains_key("pods/p199"));
    assert_eq!(ns.contents(), set(pod_ids(1..200).into_iter().chain(["Pod/busy".to_owned()])));
}
