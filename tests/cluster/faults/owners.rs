//! An owner goes only after all that is due below it has.

use serde_json::json;
use testbed::proxy::{Proxy, Reply, Request, Verb};
use testbed::*;

use super::races::after_listing;
use super::{assert_explains, numbered, proxy, run_rules};
use crate::kube_gc;

const TOPS: &str = "{name: tops, match: {kinds: [Job], names: [top]}, ttlAfterFinished: 1h}";
const ORPHANING: &str =
    "{name: middles, match: {kinds: [Job], names: [middle]}, ttlAfterFinished: 1h, propagationPolicy: Orphan}";
const JOBS: &str = "{name: jobs, match: {kinds: [Job]}, ttlAfterFinished: 1h}";
const SETTINGS: &str = "{name: settings, match: {kinds: [ConfigMap]}, ttlAfterOwnerFinished: 1h, \
    owners: [{kinds: [Job], nameInLabel: run}]}";

/// `Job/top`, the longer overdue, owns `Job/middle`, which owns `Pod/leaf`.
fn three_levels() -> TestNamespace<'static> {
    let ns = ControlPlane::shared().namespace("owners");
    let top = job("top").succeeded(ago("3d"));
    let middle = job("middle").owned_by(&top).succeeded(ago("2d"));
    ns.seed([top, middle.clone(), pod("leaf").owned_by(&middle).succeeded(ago("2d"))]);
    ns
}

/// Only its label links `ConfigMap/settings` to `Job/top`, which is the longer overdue.
fn linked_by_a_label() -> TestNamespace<'static> {
    let ns = ControlPlane::shared().namespace("owners");
    ns.seed([job("top").succeeded(ago("3d")), config_map("settings").label("run", "top").created(ago("2d"))]);
    ns
}

fn refusing_to_delete(target: &'static str) -> Proxy {
    proxy(move |request| if request.is(Verb::Delete, target) { Reply::forbidden() } else { request.forward() })
}

#[test]
fn a_failed_orphaning_keeps_the_owner_that_would_take_the_orphans() {
    let ns = three_levels();
    let proxy = refusing_to_delete("jobs/middle");

    let report = run_rules(&ns, &proxy, &[TOPS, ORPHANING]).exits(1).report().within(&ns);

    assert_eq!(report.results(), each(["Job/top", "Job/middle"], "failed"));
    assert_explains(&report, "Job/top", "it owns Job/middle, which stays");
    assert_eq!(ns.contents(), set(["Job/top", "Job/middle", "Pod/leaf"]));
}

#[test]
fn max_deletions_orphans_before_it_takes_the_owner() {
    let ns = three_levels();
    let proxy = proxy(Request::forward);
    let run = || run_rules(&ns, &proxy, &[TOPS, ORPHANING]).words("--wait --max-deletions 1").succeeds();

    assert_eq!(run().report().within(&ns).results(), map([("Job/top", "deferred"), ("Job/middle", "deleted")]));
    assert_eq!(run().report().within(&ns).results(), map([("Job/top", "deleted")]));

    assert_eq!(ns.contents(), set(["Pod/leaf"]));
}

#[test]
fn a_failed_delete_keeps_the_owner_that_a_label_links_it_to() {
    let ns = linked_by_a_label();
    let proxy = refusing_to_delete("configmaps/settings");

    let report = run_rules(&ns, &proxy, &[TOPS, SETTINGS]).exits(1).report().within(&ns);

    assert_eq!(report.results(), each(["Job/top", "ConfigMap/settings"], "failed"));
    assert_eq!(ns.contents(), set(["Job/top", "ConfigMap/settings"]));
}

#[test]
fn max_deletions_strands_nothing_that_a_label_links() {
    let ns = linked_by_a_label();
    let proxy = proxy(Request::forward);

    let run = run_rules(&ns, &proxy, &[TOPS, SETTINGS]).words("--max-deletions 1").succeeds();

    assert_eq!(run.report().within(&ns).results(), map([("Job/top", "deferred"), ("ConfigMap/settings", "deleted")]));
}

