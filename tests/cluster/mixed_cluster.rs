//! A namespace with something for most shipped policies, and for every guard that needs a read.

use serde_json::{Value, json};
use testbed::*;

/// The flags that load these optional policies on top of the default set.
pub const POLICIES: &str = "-p builtin:default -p builtin:argo-workflows -p builtin:expiry-marks \
    -p builtin:kubeflow-orphans -p builtin:parameter-servers -p builtin:stuck-pending \
    -p builtin:tekton -p builtin:unused-claims -p builtin:spark-client-mode";

pub fn plane() -> ControlPlane {
    ControlPlane::borrow(Options { crds: SHARED_CRDS.map(crd).into(), ..Options::default() })
}

pub fn fill(ns: &TestNamespace) {
    ns.seed(spark_application("live", Status::running));
    ns.seed(spark_application("today", |it| it.succeeded(ago("2h"))));
    ns.seed(spark_application("failed", |it| it.failed(ago("9d"))));
    ns.seed(tf_job("training", Status::running));
    ns.seed(tf_job("trained", |it| it.succeeded(ago("8d"))));
    ns.seed(job_with_pod("batch", |it| it.succeeded(ago("2d"))));
    ns.seed(pods_under_other_owners());
    ns.seed(expired_and_in_use());
    let old = |name| pod(name).succeeded(ago("2d"));
    ns.seed([
        padded(old("bulky")),
        old("marked").annotation("kube-gc/keep", "true"),
        old("tracked").label("argocd.argoproj.io/instance", "shop"),
        pod("evicted").evicted(ago("2d")),
        job("hook").annotation("helm.sh/hook", "test").succeeded(ago("2h")),
        service("orphan").label("training.kubeflow.org/job-name", "removed"),
        object("v1", "PersistentVolumeClaim", "scratch").label("kube-gc/scratch", "true"),
    ]);
    // Only its managedFields tell that this old pod was rejected just now.
    ns.seed([pod("rejected").with(json!({
        "metadata": {"managedFields": [{
            "manager": "kubelet", "operation": "Update", "apiVersion": "v1", "time": ago("1m"),
            "subresource": "status", "fieldsType": "FieldsV1", "fieldsV1": {"f:status": {}},
        }]},
        "status": {"phase": "Failed", "reason": "OutOfcpu"},
    }))]);
}

fn pods_under_other_owners() -> Vec<Value> {
    let cron_job = object("batch/v1", "CronJob", "nightly").with(json!({"spec": {
        "schedule": "0 0 * * *",
        "jobTemplate": {"spec": {"template": job("nightly")["spec"]["template"]}},
    }}));
    let owners = [
        job("nightly-1").owned_by(&cron_job).succeeded(ago("2d")),
        object("argoproj.io/v1alpha1", "Workflow", "flow").with(json!({"status": {"phase": "Running"}})),
        object("example.org/v1", "Backup", "backup"),
    ];
    let with_pod = |owner: Value| {
        let name = format!("{}-pod", owner["metadata"]["name"].as_str().unwrap());
        let pod = pod(&name).owned_by(&owner).succeeded(ago("2d"));
        [owner, pod]
    };
    [cron_job].into_iter().chain(owners.into_iter().flat_map(with_pod)).collect()
}

fn expired_and_in_use() -> [Value; 4] {
    let labels = json!({"app": "web"});
    let volumes = json!({"volumes": [{"name": "a", "configMap": {"name": "mounted"}}]});
    let spec = pod("web")["spec"].take().with(volumes);
    let deployment = object("apps/v1", "Deployment", "web").with(json!({"spec": {
        "replicas": 0,
        "selector": {"matchLabels": labels},
        "template": {"metadata": {"labels": labels}, "spec": spec},
    }}));
    let expired = |object: Value| object.annotation("kube-gc/ttl", "1d");
    [deployment, expired(config_map("mounted")), expired(config_map("expired")), expired(secret("expired"))]
}

/// Verdicts that show that a plan of this namespace saw all that it had to.
#[track_caller]
pub fn assert_judged_in_full(report: &Report, ns: &TestNamespace) {
    for (kind, name, reason) in [
        ("Secret", "today-keytab", "TTLAfterOwnerFinished"),
        ("Pod", "failed-driver", "Preserved"),
        ("TFJob", "trained", "TTLAfterFinished"),
        ("Pod", "nightly-1-pod", "TTLAfterFinished"),
        ("Pod", "flow-pod", "ActiveOwner"),
        ("Pod", "backup-pod", "UnknownOwner"),
        ("Pod", "marked", "MarkedKeep"),
        ("Pod", "tracked", "GitOps"),
        ("Pod", "rejected", "NotDue"),
        ("ConfigMap", "mounted", "InUse"),
        ("Secret", "expired", "ExpiryMark"),
        ("Service", "orphan", "Orphaned"),
        ("PersistentVolumeClaim", "scratch", "TTLAfterCreation"),
    ] {
        let entry = report.object(&format!("{kind}/{}/{name}", ns.name));
        assert_eq!(entry["reason"], reason, "{entry:#}");
    }
    assert_eq!(report.warning_reasons(), NOTHING, "{:#}", report.json["warnings"]);
}
