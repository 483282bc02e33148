//! The cascade check reads a kind with no lifecycle that stands between an owner and a running pod.

use serde_json::json;

use crate::faults::proxy;
use crate::faults::proxy::{Reply, Verb};
use crate::kube_gc;
use crate::testbed::*;

const JOBS: &str = "{name: jobs, match: {kinds: [Job]}, ttlAfterFinished: 1h}";
const SETTINGS: &str = "{name: settings, match: {kinds: [ConfigMap], names: [settings]}, ttlAfterCreation: 1h, \
    ignoreGuards: [InUse]}";

/// `Job/launcher` owns `Backup/cluster`, which owns the running `Pod/head`. Nothing is below the other two.
fn launched() -> TestNamespace<'static> {
    let ns = ControlPlane::shared().namespace("between");
    let launcher = job("launcher").succeeded(ago("2h"));
    let cluster = object("example.org/v1", "Backup", "cluster").owned_by(&launcher);
    let head = pod("head").owned_by(&cluster).running();
    ns.seed([launcher, cluster, head, job("alone").succeeded(ago("2h")), config_map("settings")]);
    ns
}

fn run(ns: &TestNamespace, rules: &[&str]) -> Invocation {
    kube_gc("run --yes -o json").spec(&format!("collect: [{}]", rules.join(", "))).inside(ns)
}

fn without_backups(ns: &TestNamespace) -> std::path::PathBuf {
    let user = ns.plane.service_account(&ns.name, "limited");
    ns.plane.grant(&user, Some(&ns.name), &["get", "list", "delete"], &["*", "*.batch", "*.apps"]);
    ns.plane.kubeconfig_for(&user)
}

#[test]
fn the_owner_stays_and_the_rest_goes() {
    let ns = launched();

    let report = run(&ns, &[JOBS, SETTINGS]).succeeds().report().within(&ns);

    assert_eq!(report.keep_reasons(), map([("Job/launcher", "Cascade")]));
    assert_eq!(ns.contents(), set(["Job/launcher", "Backup/cluster", "Pod/head"]));
}

#[test]
fn where_the_kind_is_forbidden_jobs_go_with_a_notice() {
    let ns = launched();

    let report = run(&ns, &[JOBS]).kubeconfig(without_backups(&ns)).succeeds().report().within(&ns);

    assert_eq!(report.deletes(), set(["Job/launcher", "Job/alone"]));
    assert_eq!(report.warning_reasons(), NOTHING);
    assert_eq!(report.notices("CheckSkipped").len(), 1);
}

#[test]
fn where_the_kind_is_forbidden_any_other_owner_in_that_namespace_stays() {
    let (ns, elsewhere) = (launched(), ControlPlane::shared().namespace("elsewhere"));
    elsewhere.seed([config_map("settings")]);
    let kubeconfig = without_backups(&ns);
    let user = ns.plane.service_account(&ns.name, "limited");
    ns.plane.grant(&user, Some(&elsewhere.name), &["get", "list", "delete"], &["*", "*.batch", "*.apps"]);

    let outcome = run(&ns, &[JOBS, SETTINGS]).args(["-n", &elsewhere.name]).kubeconfig(kubeconfig).exits(1);

    let report = outcome.report().within(&ns);
    assert_eq!(report.keep_reasons(), map([("ConfigMap/settings", "Undetermined")]));
    assert_eq!(ns.contents_of(&["Job", "ConfigMap"]), set(["ConfigMap/settings"]));
    assert!(report.warnings("Unreadable")[0].contains("add the permission list on backups.example.org"));
    assert_eq!(elsewhere.contents(), NOTHING);
}

#[test]
fn any_other_failure_of_that_read_holds_jobs_too() {
    for failure in [|| Reply::failure(400, "BadRequest"), || Reply::html(403)] {
        let ns = launched();
        let proxy = proxy(move |request| if request.is(Verb::List, "backups") { failure() } else { request.forward() });

        let report = run(&ns, &[JOBS]).kubeconfig(proxy.kubeconfig()).exits(1).report().within(&ns);

        assert_eq!(report.keep_reasons(), each(["Job/launcher", "Job/alone"], "Undetermined"));
    }
}

#[test]
fn only_the_metadata_of_that_kind_is_asked_for() {
    let (ns, proxy) = (launched(), proxy(|request| request.forward()));

    let report = run(&ns, &[JOBS]).kubeconfig(proxy.kubeconfig()).succeeds().report();

    let lists: Vec<_> = proxy.requests().into_iter().filter(|request| request.is(Verb::List, "backups")).collect();
    assert_eq!(lists.len(), 1);
    assert!(lists[0].headers["accept"].to_str().unwrap().contains("PartialObjectMetadataList"));
    assert!(report.json["kindsRead"].as_array().unwrap().contains(&json!("Backup.example.org")));
}
