//! A finalizer or a real admission webhook holds or refuses a delete.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::proxy::{Proxy, Reply, Request, Verb};
use super::{assert_explains, due_pods, proxy, run};
use crate::testbed::*;

#[test]
fn a_pod_that_a_finalizer_holds_is_terminating_and_not_deleted() {
    let (ns, proxy) = (due_pods(["free"]), proxy(Request::forward));
    ns.seed([pod("held").finalizer("example.org/hold").succeeded(ago("3d"))]);

    let report = run(&ns, &proxy).succeeds().report().within(&ns);

    assert_eq!(report.results(), map([("Pod/free", "deleted"), ("Pod/held", "terminating")]));
    assert_eq!(ns.get("Pod/held")["metadata"]["finalizers"], json!(["example.org/hold"]));
    assert_eq!(ns.contents(), set(["Pod/held", "Pod/busy"]));
}

/// A webhook on deleting the audited pods of one namespace. It never answers for `held`, and refuses the rest.
struct Webhook {
    configuration: Value,
    _server: Proxy,
}

impl Webhook {
    fn install(ns: &TestNamespace) -> Self {
        let server = proxy(Self::review);
        let authority = BASE64_STANDARD.encode(&ns.plane.certificates.authority);
        let configuration = object("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", &ns.name);
        let configuration = ns.plane.create(configuration.with(json!({"webhooks": [{
            "name": "audit.example.org",
            "clientConfig": {"url": server.url(), "caBundle": authority},
            "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": ns.name}},
            "objectSelector": {"matchLabels": {"audited": "true"}},
            "rules": [{"apiGroups": [""], "apiVersions": ["v1"], "resources": ["pods"], "operations": ["DELETE"]}],
            "admissionReviewVersions": ["v1"], "sideEffects": "None", "failurePolicy": "Fail", "timeoutSeconds": 1,
        }]})));
        let probe = ns.create(pod("probe").label("audited", "true"));
        wait_until("the webhook is in force", || {
            ns.plane.api.delete(&ns.plane.api.path_of(&probe), &json!({"dryRun": ["All"]})).status == 400
        });
        Self { configuration, _server: server }
    }

    fn review(request: &Request) -> Reply {
        let asked = serde_json::from_slice::<Value>(&request.body).unwrap()["request"].take();
        if asked["name"] == "held" {
            return Reply::never();
        }
        let response = json!({"uid": asked["uid"], "allowed": false, "status": {"message": "under audit"}});
        let review = json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "response": response});
        Reply::text(200, "application/json", &review.to_string())
    }
}

impl Drop for Webhook {
    fn drop(&mut self) {
        ControlPlane::shared().delete(&self.configuration);
    }
}

#[test]
fn a_delete_that_a_webhook_refuses_or_holds_fails_in_the_webhooks_words() {
    let (ns, proxy) = (due_pods(["free"]), proxy(Request::forward));
    ns.seed(["refused", "held"].map(|name| pod(name).label("audited", "true").succeeded(ago("3d"))));
    let _webhook = Webhook::install(&ns);

    let report = run(&ns, &proxy).exits(1).report().within(&ns);

    assert_eq!(report.results(), map([("Pod/free", "deleted"), ("Pod/held", "failed"), ("Pod/refused", "failed")]));
    assert_explains(&report, "Pod/refused", "audit.example.org");
    assert_explains(&report, "Pod/held", "failed calling webhook");
    assert_eq!(proxy.counts(Verb::Delete)["pods/held"], 5);
    assert_eq!(ns.contents(), set(["Pod/held", "Pod/refused", "Pod/probe", "Pod/busy"]));
}
