//! Starts etcd, kube-apiserver and kube-controller-manager.

use std::process::Command;
use std::sync::OnceLock;

use reqwest::Method;
use serde_json::Value;

use super::access::{random_token, token_file};
use super::tls::key_pair;
use super::tool::{go_arch, go_tuning};
use super::{ADMIN, Api, Certificates, Port, Process, SHARED_CRDS, Scratch, Tool, crd};
use super::{Manifest, config_map, http_client};

pub struct Options {
    /// With none, kube-controller-manager is not started.
    pub controllers: Vec<&'static str>,
    /// Installed before the garbage collector starts, which takes 30 s to notice later ones.
    pub crds: Vec<Value>,
    /// Whether pods need a ServiceAccount and get its token mounted, as in a real cluster.
    pub service_account_admission: bool,
    pub etcd_flags: Vec<String>,
    pub api_server_flags: Vec<String>,
    pub controller_manager_flags: Vec<String>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            controllers: vec!["garbagecollector", "namespace"],
            crds: Vec::new(),
            service_account_admission: false,
            etcd_flags: vec!["--unsafe-no-fsync".to_owned()],
            api_server_flags: Vec::new(),
            controller_manager_flags: Vec::new(),
        }
    }
}

impl Options {
    /// The cheapest plane: nothing cascades, and a deleted Namespace stays terminating.
    pub fn without_controllers() -> Self {
        Self { controllers: Vec::new(), ..Self::default() }
    }

    /// These as well as the garbage collector and the namespace controller.
    pub fn with_controllers(more: &[&'static str]) -> Self {
        let mut options = Self::default();
        options.controllers.extend(more);
        options
    }
}

/// Dropping it stops the servers, and then removes their files.
pub struct ControlPlane {
    servers: Vec<Process>,
    /// The administrator's client.
    pub api: Api,
    pub certificates: Certificates,
    /// Holds the servers' logs, and any file that should last as long as the plane.
    pub scratch: Scratch,
    pub(super) token_prefix: String,
    etcd_port: Port,
    peer_port: Port,
    api_port: Port,
}

impl ControlPlane {
    /// The plane that most tests of a process share. Each stays in a `namespace()` of its own,
    /// passes `-n`, and breaks nothing cluster-wide. It serves the kinds in `SHARED_CRDS`.
    pub fn shared() -> &'static Self {
        static SHARED: OnceLock<ControlPlane> = OnceLock::new();
        SHARED.get_or_init(|| Self::start(Options { crds: SHARED_CRDS.map(crd).into(), ..Options::default() }))
    }

    /// A private plane. It costs several seconds of two cores.
    pub fn start(options: Options) -> Self {
        let certificates = Certificates::generate();
        let api_port = Port::reserve();
        let token_prefix = random_token();
        let mut plane = Self {
            servers: Vec::new(),
            api: Api::new(
                certificates.client(),
                format!("https://127.0.0.1:{api_port}"),
                format!("{token_prefix}-{ADMIN}"),
            ),
            certificates,
            scratch: Scratch::new(),
            token_prefix,
            etcd_port: Port::reserve(),
            peer_port: Port::reserve(),
            api_port,
        };
        plane.start_etcd(&options);
        plane.start_api_server(&options);
        plane.install_crds(&options.crds);
        if !options.controllers.is_empty() {
            plane.start_controller_manager(&options);
        }
        plane
    }

    /// `https://127.0.0.1:PORT`.
    pub fn url(&self) -> String {
        format!("https://127.0.0.1:{}", self.api_port)
    }

    pub fn port(&self) -> u16 {
        self.api_port.number()
    }

    pub fn etcd_url(&self) -> String {
        format!("http://127.0.0.1:{}", self.etcd_port)
    }

    /// Those of etcd, kube-apiserver and, if it runs, kube-controller-manager.
    pub fn process_ids(&self) -> Vec<u32> {
        self.servers.iter().map(Process::id).collect()
    }

