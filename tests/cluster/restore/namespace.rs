//! A Namespace with all that was in it, under the real controllers.

use std::fs;
use std::path::Path;

use super::*;

const CONTROLLERS: [&str; 6] =
    ["serviceaccount", "root-ca-cert-publisher", "deployment", "replicaset", "endpoint", "endpointslice"];
const KINDS: [&str; 8] =
    ["ConfigMap", "Deployment", "Role", "RoleBinding", "Secret", "Service", "ServiceAccount", "ResourceQuota"];

/// Makes the records what version 0.1.0 wrote.
fn remove_what_the_first_release_lacked(path: &Path) {
    if path.ends_with("_runs") {
        fs::remove_dir_all(path).unwrap();
    } else if path.is_dir() {
        path.read_dir().unwrap().for_each(|entry| remove_what_the_first_release_lacked(&entry.unwrap().path()));
    } else if path.ends_with("record.json") {
        let record: Value = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
        fs::write(path, record.with(json!({"run": null, "cluster": null})).to_string()).unwrap();
    }
}

#[test]
fn it_comes_back_working_without_what_controllers_make_and_says_what_is_lost() {
    let plane =
        ControlPlane::start(Options { service_account_admission: true, ..Options::with_controllers(&CONTROLLERS) });
    let site = Site { ns: plane.namespace_named("preview"), archive: Scratch::new() };
    let ns = &site.ns;
    let kubectl = |command: &str| plane.kubectl().words(command).inside(&site.ns).succeeds();
    let pods = || ns.contents_of(&["Pod"]).len();
    kubectl("create configmap long-gone");
    let rule = "collect: [{name: r, match: {kinds: [ConfigMap], names: [long-gone]}, ttlAfterCreation: 0s}]";
    site.kube_gc("run --yes").spec(rule).succeeds();
    for command in [
        "create configmap settings --from-literal=a=b",
        "create secret generic token --from-literal=a=b",
        "create serviceaccount app",
        "create role reader --verb=get --resource=pods",
        "create rolebinding reader --role=reader --serviceaccount=preview:app",
        "create deployment web --image=example --replicas=2",
        "expose deployment web --port=80",
    ] {
        kubectl(command);
    }
    wait_until("the Deployment has its pods", || pods() == 2);
    kubectl("run probe --image=example");
    kubectl("annotate serviceaccount default example.com/role=admin");
    let mut expected = ns.contents_of(&KINDS);
    expected.remove("Secret/token");
    wait_until("the Namespace is gone", || {
        site.sweep("Namespace").results().get("Namespace/preview").is_some_and(|it| it == "deleted")
    });

    let outcome = site.restore("namespace/preview --rerun").exits(1);

    assert_says(
        &outcome,
        &[
            "Secret/token",
            "no empty Secret",
            "1 ReplicaSet",
            "Kubernetes makes these again",
            "copy the old one's settings",
            "8 created, 2 not restored",
        ],
    );
    wait_until("all is back", || ns.contents_of(&KINDS) == expected && pods() == 3);
    assert_eq!(ns.contents_of(&["ReplicaSet"]).len(), 1);
    kubectl("delete configmap settings");
    assert_says(&site.restore("namespace/preview").exits(1), &["would be created in it", "1 created"]);
    assert_eq!(site.sweep("Namespace").keep_reasons(), map([("Namespace/preview", "MarkedKeep")]));

    remove_what_the_first_release_lacked(site.archive.path());
    let listed = site.kube_gc("restore namespace/preview --list").succeeds();
    assert_says(&listed, &["Deployment/web", "RoleBinding/reader", "Pod/probe", "would execute again"]);
}

#[test]
fn each_life_of_a_name_has_its_own_contents() {
    let site = Site::new();
    let mut uids = Vec::new();
    for name in ["first", "second"] {
        if name == "second" {
            // A creation time has whole seconds.
            std::thread::sleep(std::time::Duration::from_secs(1));
            site.ns.plane.namespace_named(&site.ns.name);
        }
        uids.push(site.ns.itself()["metadata"]["uid"].as_str().unwrap().to_owned());
        site.ns.create(config_map(name));
        assert_eq!(site.sweep("Namespace").deletes().len(), 2);
    }

    let latest = site.kube_gc("restore --dry-run namespace").arg(&site.ns.name).succeeds().complains(&uids[0]).stdout;
    site.restore("namespace").args([&site.ns.name, "--uid", &uids[0]]).succeeds();

    assert!(latest.contains("name: second") && !latest.contains("name: first"), "{latest}");
    assert_eq!(site.ns.contents(), set(["ConfigMap/first"]));
}
