//! What the examples share.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

/// Cargo builds a package's binary for its tests, but not for its examples.
pub fn build_kube_gc() -> PathBuf {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(env!("CARGO_MANIFEST_DIR"));
    // Naming the example too keeps the dependencies' features as they were just compiled.
    cargo.args(["build", "--bin", "kube-gc", "--example", env!("CARGO_CRATE_NAME")]);
    cargo.args((!cfg!(debug_assertions)).then_some("--release"));
    cargo.arg("--message-format=json-render-diagnostics");
    // `cargo run` sets these, and a build script that sees them change compiles everything again.
    for (name, _) in std::env::vars_os() {
        let prefixes = ["CARGO_PKG_", "CARGO_MANIFEST_", "OUT_DIR"];
        if prefixes.iter().any(|it| name.to_string_lossy().starts_with(it)) {
            cargo.env_remove(name);
        }
    }
    let output = cargo.stderr(Stdio::inherit()).output().expect("cannot run cargo");
    assert!(output.status.success(), "cannot build kube-gc");
    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
    messages
        .flatten()
        .filter(|message| message["target"]["name"] == "kube-gc")
        .find_map(|message| message["executable"].as_str().map(PathBuf::from))
        .expect("cargo does not say where it put kube-gc")
}

/// Gives a running pod a node's worth of GPUs, and the processors and memory to go with them. Other objects pass through.
pub fn with_gpus_while_it_runs(mut object: Value, gpus: u32) -> Value {
    if object["status"]["phase"] == "Running" {
        let requests = json!({"cpu": gpus * 4, "memory": format!("{}Gi", gpus * 32), "nvidia.com/gpu": gpus});
        object["spec"]["containers"][0]["resources"] = json!({"requests": requests, "limits": requests});
        object["spec"]["nodeName"] = object["spec"]["nodeName"].as_str().unwrap_or("gpu-node").into();
        // No real kubelet would confirm that it has stopped.
        object["spec"]["terminationGracePeriodSeconds"] = 0.into();
    }
    object
}
