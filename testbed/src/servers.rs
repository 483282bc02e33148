//! Starts etcd and kube-apiserver.

use std::process::Command;

use reqwest::Method;

use super::access::{random_token, token_file};
use super::tls::key_pair;
use super::tool::{go_arch, go_tuning};
use super::{ADMIN, Api, Certificates, Port, Process, Scratch, Tool, http_client};

/// The server makes these objects shortly after it calls itself ready.
const READY: [&str; 6] = [
    "/readyz",
    "/api/v1/namespaces/default",
    "/api/v1/namespaces/kube-system",
    "/api/v1/namespaces/kube-public",
    "/api/v1/namespaces/kube-node-lease",
    "/api/v1/namespaces/default/services/kubernetes",
];

#[derive(PartialEq)]
pub(super) struct Flags {
    pub etcd: Vec<String>,
    pub api_server: Vec<String>,
}

/// Dropping it stops them, and then removes their files.
pub(super) struct Servers {
    pub processes: Vec<Process>,
    pub certificates: Certificates,
    pub token_prefix: String,
    pub api_port: Port,
    etcd_port: Port,
    peer_port: Port,
    scratch: Scratch,
}

impl Servers {
    pub fn start(flags: &Flags) -> Self {
        let mut servers = Self {
            processes: Vec::new(),
            certificates: Certificates::generate(),
            token_prefix: random_token(),
            api_port: Port::reserve(),
            etcd_port: Port::reserve(),
            peer_port: Port::reserve(),
            scratch: Scratch::new(),
        };
        servers.start_etcd(flags);
        servers.start_api_server(flags);
        servers
    }

    pub fn url(&self) -> String {
        format!("https://127.0.0.1:{}", self.api_port)
    }

    pub fn etcd_url(&self) -> String {
        format!("http://127.0.0.1:{}", self.etcd_port)
    }

    /// A new client for the administrator.
    pub fn api(&self) -> Api {
        Api::new(self.certificates.client(), self.url(), format!("{}-{ADMIN}", self.token_prefix))
    }

    fn start_etcd(&mut self, flags: &Flags) {
        let url = self.etcd_url();
        let peer = format!("http://127.0.0.1:{}", self.peer_port);
        let mut command = command_in(&self.scratch, &Tool::etcd());
        if go_arch() != "amd64" {
            command.env("ETCD_UNSUPPORTED_ARCH", go_arch());
        }
        command
            .args(["--data-dir=etcd", "--quota-backend-bytes=8000000000"])
            .args(["--heartbeat-interval=100", "--election-timeout=500"])
            .arg(format!("--listen-client-urls={url}"))
            .arg(format!("--advertise-client-urls={url}"))
            .arg(format!("--listen-peer-urls={peer}"))
            .arg(format!("--initial-advertise-peer-urls={peer}"))
            .arg(format!("--initial-cluster=default={peer}"))
            .args(&flags.etcd);
        let mut etcd = Process::server(&mut command, &self.scratch.join("etcd.log"));
        let client = http_client();
        etcd.wait_until_ready("etcd", || {
            let reply = client.get(format!("{url}/health")).send();
            reply.is_ok_and(|reply| reply.status().is_success())
        });
        self.processes.push(etcd);
    }

    fn start_api_server(&mut self, flags: &Flags) {
        let files = &self.scratch;
        let signer = key_pair();
        files.write("server.crt", &self.certificates.certificate);
        files.write("server.key", &self.certificates.key);
        files.write("signer.key", signer.serialize_pem());
        files.write("signer.pub", signer.public_key_pem());
        files.write("tokens.csv", token_file(&self.token_prefix));
        let mut command = command_in(files, &Tool::api_server());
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
        command.args(&flags.api_server);
        let mut server = Process::server(&mut command, &files.join("kube-apiserver.log"));
        let api = self.api();
        server.wait_until_ready("kube-apiserver", || {
            READY.iter().all(|path| {
                let reply = api.request(Method::GET, path).send();
                reply.is_ok_and(|reply| reply.status().is_success())
            })
        });
        self.processes.push(server);
    }
}

pub(super) fn command_in(folder: &Scratch, tool: &Tool) -> Command {
    let mut command = Command::new(tool.path());
    command.env_clear().current_dir(folder.path());
    command.env("HOME", folder.path()).envs(go_tuning());
    command
}
