//! The cluster changes after it was listed, and before the delete.

use serde_json::{Value, json};
use testbed::proxy::{Proxy, Reply, Verb};
use testbed::*;

use super::{due_pods, proxy, run, run_rules};

/// Makes the change once the server has answered the first list of that resource.
pub fn after_listing(
    ns: &TestNamespace<'static>,
    resource: &'static str,
    change: impl Fn(&TestNamespace) + Send + Sync + 'static,
) -> Proxy {
    let ns = TestNamespace { plane: ns.plane, name: ns.name.clone() };
    proxy(move |request| {
        let reply = request.forward();
        if request.is(Verb::List, resource) && request.attempt == 1 {
            change(&ns);
        }
        reply
    })
}

fn revive(ns: &TestNamespace, id: &str) {
    ns.seed([ns.get(id).running()]);
}

#[track_caller]
fn assert_leaves_a_pod_alone_after(change: fn(&TestNamespace)) {
    let ns = due_pods(["a", "b"]);
    let proxy = after_listing(&ns, "pods", change);

    let report = run(&ns, &proxy).succeeds().report().within(&ns);

    assert_eq!(report.results(), map([("Pod/a", "changed"), ("Pod/b", "deleted")]));
    assert_eq!(ns.contents(), set(["Pod/a", "Pod/busy"]));
    assert_eq!(ns.get("Pod/a")["metadata"]["deletionTimestamp"], Value::Null);
}

#[test]
fn leaves_a_pod_that_came_back_to_life_under_its_uid() {
    assert_leaves_a_pod_alone_after(|ns| revive(ns, "Pod/a"));
}

#[test]
fn leaves_a_pod_that_took_the_name_of_the_one_that_was_due() {
    assert_leaves_a_pod_alone_after(|ns| {
        ns.plane.delete(&ns.get("Pod/a"));
        ns.create(pod("a"));
    });
}

#[test]
fn leaves_a_pod_that_gained_a_keep_mark() {
    assert_leaves_a_pod_alone_after(|ns| {
        ns.plane.patch(&ns.get("Pod/a"), json!({}).annotation("kube-gc/keep", "true"));
    });
}

#[test]
fn calls_a_pod_that_another_deleted_gone() {
    let ns = due_pods(["a", "b"]);
    let proxy = after_listing(&ns, "pods", |ns| ns.plane.delete(&ns.get("Pod/a")));

    let report = run(&ns, &proxy).succeeds().report().within(&ns);

    assert_eq!(report.results(), map([("Pod/a", "gone"), ("Pod/b", "deleted")]));
    assert_eq!(ns.contents(), set(["Pod/busy"]));
}

/// The drivers `one` and `two` ended an hour ago, so the Service of each is due.
fn two_drivers() -> TestNamespace<'static> {
    let ns = ControlPlane::shared().namespace("races");
    for name in ["one", "two"] {
        let driver = pod(name).label("spark-role", "driver").succeeded(ago("1h"));
        ns.seed([driver.clone(), service(name).owned_by(&driver)]);
    }
    ns
}

#[track_caller]
fn assert_leaves_a_dependent_alone_after(change: fn(&TestNamespace)) {
    let ns = two_drivers();
    let proxy = after_listing(&ns, "pods", change);

    let report = run(&ns, &proxy).succeeds().report().within(&ns);

    assert_eq!(report.results(), map([("Service/one", "changed"), ("Service/two", "deleted")]));
    assert_eq!(ns.contents(), set(["Pod/one", "Service/one", "Pod/two"]));
}

#[test]
fn leaves_the_service_of_a_driver_that_came_back_to_life() {
    assert_leaves_a_dependent_alone_after(|ns| revive(ns, "Pod/one"));
}

#[test]
fn leaves_the_service_of_a_driver_that_gained_a_keep_mark() {
    assert_leaves_a_dependent_alone_after(|ns| {
        ns.plane.patch(&ns.get("Pod/one"), json!({}).label("kube-gc/keep", "true"));
    });
}

#[test]
fn leaves_a_finished_pod_when_the_run_two_levels_above_it_is_retried() {
    let ns = due_pods(["loose"]);
    let top = object("kubeflow.org/v1", "TFJob", "top").failed(ago("2h"));
    let middle = job("middle").owned_by(&top).failed(ago("2h"));
    ns.seed([top, middle.clone(), pod("step").owned_by(&middle).failed(ago("2h"))]);
    let proxy = after_listing(&ns, "tfjobs", |ns| revive(ns, "TFJob/top"));

    let pods = "{name: pods, match: {kinds: [Pod]}, ttlAfterFinished: 1h}";
    let report = run_rules(&ns, &proxy, &[pods]).succeeds().report().within(&ns);

    assert_eq!(report.results(), map([("Pod/step", "changed"), ("Pod/loose", "deleted")]));
    assert_eq!(ns.contents(), set(["TFJob/top", "Job/middle", "Pod/step", "Pod/busy"]));
}

