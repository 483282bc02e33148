//! What a run asks of a healthy server.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use testbed::proxy::{Request, Verb};
use testbed::*;

use super::{due_pods, proxy, run};
use crate::kube_gc;

#[test]
fn lists_each_kind_once_deletes_each_object_once_and_reads_each_owner_once() {
    let ns = due_pods(["loose"]);
    let proxy = proxy(Request::forward);
    for name in ["one", "two"] {
        ns.seed(spark_application(name, |pod| pod.succeeded(ago("2h"))));
    }

    run(&ns, &proxy).succeeds();

    let mut lists = proxy.counts(Verb::List);
    // The running pod is read again, and searched for the names of what would go.
    assert_eq!(lists.remove("pods"), Some(2));
    assert!(lists.values().all(|count| *count == 1), "{lists:#?}");
    let parts = [("pods", "exec-1"), ("services", "svc"), ("configmaps", "conf"), ("secrets", "keytab")];
    let deleted = parts.iter().flat_map(|(kind, part)| ["one", "two"].map(|name| format!("{kind}/{name}-{part}")));
    assert_eq!(proxy.counts(Verb::Delete), once(deleted.chain(["pods/loose".to_owned()])));
    let mut gets = proxy.counts(Verb::Get);
    gets.retain(|target, _| !target.starts_with("namespaces/"));
    assert_eq!(gets, once(["pods/one-driver", "pods/two-driver"]));
    assert_eq!(proxy.counts(Verb::Write), BTreeMap::new());
    assert_eq!(ns.contents(), set(["Pod/one-driver", "Pod/two-driver", "Pod/busy"]));
}

fn once(targets: impl IntoIterator<Item: Into<String>>) -> BTreeMap<String, usize> {
    targets.into_iter().map(|target| (target.into(), 1)).collect()
}

#[test]
fn sends_both_preconditions_and_the_propagation_policy_and_no_grace_period() {
    let ns = due_pods(["old"]);
    let proxy = proxy(Request::forward);
    let metadata = ns.get("Pod/old")["metadata"].take();

    run(&ns, &proxy).succeeds();

    let delete = proxy.requests().into_iter().find(|request| request.verb == Verb::Delete).unwrap();
    let options: Value = serde_json::from_slice(&delete.body).unwrap();
    let preconditions = json!({"uid": metadata["uid"], "resourceVersion": metadata["resourceVersion"]});
    assert_eq!(
        options.with(json!({"apiVersion": null, "kind": null, "dryRun": null})),
        json!({"preconditions": preconditions, "propagationPolicy": "Background"})
    );
    assert!(delete.headers["user-agent"].to_str().unwrap().starts_with("kube-gc/"));
}

#[test]
fn a_plan_and_a_dry_run_only_read() {
    let ns = due_pods(["old"]);
    let proxy = proxy(Request::forward);

    for command in ["plan", "run --dry-run -p builtin:default"] {
        let outcome = kube_gc(command).words("-o json").inside(&ns).kubeconfig(proxy.kubeconfig()).succeeds();
        assert_eq!(outcome.report().within(&ns).deletes(), set(["Pod/old"]));
    }

    assert_eq!([proxy.counts(Verb::Delete), proxy.counts(Verb::Write)], [BTreeMap::new(), BTreeMap::new()]);
}
