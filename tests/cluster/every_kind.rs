//! Before anything goes, every kind is looked at. One that cannot be read holds what it could bear on.

use serde_json::{Value, json};
use testbed::proxy::{Proxy, Reply, Verb};
use testbed::*;

use crate::faults::proxy;
use crate::{kube_gc, mixed_cluster, rbac};

const JOBS: &str = "{name: jobs, match: {kinds: [Job]}, ttlAfterFinished: 1h}";

/// `Job/launcher` owns `Backup/cluster`, which owns the running `Pod/head`. Nothing is below `Job/alone`.
fn launched() -> TestNamespace<'static> {
    let ns = ControlPlane::shared().namespace("between");
    let launcher = job("launcher").succeeded(ago("2h"));
    let cluster = object("example.org/v1", "Backup", "cluster").owned_by(&launcher);
    let head = pod("head").owned_by(&cluster).running();
    ns.seed([launcher, cluster, head, job("alone").succeeded(ago("2h"))]);
    ns
}

fn run(ns: &TestNamespace, rules: &[&str]) -> Invocation {
    kube_gc("run --yes -o json").spec(&format!("collect: [{}]", rules.join(", "))).inside(ns)
}

/// Only the kind `Backup` is forbidden.
fn without_backups() -> Proxy {
    proxy(|request| if request.resource == "backups" { Reply::forbidden() } else { request.forward() })
}

#[track_caller]
pub fn assert_one_warning_with(report: &Report, parts: &[&str]) {
    let [warning] = &report.json["warnings"].as_array().unwrap()[..] else { panic!("{:#}", report.json["warnings"]) };
    for part in parts {
        assert!(warning["message"].as_str().unwrap().contains(part), "no {part:?} in {warning:#}");
    }
}

#[test]
fn the_owner_stays_and_the_rest_goes() {
    let ns = launched();

    let report = run(&ns, &[JOBS]).succeeds().report().within(&ns);

    assert_eq!(report.keep_reasons(), map([("Job/launcher", "Cascade")]));
    assert_eq!(ns.contents(), set(["Job/launcher", "Backup/cluster", "Pod/head"]));
}

#[test]
fn a_forbidden_kind_holds_every_owner_with_one_message_that_gives_both_remedies() {
    let ns = launched();
    let proxy = without_backups();
    let everything = ns.contents();

    let report = run(&ns, &[JOBS]).kubeconfig(proxy.kubeconfig()).exits(1).report().within(&ns);

    assert_eq!(report.keep_reasons(), each(["Job/launcher", "Job/alone"], "Undetermined"));
    assert_one_warning_with(&report, &["kube-gc rbac", "--tolerate-unread 'Backup.example.org'"]);
    assert_eq!(ns.contents(), everything);
}

#[test]
fn a_tolerated_kind_holds_nothing_and_the_report_names_it() {
    let ns = ControlPlane::shared().namespace("tolerated");
    let proxy = without_backups();
    ns.seed([job("alone").succeeded(ago("2h"))]);

    let tolerant = run(&ns, &[JOBS]).words("--tolerate-unread *.example.org").kubeconfig(proxy.kubeconfig());

    let report = tolerant.succeeds().report().within(&ns);
    assert_eq!(report.results(), map([("Job/alone", "deleted")]));
    let [remark] = report.notices("UnreadTolerated")[..] else { panic!("{:#}", report.json["notices"]) };
    assert!(remark.starts_with("Backup.example.org "), "{remark}");
}

#[test]
fn nothing_is_tolerated_of_a_kind_that_holds_pod_specs_or_that_a_policy_names() {
    let backups = "{name: backups, match: {kinds: [Backup.example.org], names: [old]}, ttlAfterCreation: 1h}";
    for (resource, rules) in [("deployments", &[JOBS][..]), ("backups", &[JOBS, backups])] {
        let ns = ControlPlane::shared().namespace("tolerated");
        ns.seed([job("alone").succeeded(ago("2h"))]);
        let proxy =
            proxy(move |request| if request.resource == resource { Reply::forbidden() } else { request.forward() });

        let tolerant = run(&ns, rules).words("--tolerate-unread *").kubeconfig(proxy.kubeconfig());

        assert_eq!(tolerant.exits(1).report().within(&ns).keep_reasons(), map([("Job/alone", "Undetermined")]));
    }
}

#[test]
fn nor_in_a_namespace_where_the_kind_is_seen_to_own_what_must_stay() {
    let ns = launched();
    let elsewhere = ControlPlane::shared().namespace("elsewhere");
    let proxy = without_backups();
    elsewhere.seed([job("alone").succeeded(ago("2h"))]);

    let tolerant = run(&ns, &[JOBS]).args(["-n", &elsewhere.name, "--tolerate-unread", "*"]);

    let report = tolerant.kubeconfig(proxy.kubeconfig()).exits(1).report().within(&ns);
    assert_eq!(report.keep_reasons(), each(["Job/launcher", "Job/alone"], "Undetermined"));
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
    let ns = launched();
    let proxy = proxy(|request| request.forward());

    let report = run(&ns, &[JOBS]).kubeconfig(proxy.kubeconfig()).succeeds().report();

    let lists: Vec<_> = proxy.requests().into_iter().filter(|request| request.is(Verb::List, "backups")).collect();
    assert_eq!(lists.len(), 1);
    assert!(lists[0].headers["accept"].to_str().unwrap().contains("PartialObjectMetadataList"));
    assert!(report.json["kindsRead"].as_array().unwrap().contains(&json!("Backup.example.org")));
}

