//! Tests that run the real binary on what the real spark-submit creates. They install Spark and
//! Java from conda-forge, so they need micromamba, mamba or conda.

mod application;
mod spark_submit;

mod on_demand_claim;
mod sidecar;

use testbed::{Invocation, Report, TestNamespace};

/// Runs kube-gc on the namespace, and lets it delete.
#[track_caller]
fn sweep(ns: &TestNamespace, policies: &[&str]) -> Report {
    let kube_gc = Invocation::new(env!("CARGO_BIN_EXE_kube-gc")).words("run --yes -o json");
    let policies = policies.iter().flat_map(|policy| ["-p", policy]);
    kube_gc.args(policies).inside(ns).succeeds().report().within(ns)
}
