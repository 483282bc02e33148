//! Tests that run the real binary against a real control plane.

#[path = "../testbed/mod.rs"]
mod testbed;

mod control_plane;

/// The binary under test, with these arguments and an empty environment.
#[allow(dead_code)]
fn kube_gc(arguments: &str) -> testbed::Invocation {
    testbed::Invocation::new(env!("CARGO_BIN_EXE_kube-gc")).words(arguments)
}
