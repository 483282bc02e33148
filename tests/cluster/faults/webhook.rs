//! A real admission webhook, on loopback.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use testbed::proxy::{Proxy, Reply, Request};
use testbed::*;

use super::proxy;

/// A webhook on deleting the audited pods of one namespace. It never answers for `held…`, and refuses the rest.
pub struct Webhook {
    configuration: Value,
    _server: Proxy,
}

impl Webhook {
    pub fn install(ns: &TestNamespace, timeout_seconds: u32) -> Self {
        let server = proxy(Self::review);
        let authority = BASE64_STANDARD.encode(&ns.plane.certificates.authority);
        let configuration = object("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", &ns.name);
        let configuration = ns.plane.create(configuration.with(json!({"webhooks": [{
            "name": "audit.example.org",
            "clientConfig": {"url": server.url(), "caBundle": authority},
            "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": ns.name}},
            "objectSelector": {"matchLabels": {"audited": "true"}},
            "rules": [{"apiGroups": [""], "apiVersions": ["v1"], "resources": ["pods"], "operations": ["DELETE"]}],
            "admissionReviewVersions": ["v1"], "sideEffects": "None", "failurePolicy": "Fail", "timeoutSeconds": timeout_seconds,
        }]})));
        let probe = ns.create(pod("probe").label("audited", "true"));
        wait_until("the webhook is in force", || {
            ns.plane.api.delete(&ns.plane.api.path_of(&probe), &json!({"dryRun": ["All"]})).status == 400
        });
        Self { configuration, _server: server }
    }

    fn review(request: &Request) -> Reply {
        let asked = serde_json::from_slice::<Value>(&request.body).unwrap()["request"].take();
        if asked["name"].as_str().unwrap().starts_with("held") {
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
