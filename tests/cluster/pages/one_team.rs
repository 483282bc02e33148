use serde_json::json;
use testbed::*;

use super::Reader;

#[test]
fn an_idle_claim_goes_after_its_notice_and_comes_back_with_its_data() {
    let plane = ControlPlane::borrow(Options::with_controllers(&[
        "persistentvolume-binder",
        "pvc-protection",
        "pv-protection",
    ]));
    let ns = plane.namespace_named("data-eu");
    // The binder really deletes a hostPath volume below /tmp.
    let disks = tempfile::tempdir_in("/tmp").unwrap();
    let is_bound = |name: &str| ns.get(&format!("PersistentVolumeClaim/{name}"))["status"]["phase"] == "Bound";
    let volume_is = |name: &str, phase: &str| ns.get(&format!("PersistentVolume/{name}"))["status"]["phase"] == phase;
    for name in ["export-2025", "month-end"] {
        let path = disks.path().join(name);
        std::fs::create_dir(&path).unwrap();
        let access = json!({"spec": {"accessModes": ["ReadWriteOnce"], "storageClassName": ""}});
        let disk = json!({"capacity": {"storage": "1Gi"}, "persistentVolumeReclaimPolicy": "Delete", "hostPath": {"path": path}});
        plane.create(object("v1", "PersistentVolume", name).with(access.clone()).with(json!({"spec": disk})));
        wait_until("the volume is available", || volume_is(name, "Available"));
        let wanted = json!({"spec": {"resources": {"requests": {"storage": "1Gi"}}, "volumeName": name}});
        ns.create(object("v1", "PersistentVolumeClaim", name).with(access).with(wanted));
        wait_until("the claim is bound", || is_bound(name));
    }
    let chat = Receiver::start();
    let reader = Reader::of("docs/one-team.md", &plane, &[("webhook-url", &chat.url())]);
    let claims = || ns.contents_of(&["PersistentVolumeClaim"]);

    reader.follows(&["Say where the warning goes", "Run it"]);
    assert_eq!(chat.posts().len(), 0);
    ns.age("7d 1m");
    reader.follows(&["Run it", "The team answers"]);
    assert!(chat.only_slack_text().contains("export-2025"));

    ns.age("7d 1m");
    reader.follows(&["Pause"]);
    reader.follows(&["Run it"]);
    assert_eq!(claims().len(), 2);
    reader.follows(&["Go on"]);
    reader.follows(&["Run it"]);
    wait_until("the volume is released", || volume_is("export-2025", "Released"));
    assert_eq!(claims(), set(["PersistentVolumeClaim/month-end"]));

    reader.follows(&["Get a claim back"]);
    wait_until("the claim is bound again", || is_bound("export-2025"));
    assert!(disks.path().join("export-2025").exists());
}
