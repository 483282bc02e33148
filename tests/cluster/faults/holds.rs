//! A finalizer or a real admission webhook holds or refuses a delete.

use serde_json::json;
use testbed::proxy::{Request, Verb};
use testbed::*;

use super::webhook::Webhook;
use super::{assert_explains, due_pods, proxy, run};

#[test]
fn a_pod_that_a_finalizer_holds_is_terminating_and_not_deleted() {
    let ns = due_pods(["free"]);
    let proxy = proxy(Request::forward);
    ns.seed([pod("held").finalizer("example.org/hold").succeeded(ago("3d"))]);

    let report = run(&ns, &proxy).succeeds().report().within(&ns);

    assert_eq!(report.results(), map([("Pod/free", "deleted"), ("Pod/held", "terminating")]));
    assert_eq!(ns.get("Pod/held")["metadata"]["finalizers"], json!(["example.org/hold"]));
    assert_eq!(ns.contents(), set(["Pod/held", "Pod/busy"]));
}

#[test]
fn a_delete_that_a_webhook_refuses_or_holds_fails_in_the_webhooks_words() {
    let ns = due_pods(["free"]);
    let proxy = proxy(Request::forward);
    ns.seed(["refused", "held"].map(|name| pod(name).label("audited", "true").succeeded(ago("3d"))));
    let _webhook = Webhook::install(&ns, 1);

    let report = run(&ns, &proxy).exits(1).report().within(&ns);

    assert_eq!(report.results(), map([("Pod/free", "deleted"), ("Pod/held", "failed"), ("Pod/refused", "failed")]));
    assert_explains(&report, "Pod/refused", "audit.example.org");
    assert_explains(&report, "Pod/held", "failed calling webhook");
    assert_eq!(proxy.counts(Verb::Delete)["pods/held"], 5);
    assert_eq!(ns.contents(), set(["Pod/held", "Pod/refused", "Pod/probe", "Pod/busy"]));
}
