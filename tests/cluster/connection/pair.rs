//! Gives kubectl and kube-gc the same kubeconfig and the same small job.

use std::path::{Path, PathBuf};

use serde_json::Value;
use testbed::*;

use crate::kube_gc;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Program {
    Kubectl,
    KubeGc,
}

pub const BOTH: [Program; 2] = [Program::Kubectl, Program::KubeGc];

impl Program {
    /// Lists the pods, which takes several requests.
    pub fn reads(self, ns: &TestNamespace, kubeconfig: impl AsRef<Path>) -> Invocation {
        let program = match self {
            Self::Kubectl => ns.plane.kubectl().words("get pods"),
            Self::KubeGc => kube_gc("plan -v -p builtin:terminated-pods"),
        };
        program.inside(ns).kubeconfig(kubeconfig)
    }

    /// The exit code for a login that fails.
    pub fn cannot_log_in(self) -> i32 {
        match self {
            Self::Kubectl => 1,
            Self::KubeGc => 3,
        }
    }
}

/// A kubeconfig for this plane, with this as its one user's settings.
pub fn document_with_user(plane: &ControlPlane, user: Value) -> Value {
    let mut document = super::admin_document(plane);
    document["users"][0]["user"] = user;
    document
}

pub fn kubeconfig_with_user(plane: &ControlPlane, user: Value) -> PathBuf {
    plane.write_kubeconfig(&document_with_user(plane, user))
}

/// For a namespace made by `one_old_pod`.
#[track_caller]
pub fn assert_sees_the_pod(invocation: Invocation) -> Outcome {
    let outcome = invocation.succeeds();
    assert!(outcome.stdout.contains("old"), "{outcome:?}");
    outcome
}

#[track_caller]
pub fn assert_hides(outcome: &Outcome, secret: &str) {
    assert!(!outcome.stdout.contains(secret) && !outcome.stderr.contains(secret), "{outcome:?}");
}
