//! The programs that tests need, and where each is published.

use std::path::PathBuf;

use super::{Finder, Release};

const KUBERNETES: &str = "1.34.3";
const ETCD: &str = "3.4.16";
const HELM: &str = "4.2.0";

/// The version of the servers under test, such as `1.34.3`.
pub fn kubernetes_version() -> String {
    match std::env::var("KUBE_GC_TEST_KUBERNETES") {
        Ok(version) if !version.is_empty() => version.trim_start_matches('v').to_owned(),
        _ => KUBERNETES.to_owned(),
    }
}

#[derive(Clone, Debug)]
pub struct Tool {
    pub program: String,
    /// Its package on conda-forge.
    pub package: String,
    /// `None` takes the newest at the time of the first install.
    pub version: Option<String>,
    pub release: Option<Release>,
}

impl Tool {
    /// Any program of a conda-forge package: `Tool::conda("weed", "seaweedfs").path()`.
    pub fn conda(program: &str, package: &str) -> Self {
        Self { program: program.to_owned(), package: package.to_owned(), version: None, release: None }
    }

    pub fn version(mut self, version: &str) -> Self {
        self.version = Some(version.to_owned());
        self
    }

    pub fn etcd() -> Self {
        let folder = format!("https://github.com/etcd-io/etcd/releases/download/v{ETCD}");
        let name = format!("etcd-v{ETCD}-{}-{}", go_os(), go_arch());
        Self::conda("etcd", "etcd").version(ETCD).released(Release {
            url: format!("{folder}/{name}.tar.gz"),
            checksum_url: format!("{folder}/SHA256SUMS"),
            member: Some(format!("{name}/etcd")),
        })
    }

    pub fn api_server() -> Self {
        Self::kubernetes("kube-apiserver", "kubernetes-server", &kubernetes_version())
    }

    pub fn controller_manager() -> Self {
        let version = kubernetes_version();
        Self::kubernetes("kube-controller-manager", "kubernetes-server", &version)
    }

    pub fn kubectl() -> Self {
        Self::kubernetes("kubectl", "kubernetes-client", KUBERNETES)
    }

    pub fn helm() -> Self {
        let platform = format!("{}-{}", go_os(), go_arch());
        let url = format!("https://get.helm.sh/helm-v{HELM}-{platform}.tar.gz");
        let helm = Self::conda("helm", "kubernetes-helm").version(HELM);
        helm.released(Release {
            checksum_url: format!("{url}.sha256sum"),
            url,
            member: Some(format!("{platform}/helm")),
        })
    }

    /// Finds or installs the program, or panics saying what to install.
    pub fn path(&self) -> PathBuf {
        let found = Finder::from_environment().find(self);
        found.unwrap_or_else(|problem| panic!("{problem}"))
    }

    fn kubernetes(program: &str, package: &str, version: &str) -> Self {
        let os = go_os();
        let arch = go_arch();
        let url = format!("https://dl.k8s.io/release/v{version}/bin/{os}/{arch}/{program}");
        let tool = Self::conda(program, package).version(version);
        tool.released(Release { checksum_url: format!("{url}.sha256"), url, member: None })
    }

    fn released(mut self, release: Release) -> Self {
        self.release = Some(release);
        self
    }
}

fn go_os() -> &'static str {
    match std::env::consts::OS {
        "macos" => "darwin",
        other => other,
    }
}

pub(super) fn go_arch() -> &'static str {
    match std::env::consts::ARCH {
        "x86_64" => "amd64",
        "aarch64" => "arm64",
        other => other,
    }
}

/// Those of Go's settings that are set. The servers, kubectl and Helm get nothing else of the ambient environment.
pub(super) fn go_tuning() -> impl Iterator<Item = (&'static str, String)> {
    ["GOGC", "GOMAXPROCS"].into_iter().filter_map(|name| Some((name, std::env::var(name).ok()?)))
}
