//! What the other tests take for granted about the testbed's control plane.

use serde_json::json;
use testbed::*;

#[test]
fn runs_the_version_that_was_asked_for() {
    let version = ControlPlane::shared().api.get("/version").success();
    let version = version["gitVersion"].as_str().unwrap();
    assert!(version.contains(&kubernetes_version()), "it is {version}");
}

#[test]
fn cascades_from_a_seeded_custom_resource_through_the_real_garbage_collector() {
    let ns = ControlPlane::shared().namespace("cascade");
    let owner = object("kubeflow.org/v1", "TFJob", "owner").succeeded(ago("1d"));
    let dependents = [pod("a"), job("b"), service("c"), secret("d")];
    ns.seed([owner.clone(), config_map("unowned")]);
    ns.seed(dependents.map(|dependent| dependent.owned_by(&owner)));
    assert_eq!(ns.contents().len(), 6);

    ns.plane.delete(&ns.get("TFJob/owner"));

    ns.settles_on(["ConfigMap/unowned"]);
}

#[test]
fn finishes_pods_and_jobs_through_their_status() {
    let ns = ControlPlane::shared().namespace("finish");
    let plane = ns.plane;
    let good = plane.succeed(&ns.create(pod("good").running()));
    let bad = plane.fail(&ns.create(pod("bad")));
    assert_eq!(good["status"]["phase"], "Succeeded");
    assert_eq!(bad["status"]["phase"], "Failed");

    let good = plane.succeed(&ns.create(job("good").running()));
    let bad = plane.fail(&ns.create(job("bad")));
    assert_eq!(good["status"]["conditions"][1]["type"], "Complete");
    assert_eq!(bad["status"]["conditions"][1]["type"], "Failed");
}

#[test]
fn ages_an_object_under_its_uid() {
    let ns = ControlPlane::shared().namespace("age");
    let before = ns.create(pod("one").succeeded(now()));
    let created = before["metadata"]["creationTimestamp"].as_str().unwrap();
    let created: jiff::Timestamp = created.parse().unwrap();

    ns.age("2h");

    let after = &ns.get("Pod/one")["metadata"];
    let earlier = created - jiff::SignedDuration::from_hours(2);
    assert_eq!(after["uid"], before["metadata"]["uid"]);
    assert_eq!(after["creationTimestamp"], json!(earlier));
}

#[test]
fn pads_a_pod_to_about_five_kilobytes() {
    let ns = ControlPlane::shared().namespace("padding");
    ns.seed([padded(pod("one").succeeded(ago("1h")))]);
    let size = ns.get("Pod/one").to_string().len();
    assert!((4_700..5_500).contains(&size), "it has {size} bytes");
}

#[test]
fn lets_a_user_do_only_what_was_granted() {
    let ns = ControlPlane::shared().namespace("grant");
    ns.seed([pod("one")]);
    for user in [ns.plane.user("bob"), ns.plane.service_account(&ns.name, "a")] {
        let list = || {
            let kubectl = ns.plane.kubectl().words("get pods -o name").inside(&ns);
            kubectl.kubeconfig(ns.plane.kubeconfig_for(&user))
        };
        list().exits(1).complains("forbidden");
        ns.plane.grant(&user, Some(&ns.name), &["list"], &["pods"]);
        assert_eq!(list().succeeds().stdout, "pod/one\n");
    }
}
