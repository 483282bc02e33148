//! `history`, its filters on `restore`, and runs that did not end as planned.

use rustix::process::Signal;
use testbed::proxy::{Reply, Verb};

use super::*;
use crate::faults::gate::Gate;
use crate::faults::proxy;

fn history(site: &Site, filters: &str) -> Vec<Value> {
    let output = kube_gc("history -o json").words(filters).arg("--archive").arg(site.archive.path()).succeeds().stdout;
    let document: Value = serde_json::from_str(&output).unwrap();
    assert_eq!(document["kind"], "History");
    document["objects"].as_array().unwrap().clone()
}

fn names(site: &Site, filters: &str) -> Vec<String> {
    history(site, filters).iter().map(|row| row["name"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn one_command_says_what_a_team_lost_and_the_command_that_it_prints_brings_that_back() {
    let site = Site::new();
    site.ns.seed([config_map("early").label("team", "data")]);
    site.sweep("ConfigMap");
    std::thread::sleep(std::time::Duration::from_secs(1));
    let between = now();
    site.ns.seed([config_map("ours").label("team", "data"), service("theirs")]);
    let run = site.sweep("ConfigMap, Service").json["run"].take();

    assert_eq!(names(&site, "-l team=data"), ["ours", "early"]);
    assert_eq!(
        set(names(&site, &format!("--since {between} --rule test/* -n {}", site.ns.name))),
        set(["ours", "theirs"])
    );
    for nothing in ["--until 1h", "--rule other/*", "-n elsewhere"] {
        assert_eq!(names(&site, nothing), [""; 0]);
    }
    let row = history(&site, "--run last -l team").remove(0);
    assert_eq!(
        [&row["run"], &row["reason"], &row["rule"], &row["result"]],
        [&run, &json!("TTLAfterCreation"), &json!("test/all"), &json!("deleted")]
    );
    assert!(row["deletedAt"].as_str().unwrap().parse::<jiff::Timestamp>().unwrap() >= between);

    let text = site.kube_gc(&format!("history -l team=data --since {between}")).succeeds().stdout;
    let command = text.split_once("kube-gc restore").unwrap().1.replace('\'', "");
    kube_gc("restore --yes").words(command.trim()).on(site.ns.plane).succeeds();
    assert_eq!(site.ns.contents(), set(["ConfigMap/ours"]));
}

#[test]
fn a_killed_run_is_the_last_run_and_what_it_deleted_comes_back() {
    let site = Site::new();
    site.ns.seed([config_map("of-the-run-before")]);
    site.sweep("ConfigMap");
    site.ns.seed(["a", "b", "c"].map(config_map));
    let gate = Gate::default();
    let held = gate.clone();
    let proxy = proxy(move |request| match request.is(Verb::Delete, "configmaps/b") {
        true => {
            held.pass();
            Reply::reset()
        }
        false => request.forward(),
    });
    let mut doomed = site.run("ConfigMap").words("--max-deletions 2").kubeconfig(proxy.kubeconfig()).spawn();
    gate.wait_for_arrivals(1);
    site.ns.settles_on(["ConfigMap/b", "ConfigMap/c"]);
    doomed.signal(Signal::KILL);
    doomed.wait().exited(-9);
    gate.open();

    assert!(history(&site, "--since 1h").iter().any(|row| row["name"] == "a" && row["result"] == "unconfirmed"));
    assert_says(&site.restore("--run last").succeeds(), &["1 created", "never deleted"]);
    assert_eq!(site.ns.contents(), set(["ConfigMap/a", "ConfigMap/b", "ConfigMap/c"]));
}

#[test]
fn a_namespace_comes_back_without_what_was_removed_between_two_attempts() {
    let site = Site::new();
    let role = json!({"roleRef": {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": "admin"}});
    let binding = site.ns.create(object("rbac.authorization.k8s.io/v1", "RoleBinding", "revoked").with(role));
    site.ns.create(config_map("settings").annotation("kopf.zalando.org/last-handled-configuration", "{}"));
    let proxy = proxy(|request| if request.verb == Verb::Delete { Reply::forbidden() } else { request.forward() });
    site.run("Namespace").kubeconfig(proxy.kubeconfig()).exits(1);
    site.ns.plane.delete(&binding);
    site.sweep("Namespace");

    site.restore(&format!("namespace/{}", site.ns.name)).succeeds();

    assert_eq!(site.ns.contents_of(&["RoleBinding", "ConfigMap"]), set(["ConfigMap/settings"]));
    assert!(!site.ns.get("ConfigMap/settings").to_string().contains("kopf"));
}
