//! What becomes of dependents and finalizers under the real garbage collector, and `--wait`.

use serde_json::{Value, json};
use testbed::*;

use crate::kube_gc;

const HOLD: &str = "example.org/hold";

/// `Job/owner` and its `Pod/dependent`, both finished, each passed through a function first.
fn job_and_pod(job_with: fn(Value) -> Value, pod_with: fn(Value) -> Value) -> TestNamespace<'static> {
    let ns = ControlPlane::shared().namespace("propagation");
    let owner = job_with(job("owner").succeeded(ago("2h")));
    let dependent = pod_with(pod("dependent").owned_by(&owner).succeeded(ago("2h")));
    ns.seed([owner, dependent]);
    ns
}

fn plain(object: Value) -> Value {
    object
}

fn held(object: Value) -> Value {
    object.finalizer(HOLD)
}

/// `more` adds keys to the rule.
fn collect_jobs(ns: &TestNamespace, more: &str) -> Invocation {
    let rule = format!("{{name: jobs, match: {{kinds: [Job]}}, ttlAfterFinished: 1h, {more}}}");
    kube_gc("run --yes -o json").spec(&format!("collect: [{rule}]")).inside(ns)
}

fn is_terminating(object: &Value) -> bool {
    object["metadata"]["deletionTimestamp"].is_string()
}

/// Until the cascade has reached the pod, during which `run` must not end.
fn wait_for_the_cascade(ns: &TestNamespace, run: &mut Running) {
    wait_until("the cascade starts", || {
        let started = is_terminating(&ns.get("Pod/dependent"));
        assert!(!run.has_ended(), "it did not wait: {}", run.stderr());
        started
    });
}

fn release(ns: &TestNamespace, id: &str) {
    ns.plane.patch(&ns.get(id), json!({"metadata": {"finalizers": null}}));
}

#[test]
fn takes_a_jobs_pods_with_it_although_the_servers_default_is_to_orphan_them() {
    let ns = job_and_pod(plain, plain);

    let report = collect_jobs(&ns, "").succeeds().report().within(&ns);

    let results = [("Job/owner", "deleted"), ("Pod/dependent", "terminating")];
    assert_eq!(report.results(), map(results));
    assert_eq!(report.object("Pod/dependent")["reason"], "WithOwner");
    ns.settles_on([]);
}

#[test]
fn foreground_keeps_the_owner_until_its_dependents_are_gone() {
    let ns = job_and_pod(plain, held);

    let outcome = collect_jobs(&ns, "propagationPolicy: Foreground").succeeds();

    let both = ["Job/owner", "Pod/dependent"];
    assert_eq!(outcome.report().within(&ns).results(), each(both, "terminating"));
    wait_until("the cascade starts", || is_terminating(&ns.get("Pod/dependent")));
    assert_eq!(ns.get("Job/owner")["metadata"]["finalizers"], json!(["foregroundDeletion"]));
    release(&ns, "Pod/dependent");
    ns.settles_on([]);
}

#[test]
fn orphan_leaves_dependents_so_a_keep_mark_below_is_no_obstacle() {
    let ns = job_and_pod(plain, |pod| pod.annotation("kube-gc/keep", "true"));
    let cascading = collect_jobs(&ns, "").succeeds().report().within(&ns);
    assert_eq!(cascading.keep_reasons(), map([("Job/owner", "Cascade")]));

    let orphaning = collect_jobs(&ns, "propagationPolicy: Orphan").arg("--wait");

    let report = orphaning.succeeds().report().within(&ns);
    assert_eq!(report.results(), map([("Job/owner", "deleted")]));
    assert_eq!(ns.contents(), set(["Pod/dependent"]));
    assert_eq!(ns.get("Pod/dependent")["metadata"]["ownerReferences"], Value::Null);
}

#[test]
fn honours_an_orphan_finalizer_whatever_the_rule_says() {
    for policy in ["", "propagationPolicy: Background", "propagationPolicy: Foreground"] {
        let ns = job_and_pod(|job| job.finalizer("orphan"), plain);

        let report = collect_jobs(&ns, policy).arg("--wait").succeeds().report().within(&ns);

        assert_eq!(report.results(), map([("Job/owner", "deleted")]), "{policy}");
        assert_eq!(ns.get("Pod/dependent")["metadata"]["ownerReferences"], Value::Null);
    }
}

#[test]
fn never_removes_a_finalizer_and_does_not_delete_twice() {
    let ns = job_and_pod(held, plain);

    let first = collect_jobs(&ns, "").succeeds().report().within(&ns);
    assert_eq!(first.object("Job/owner")["result"], "terminating");

    let second = collect_jobs(&ns, "").succeeds().report().within(&ns);
    assert_eq!(second.keep_reasons(), map([("Job/owner", "Terminating")]));
    assert_eq!(second.deletes(), NOTHING);
    assert_eq!(ns.get("Job/owner")["metadata"]["finalizers"], json!([HOLD]));
}

#[test]
fn wait_returns_only_when_what_goes_with_the_owner_is_gone_too() {
    let ns = job_and_pod(plain, held);

    let mut run = collect_jobs(&ns, "").arg("--wait").spawn();

    wait_for_the_cascade(&ns, &mut run);
    release(&ns, "Pod/dependent");
    let report = run.wait().exited(0).report().within(&ns);
    assert_eq!(report.results(), each(["Job/owner", "Pod/dependent"], "deleted"));
    assert_eq!(ns.contents(), NOTHING);
}

#[test]
fn an_interrupted_wait_reports_what_is_still_held() {
    let ns = job_and_pod(plain, held);
    let mut run = collect_jobs(&ns, "").arg("--wait").spawn();
    wait_for_the_cascade(&ns, &mut run);

    run.signal(rustix::process::Signal::TERM);

    let results = [("Job/owner", "deleted"), ("Pod/dependent", "terminating")];
    assert_eq!(run.wait().exited(143).report().within(&ns).results(), map(results));
}

#[test]
fn leaves_a_running_pod_its_grace_period() {
    let ns = ControlPlane::shared().namespace("grace");
    let on_a_node = json!({"spec": {"nodeName": "node", "terminationGracePeriodSeconds": 45}});
    ns.seed([pod("stuck").with(on_a_node).running()]);

    let rule = "{name: a, match: {kinds: [Pod], names: [stuck]}, ttlAfterCreation: 1h, ignoreGuards: [Active]}";
    let run = kube_gc("run --yes -o json").spec(&format!("collect: [{rule}]")).inside(&ns);

    let report = run.succeeds().report().within(&ns);
    assert_eq!(report.results(), map([("Pod/stuck", "terminating")]));
    assert_eq!(ns.get("Pod/stuck")["metadata"]["deletionGracePeriodSeconds"], 45);
}
