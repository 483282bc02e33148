//! What shows a last use or a last deploy is recorded before it is deleted.

use std::sync::atomic::{AtomicBool, Ordering};

use testbed::proxy::{Reply, Verb};

use super::*;
use crate::faults::proxy;

const IDLE: &str = "collect: [{name: idle, match: {kinds: [Secret], names: [data]}, unusedFor: 14d}]";

fn user(name: &str) -> Value {
    pod(name).with(json!({"spec": {"volumes": [{"name": "v", "secret": {"secretName": "data"}}]}}))
}

fn idle_run(ns: &TestNamespace) -> Invocation {
    kube_gc("run --yes -o json").spec(IDLE).inside(ns)
}

fn unused_for_13_days() -> TestNamespace<'static> {
    let ns = ControlPlane::shared().namespace("evidence");
    ns.seed([secret("data")]);
    idle_run(&ns).succeeds();
    ns.age("13d");
    ns
}

#[track_caller]
fn assert_the_use_was_not_forgotten(ns: &TestNamespace) {
    ns.plane.list("Pod", Some(&ns.name)).iter().for_each(|pod| ns.plane.delete(pod));
    ns.age("2d");
    assert_eq!(idle_run(ns).succeeds().report().within(ns).keep_reasons(), map([("Secret/data", "NotDue")]));
}

#[test]
fn a_run_that_is_stopped_by_abort_above_still_records_a_use() {
    let ns = unused_for_13_days();
    ns.seed([user("user").running(), pod("old").succeeded(ago("9d"))]);

    idle_run(&ns).words("-p builtin:terminated-pods --abort-above 0").exits(4);

    assert!(ns.contents().contains("Pod/old"));
    assert_the_use_was_not_forgotten(&ns);
}

#[test]
fn a_use_that_begins_in_mid_run_is_recorded() {
    let ns = unused_for_13_days();
    ns.age("2d");
    let newcomer = user("user").in_namespace(&ns.name);
    let has_arrived = AtomicBool::new(false);
    let proxy = proxy(move |request| {
        if request.verb == Verb::Delete && !has_arrived.swap(true, Ordering::SeqCst) {
            ControlPlane::shared().create(newcomer.clone());
            // Only a change that is five seconds old is sure to be heeded.
            return Reply::too_many_requests(5);
        }
        request.forward()
    });

    let report = idle_run(&ns).kubeconfig(proxy.kubeconfig()).succeeds().report().within(&ns);

    assert_eq!(report.results(), map([("Secret/data", "changed")]));
    assert_the_use_was_not_forgotten(&ns);
}

#[test]
fn a_pod_stays_while_the_patch_that_records_its_use_fails() {
    let ns = unused_for_13_days();
    ns.seed([user("user").succeeded(ago("3d"))]);
    let proxy = proxy(|request| if request.verb == Verb::Write { Reply::forbidden() } else { request.forward() });
    let run = || idle_run(&ns).words("-p builtin:terminated-pods");

    run().kubeconfig(proxy.kubeconfig()).exits(1);
    assert_eq!(ns.contents(), set(["Pod/user", "Secret/data"]));

    run().succeeds();
    assert_eq!(ns.contents(), set(["Secret/data"]));
    assert_the_use_was_not_forgotten(&ns);
}

#[test]
fn another_installation_leaves_a_pod_until_its_use_is_recorded() {
    let ns = unused_for_13_days();
    ns.seed([user("user").succeeded(ago("3d"))]);
    let default_set =
        || kube_gc("run --yes --lean -o json -p builtin:default").inside(&ns).succeeds().report().within(&ns);

    assert_eq!(default_set().keep_reasons(), map([("Pod/user", "Evidence")]));
    idle_run(&ns).succeeds();
    assert_eq!(default_set().deletes(), set(["Pod/user"]));

    assert_the_use_was_not_forgotten(&ns);
}

#[test]
fn a_namespace_counts_from_a_job_that_the_default_set_has_deleted() {
    let plane = ControlPlane::shared();
    let ns = plane.namespace("deployed");
    plane.age([&ns.itself()], "29d");
    ns.seed([job("migrate").created(ago("9d")).succeeded(ago("9d"))]);
    let spec = format!(
        "collect: [{{name: idle, match: {{kinds: [Namespace], names: [{}]}}, ttlAfter: {{ttl: 30d, latestOf: [lastDeploy]}}}}]",
        ns.name
    );
    let run = || {
        kube_gc("run --yes --lean -o json")
            .spec(&spec)
            .arg(format!("-pbuiltin:default:include={}", ns.name))
            .on(plane)
            .succeeds()
    };
    assert_eq!(run().report().within(&ns).deletes(), set(["Job/migrate"]));
    plane.age([&ns.itself()], "2d");

    let later = run();

    assert_eq!(
        (later.report().keep_reasons(), actions(&later)),
        (map([(format!("Namespace/{}", ns.name), "NotDue")]), BTreeMap::new())
    );
}

#[test]
fn another_installation_leaves_an_unfinished_user_too() {
    let ns = unused_for_13_days();
    ns.seed([user("user").created(ago("3d")).running()]);
    let rule =
        "collect: [{name: stuck, match: {kinds: [Pod], names: [user]}, ttlAfterCreation: 1d, ignoreGuards: [Active]}]";

    let report = kube_gc("run --yes -o json").spec(rule).inside(&ns).succeeds().report().within(&ns);

    assert_eq!(report.keep_reasons(), map([("Pod/user", "Evidence")]));
}
