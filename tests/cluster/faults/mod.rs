//! Under each fault nothing wrong is deleted, the rest is done, and the report tells the truth.

pub mod gate;
pub mod late_changes;
pub mod races;

mod bad_deletes;
mod bad_lists;
mod credentials;
mod cycles;
mod holds;
mod overlapping_runs;
mod owners;
mod progress;
mod requests;
mod slow_connections;
mod time;
mod users;
mod watches;
mod webhook;

use std::path::PathBuf;

use serde_json::Value;
use testbed::proxy::{Proxy, Reply, Request};
use testbed::*;

use crate::kube_gc;

/// The shared plane, through a proxy with this script.
pub fn proxy(script: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> Proxy {
    Proxy::start(ControlPlane::shared(), script)
}

/// With this as its one user's settings.
pub fn kubeconfig_through(proxy: &Proxy, plane: &ControlPlane, user: Value) -> PathBuf {
    let mut document = plane.kubeconfig_document(&proxy.url(), &plane.user(ADMIN));
    document["users"][0]["user"] = user;
    plane.write_kubeconfig(&document)
}

/// Pods that the default policies take, longest overdue first, beside `Pod/busy`, which must stay.
pub fn due_pods(names: impl IntoIterator<Item: AsRef<str>>) -> TestNamespace<'static> {
    let ns = ControlPlane::shared().namespace("faults");
    let due = names
        .into_iter()
        .zip(0..)
        .map(|(name, minutes)| pod(name.as_ref()).succeeded(ago("3d") + jiff::SignedDuration::from_mins(minutes)));
    ns.seed(due.chain([pod("busy").running()]));
    ns
}

/// `p000`, `p001` and so on.
pub fn numbered(range: std::ops::Range<usize>) -> Vec<String> {
    range.map(|n| format!("p{n:03}")).collect()
}

/// `Pod/p000`, `Pod/p001` and so on.
pub fn pod_ids(range: std::ops::Range<usize>) -> Vec<String> {
    numbered(range).iter().map(|name| format!("Pod/{name}")).collect()
}

/// A run with the default policies.
pub fn run(ns: &TestNamespace, proxy: &Proxy) -> Invocation {
    kube_gc("run --yes -p builtin:default -o json").inside(ns).kubeconfig(proxy.kubeconfig())
}

/// A run with these collect rules alone.
fn run_rules(ns: &TestNamespace, proxy: &Proxy, rules: &[&str]) -> Invocation {
    let spec = format!("collect: [{}]", rules.join(", "));
    kube_gc("run --yes -o json").spec(&spec).inside(ns).kubeconfig(proxy.kubeconfig())
}

/// Asserts that the report says this about the object, in its entry or in a warning.
#[track_caller]
fn assert_explains(report: &Report, id: &str, text: &str) {
    let entry = report.object(id);
    let warnings = &report.json["warnings"];
    assert!(format!("{entry} {warnings}").contains(text), "{text:?} is not in {entry:#} or {warnings:#}");
}
