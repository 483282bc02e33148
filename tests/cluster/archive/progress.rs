//! Archiving holds up nothing that could go, and stores the version that goes.

use rustix::process::Signal;
use serde_json::json;
use testbed::proxy::{Reply, Verb};
use testbed::*;

use super::{FINISHED, Site, done, unzipped};
use crate::faults::{numbered, pod_ids, proxy};

#[test]
fn other_pods_go_while_many_wait_for_silent_nodes() {
    let site = Site::new();
    let silent: Vec<_> = (0..120).map(|n| format!("silent-{n}")).collect();
    let on_a_silent_node = |(n, name): (usize, &String)| {
        pod(name).succeeded(ago("9d")).with(json!({"spec": {"nodeName": format!("node-{}", n % 20)}}))
    };
    site.ns.seed(silent.iter().enumerate().map(on_a_silent_node));
    site.seed(numbered(0..20).iter().map(|name| done(pod(name))));
    let proxy = proxy(|request| match request.path.ends_with("/log") && request.name.starts_with("silent") {
        true => Reply::never(),
        false => request.forward(),
    });
    let run = site.kube_gc("run --yes -o json --request-timeout 1h").spec(FINISHED).kubeconfig(proxy.kubeconfig());
    let silent: Vec<_> = silent.iter().map(|name| format!("Pod/{name}")).collect();

    let mut running = run.spawn();
    site.ns.settles_on(silent.iter().map(String::as_str));
    running.signal(Signal::TERM);

    let mut results = each(&silent, "deferred");
    results.extend(each(pod_ids(0..20), "deleted"));
    assert_eq!(running.wait().exited(143).report().within(&site.ns).results(), results);
}

#[test]
fn an_object_that_changes_after_it_was_stored_is_stored_again_before_it_goes() {
    let site = Site::new();
    site.seed([config_map("notes").created(ago("2d"))]);
    let notes = site.ns.get("ConfigMap/notes");
    let proxy = proxy(move |request| {
        if request.verb == Verb::Delete && request.attempt == 1 {
            ControlPlane::shared().patch(&notes, json!({"data": {"edited": "at the last moment"}}));
        }
        request.forward()
    });

    let spec = "collect: [{name: old, match: {kinds: [ConfigMap], names: [notes]}, ttlAfterCreation: 1h}]";
    let run = site.kube_gc("run --yes -o json").spec(spec).kubeconfig(proxy.kubeconfig()).succeeds();

    assert_eq!(run.report().within(&site.ns).results(), map([("ConfigMap/notes", "deleted")]));
    assert!(site.files().iter().any(|(path, bytes)| unzipped(path, bytes).contains("at the last moment")));
}