#[test]
fn leaves_a_job_whose_pod_gained_a_keep_mark_that_the_delete_ran_into() {
    let ns = due_pods(["loose"]);
    ns.seed(job_with_pod("report", |it| it.succeeded(ago("3d"))));
    let proxy = after_listing(&ns, "pods", |ns| {
        ns.plane.patch(&ns.get("Pod/report-pod"), json!({}).label("kube-gc/keep", "true"));
    });

    let report = run(&ns, &proxy).succeeds().report().within(&ns);

    let results = [("Job/report", "changed"), ("Pod/report-pod", "changed"), ("Pod/loose", "deleted")];
    assert_eq!(report.results(), map(results));
    assert_eq!(ns.contents(), set(["Job/report", "Pod/report-pod", "Pod/busy"]));
}

/// Two ConfigMaps, each labelled with a Job that does not exist.
fn two_orphans() -> TestNamespace<'static> {
    let ns = ControlPlane::shared().namespace("races");
    ns.seed(["one", "two"].map(|name| config_map(name).label("run", name)));
    ns
}

fn orphans_of(owner: &str) -> String {
    let matcher = "{kinds: [ConfigMap], selector: run}";
    format!("{{name: orphans, match: {matcher}, orphaned: {{minAge: 1h}}, owners: [{owner}]}}")
}

#[test]
fn leaves_an_orphan_whose_owner_has_appeared() {
    for link in ["nameInLabel: run", "sameLabels: [run]"] {
        let ns = two_orphans();
        let proxy = after_listing(&ns, "jobs", |ns| drop(ns.create(job("one").label("run", "one"))));

        let rule = orphans_of(&format!("{{kinds: [Job], {link}}}"));
        let report = run_rules(&ns, &proxy, &[&rule]).succeeds().report().within(&ns);

        assert_eq!(report.results(), map([("ConfigMap/one", "changed"), ("ConfigMap/two", "deleted")]), "{link}");
        assert_eq!(ns.contents(), set(["Job/one", "ConfigMap/one"]), "{link}");
    }
}

#[test]
fn leaves_the_leftovers_of_a_helm_release_that_is_installed_again() {
    let ns = two_orphans();
    let proxy = after_listing(&ns, "secrets", |ns| {
        let labels = json!({"owner": "helm", "name": "shop", "status": "pending-install", "version": "1"});
        ns.create(secret("sh.helm.release.v1.shop.v1").with(json!({"metadata": {"labels": labels}})));
    });

    let rule = orphans_of(&format!("{{helmRelease: {}/shop}}", ns.name));
    // The look at what would go along would find the new record before there is a plan.
    let rule = rule.replacen('{', "{propagationPolicy: Orphan, ", 1);
    let report = run_rules(&ns, &proxy, &[&rule]).succeeds().report().within(&ns);

    assert_eq!(report.results(), each(["ConfigMap/one", "ConfigMap/two"], "changed"));
    assert_eq!(ns.contents_of(&["ConfigMap"]), set(["ConfigMap/one", "ConfigMap/two"]));
}

#[test]
fn a_dependent_stays_when_its_owner_cannot_be_read_again() {
    let faults: [fn() -> Reply; 3] = [Reply::forbidden, || Reply::html(404), || Reply::failure(404, "NotFound")];
    for fault in faults {
        let ns = two_drivers();
        let proxy = proxy(move |request| if request.is(Verb::Get, "pods/one") { fault() } else { request.forward() });

        let report = run(&ns, &proxy).exits(1).report().within(&ns);

        assert_eq!(report.results(), map([("Service/one", "failed"), ("Service/two", "deleted")]));
        assert_eq!(ns.contents(), set(["Pod/one", "Service/one", "Pod/two"]));
    }
}

#[test]
fn a_404_from_a_proxy_does_not_prove_that_an_owner_is_still_absent() {
    let ns = two_orphans();
    let proxy =
        proxy(|request| match request.resource == "jobs" && (request.verb == Verb::Get || request.attempt > 1) {
            true => Reply::html(404),
            false => request.forward(),
        });

    let rule = orphans_of("{kinds: [Job], nameInLabel: run}");
    let report = run_rules(&ns, &proxy, &[&rule]).exits(1).report().within(&ns);

    assert_eq!(report.results(), each(["ConfigMap/one", "ConfigMap/two"], "failed"));
    assert_eq!(ns.contents(), set(["ConfigMap/one", "ConfigMap/two"]));
}
