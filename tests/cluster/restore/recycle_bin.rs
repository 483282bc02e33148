//! `keepVolumeFor`, with the real binder, which really deletes a `hostPath` volume below `/tmp`.

use std::path::PathBuf;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use testbed::proxy::{Proxy, Reply, Verb};

use super::*;
use crate::connection::script::{Plugin, answer};
use crate::faults::kubeconfig_through;
use crate::faults::late_changes::PROMISE;
use crate::rbac::install_for;

const RULE: &str = "collect: [{name: old, match: {kinds: [PersistentVolumeClaim], names: [data]}, ttlAfterCreation: 0s, keepVolumeFor: 7d}]";

fn access() -> Value {
    json!({"spec": {"accessModes": ["ReadWriteOnce"], "storageClassName": ""}})
}

fn claim_of(volume: &str) -> Value {
    let wanted = json!({"spec": {"resources": {"requests": {"storage": "1Gi"}}, "volumeName": volume}});
    object("v1", "PersistentVolumeClaim", "data").with(access()).with(wanted)
}

/// A bound claim with a file on its disk.
struct Disk {
    site: Site<'static>,
    file: PathBuf,
    _folder: tempfile::TempDir,
}

impl Disk {
    fn new(policy: &str) -> Self {
        static PLANE: OnceLock<ControlPlane> = OnceLock::new();
        let controllers = &["persistentvolume-binder", "pvc-protection", "pv-protection"];
        let plane = PLANE.get_or_init(|| ControlPlane::start(Options::with_controllers(controllers)));
        let ns = plane.namespace("bin");
        let folder = tempfile::tempdir_in("/tmp").unwrap();
        let file = folder.path().join("ledger");
        std::fs::write(&file, "precious").unwrap();
        let spec = json!({"capacity": {"storage": "1Gi"}, "persistentVolumeReclaimPolicy": policy, "hostPath": {"path": folder.path()}, "claimRef": {"namespace": ns.name, "name": "data"}});
        plane.create(object("v1", "PersistentVolume", &ns.name).with(access()).with(json!({"spec": spec})));
        let disk = Self { site: Site { ns, archive: Scratch::new() }, file, _folder: folder };
        disk.wait_until("Available");
        disk.site.ns.create(claim_of(&disk.site.ns.name));
        wait_until("the claim is bound", || disk.claim()["status"]["phase"] == "Bound");
        disk
    }

    fn claim(&self) -> Value {
        self.site.ns.get("PersistentVolumeClaim/data")
    }

    fn volume(&self) -> Value {
        self.site.ns.get(&format!("PersistentVolume/{}", self.site.ns.name))
    }

    fn policy(&self) -> Value {
        self.volume()["spec"]["persistentVolumeReclaimPolicy"].take()
    }

    fn wait_until(&self, phase: &str) {
        wait_until(phase, || self.volume()["status"]["phase"] == phase);
    }

    fn run(&self) -> Invocation {
        self.site.kube_gc("run --yes --lean -o json").spec(RULE)
    }

    fn in_the_bin() -> Self {
        let disk = Self::new("Delete");
        disk.run().succeeds();
        disk.wait_until("Released");
        disk
    }

    /// It lets so many writes through, and refuses the rest, as if the client had been killed.
    fn cut_off_after(&self, writes: usize) -> Proxy {
        let seen = AtomicUsize::new(0);
        Proxy::start(self.site.ns.plane, move |request| {
            let is_a_write = matches!(request.verb, Verb::Write | Verb::Delete);
            if is_a_write && seen.fetch_add(1, Ordering::SeqCst) >= writes {
                Reply::forbidden()
            } else {
                request.forward()
            }
        })
    }

    #[track_caller]
    fn assert_is_in_service(&self) {
        self.wait_until("Bound");
        assert_eq!((self.policy(), self.file.exists()), (json!("Delete"), true));
        assert_eq!(self.volume()["spec"]["claimRef"]["uid"], self.claim()["metadata"]["uid"]);
        assert!(!self.volume()["metadata"]["annotations"].to_string().contains("kube-gc/"));
    }
}

#[test]
fn the_file_survives_its_claim_comes_back_and_is_gone_once_its_time_has_passed() {
    let disk = Disk::new("Delete");
    let ns = &disk.site.ns;
    let kubeconfig = install_for(ns, "bin", kube_gc(&format!("rbac --archive -n {}", ns.name)).spec(RULE));
    let freed = || {
        let mut report = disk.run().kubeconfig(&kubeconfig).succeeds().report().json;
        ["storageBytes", "recycleBinStorageBytes"].map(|key| report["freed"][key].take().as_u64().unwrap() >> 30)
    };

    assert_eq!(freed(), [0, 1]);
    disk.wait_until("Released");
    assert_eq!((freed(), disk.policy(), disk.file.exists()), ([0, 0], json!("Retain"), true));

    disk.site.restore("pvc/data").succeeds();
    disk.assert_is_in_service();

    ns.plane.patch(&disk.claim(), json!({"metadata": {"annotations": {"kube-gc/keep-until": null}}}));
    assert_eq!(freed(), [0, 1]);
    disk.wait_until("Released");
    ns.plane.age([&disk.volume()], "6d");
    assert_eq!(freed(), [0, 0]);
    ns.plane.age([&disk.volume()], "1d 1m");
    assert_eq!(freed(), [1, 0]);
    wait_until("the disk is freed", || !disk.file.exists());
    assert_says(&disk.site.restore("pvc/data").exits(1), &["no empty claim"]);
}

