//! `run --only` can do less than the plan that was reviewed, and nothing else.

use std::path::PathBuf;

use serde_json::{Value, json};
use testbed::*;

use crate::kube_gc;

fn old(name: &str) -> Value {
    pod(name).succeeded(ago("2d"))
}

fn save_plan(ns: &TestNamespace) -> PathBuf {
    let plan = kube_gc("plan -p builtin:default -o json").inside(ns).succeeds();
    ns.plane.scratch.write(&format!("{}.json", ns.name), plan.stdout)
}

fn run_only(ns: &TestNamespace, plan: &PathBuf) -> Invocation {
    kube_gc("run --yes -p builtin:default -o json --only").arg(plan).inside(ns)
}

#[test]
fn deletes_only_what_was_in_the_plan_and_is_still_due() {
    let ns = ControlPlane::shared().namespace("only");
    ns.seed([old("reviewed"), old("marked"), old("replaced"), old("removed")]);
    ns.seed([pod("ripened").succeeded(ago("1h"))]);
    let plan = save_plan(&ns);

    ns.plane.patch(&ns.get("Pod/marked"), json!({}).label("kube-gc/keep", "true"));
    ns.plane.delete(&ns.get("Pod/removed"));
    ns.plane.age([&ns.get("Pod/ripened")], "2d");
    ns.seed([old("replaced"), old("added")]);
    run_only(&ns, &plan).succeeds();

    assert_eq!(ns.contents(), set(["Pod/marked", "Pod/replaced", "Pod/ripened", "Pod/added"]));
}

#[test]
fn keeps_an_owner_that_would_now_take_an_unreviewed_dependent_with_it() {
    let ns = ControlPlane::shared().namespace("only");
    ns.seed([job("same"), job("grown")].map(|job| job.succeeded(ago("2d"))));
    let plan = save_plan(&ns);

    ns.seed([pod("new").owned_by(&ns.get("Job/grown")).failed(ago("1h"))]);
    run_only(&ns, &plan).succeeds();

    assert_eq!(ns.contents(), set(["Job/grown", "Pod/new"]));
}

#[test]
fn refuses_the_plan_of_another_cluster_even_one_restored_with_the_same_objects() {
    let ns = ControlPlane::shared().namespace("only");
    let pod = old("twin");
    ns.seed([pod.clone()]);
    let plan = save_plan(&ns);
    let other_plane = ControlPlane::borrow(Options::without_controllers());
    let other = other_plane.namespace_named(&ns.name);
    other.seed([pod]);

    run_only(&other, &plan).exits(2).complains("another cluster");

    assert_eq!(other.contents(), set(["Pod/twin"]));
}

#[test]
fn refuses_a_file_that_is_no_plan() {
    let ns = ControlPlane::shared().namespace("only");
    ns.seed([old("old")]);
    let whole = std::fs::read_to_string(save_plan(&ns)).unwrap();
    let files = Scratch::new();

    for text in ["", "{}", &whole[..whole.len() / 2]] {
        run_only(&ns, &files.write("saved.json", text)).exits(2).complains("saved.json");
    }

    assert_eq!(ns.contents(), set(["Pod/old"]));
}
