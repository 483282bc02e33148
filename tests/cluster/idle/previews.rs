use std::thread::sleep;
use std::time::Duration;

use jiff::Timestamp;

use super::*;

#[test]
fn a_namespace_counts_from_an_upgrade_a_rollout_or_a_rollback_but_not_from_scaling() {
    let plane = &plane_with_workloads();
    let ns = plane.namespace_named("pr-7");
    let spec = "collect: [{name: idle, match: {kinds: [Namespace], names: [pr-7]}, ttlAfter: {ttl: 3d, latestOf: [lastDeploy]}}]";
    let last_deploy = || {
        let report = kube_gc("plan -o json").spec(spec).on(plane).succeeds().report();
        let due: Timestamp = report.object("Namespace/pr-7")["dueAt"].as_str().unwrap().parse().unwrap();
        due - Duration::from_hours(72)
    };
    let is_a_deploy = |change: &dyn Fn()| {
        let has_been_seen = |it: &serde_json::Value| it["status"]["observedGeneration"] == it["metadata"]["generation"];
        let workloads =
            || ["Deployment", "StatefulSet", "ReplicaSet"].into_iter().flat_map(|kind| plane.list(kind, Some("pr-7")));
        let until_the_controllers_have_acted =
            || wait_until("the controllers have acted", || workloads().all(|it| has_been_seen(&it)));
        until_the_controllers_have_acted();
        // Kubernetes records whole seconds.
        sleep(Duration::from_millis(1100));
        let began = Timestamp::from_second(Timestamp::now().as_second()).unwrap();
        change();
        until_the_controllers_have_acted();
        last_deploy() >= began
    };
    let by_kubectl = |arguments| is_a_deploy(&|| drop(plane.kubectl().words(arguments).inside(&ns).succeeds()));

    assert!(is_a_deploy(&|| deploy(&ns, "shop", "")));
    assert!(!by_kubectl("scale deployment/shop-web statefulset/shop-db --replicas 2"));
    assert!(!by_kubectl("delete pods --all"));
    assert!(by_kubectl("set env statefulset/shop-db DEBUG=1"));
    // This rollback only removes a field, so no writer of the template shows it.
    assert!(by_kubectl("rollout undo statefulset/shop-db"));
    assert!(by_kubectl("set image deployment/shop-web web=example.org/new"));
    assert!(by_kubectl("rollout undo deployment/shop-web"));
    assert!(is_a_deploy(&|| deploy(&ns, "shop", "--force-conflicts")));
}

#[test]
fn a_preview_namespace_goes_after_its_notice_with_its_release_in_it() {
    let plane = ControlPlane::borrow(Options::with_controllers(&["pvc-protection"]));
    let ns = plane.namespace_named("pr-8");
    deploy(&ns, "pr-8", "--labels environment=preview");
    plane.kubectl().words("label namespace pr-8 environment=preview").succeeds();
    // That mark would keep the Namespace.
    plane.kubectl().words("annotate pvc/pr-8-data helm.sh/resource-policy-").inside(&ns).succeeds();
    let archive = Scratch::new();
    let sweep_after = |time| {
        let objects = ["Deployment", "StatefulSet", "Secret"].iter().flat_map(|kind| plane.list(kind, Some("pr-8")));
        plane.age(&Vec::from_iter(objects.chain([ns.itself()])), time);
        let run = kube_gc("run --yes --wait --lean -p builtin:idle-previews -o json --archive").arg(archive.join("a"));
        run.on(&plane).succeeds().report()
    };
    let both = ["Namespace/pr-8", "Release/pr-8/pr-8"];

    let early = sweep_after("1d");
    assert_eq!(early.keep_reasons(), each(both, "NotDue"));
    assert_eq!(sweep_after("3d").keep_reasons(), each(both, "NoticePending"));
    let report = sweep_after("1d 1m");
    assert_eq!(both.map(|id| report.object(id)["reason"].clone()), ["TTLAfter", "TTLAfter"]);
    assert_eq!(report.results(), each(report.deletes(), "deleted"));
}

#[test]
fn old_history_goes_and_helm_still_rolls_back() {
    let ns = ControlPlane::shared().namespace("history");
    (1..=7).for_each(|revision| deploy(&ns, "shop", &format!("--set greeting=v{revision}")));
    for days in ["31d", "4d"] {
        age_records(&ns, days);
        kube_gc("run --yes -p builtin:helm-history").inside(&ns).succeeds();
    }
    assert_eq!(
        named(&ns, "sh.helm"),
        set((3..=7).map(|revision| format!("Secret/sh.helm.release.v1.shop.v{revision}")))
    );
    ns.plane.helm().words("rollback shop 3").inside(&ns).succeeds();
    assert_eq!(ns.get("ConfigMap/shop-settings")["data"]["greeting"], "v3");
}
