//! A credential plugin that is a shell script, and notes each of its runs.

use std::fs;

use rustix::process::{Pid, test_kill_process};
use serde_json::{Value, json};
use testbed::*;

const API_VERSION: &str = "client.authentication.k8s.io/v1";

pub struct Plugin(Scratch);

impl Plugin {
    /// The script runs in a folder of its own. `$RUN` counts its runs from 1.
    pub fn running(script: &str) -> Self {
        let folder = Scratch::new();
        let head = r#"
            cd "${0%/*}"
            echo $$ > pid
            printf '%s\n' "$KUBERNETES_EXEC_INFO" | grep . >> runs
            RUN=$(grep -c . runs)
        "#;
        folder.write("plugin.sh", format!("{head}\n{script}\n"));
        Self(folder)
    }

    pub fn answering(status: Value) -> Self {
        Self::running(&answer(status))
    }

    /// The settings of a kubeconfig's user.
    pub fn user(&self) -> Value {
        json!({"exec": {
            "apiVersion": API_VERSION,
            "command": "/bin/sh",
            "args": [self.0.join("plugin.sh")],
            "env": [{"name": "PATH", "value": "/usr/bin:/bin"}],
            "interactiveMode": "IfAvailable",
        }})
    }

    /// The `spec` that each run was given.
    pub fn runs(&self) -> Vec<Value> {
        let runs = fs::read_to_string(self.0.join("runs")).unwrap_or_default();
        let whole_lines = runs.split_inclusive('\n').filter(|line| line.ends_with('\n'));
        whole_lines.map(|line| serde_json::from_str::<Value>(line).unwrap()["spec"].take()).collect()
    }

    pub fn is_running(&self) -> bool {
        let pid = fs::read_to_string(self.0.join("pid")).unwrap().trim().parse().unwrap();
        test_kill_process(Pid::from_raw(pid).unwrap()).is_ok()
    }
}

/// A shell command that prints an `ExecCredential` with this status.
pub fn answer(status: Value) -> String {
    format!("printf '%s' '{}'", json!({"apiVersion": API_VERSION, "kind": "ExecCredential", "status": status}))
}

/// A shell command that never ends by itself.
pub const HANG: &str = "exec sleep 1000";
