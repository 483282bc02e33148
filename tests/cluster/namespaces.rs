//! Namespaces as targets, under the real namespace controller.

use serde_json::Value;
use testbed::*;

use crate::kube_gc;

fn preview(age: &str, contents: impl IntoIterator<Item = Value>) -> TestNamespace<'static> {
    let ns = ControlPlane::shared().namespace("preview");
    ns.plane.seed([ns.itself().label("environment", "preview").created(ago(age))]);
    ns.seed(contents);
    ns
}

fn sweep(namespaces: &[&TestNamespace], flags: &str) -> Report {
    let scope = namespaces.iter().flat_map(|ns| ["-n", &ns.name]);
    let run = kube_gc("run --yes -p builtin:preview-namespaces -o json").words(flags);
    run.args(scope).on(ControlPlane::shared()).succeeds().report()
}

fn name(ns: &TestNamespace) -> String {
    format!("Namespace/{}", ns.name)
}

#[test]
fn takes_an_expired_namespace_with_all_that_is_inside() {
    let expired = preview("8d", [pod("web").running(), config_map("settings")]);
    let young = preview("6d", [pod("web").running()]);
    let namespace = expired.itself();
    let web = expired.get("Pod/web");

    let report = sweep(&[&expired, &young], "--wait");

    assert_eq!(report.object(&name(&expired))["reason"], "TTLAfterCreation");
    assert_eq!(report.object(&name(&expired))["result"], "deleted");
    assert_eq!(report.object(&id(&web))["reason"], "WithOwner");
    assert_eq!(report.keep_reasons(), map([(name(&young), "NotDue")]));
    assert!(!expired.plane.exists(&namespace));
    assert_eq!(expired.contents(), NOTHING);
    assert_eq!(young.contents(), set(["Pod/web"]));
}

#[test]
fn a_keep_mark_inside_holds_it_even_on_a_kind_that_no_policy_names() {
    let keep = |object: Value| [object.annotation("kube-gc/keep", "true")];
    let custom = preview("8d", keep(object("example.org/v1", "Backup", "last")));
    let built_in = preview("8d", keep(object("coordination.k8s.io/v1", "Lease", "leader")));

    let report = sweep(&[&custom, &built_in], "");

    assert_eq!(report.keep_reasons(), each([name(&custom), name(&built_in)], "Cascade"));
    assert_eq!(report.deletes(), NOTHING);
}

#[test]
fn a_preserved_driver_inside_holds_it() {
    let driver = pod("driver").label("spark-role", "driver").succeeded(ago("1d"));
    let ns = preview("8d", [driver]);

    let report = sweep(&[&ns], "-p builtin:spark");

    assert_eq!(report.keep_reasons()[&name(&ns)], "Cascade");
    assert_eq!(report.deletes(), NOTHING);
}

#[test]
fn a_running_pod_holds_it_unless_the_rule_says_otherwise() {
    let ns = preview("8d", [pod("web").running()]);
    let rule = "{name: a, match: {kinds: [Namespace], names: [preview-*]}, ttlAfterCreation: 7d}";

    let run = kube_gc("run --yes -o json").spec(&format!("collect: [{rule}]")).inside(&ns);

    assert_eq!(run.succeeds().report().keep_reasons(), map([(name(&ns), "Cascade")]));
    assert_eq!(ns.itself()["status"]["phase"], "Active");
}

#[test]
fn a_keep_mark_on_it_holds_it_and_all_that_is_inside() {
    let ns = preview("8d", [pod("old").succeeded(ago("2d"))]);
    ns.plane.seed([ns.itself().annotation("kube-gc/keep-until", "2999-01-01")]);

    let report = sweep(&[&ns], "-p builtin:default").within(&ns);

    assert_eq!(report.keep_reasons(), each([&name(&ns), "Pod/old"], "MarkedKeep"));
    assert_eq!(ns.contents(), set(["Pod/old"]));
}

#[test]
fn one_kind_that_cannot_be_listed_inside_holds_it() {
    let ns = preview("8d", []);
    let user = ns.plane.service_account(&ns.name, "limited");
    let verbs = ["get", "list", "delete"];
    ns.plane.grant(&user, Some(&ns.name), &verbs, &["*", "*.apps", "*.batch"]);

    let run = kube_gc("run --yes -p builtin:preview-namespaces -o json").inside(&ns);
    let report = run.kubeconfig(ns.plane.kubeconfig_for(&user)).exits(1).report();

    assert_eq!(report.keep_reasons(), map([(name(&ns), "Undetermined")]));
    assert_eq!(ns.itself()["status"]["phase"], "Active");
}

#[test]
fn says_so_when_a_namespace_does_not_exist() {
    let plan = kube_gc("plan -n misspelt -n default -o json").on(ControlPlane::shared()).succeeds();

    assert_eq!(plan.report().notices("NoSuchNamespace"), ["the namespace misspelt does not exist; check -n"]);
}
