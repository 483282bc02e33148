//! A TFJob's life under the shipped policies.

use testbed::*;

use crate::kube_gc;

fn sweep(ns: &TestNamespace, more: &str) -> Report {
    let run = kube_gc("run --yes -p builtin:default -o json").words(more);
    run.inside(ns).succeeds().report().within(ns)
}

const WORKER_SERVICES: [&str; 2] = ["Service/mnist-worker-0", "Service/mnist-worker-1"];

#[test]
fn keeps_pods_as_long_as_their_job_and_then_takes_the_whole_tree() {
    let ns = ControlPlane::shared().namespace("tfjob");
    ns.seed(tf_job("mnist", Status::running));
    let everything = ns.contents();

    ns.plane.succeed(&ns.get("Pod/mnist-worker-1"));
    ns.age("40d");
    assert_eq!(sweep(&ns, "").deletes(), NOTHING);
    assert_eq!(ns.contents(), everything);

    ns.plane.succeed(&ns.get("Pod/mnist-worker-0"));
    ns.plane.succeed(&ns.get("TFJob/mnist"));
    ns.age("6d");
    let finished = sweep(&ns, "");
    assert_eq!(finished.results(), each(WORKER_SERVICES, "deleted"));
    assert_eq!(finished.keep_reasons()["Service/mnist-ps-0"], "InUse");
    assert_eq!(ns.contents(), &everything - &set(WORKER_SERVICES));

    ns.age("1d");
    let a_week = sweep(&ns, "--wait");
    let below = ["Pod/mnist-worker-0", "Pod/mnist-worker-1", "Pod/mnist-ps-0", "Service/mnist-ps-0"];
    let mut reasons = each(below, "WithOwner");
    reasons.insert("TFJob/mnist".into(), "TTLAfterFinished".into());
    assert_eq!(a_week.delete_reasons(), reasons);
    assert_eq!(ns.contents(), NOTHING);
}

#[test]
fn gives_the_threshold_the_workers_of_a_finished_job_but_never_of_one_that_trains() {
    let ns = ControlPlane::shared().namespace("tfjob-threshold");
    ns.seed(tf_job("training", Status::running));
    ns.seed([ns.get("Pod/training-worker-0").succeeded(ago("5d"))]);
    ns.seed(tf_job("done", |it| it.succeeded(ago("6m"))));
    ns.seed([ns.get("Pod/done-worker-1").succeeded(ago("2d"))]);
    let everything = ns.contents();

    let report = kube_gc("run --yes -p builtin:kubeflow -o json")
        .spec("collect: [{name: cap, match: {kinds: [Pod]}, threshold: {max: 2}}]")
        .inside(&ns)
        .succeeds()
        .report()
        .within(&ns);

    assert_eq!(report.delete_reasons(), map([("Pod/done-worker-1", "OverThreshold")]));
    assert_eq!(ns.contents(), &everything - &set(["Pod/done-worker-1"]));
}

#[test]
fn collects_what_has_only_a_label_once_its_job_is_gone() {
    let ns = ControlPlane::shared().namespace("tfjob-orphans");
    let elsewhere = ns.plane.namespace("tfjob-namesake");
    let job = || object("kubeflow.org/v1", "TFJob", "mnist").running();
    ns.seed([job(), config_map("unlabelled")]);
    elsewhere.seed([job()]);
    let labelled = [service("a"), config_map("b"), pod("c").succeeded(ago("2h"))];
    ns.seed(labelled.map(|it| it.label("training.kubeflow.org/job-name", "mnist")));
    let leftovers = ["Service/a", "ConfigMap/b", "Pod/c"];

    let training = sweep(&ns, "-p builtin:kubeflow-orphans");
    assert_eq!(training.deletes(), NOTHING);
    assert_eq!(training.keep_reasons()["Service/a"], "OwnerExists");

    ns.plane.delete(&ns.get("TFJob/mnist"));
    let gone = sweep(&ns, "-p builtin:kubeflow-orphans");
    assert_eq!(gone.delete_reasons(), each(leftovers, "Orphaned"));
    assert_eq!(ns.contents(), set(["ConfigMap/unlabelled"]));
}

#[test]
fn follows_a_lifecycle_that_the_policy_declares() {
    let ns = ControlPlane::shared().namespace("lifecycle");
    let backup = |name, phase| {
        let status = serde_json::json!({"status": {"phase": phase, "ended": ago("2h")}});
        object("example.org/v1", "Backup", name).with(status)
    };
    ns.seed([backup("done", "Done"), backup("broken", "Error"), backup("busy", "Copying")]);

    let report = kube_gc("run --yes -o json")
        .spec(
            "collect:
  - {name: old, match: {kinds: [backups.example.org]}, ttlAfterFinished: {succeeded: 1h, failed: 1d}}
lifecycles:
  - kind: Backup.example.org
    succeeded: {where: object.status.phase == 'Done'}
    failed: {where: object.status.phase == 'Error'}
    finishedAt: status.ended",
        )
        .inside(&ns)
        .succeeds()
        .report()
        .within(&ns);

    let kept = [("Backup/broken", "NotDue"), ("Backup/busy", "NotFinished")];
    assert_eq!(report.keep_reasons(), map(kept));
    assert_eq!(ns.contents(), set(["Backup/broken", "Backup/busy"]));
}
