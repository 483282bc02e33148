use super::*;

#[test]
fn a_namespace_waits_after_an_upgrade_a_rollout_and_a_rollback_but_not_after_scaling() {
    let plane = plane_with_workloads();
    let ns = plane.namespace_named("pr-7");
    let spec = "collect: [{name: idle, match: {kinds: [Namespace], names: [pr-7]}, ttlAfter: {ttl: 3d, latestOf: [lastDeploy]},
                           ignoreGuards: [Active, InUse]}]";
    let reason = |flags| {
        kube_gc("plan -o json").words(flags).spec(spec).on(&plane).succeeds().report().object("Namespace/pr-7")["reason"].clone()
    };
    let kubectl = |arguments| {
        plane.kubectl().words(arguments).inside(&ns).succeeds();
        // The controllers have answered once they have seen the latest generation.
        let is_seen = |it: &serde_json::Value| it["status"]["observedGeneration"] == it["metadata"]["generation"];
        wait_until("the controllers have acted", || {
            ["Deployment", "StatefulSet", "ReplicaSet"]
                .iter()
                .all(|kind| plane.list(kind, Some("pr-7")).iter().all(is_seen))
        });
    };
    // A controller may write between the reading and the ageing of an object, so this is tried until it holds.
    let let_four_days_pass = || {
        wait_until("the Namespace is idle", || {
            plane.age(
                &Vec::from_iter(
                    ["Deployment", "StatefulSet", "ReplicaSet", "ControllerRevision", "Secret"]
                        .iter()
                        .flat_map(|kind| plane.list(kind, Some("pr-7")))
                        .chain([ns.itself()]),
                ),
                "4d",
            );
            reason("") == "TTLAfter"
        })
    };

    deploy(&ns, "shop", "");
    // That mark would keep the Namespace.
    kubectl("annotate pvc/shop-data helm.sh/resource-policy-");
    let_four_days_pass();
    kubectl("scale deployment/shop-web statefulset/shop-db --replicas 2");
    kubectl("delete pods --all");
    assert_eq!([reason(""), reason("--lean")], ["TTLAfter", "TTLAfter"]);

    for change in [
        "set image deployment/shop-web web=example.org/new",
        "rollout undo deployment/shop-web",
        "set env statefulset/shop-db DEBUG=1",
        "rollout undo statefulset/shop-db",
    ] {
        kubectl(change);
        assert_eq!(reason(""), "NotDue", "after {change}");
        let_four_days_pass();
    }
    deploy(&ns, "shop", "--force-conflicts");
    assert_eq!(reason(""), "NotDue");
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
