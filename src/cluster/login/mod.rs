//! Finds the cluster and the credentials as kubectl does.
//!
//! `target` says where the server is and who the user is. `obtain` gets that user's token or
//! certificate, and `client` makes a client that presents it. `session` repeats this when it expires.
//!
//! kube is handed finished credentials only. Left to itself it runs a plugin several times, cannot
//! stop one, quotes its output in errors, and drops a rotated refresh token.

mod client;
mod credential;
mod kubeconfig;
mod obtain;
mod oidc;
mod plugin;
mod program;
mod proxy;
mod session;
mod target;
mod transport;

use std::fmt::Display;
use std::path::PathBuf;
use std::time::Duration;

pub(super) use session::{LoggedIn, Session};

pub struct Login {
    pub kubeconfig: Option<PathBuf>,
    pub context: Option<String>,
    pub as_user: Option<String>,
    pub as_groups: Vec<String>,
    pub timeout: Duration,
}

#[derive(Debug, thiserror::Error)]
pub enum LoginError {
    #[error("cannot read the kubeconfig {path}: {cause}; fix it, or name another with --kubeconfig")]
    Unreadable { path: String, cause: String },
    #[error("the kubeconfig {path} has no {wanted}; choose one with --context (it has: {known})")]
    NoContext { path: String, wanted: String, known: String },
    #[error("found no kubeconfig, and this is not a pod; name one with --kubeconfig, or plan on a dump with --from")]
    NoCluster,
    #[error("cannot log in with {with}: {cause}")]
    Credentials { with: String, cause: String },
}

impl LoginError {
    fn credentials(context: Option<&str>, cause: String) -> Self {
        let with = context.map_or("the pod's ServiceAccount".into(), |context| format!("the context {context:?}"));
        Self::Credentials { with, cause }
    }
}

/// Why there is no credential to present.
enum NoCredential {
    /// A signal or the deadline came first.
    Stopped,
    /// The cause and the remedy. It never quotes a token, a key or a program's standard output.
    Failed(String),
}

fn failed(cause: impl Display, remedy: impl Display) -> NoCredential {
    NoCredential::Failed(format!("{cause}; {remedy}"))
}

/// The remedy when nothing more exact is known.
const TRY_KUBECTL: &str = "check that kubectl can log in";