#[test]
fn a_run_that_ends_between_any_two_writes_loses_no_disk_and_leaves_none_retained() {
    for writes in 0..2 {
        let disk = Disk::new("Delete");
        let proxy = disk.cut_off_after(writes);
        disk.run().kubeconfig(proxy.kubeconfig()).exits(1);
        assert_eq!(disk.policy(), ["Delete", "Retain"][writes]);
        disk.site.ns.plane.patch(&disk.claim(), json!({}).annotation("kube-gc/keep", "true"));

        disk.run().succeeds();

        disk.assert_is_in_service();
    }
}

#[test]
fn a_restore_that_ends_between_any_two_writes_is_finished_by_another_or_by_a_run() {
    for writes in 0..3 {
        let disk = Disk::in_the_bin();
        let proxy = disk.cut_off_after(writes);
        disk.site.restore("pvc/data").kubeconfig(proxy.kubeconfig()).exits(i32::from(writes < 2));
        assert_eq!(disk.policy(), "Retain");

        if writes < 2 {
            disk.site.restore("pvc/data").succeeds()
        } else {
            disk.run().succeeds()
        };

        disk.assert_is_in_service();
    }
}

#[test]
fn a_keep_mark_stops_the_freeing_and_no_other_rule_deletes_the_volume() {
    let disk = Disk::in_the_bin();
    let ns = &disk.site.ns;
    ns.plane.age([&disk.volume()], "30d");
    let any_volume = format!(
        "collect: [{{name: any, match: {{kinds: [PersistentVolume], names: [{}]}}, ttlAfterCreation: 1d}}]",
        ns.name
    );
    let other = kube_gc("run --yes -o json").spec(&any_volume).on(ns.plane).succeeds().report();
    assert_eq!(Vec::from_iter(other.keep_reasons().into_values()), ["RecycleBin"]);
    ns.plane.patch(&disk.volume(), json!({}).annotation("kube-gc/keep", "true"));

    disk.run().succeeds();

    assert_eq!((disk.policy(), disk.file.exists()), (json!("Retain"), true));
}

#[test]
fn a_claim_that_is_restored_while_the_freeing_waits_for_new_credentials_keeps_its_disk() {
    let disk = Disk::in_the_bin();
    let (plane, name) = (disk.site.ns.plane, disk.site.ns.name.clone());
    plane.age([&disk.volume()], "30d");
    let [first, later] = ["first", "later"].map(|token| answer(json!({"token": token})));
    let plugin = Plugin::running(&format!("if [ $RUN = 1 ]; then {first}; else {later}; fi"));
    let proxy = Proxy::start(plane, move |request| {
        if request.verb == Verb::Write && request.headers["authorization"] == "Bearer first" {
            TestNamespace { plane, name: name.clone() }.create(claim_of(&name));
            std::thread::sleep(PROMISE);
            return Reply::failure(401, "Unauthorized");
        }
        let mut request = request.clone();
        request.headers.insert("authorization", format!("Bearer {}", plane.user(ADMIN).token).parse().unwrap());
        request.forward()
    });

    disk.run().kubeconfig(kubeconfig_through(&proxy, plane, plugin.user())).succeeds();

    assert_eq!((plugin.runs().len(), disk.file.exists(), disk.policy()), (2, true, json!("Retain")));
}

#[test]
fn a_volume_that_was_retained_already_is_never_changed() {
    let disk = Disk::new("Retain");
    let before = disk.volume()["metadata"]["annotations"].take();
    disk.run().succeeds();
    disk.wait_until("Released");
    disk.site.ns.plane.age([&disk.volume()], "30d");

    disk.run().succeeds();

    assert_eq!((disk.policy(), disk.volume()["metadata"]["annotations"].take()), (json!("Retain"), before));
}

#[test]
fn a_claim_that_goes_with_its_namespace_comes_back_with_it() {
    let disk = Disk::new("Delete");
    let name = &disk.site.ns.name;
    let rule = RULE.replace("[PersistentVolumeClaim], names: [data]", &format!("[Namespace], names: [{name}]"));
    kube_gc("run --yes --wait")
        .spec(&rule)
        .arg("--archive")
        .arg(disk.site.archive.path())
        .on(disk.site.ns.plane)
        .succeeds();
    disk.wait_until("Released");

    disk.site.restore(&format!("namespace/{name}")).succeeds();

    disk.assert_is_in_service();
}

#[test]
fn a_claim_whose_volume_cannot_be_read_stays_even_if_that_is_tolerated() {
    let disk = Disk::new("Delete");
    let proxy = Proxy::start(disk.site.ns.plane, |request| {
        if request.resource == "persistentvolumes" { Reply::forbidden() } else { request.forward() }
    });

    disk.run().words("--tolerate-unread PersistentVolume").kubeconfig(proxy.kubeconfig()).run();

    assert!(disk.claim()["metadata"]["deletionTimestamp"].is_null());
    disk.assert_is_in_service();
}

#[test]
fn a_run_for_other_namespaces_frees_no_disk() {
    let disk = Disk::in_the_bin();
    let ns = &disk.site.ns;
    ns.plane.age([&disk.volume()], "7d 1m");

    kube_gc("run --yes -p builtin:idle-claims:include=elsewhere").inside(ns).succeeds();

    assert_eq!((disk.policy(), disk.file.exists()), (json!("Retain"), true));
}