#[test]
fn a_saved_plan_strands_nothing_that_became_due_since() {
    let ns = linked_by_a_label();
    let proxy = proxy(Request::forward);
    let plan = kube_gc("plan -o json").spec(&format!("collect: [{TOPS}]")).inside(&ns).succeeds();
    let saved = ns.plane.scratch.write(&format!("{}.json", ns.name), plan.stdout);

    let run = run_rules(&ns, &proxy, &[TOPS, SETTINGS]).arg("--only").arg(saved).succeeds();

    assert_eq!(run.report().within(&ns).results(), each(["Job/top", "ConfigMap/settings"], "deferred"));
    assert_eq!(ns.contents(), set(["Job/top", "ConfigMap/settings"]));
}

#[test]
fn a_run_that_is_left_to_its_owner_stops_it_by_changing() {
    let changes: [fn(&TestNamespace); 2] = [
        |ns| _ = ns.plane.patch(&ns.get("Job/middle"), json!({}).label("kube-gc/keep", "true")),
        |ns| ns.seed([ns.get("Job/middle").running()]),
    ];
    for change in changes {
        let ns = three_levels();
        let proxy = after_listing(&ns, "jobs", change);

        let report = run_rules(&ns, &proxy, &[JOBS]).succeeds().report().within(&ns);

        assert_eq!(report.results(), each(["Job/top", "Job/middle", "Pod/leaf"], "changed"));
        assert_eq!(ns.contents(), set(["Job/top", "Job/middle", "Pod/leaf"]));
    }
}

#[test]
fn many_runs_that_are_left_to_one_owner_are_read_again_in_one_list() {
    let ns = ControlPlane::shared().namespace("owners");
    let top = job("top").succeeded(ago("3d"));
    let steps = numbered(0..101).into_iter().map(|name| job(&name).owned_by(&top).succeeded(ago("3d")));
    ns.seed(steps.chain([top.clone()]).rev());
    let proxy = after_listing(&ns, "jobs", |ns| {
        ns.plane.patch(&ns.get("Job/p050"), json!({}).label("kube-gc/keep", "true"));
    });

    let report = run_rules(&ns, &proxy, &[JOBS]).succeeds().report().within(&ns);

    assert_explains(&report, "Job/top", "Job/p050 would go with it, and has a keep mark");
    assert_eq!(ns.contents().len(), 102);
    assert!(!proxy.counts(Verb::Get).keys().any(|target| target.starts_with("jobs/")));
}

#[test]
fn a_dependent_that_a_new_plan_cannot_judge_keeps_its_owner() {
    let ns = linked_by_a_label();
    ns.seed([job("first").succeeded(ago("9d"))]);
    let settings = ns.get("ConfigMap/settings");
    let proxy = proxy(move |request| {
        if request.is(Verb::Delete, "jobs/first") {
            ControlPlane::shared().patch(&settings, json!({}).annotation("kube-gc/ttl", "soon"));
            std::thread::sleep(std::time::Duration::from_secs(3));
        }
        request.forward()
    });

    run_rules(&ns, &proxy, &[JOBS, SETTINGS]).words("--concurrency 1 --max-plan-age 3s").exits(1);

    assert_eq!(ns.contents(), set(["Job/top", "ConfigMap/settings"]));
}

#[test]
fn a_link_orders_the_deletes_even_when_another_rule_decides() {
    let ns = linked_by_a_label();
    let proxy = proxy(Request::forward);
    let by_age = "{name: old, match: {kinds: [ConfigMap], selector: run}, ttlAfterCreation: 1h, priority: 1}";

    let run = run_rules(&ns, &proxy, &[TOPS, SETTINGS, by_age]).words("--concurrency 1").succeeds();

    assert_eq!(run.report().within(&ns).results(), each(["Job/top", "ConfigMap/settings"], "deleted"));
}

#[test]
fn does_not_claim_or_wait_for_the_dependents_of_an_owner_that_another_orphaned() {
    let ns = ControlPlane::shared().namespace("owners");
    ns.seed(job_with_pod("top", |it| it.succeeded(ago("2d"))));
    let top = ns.get("Job/top");
    let proxy = proxy(move |request| {
        if request.verb == Verb::Delete {
            let plane = ControlPlane::shared();
            plane.api.delete(&plane.api.path_of(&top), &json!({"propagationPolicy": "Orphan"})).success();
            plane.wait_until_gone(&top);
        }
        request.forward()
    });

    let report = run_rules(&ns, &proxy, &[TOPS]).arg("--wait").succeeds().report().within(&ns);

    assert_eq!(report.results(), map([("Job/top", "gone"), ("Pod/top-pod", "changed")]));
    assert_eq!(ns.contents(), set(["Pod/top-pod"]));
}