#[test]
fn an_api_group_that_never_answers_is_one_warning_and_no_hang() {
    let ns = launched();
    let proxy = proxy(|request| if request.resource == "backups" { Reply::never() } else { request.forward() });

    let run = run(&ns, &[JOBS]).words("--request-timeout 3s").kubeconfig(proxy.kubeconfig());

    let report = run.exits(1).report().within(&ns);
    assert_eq!(report.deletes(), NOTHING);
    assert_one_warning_with(&report, &["backups.example.org", "--tolerate-unread"]);
}

#[test]
fn under_the_shipped_role_marks_hold_through_any_kind_and_what_goes_along_is_archived() {
    let plane = mixed_cluster::plane();
    let ns = plane.namespace_named("batch");
    let kubeconfig = rbac::install_for(&ns, "kube-gc", kube_gc("rbac -p builtin:default --archive"));
    let backup = |name| object("example.org/v1", "Backup", name);
    let marked = |object: Value| object.annotation("kube-gc/keep", "true");
    let [above_a_pod, above_an_account, free] = ["pod", "account", "free"].map(|it| job(it).succeeded(ago("2d")));
    let between = backup("between").owned_by(&above_a_pod);
    let dependents = [
        marked(pod("marked").owned_by(&between).running()),
        between,
        marked(object("v1", "ServiceAccount", "marked").owned_by(&above_an_account)),
        backup("along").owned_by(&free).with(json!({"spec": {"size": 7}})),
    ];
    ns.seed([above_a_pod, above_an_account, free].into_iter().chain(dependents.into_iter().rev()));
    let archive = Scratch::new();
    let with_the_role = |words| kube_gc(words).words("-p builtin:default").kubeconfig(&kubeconfig);

    assert!(with_the_role("why job/account -n batch").succeeds().stdout.contains("ServiceAccount/marked"));
    let run = with_the_role("run --yes --wait --lean -o json").arg("--archive").arg(archive.path());

    let report = run.succeeds().report().within(&ns);
    assert_eq!(report.delete_reasons(), map([("Job/free", "TTLAfterFinished"), ("Backup/along", "WithOwner")]));
    ns.settles_on(["Job/pod", "Backup/between", "Pod/marked", "Job/account"]);
    kube_gc("restore backup/along --yes --archive").arg(archive.path()).inside(&ns).succeeds();
    assert_eq!(ns.get("Backup/along")["spec"]["size"], 7);
}

#[test]
fn a_mention_by_a_custom_resource_keeps_a_claim_from_a_run_and_from_the_survey() {
    let ns = ControlPlane::shared().namespace("mentions");
    let machine = object("example.org/v1", "Backup", "machine").with(json!({"spec": {"disks": [{"claim": "disk"}]}}));
    ns.seed([machine, bound_claim("disk", "2Ti"), bound_claim("idle", "1Gi")]);

    let survey = kube_gc("survey -o json").inside(&ns).succeeds().report();
    let claims = "{name: claims, match: {kinds: [PersistentVolumeClaim], names: ['*']}, ttlAfterCreation: 1h}";
    let report = run(&ns, &[claims]).succeeds().report().within(&ns);

    assert_eq!(survey.json["totals"]["storageBytes"], 1 << 30);
    assert_eq!(report.keep_reasons(), map([("PersistentVolumeClaim/disk", "Mentioned")]));
    assert_eq!(report.deletes(), set(["PersistentVolumeClaim/idle"]));
}

#[test]
fn a_dormant_pod_spec_may_go_unread_only_for_an_object_that_has_an_owner() {
    let ns = ControlPlane::shared().namespace("dormant");
    let owner = job("owner");
    ns.seed([owner.clone(), config_map("owned").owned_by(&owner), config_map("loose")]);
    let is_dormant = |resource: &str| ["podtemplates", "controllerrevisions"].contains(&resource);
    let proxy =
        proxy(move |request| if is_dormant(&request.resource) { Reply::forbidden() } else { request.forward() });
    let maps =
        "{name: maps, match: {kinds: [ConfigMap], names: ['*']}, ttlAfterCreation: 1h, ignoreGuards: [ActiveOwner]}";

    let tolerant = run(&ns, &[maps]).words("--tolerate-unread *").kubeconfig(proxy.kubeconfig());

    let report = tolerant.exits(1).report().within(&ns);
    assert_eq!(report.results(), map([("ConfigMap/owned", "deleted")]));
    assert_eq!(report.keep_reasons(), map([("ConfigMap/loose", "Undetermined")]));
}
