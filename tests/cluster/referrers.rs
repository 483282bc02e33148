//! What real clients and controllers write keeps things in use.

use serde_json::json;
use testbed::*;

use crate::kube_gc;

const KINDS: [&str; 4] = ["ConfigMap", "Secret", "Service", "ServiceAccount"];

fn sweep(ns: &TestNamespace, more: &str) -> Invocation {
    let kinds = KINDS.join(", ");
    let rule = format!("{{name: all, match: {{kinds: [{kinds}], names: ['*']}}, ttlAfterCreation: 0s}}");
    kube_gc("run --yes -o json").spec(&format!("collect: [{rule}]\n{more}")).inside(ns)
}

fn kubectl(ns: &TestNamespace, arguments: &str) {
    ns.plane.kubectl().words(&format!("-n {} {arguments}", ns.name)).succeeds();
}

#[test]
fn what_kubectl_makes_holds_what_it_names() {
    let ns = ControlPlane::shared().namespace("referrers");
    ns.seed([secret("tls"), secret("spare"), service("web"), service("spare")]);
    ns.seed(["bound", "spare"].map(|name| object("v1", "ServiceAccount", name)));
    kubectl(&ns, "create ingress site --rule=example.org/*=web:80,tls=tls");
    kubectl(&ns, &format!("create rolebinding view --clusterrole=view --serviceaccount={}:bound", ns.name));

    let report = sweep(&ns, "").succeeds().report().within(&ns);

    assert_eq!(report.results(), each(["Secret/spare", "Service/spare", "ServiceAccount/spare"], "deleted"));
    for used in ["Secret/tls", "Service/web", "ServiceAccount/bound"] {
        assert_eq!(report.object(used)["reason"], "InUse");
    }
}

#[test]
fn the_commands_that_wait_for_jobs_still_succeed_after_a_run() {
    let ns = ControlPlane::shared().namespace("waits");
    let steps = ["migrate", "seed", "index", "spare"];
    ns.seed(steps.map(|it| job(&format!("{it}-7f3")).label("app", "shop").label("step", it).succeeded(ago("2d"))));
    let waits = ["job -l app=shop,step=migrate", "jobs --selector=step==seed", "job/index-7f3"]
        .map(|jobs| format!("wait --for=condition=complete --timeout=0s {jobs}"));
    for (n, wait) in waits.iter().enumerate() {
        kubectl(&ns, &format!("create deployment web-{n} --image=web -- kubectl {wait}"));
    }

    let report = kube_gc("run --yes -o json -p builtin:default").inside(&ns).succeeds().report().within(&ns);

    assert_eq!(report.results(), map([("Job/spare-7f3", "deleted")]));
    waits.iter().for_each(|wait| kubectl(&ns, wait));
}

#[test]
fn a_rollback_still_finds_its_settings_after_a_run() {
    let plane = ControlPlane::borrow(Options::with_controllers(&["deployment", "statefulset"]));
    let ns = plane.namespace("rollback");
    ns.seed(["web-1", "web-2", "db-1", "db-2", "spare"].map(config_map));
    for (kind, name, history) in [("Deployment", "web", "ReplicaSet"), ("StatefulSet", "db", "ControllerRevision")] {
        let template = |revision: usize| {
            let volumes = json!({"volumes": [{"name": "a", "configMap": {"name": format!("{name}-{revision}")}}]});
            let spec = pod(name)["spec"].take().with(volumes).with(json!({"restartPolicy": "Always"}));
            json!({"spec": {"template": {"metadata": {"labels": {"app": name}}, "spec": spec}}})
        };
        let selecting = json!({"spec": {"replicas": 0, "selector": {"matchLabels": {"app": name}}}});
        let workload = ns.create(object("apps/v1", kind, name).with(selecting).with(template(1)));
        wait_until("the first revision is recorded", || ns.contents_of(&[history]).len() == 1);
        plane.patch(&workload, template(2));
        wait_until("the second revision is recorded", || ns.contents_of(&[history]).len() == 2);
    }

    let report = sweep(&ns, "").succeeds().report().within(&ns);

    assert_eq!(report.results(), map([("ConfigMap/spare", "deleted")]));
    kubectl(&ns, "rollout undo statefulset/db");
    assert_eq!(ns.get("StatefulSet/db")["spec"]["template"]["spec"]["volumes"][0]["configMap"]["name"], "db-1");
}

#[test]
fn a_declared_referrer_holds_and_one_that_is_not_served_refers_to_nothing() {
    let ns = ControlPlane::shared().namespace("referrers");
    let backup = object("example.org/v1", "Backup", "nightly").with(json!({"spec": {"credentials": {"name": "s3"}}}));
    ns.seed([backup, secret("s3"), secret("spare")]);
    let references = "references: [{from: Backup.example.org, to: Secret, at: spec.credentials}, \
        {from: Certificate.cert-manager.io, to: Secret, at: spec.secretName}]";

    let report = sweep(&ns, references).succeeds().report().within(&ns);

    assert_eq!(report.results(), map([("Secret/spare", "deleted")]));
    assert_eq!(report.notices("KindNotServed"), ["Certificate.cert-manager.io is not served by this cluster"]);
}

#[test]
fn a_forbidden_referrer_keeps_only_what_it_might_use() {
    let ns = ControlPlane::shared().namespace("referrers");
    let trained = object("kubeflow.org/v1", "TFJob", "trained").succeeded(ago("2h"));
    let owner = job("owner").succeeded(ago("2h"));
    ns.seed([secret("loose"), secret("owned").owned_by(&owner), owner, trained]);
    let user = ns.plane.service_account(&ns.name, "limited");
    ns.plane.grant(&user, Some(&ns.name), &["get", "list", "watch", "delete"], &["*.*"]);
    let rules =
        "collect: [{name: all, match: {kinds: [Secret, TFJob.kubeflow.org], names: ['*']}, ttlAfterCreation: 0s}]";

    let run = kube_gc("run --yes -o json").spec(rules).inside(&ns).kubeconfig(ns.plane.kubeconfig_for(&user));

    let report = run.exits(1).report().within(&ns);
    assert_eq!(report.keep_reasons(), map([("Secret/loose", "Undetermined")]));
    assert_eq!(report.results(), each(["Secret/owned", "TFJob/trained"], "deleted"));
}
