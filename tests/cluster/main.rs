//! Tests that run the real binary against a real control plane.

mod archive;
mod cleanup;
mod connection;
mod control_plane;
mod deletion_log;
mod dump;
mod every_kind;
mod faults;
mod freed;
mod helm_story;
mod idle;
mod kubeflow_story;
mod lean;
mod limits;
mod mixed_cluster;
mod namespaces;
mod notice;
mod pacing;
mod pages;
mod pause;
mod propagation;
mod question;
mod ray_story;
mod rbac;
mod reading;
mod referrers;
mod reporting;
mod restore;
mod reviewed_plan;
mod screen;
mod selectors;
mod spark_story;
mod survey;
mod threshold_story;
mod tool_finder;
mod unreadable;
mod upgrade;
mod why;

/// The binary under test, with these arguments and an empty environment.
fn kube_gc(arguments: &str) -> testbed::Invocation {
    testbed::Invocation::new(env!("CARGO_BIN_EXE_kube-gc")).words(arguments)
}
