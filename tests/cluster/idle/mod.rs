//! What is idle: unused objects, stale previews and whole Helm releases, with the real helm and kubectl.

mod interruptions;
mod previews;
mod releases;
mod unused;

use std::collections::BTreeSet;

use testbed::*;

use crate::kube_gc;

const CHART: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cluster/fixtures/shop");
const KINDS: [&str; 11] = [
    "Deployment",
    "StatefulSet",
    "ReplicaSet",
    "ControllerRevision",
    "Pod",
    "Service",
    "Ingress",
    "ServiceAccount",
    "ConfigMap",
    "Secret",
    "PersistentVolumeClaim",
];

fn plane_with_workloads() -> ControlPlane {
    ControlPlane::borrow(Options::with_controllers(&["deployment", "replicaset", "statefulset"]))
}

/// Installs the chart, or upgrades it.
fn deploy(ns: &TestNamespace, release: &str, flags: &str) {
    ns.plane.helm_deploying(&format!("upgrade --install {release} {CHART} {flags}")).inside(ns).succeeds();
}

/// Lets time pass for Helm's records.
fn age_records(ns: &TestNamespace, by: &str) {
    let stored = ["Secret", "ConfigMap"].into_iter().flat_map(|kind| ns.plane.list(kind, Some(&ns.name)));
    ns.plane.age(&Vec::from_iter(stored.filter(|it| it["metadata"]["labels"]["owner"] == "helm")), by);
}

fn idle_releases(further: &str) -> String {
    format!(
        "collect: [{{name: idle, match: {{kinds: [Release.helm.sh], names: ['pr-*']}}, ttlAfter: {{ttl: 3d, latestOf: [lastDeploy]}}, {further}}}]"
    )
}

fn run(ns: &TestNamespace, spec: &str) -> Invocation {
    kube_gc("run --yes -o json").spec(spec).inside(ns)
}

/// What is in the namespace with this in its name.
fn named(ns: &TestNamespace, release: &str) -> BTreeSet<String> {
    set(ns.contents_of(&KINDS).into_iter().filter(|id| id.contains(release)))
}

/// What no uninstall removes: a hook, and a claim with `helm.sh/resource-policy`.
fn leftovers(release: &str) -> BTreeSet<String> {
    set([format!("ConfigMap/{release}-hook"), format!("PersistentVolumeClaim/{release}-data")])
}
