//! One object, by its name.

use jiff::{SignedDuration, Timestamp};

use super::*;

#[test]
fn it_comes_back_as_its_author_wrote_it_and_stays_a_week() {
    let site = Site::new();
    let old = site.ns.create(config_map("settings").label("app", "shop").annotation("note", "mine"));
    site.sweep("ConfigMap");

    assert_says(
        &site.restore("cm/settings").succeeds(),
        &["To create (1)", "test/all", "created ConfigMap/", "1 created"],
    );

    let new = site.ns.get("ConfigMap/settings");
    assert_ne!(new["metadata"]["uid"], old["metadata"]["uid"]);
    assert_eq!([&new["data"], &new["metadata"]["labels"]], [&old["data"], &old["metadata"]["labels"]]);
    let until: Timestamp = new["metadata"]["annotations"]["kube-gc/keep-until"].as_str().unwrap().parse().unwrap();
    assert_eq!(new["metadata"]["annotations"], json!({"note": "mine", "kube-gc/keep-until": until}));
    assert!((until.duration_since(now()) - SignedDuration::from_hours(7 * 24)).abs() < SignedDuration::from_mins(10));
    assert_eq!(site.sweep("ConfigMap").keep_reasons(), map([("ConfigMap/settings", "MarkedKeep")]));
}

#[test]
fn it_shows_what_it_will_create_and_asks() {
    let site = Site::new();
    site.ns.seed([config_map("settings")]);
    site.sweep("ConfigMap");

    site.kube_gc("restore cm/settings").exits(2).complains("--yes");
    for (answer, exit, expected) in [("no\n", 4, NOTHING), ("yes\n", 0, set(["ConfigMap/settings"]))] {
        let mut terminal = site.kube_gc("restore cm/settings").on_terminal();
        assert!(terminal.wait_for("Create 1 object in testbed? [y/N]").contains("ConfigMap/settings"));
        terminal.type_in(answer);
        assert_eq!(terminal.wait().exited(exit).stdout.ends_with("Nothing was created.\r\n"), exit == 4);
        assert_eq!(site.ns.contents(), expected);
    }
}

#[test]
fn a_dry_run_prints_manifests_that_kubectl_reads_unchanged() {
    let site = Site::new();
    let data = json!({"on": "no", "1_000": "2026-03-01", "y": "1.50", "script": "a: yes\n  on: off\n\n- no\n", "0755": "0755", "t": "12:30"});
    site.ns.create(config_map("settings").with(json!({"data": data})));
    site.sweep("ConfigMap");

    let manifests = site.kube_gc("restore cm/settings --dry-run").succeeds().stdout;

    assert_eq!(site.ns.contents(), NOTHING);
    site.ns.plane.kubectl().words("create -f -").stdin(manifests).succeeds();
    assert_eq!(site.ns.get("ConfigMap/settings")["data"], data.with(json!({"setting": "on"})));
}

#[test]
fn a_dry_run_needs_no_cluster() {
    let site = Site::new();
    site.ns.seed([config_map("settings")]);
    site.sweep("ConfigMap");

    let offline = kube_gc("restore cm/settings --dry-run --archive").arg(site.archive.path());
    let manifests = offline.succeeds().complains("every ownerReference is dropped").stdout;

    site.ns.plane.kubectl().words("create -f -").stdin(manifests).succeeds();
    assert_eq!(site.ns.contents(), set(["ConfigMap/settings"]));
}

#[test]
fn a_volume_comes_back_only_if_its_disk_was_retained_and_is_then_reserved_for_its_old_claim() {
    let plane = ControlPlane::borrow(Options::with_controllers(&["pv-protection"]));
    let archive = Scratch::new();
    let volume = |name, policy| {
        object("v1", "PersistentVolume", name).with(json!({"spec": {
            "capacity": {"storage": "1Gi"}, "accessModes": ["ReadWriteOnce"], "hostPath": {"path": "/mnt/data"},
            "persistentVolumeReclaimPolicy": policy,
            "claimRef": {"namespace": "default", "name": "data", "uid": "of-the-old-claim"},
        }}))
    };
    for volume in [volume("retained", "Retain"), volume("wiped", "Delete")] {
        plane.patch_status(&plane.create(volume), json!({"phase": "Released"}));
    }
    let with_archive = |arguments| kube_gc(arguments).arg("--archive").arg(archive.path()).on(&plane);
    let spec = "collect: [{name: all, match: {kinds: [PersistentVolume], names: ['*']}, ttlAfterCreation: 0s}]";
    with_archive("run --yes --wait").spec(spec).succeeds();
    assert_eq!(plane.ids(&["PersistentVolume"]), NOTHING);

    assert_says(&with_archive("restore --yes --run last").exits(1), &["PersistentVolume/wiped", "was not Retain"]);

    let volumes = plane.list("PersistentVolume", None);
    assert_eq!(set(volumes.iter().map(id)), set(["PersistentVolume/retained"]));
    assert_eq!(volumes[0]["spec"]["claimRef"], json!({"namespace": "default", "name": "data"}));
}