    fn start_etcd(&mut self, options: &Options) {
        let url = self.etcd_url();
        let peer = format!("http://127.0.0.1:{}", self.peer_port);
        let mut command = self.command(&Tool::etcd());
        if go_arch() != "amd64" {
            command.env("ETCD_UNSUPPORTED_ARCH", go_arch());
        }
        command
            .args(["--data-dir=etcd", "--quota-backend-bytes=8000000000"])
            .args(["--heartbeat-interval=20", "--election-timeout=100"])
            .arg(format!("--listen-client-urls={url}"))
            .arg(format!("--advertise-client-urls={url}"))
            .arg(format!("--listen-peer-urls={peer}"))
            .arg(format!("--initial-advertise-peer-urls={peer}"))
            .arg(format!("--initial-cluster=default={peer}"))
            .args(&options.etcd_flags);
        let mut etcd = Process::server(&mut command, &self.scratch.join("etcd.log"));
        let client = http_client();
        etcd.wait_until_ready("etcd", || {
            let reply = client.get(format!("{url}/health")).send();
            reply.is_ok_and(|reply| reply.status().is_success())
        });
        self.servers.push(etcd);
    }

    fn start_api_server(&mut self, options: &Options) {
        let files = &self.scratch;
        let signer = key_pair();
        files.write("ca.crt", &self.certificates.authority);
        files.write("server.crt", &self.certificates.certificate);
        files.write("server.key", &self.certificates.key);
        files.write("signer.key", signer.serialize_pem());
        files.write("signer.pub", signer.public_key_pem());
        files.write("tokens.csv", token_file(&self.token_prefix));
        let mut command = self.command(&Tool::api_server());
        command
            .arg(format!("--etcd-servers={}", self.etcd_url()))
            .arg(format!("--secure-port={}", self.api_port))
            .args([
                "--bind-address=127.0.0.1",
                "--advertise-address=127.0.0.1",
                "--endpoint-reconciler-type=none",
                "--tls-cert-file=server.crt",
                "--tls-private-key-file=server.key",
                "--token-auth-file=tokens.csv",
                "--authorization-mode=RBAC",
                "--service-account-issuer=https://kubernetes.default.svc",
                "--service-account-key-file=signer.pub",
                "--service-account-signing-key-file=signer.key",
                "--service-cluster-ip-range=10.96.0.0/16",
            ]);
        if !options.service_account_admission {
            command.arg("--disable-admission-plugins=ServiceAccount");
        }
        command.args(&options.api_server_flags);
        let mut server = Process::server(&mut command, &files.join("kube-apiserver.log"));
        // The system namespaces are made shortly after the server calls itself ready.
        let paths = ["/readyz", "/api/v1/namespaces/default"];
        server.wait_until_ready("kube-apiserver", || {
            paths.iter().all(|path| {
                let reply = self.api.request(Method::GET, path).send();
                reply.is_ok_and(|reply| reply.status().is_success())
            })
        });
        self.servers.push(server);
    }

    fn start_controller_manager(&mut self, options: &Options) {
        let mut command = self.command(&Tool::controller_manager());
        command
            .arg(format!("--kubeconfig={}", self.kubeconfig().display()))
            .arg(format!("--controllers={}", options.controllers.join(",")))
            .args(["--leader-elect=false", "--secure-port=0"])
            .arg("--root-ca-file=ca.crt")
            .args(&options.controller_manager_flags);
        let log = self.scratch.join("kube-controller-manager.log");
        let mut server = Process::server(&mut command, &log);
        if options.controllers.contains(&"garbagecollector") {
            // It is at work once it has removed an object whose owner never existed.
            let canary = config_map("canary").owned_by(&config_map("absent"));
            let canary = self.create(canary.in_namespace("default"));
            server.wait_until_ready("kube-controller-manager", || !self.exists(&canary));
        }
        self.servers.push(server);
    }

    fn command(&self, tool: &Tool) -> Command {
        let mut command = Command::new(tool.path());
        command.env_clear().current_dir(self.scratch.path());
        command.env("HOME", self.scratch.path()).envs(go_tuning());
        command
    }
}
