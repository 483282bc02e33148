//! Which server to talk to, and as whom: from a kubeconfig's context, or from the pod.

use std::env;
use std::path::PathBuf;

use http::Uri;
use kube::Config;
use kube::config::{AuthInfo, Cluster, ExecAuthCluster};
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;

use super::kubeconfig::{self, Kubeconfigs, UserEntry};
use super::{Login, LoginError, proxy};
use crate::cluster::causes;

/// Making one only reads files: it runs no program and sends nothing.
#[derive(Clone)]
pub struct Target {
    pub config: Config,
    /// `None` inside a pod.
    pub context: Option<String>,
    /// `None` inside a pod, and for a context with no user.
    pub user_entry: Option<UserEntry>,
    files: Vec<PathBuf>,
}

impl Target {
    /// The pod's own identity is used only when no kubeconfig is named or found, never because one is broken.
    pub fn find(login: &Login) -> Result<Self, LoginError> {
        let files = kubeconfig::find(login.kubeconfig.as_deref())?;
        if !files.is_empty() {
            return Self::in_files(files, login.context.as_deref());
        }
        if login.context.is_some() || env::var_os("KUBERNETES_SERVICE_HOST").is_none() {
            return Err(LoginError::NoCluster);
        }
        let config = Config::incluster().map_err(|error| {
            LoginError::credentials(None, format!("{}; check that its token is mounted", causes(&error)))
        })?;
        Ok(Self { config, context: None, user_entry: None, files })
    }

    /// The same context as the files have it now, since another program may have put new credentials there.
    /// `None` if they no longer lead to the same server, or cannot be read twice, as a pipe cannot.
    pub fn read_again(&self) -> Option<Self> {
        let context = self.context.as_deref().filter(|_| self.files.iter().all(|file| file.is_file()))?;
        let again = Self::in_files(self.files.clone(), Some(context)).ok()?;
        (again.config.cluster_url == self.config.cluster_url).then_some(again)
    }

    fn in_files(files: Vec<PathBuf>, context: Option<&str>) -> Result<Self, LoginError> {
        let kubeconfigs = Kubeconfigs::read(&files)?;
        let (name, context) = kubeconfigs.context(context)?;
        let cluster = kubeconfigs.cluster(&context.cluster).ok_or_else(|| {
            kubeconfigs.unreadable(format!("it has no cluster {:?} for the context {name:?}", context.cluster))
        })?;
        let (user_entry, user) = context.user.and_then(|user| kubeconfigs.user(&user)).unzip();
        let mut config = config_for(cluster, user.unwrap_or_default()).map_err(|why| kubeconfigs.unreadable(why))?;
        if let Some(namespace) = context.namespace.filter(|namespace| !namespace.is_empty()) {
            config.default_namespace = namespace;
        }
        Ok(Self { config, context: Some(name), user_entry, files })
    }
}

/// kube's own conversion also reads the proxy variables, and fails on values that kubectl accepts.
fn config_for(cluster: Cluster, mut user: AuthInfo) -> Result<Config, String> {
    let loaded = ExecAuthCluster::try_from(&cluster).map_err(|error| causes(&error))?;
    let mut config = Config::new(server_url(&cluster)?);
    config.root_cert = loaded.certificate_authority_data.as_deref().map(authorities).transpose()?;
    config.accept_invalid_certs = cluster.insecure_skip_tls_verify.unwrap_or(false);
    config.disable_compression = cluster.disable_compression.unwrap_or(false);
    config.tls_server_name = cluster.tls_server_name;
    config.proxy_url = match &cluster.proxy_url {
        Some(proxy) => Some(proxy::parse(proxy).ok_or("its proxy-url is not a URL")?),
        None => proxy::from_environment(&config.cluster_url)?,
    };
    if let Some(plugin) = user.exec.as_mut().filter(|plugin| plugin.provide_cluster_info) {
        plugin.cluster = Some(loaded);
    }
    config.auth_info = user;
    Ok(config)
}

fn server_url(cluster: &Cluster) -> Result<Uri, String> {
    let server = cluster.server.as_deref().ok_or("the context's cluster has no server")?;
    let url: Uri = server.parse().map_err(|error| format!("the server's address is not a URL: {error}"))?;
    if url.scheme().is_none() {
        return Err("the server's address must begin with https:// or http://".into());
    }
    Ok(url)
}

fn authorities(pem: &[u8]) -> Result<Vec<Vec<u8>>, String> {
    let certificates = CertificateDer::pem_slice_iter(pem).map(|certificate| certificate.map(|der| der.to_vec()));
    certificates.collect::<Result<_, _>>().map_err(|_| "its certificate authority is not valid PEM".into())
}