#[test]
fn a_kind_that_a_policy_says_finishes_needs_rerun_too() {
    let site = Site::new();
    site.ns.create(object("example.org/v1", "Backup", "nightly"));
    site.sweep("Backup.example.org");
    let spec = "lifecycles: [{kind: Backup.example.org, succeeded: {condition: Complete}}]";
    let restore = || site.restore("Backup.example.org/nightly").spec(spec);

    assert_says(&restore().exits(1), &["would execute again"]);
    assert_says(&restore().arg("--rerun").succeeds(), &["1 created"]);
}

#[test]
fn it_never_overwrites_and_takes_the_latest_copy_unless_given_a_uid() {
    let site = Site::new();
    let version = |number: &str| config_map("settings").with(json!({"data": {"setting": number}}));
    let first = site.ns.create(version("1"));
    site.sweep("ConfigMap");
    site.ns.create(version("2"));
    site.sweep("ConfigMap");
    let live = site.ns.create(version("3"));

    assert_says(&site.restore("cm/settings").exits(1), &["never overwrites"]);
    assert_eq!(site.ns.get("ConfigMap/settings"), live);

    let uid = first["metadata"]["uid"].as_str().unwrap();
    for (flags, expected) in [(String::new(), "2"), (format!("--uid {uid}"), "1")] {
        site.ns.plane.delete(&live);
        site.restore("cm/settings").words(&flags).succeeds();
        assert_eq!(site.ns.get("ConfigMap/settings")["data"]["setting"], expected);
    }
    site.restore("cm/settings --uid other").exits(1).complains("none has that UID");
    site.restore("cm/never-there").exits(1).complains("was not found");
}

#[test]
fn it_keeps_an_owner_that_exists_and_drops_one_that_is_gone_or_was_replaced() {
    let site = Site::new();
    let owners = ["stays", "gone", "replaced"].map(|name| site.ns.create(service(name)));
    site.ns.create(owners.iter().fold(config_map("owned"), Manifest::owned_by));
    site.sweep("ConfigMap");
    owners[1..].iter().for_each(|owner| site.ns.plane.delete(owner));
    site.ns.create(service("replaced"));

    assert_says(&site.restore("cm/owned").succeeds(), &["without its reference to Service/gone, Service/replaced"]);

    let references = &site.ns.get("ConfigMap/owned")["metadata"]["ownerReferences"];
    assert_eq!((references.as_array().unwrap().len(), &references[0]["uid"]), (1, &owners[0]["metadata"]["uid"]));
}

#[test]
fn it_creates_no_empty_secret_and_no_empty_claim_and_why_says_so_too() {
    let site = Site::new();
    let storage = json!({"spec": {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}});
    site.ns.seed([secret("token"), object("v1", "PersistentVolumeClaim", "data").with(storage)]);
    site.sweep("Secret, PersistentVolumeClaim");

    for (object, cause) in [("secret/token", "no empty Secret"), ("pvc/data", "no empty claim")] {
        assert_says(&site.restore(object).arg("--rerun").exits(1), &[cause, "1 not restored"]);
        assert_eq!(site.kube_gc("restore --dry-run").arg(object).exits(1).complains(cause).stdout, "");
        assert_says(&site.kube_gc("why").arg(object).succeeds(), &["it cannot come back", cause]);
    }
    assert_eq!(site.ns.contents(), NOTHING);
}

