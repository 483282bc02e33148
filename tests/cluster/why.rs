//! `why` on a live cluster.

use testbed::*;

use crate::kube_gc;

#[track_caller]
fn assert_tells(ns: &TestNamespace, arguments: &str, parts: &[&str]) {
    let story = kube_gc("why").words(arguments).inside(ns).succeeds().stdout;
    for part in parts {
        assert!(story.contains(part), "{part} is not in:\n{story}");
    }
    assert!(story.lines().count() <= 40, "it is more than a screen:\n{story}");
}

#[test]
fn names_the_running_owner_that_holds_a_finished_pod() {
    let ns = ControlPlane::shared().namespace("why");
    ns.seed(spark_application("live", Status::running));
    ns.seed([ns.get("Pod/live-exec-1").failed(ago("3d"))]);

    for name in ["Pod/live-exec-1", "pods/live-exec-1", "po live-exec-1"] {
        assert_tells(&ns, name, &["ActiveOwner", "live-driver", "spark/executors"]);
    }
}

#[test]
fn says_when_an_object_will_go_and_by_which_rule_as_the_plan_does() {
    let ns = ControlPlane::shared().namespace("why");
    ns.seed(spark_application("etl", |pod| pod.succeeded(ago("1h"))));
    let plan = kube_gc("plan -o json").inside(&ns).succeeds().report().within(&ns);
    let due = plan.object("Pod/etl-driver")["dueAt"].as_str().unwrap();

    assert_tells(&ns, "pod/etl-driver", &["NotDue", "spark/drivers", &due[..10]]);
    assert_tells(&ns, "svc/etl-svc", &["TTLAfterOwnerFinished", "spark/driver-dependents"]);
}

#[test]
fn lists_what_goes_with_a_custom_resource_and_deletes_nothing() {
    let ns = ControlPlane::shared().namespace("why");
    ns.seed(tf_job("mnist", |it| it.succeeded(ago("8d"))));
    let everything = ns.contents();

    for name in ["tfjob/mnist", "tfjobs.kubeflow.org/mnist"] {
        assert_tells(&ns, name, &["TTLAfterFinished", "kubeflow/jobs", "mnist-ps-0"]);
    }
    assert_eq!(ns.contents(), everything);
}

#[test]
fn explains_an_object_of_a_kind_that_no_rule_names() {
    let ns = ControlPlane::shared().namespace("why");
    ns.seed([object("example.org/v1", "Backup", "nightly")]);
    assert_tells(&ns, "backups.example.org/nightly", &["NoRule"]);
}

#[test]
fn says_so_when_there_is_no_such_object() {
    let ns = ControlPlane::shared().namespace("why");
    kube_gc("why pod/absent").inside(&ns).exits(2).complains("absent");
}

#[test]
fn says_that_it_cannot_tell_where_a_read_that_matters_failed() {
    let ns = ControlPlane::shared().namespace("why");
    ns.seed(tf_job("mnist", |it| it.succeeded(ago("8d"))));
    let user = ns.plane.service_account(&ns.name, "limited");
    ns.plane.grant(&user, Some(&ns.name), &["get", "list"], &["*", "*.batch", "*.apps"]);
    assert_tells(&ns, "pod/mnist-ps-0", &["goes at the next run"]);

    let limited = kube_gc("why pod/mnist-ps-0").inside(&ns).kubeconfig(ns.plane.kubeconfig_for(&user));
    let story = limited.exits(1).complains("holds only for a run with the same -n").stdout;

    let headline = story.lines().next().unwrap();
    assert!(headline.starts_with("cannot tell whether") && headline.contains("tfjobs"), "{story}");
    assert!(!story.contains("stays"), "{story}");
}
