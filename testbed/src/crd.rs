//! Custom resource definitions that accept any object.

use serde_json::{Value, json};

use super::{ControlPlane, wait_until};

/// The custom kinds that the shared plane serves, as `(apiVersion, kind)`.
pub const SHARED_CRDS: [(&str, &str); 4] = [
    ("kubeflow.org/v1", "TFJob"),
    ("sparkoperator.k8s.io/v1beta2", "SparkApplication"),
    ("argoproj.io/v1alpha1", "Workflow"),
    ("example.org/v1", "Backup"),
];

/// A namespaced kind with a `status` subresource. Its plural is its name and an `s`.
pub fn crd((api_version, kind): (&str, &str)) -> Value {
    let (group, version) = api_version.split_once('/').expect("GROUP/VERSION");
    let plural = format!("{}s", kind.to_lowercase());
    let schema = json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true});
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {
            "name": format!("{plural}.{group}"),
            // Groups under k8s.io are refused without it.
            "annotations": {"api-approved.kubernetes.io": "unapproved, for tests"},
        },
        "spec": {
            "group": group,
            "scope": "Namespaced",
            "names": {"kind": kind, "plural": plural},
            "versions": [{
                "name": version,
                "served": true,
                "storage": true,
                "schema": {"openAPIV3Schema": schema},
                "subresources": {"status": {}},
            }],
        },
    })
}

impl ControlPlane {
    /// Returns once they are served. `Options::crds` is quicker where deletes must cascade.
    pub fn install_crds(&self, definitions: &[Value]) {
        for definition in definitions {
            self.create(definition.clone());
        }
        for definition in definitions {
            let spec = &definition["spec"];
            let kind = spec["names"]["kind"].as_str();
            let group = spec["group"].as_str();
            let kind = format!("{}.{}", kind.unwrap(), group.unwrap());
            wait_until(&format!("{kind} is served"), || {
                let resource = self.api.find_resource(&kind);
                resource.is_some_and(|it| self.api.get(&it.path(None)).status == 200)
            });
        }
    }
}