#[test]
fn a_stateful_set_comes_back_only_to_claims_that_exist() {
    let site = Site::new();
    let storage = json!({"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}});
    let claim = |name| object("v1", "PersistentVolumeClaim", name).with(json!({"spec": storage}));
    let template =
        json!({"metadata": {"labels": {"app": "db"}}, "spec": {"containers": [{"name": "db", "image": "example"}]}});
    let claims = json!([{"metadata": {"name": "data"}, "spec": storage}]);
    let spec = json!({"replicas": 2, "selector": {"matchLabels": {"app": "db"}}, "template": template, "volumeClaimTemplates": claims});
    site.ns.create(object("apps/v1", "StatefulSet", "db").with(json!({"spec": spec})));
    site.ns.create(claim("data-db-0"));
    site.sweep("StatefulSet");

    assert_says(&site.restore("sts/db").exits(1), &["its claim data-db-1 was not found"]);
    site.ns.create(claim("data-db-1"));
    site.restore("sts/db").succeeds();

    assert_eq!(site.ns.contents_of(&["StatefulSet"]), set(["StatefulSet/db"]));
}

#[test]
fn a_job_or_a_pod_that_kubectl_made_runs_again_only_with_rerun() {
    let site = Site::new();
    for command in ["create job build --image=example", "run probe --image=example --restart=Never"] {
        site.ns.plane.kubectl().words(command).inside(&site.ns).succeeds();
    }
    site.sweep("Job, Pod");

    for object in ["job/build", "pod/probe"] {
        assert_says(&site.restore(object).exits(1), &["would execute again", "--rerun"]);
        assert_says(&site.kube_gc("why").arg(object).succeeds(), &["kube-gc restore", "--rerun"]);
    }
    assert_eq!(site.ns.contents(), NOTHING);
    ["job/build", "pod/probe"].iter().for_each(|object| _ = site.restore(object).arg("--rerun").succeeds());
    assert_eq!(site.ns.contents(), set(["Job/build", "Pod/probe"]));
}

#[test]
fn a_service_keeps_the_port_that_a_person_chose_and_gives_up_what_was_allocated() {
    let site = Site::new();
    let ports = json!([{"name": "chosen", "port": 80, "nodePort": 30017}, {"name": "any", "port": 81}]);
    let old =
        site.ns.create(object("v1", "Service", "web").with(json!({"spec": {"type": "NodePort", "ports": ports}})));
    site.sweep("Service");
    let taken = json!({"type": "NodePort", "clusterIP": old["spec"]["clusterIP"], "ports": [old["spec"]["ports"][1]]});
    // The server frees a deleted Service's address a moment later.
    wait_until("the old address and port can be taken", || {
        let squatter = object("v1", "Service", "squatter").with(json!({"metadata": {"uid": null}, "spec": taken}));
        site.ns.plane.api.post(&format!("/api/v1/namespaces/{}/services", site.ns.name), &squatter).status == 201
    });

    site.restore("svc/web").succeeds();

    assert_eq!(site.ns.get("Service/web")["spec"]["ports"][0]["nodePort"], 30017);
}

#[test]
fn a_copy_that_claims_another_namespace_or_cluster_is_not_created() {
    let site = Site::new();
    let other = ControlPlane::shared().namespace("restore-other");
    let uid = site.ns.create(config_map("settings"))["metadata"]["uid"].as_str().unwrap().to_owned();
    let cluster = site.sweep("ConfigMap").json["cluster"]["id"].as_str().unwrap().to_owned();
    let folder = site
        .archive
        .join(&format!("{}/configmaps/settings", site.ns.name))
        .read_dir()
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    let edit = |file: &str, from: &str, to: &str| {
        let text = std::fs::read_to_string(folder.join(file)).unwrap();
        std::fs::write(folder.join(file), text.replace(from, to)).unwrap();
    };

    edit("record.json", &cluster, "elsewhere");
    site.restore("cm/settings").exits(1).complains("a copy from another cluster");
    for file in ["manifest.json", "record.json"] {
        edit(file, &site.ns.name, &other.name);
        assert_says(&site.restore("cm/settings --uid").arg(&uid).exits(1), &["the manifest of another object"]);
    }
    assert_eq!((site.ns.contents(), other.contents()), (NOTHING, NOTHING));
}

#[test]
fn the_archive_of_the_first_release_can_be_restored_from() {
    let archive = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cluster/archive/first_release");
    let restore = || kube_gc("restore job/build --rerun --yes --archive").arg(archive).on(ControlPlane::shared());
    assert_says(&restore().exits(1), &["its namespace does not exist"]);
    let ns = ControlPlane::shared().namespace_named("ci");

    restore().succeeds();

    assert_eq!(ns.get("Job/build")["status"], json!({}));
}
