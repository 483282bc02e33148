//! Tests of what gets kube-gc onto a cluster or a workstation. They need Linux, buildah, prometheus,
//! promtool, prometheus-pushgateway, and root or sudo.

mod rig;

mod chart;
mod chart_values;
mod dashboard;
mod getting_started;
mod hook;
mod image;
mod install;
mod kustomize;
mod monitoring;
mod rbac;

/// The ordinary test binary, with these arguments and an empty environment.
fn kube_gc(arguments: &str) -> testbed::Invocation {
    testbed::Invocation::new(env!("CARGO_BIN_EXE_kube-gc")).words(arguments)
}
