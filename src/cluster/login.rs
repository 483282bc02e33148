//! Finds the cluster and the credentials as kubectl does.

use std::env;
use std::path::PathBuf;
use std::time::Duration;

use http::HeaderValue;
use http::header::USER_AGENT;
use kube::config::{KubeConfigOptions, Kubeconfig};
use kube::{Client, Config};

use super::error::causes;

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
    #[error("cannot log in with {with}: {cause}; check that kubectl can")]
    Credentials { with: String, cause: String },
}

pub(super) struct Session {
    pub client: Client,
    pub context: Option<String>,
    pub server: String,
}

impl Login {
    /// The pod's own identity is used only when no kubeconfig is named or found, never because one is broken.
    pub(super) async fn open(&self) -> Result<Session, LoginError> {
        let (mut config, context) = match self.files()? {
            files if !files.is_empty() => {
                self.config_in(&files).await.map(|(config, context)| (config, Some(context)))?
            }
            _ if self.context.is_some() || env::var_os("KUBERNETES_SERVICE_HOST").is_none() => {
                return Err(LoginError::NoCluster);
            }
            _ => (Config::incluster().map_err(|error| credentials(None, &error))?, None),
        };
        if self.as_user.is_some() {
            config.auth_info.impersonate = self.as_user.clone();
            config.auth_info.impersonate_groups = Some(self.as_groups.clone());
        }
        // kube would retry for minutes, out of sight of the pacing and of the premises.
        config.default_retry = false;
        config.headers.push((USER_AGENT, HeaderValue::from_static(concat!("kube-gc/", env!("CARGO_PKG_VERSION")))));
        let server = config.cluster_url.to_string().trim_end_matches('/').to_owned();
        let client = Client::try_from(config).map_err(|error| credentials(context.as_deref(), &error))?;
        Ok(Session { client, context, server })
    }

    fn files(&self) -> Result<Vec<PathBuf>, LoginError> {
        if let Some(path) = &self.kubeconfig {
            return Ok(vec![path.clone()]);
        }
        let Some(list) = env::var_os("KUBECONFIG").filter(|list| !list.is_empty()) else {
            let default = env::home_dir().map(|home| home.join(".kube").join("config"));
            return Ok(default.into_iter().filter(|path| path.symlink_metadata().is_ok()).collect());
        };
        let files: Vec<_> = env::split_paths(&list).filter(|path| path.exists()).collect();
        if files.is_empty() {
            let path = list.to_string_lossy().into_owned();
            return Err(LoginError::Unreadable { path, cause: "KUBECONFIG names no file that exists".into() });
        }
        Ok(files)
    }

    async fn config_in(&self, files: &[PathBuf]) -> Result<(Config, String), LoginError> {
        let mut merged = Kubeconfig::default();
        for file in files {
            // Only the first line: the parser goes on to quote the file, which holds credentials.
            let first_line = |error| causes(&error).lines().next().unwrap_or_default().to_owned();
            let unreadable =
                |error| LoginError::Unreadable { path: file.display().to_string(), cause: first_line(error) };
            merged = Kubeconfig::read_from(file).and_then(|next| merged.merge(next)).map_err(unreadable)?;
        }
        let path = files.iter().map(|file| file.display().to_string()).collect::<Vec<_>>().join(", ");
        let known: Vec<_> = merged.contexts.iter().map(|context| context.name.clone()).collect();
        let wanted = self.context.clone().or(merged.current_context.clone()).filter(|name| !name.is_empty());
        let Some(context) = wanted.clone().filter(|name| known.contains(name)) else {
            let wanted = wanted.map_or("current context".into(), |name| format!("context {name:?}"));
            return Err(LoginError::NoContext {
                path,
                wanted,
                known: if known.is_empty() { "none".into() } else { known.join(", ") },
            });
        };
        let options = KubeConfigOptions { context: Some(context.clone()), ..KubeConfigOptions::default() };
        let config = Config::from_custom_kubeconfig(merged, &options).await;
        Ok((config.map_err(|error| LoginError::Unreadable { path, cause: causes(&error) })?, context))
    }
}

fn credentials(context: Option<&str>, error: &dyn std::error::Error) -> LoginError {
    let with = context.map_or("the pod's ServiceAccount".into(), |context| format!("the context {context:?}"));
    LoginError::Credentials { with, cause: causes(error) }
}
