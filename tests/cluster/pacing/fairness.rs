//! Against the server's own Priority and Fairness, at a level that is set as small as it goes.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use reqwest::Method;
use serde_json::json;
use testbed::*;

use crate::faults::{due_pods, numbered, pod_ids, proxy, run};

const PODS: usize = 300;

/// Gives the user one share of the server's seats, which is three, and no queue.
fn confine(ns: &TestNamespace, user: &User) {
    let version = ns.plane.api.resource("FlowSchema").api_version;
    // Each server ignores the name that it does not know: 1.26 renamed the field.
    let limited = json!({
        "nominalConcurrencyShares": 1, "assuredConcurrencyShares": 1, "borrowingLimitPercent": 0,
        "limitResponse": {"type": "Reject"},
    });
    let level = object(&version, "PriorityLevelConfiguration", &ns.name);
    let level = ns.plane.create(level.with(json!({"spec": {"type": "Limited", "limited": limited}})));
    ns.plane.create(object(&version, "FlowSchema", &ns.name).with(json!({"spec": {
        "priorityLevelConfiguration": {"name": ns.name},
        "matchingPrecedence": 50,
        "rules": [{
            "subjects": [{"kind": "User", "user": {"name": user.name}}],
            "resourceRules": [{"verbs": ["delete"], "apiGroups": ["*"], "resources": ["*"], "namespaces": ["*"]}],
        }],
    }})));
    wait_until("the level is in force", || {
        let url = format!("{}/api/v1/namespaces/{}/pods/absent", ns.plane.url(), ns.name);
        let reply =
            ns.plane.certificates.client().request(Method::DELETE, url).bearer_auth(&user.token).send().unwrap();
        reply.headers()["x-kubernetes-pf-prioritylevel-uid"] == level["metadata"]["uid"].as_str().unwrap()
    });
}

#[test]
fn finishes_within_a_tiny_priority_level_and_is_seldom_turned_away() {
    let ns = due_pods(numbered(0..PODS));
    let user = ns.plane.service_account(&ns.name, "confined");
    ns.plane.grant(&user, Some(&ns.name), &["get", "list", "watch", "delete"], &["*.*"]);
    confine(&ns, &user);
    let rejections = Arc::new(AtomicUsize::new(0));
    let counter = rejections.clone();
    let proxy = proxy(move |request| {
        let reply = request.forward();
        counter.fetch_add((reply.status == 429).into(), Ordering::SeqCst);
        reply
    });

    let outcome = run(&ns, &proxy).kubeconfig(ns.plane.kubeconfig_at(&proxy.url(), &user)).succeeds();

    assert_eq!(outcome.report().within(&ns).results(), each(pod_ids(0..PODS), "deleted"));
    assert_eq!(ns.contents(), set(["Pod/busy"]));
    let rejections = rejections.load(Ordering::SeqCst);
    assert!((1..PODS / 15).contains(&rejections), "{rejections} of {PODS} deletes were turned away");
}
