//! The flags that make `run` do less: `--dry-run`, `--max-deletions` and `--abort-above`.

use testbed::*;

use crate::kube_gc;

const PODS: [&str; 3] = ["Pod/a", "Pod/b", "Pod/c"];

/// `b` is the longest overdue, then `c`. `a` finished first, but as a failure it is due last.
fn three_due_pods() -> TestNamespace<'static> {
    let ns = ControlPlane::shared().namespace("limits");
    ns.seed([pod("a").failed(ago("8d")), pod("b").succeeded(ago("5d")), pod("c").succeeded(ago("3d"))]);
    ns
}

fn run(ns: &TestNamespace, flags: &str) -> Invocation {
    kube_gc("run -p builtin:default -o json").words(flags).inside(ns)
}

#[test]
fn a_dry_run_of_either_kind_changes_nothing_and_asks_nothing() {
    let ns = three_due_pods();
    let before = ns.plane.list("Pod", Some(&ns.name));
    for flags in ["--dry-run", "--dry-run=server", "--dry-run=server --yes --wait"] {
        let report = run(&ns, flags).succeeds().report().within(&ns);
        assert_eq!(report.results(), each(PODS, "dry-run"), "{flags}");
        assert_eq!(ns.plane.list("Pod", Some(&ns.name)), before, "{flags}");
    }
}

#[test]
fn only_a_server_dry_run_finds_that_deleting_is_forbidden() {
    let ns = three_due_pods();
    let reader = ns.plane.service_account(&ns.name, "reader");
    ns.plane.grant(&reader, Some(&ns.name), &["get", "list"], &["*.*"]);
    let as_reader = |flags| run(&ns, flags).kubeconfig(ns.plane.kubeconfig_for(&reader));

    let local = as_reader("--dry-run").succeeds().report().within(&ns);
    assert_eq!(local.results(), each(PODS, "dry-run"));

    for flags in ["--dry-run=server", "--yes"] {
        let refused = as_reader(flags).exits(1).complains("forbidden");
        assert_eq!(refused.report().within(&ns).results(), each(PODS, "failed"));
    }
    assert_eq!(ns.contents(), set(PODS));
}

#[test]
fn max_deletions_takes_the_longest_overdue_and_defers_the_rest() {
    let ns = three_due_pods();

    let first = run(&ns, "--yes --max-deletions 2").succeeds().report().within(&ns);
    let results = [("Pod/a", "deferred"), ("Pod/b", "deleted"), ("Pod/c", "deleted")];
    assert_eq!(first.results(), map(results));
    assert_eq!(ns.contents(), set(["Pod/a"]));

    run(&ns, "--yes --max-deletions 2").succeeds();
    assert_eq!(ns.contents(), NOTHING);
}

#[test]
fn max_deletions_counts_requests_and_defers_a_dependent_with_its_owner() {
    let ns = ControlPlane::shared().namespace("limits");
    for (name, finished) in [("older", "5d"), ("newer", "3d")] {
        let owner = job(name).succeeded(ago(finished));
        let not_due = pod(name).owned_by(&owner).failed(ago(finished));
        ns.seed([owner, not_due]);
    }

    let run = run(&ns, "--yes --wait --max-deletions 1");

    let results =
        [("Job/older", "deleted"), ("Pod/older", "deleted"), ("Job/newer", "deferred"), ("Pod/newer", "deferred")];
    assert_eq!(run.succeeds().report().within(&ns).results(), map(results));
    assert_eq!(ns.contents(), set(["Job/newer", "Pod/newer"]));
}

#[test]
fn abort_above_refuses_a_larger_plan_whole_and_lets_an_equal_one_through() {
    let ns = three_due_pods();
    for flags in ["--yes --abort-above 2", "--yes --abort-above 2 --max-deletions 1"] {
        let refused = run(&ns, flags).exits(4).complains("--abort-above");
        assert_eq!(refused.report().within(&ns).deletes(), set(PODS));
        assert_eq!(ns.contents(), set(PODS));
    }

    run(&ns, "--yes --abort-above 3").succeeds();
    assert_eq!(ns.contents(), NOTHING);
}

#[test]
fn abort_above_counts_what_goes_with_an_owner() {
    let ns = ControlPlane::shared().namespace("limits");
    let owner = job("owner").succeeded(ago("2d"));
    ns.seed([owner.clone(), pod("retry").owned_by(&owner).failed(ago("2d"))]);

    run(&ns, "--yes --abort-above 1").exits(4).complains("--abort-above");

    assert_eq!(ns.contents(), set(["Job/owner", "Pod/retry"]));
}
