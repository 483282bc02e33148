//! A token stops working in the middle of a run.

use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::json;

use super::proxy::{Proxy, Verb};
use super::{assert_explains, due_pods, proxy, run};
use crate::testbed::*;

/// After the delete of `Pod/a`, calls `renew`, and has the real server reject the administrator's token.
fn expiring(renew: impl Fn() + Send + Sync + 'static) -> Proxy {
    let (old, expired) = (format!("Bearer {}", ControlPlane::shared().user(ADMIN).token), AtomicBool::new(false));
    proxy(move |request| {
        let mut request = request.clone();
        if expired.load(Ordering::SeqCst) && request.headers["authorization"] == old {
            request.headers.insert("authorization", "Bearer expired".parse().unwrap());
        }
        if request.is(Verb::Delete, "pods/a") {
            renew();
            expired.store(true, Ordering::SeqCst);
        }
        request.forward()
    })
}

#[test]
fn reports_what_an_expired_token_could_not_delete() {
    let (ns, proxy) = (due_pods(["a", "b", "c"]), expiring(|| ()));

    let report = run(&ns, &proxy).words("--concurrency 1").exits(1).report().within(&ns);

    assert_eq!(report.results(), map([("Pod/a", "deleted"), ("Pod/b", "failed"), ("Pod/c", "failed")]));
    assert_explains(&report, "Pod/b", "nauthorized");
    assert_eq!(ns.contents(), set(["Pod/b", "Pod/c", "Pod/busy"]));
}

#[test]
fn goes_on_with_the_new_token_of_a_credential_plugin() {
    let ns = due_pods(["a", "b", "c"]);
    let credential = |user: &User| {
        let status = json!({"token": user.token, "expirationTimestamp": now()});
        json!({"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential", "status": status}).to_string()
    };
    let (admin, successor) = (ns.plane.user(ADMIN), ns.plane.service_account(&ns.name, "successor"));
    ns.plane.grant(&successor, Some(&ns.name), &["get", "list", "delete"], &["*.*"]);
    let file = ns.plane.scratch.write(&format!("{}.json", ns.name), credential(&admin));
    let plugin = json!({"apiVersion": "client.authentication.k8s.io/v1", "command": "/bin/cat", "args": [file]});
    let proxy = expiring(move || std::fs::write(&file, credential(&successor)).unwrap());
    let mut kubeconfig = ns.plane.kubeconfig_document(&proxy.url(), &admin);
    kubeconfig["users"][0]["user"] = json!({"exec": plugin});

    let run = run(&ns, &proxy).kubeconfig(ns.plane.write_kubeconfig(&kubeconfig)).words("--concurrency 1");

    assert_eq!(run.succeeds().report().within(&ns).results(), each(["Pod/a", "Pod/b", "Pod/c"], "deleted"));
    assert_eq!(ns.contents(), set(["Pod/busy"]));
}
