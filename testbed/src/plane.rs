//! A control plane: etcd, kube-apiserver and, if asked for, kube-controller-manager.

use std::sync::{Arc, OnceLock};

use serde_json::Value;

use super::loan::Loan;
use super::servers::{Flags, Servers, command_in};
use super::{Api, Certificates, Manifest, Process, SHARED_CRDS, Scratch, Tool, config_map, crd};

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

    pub(super) fn flags(&self) -> Flags {
        let mut api_server = self.api_server_flags.clone();
        if !self.service_account_admission {
            api_server.push("--disable-admission-plugins=ServiceAccount".to_owned());
        }
        Flags { etcd: self.etcd_flags.clone(), api_server }
    }
}

/// Dropping it stops the servers or gives them back, and then removes its files.
pub struct ControlPlane {
    // First, so that it writes nothing more by the time the loan ends.
    controller_manager: Option<Process>,
    loan: Option<Loan>,
    pub(super) servers: Arc<Servers>,
    /// The administrator's client.
    pub api: Api,
    pub certificates: Certificates,
    /// Holds `ca.crt`, and any file that should last as long as the plane.
    pub scratch: Scratch,
}

impl ControlPlane {
    /// The plane that most tests of a process share. Each stays in a `namespace()` of its own,
    /// passes `-n`, and breaks nothing cluster-wide. It serves the kinds in `SHARED_CRDS`.
    pub fn shared() -> &'static Self {
        static SHARED: OnceLock<ControlPlane> = OnceLock::new();
        SHARED.get_or_init(|| Self::start(Options { crds: SHARED_CRDS.map(crd).into(), ..Options::default() }))
    }

    /// A plane that one test has to itself, with nothing in it that another left. It may have to wait for its turn, so
    /// a test takes one at most, and keeps none in a `static`.
    pub fn borrow(options: Options) -> Self {
        let (loan, servers) = Loan::take(&options, || Self::with_crds(&options).servers);
        let mut plane = Self::on(servers);
        plane.loan = Some(loan);
        plane.start_controller_manager(&options);
        plane
    }

    /// A plane whose servers are new, which costs seconds of a core: for a benchmark, or for flags and CRDs that no other
    /// test could use.
    pub fn start(options: Options) -> Self {
        let mut plane = Self::with_crds(&options);
        plane.start_controller_manager(&options);
        plane
    }

    /// `https://127.0.0.1:PORT`.
    pub fn url(&self) -> String {
        self.servers.url()
    }

    pub fn port(&self) -> u16 {
        self.servers.api_port.number()
    }

    /// Those of etcd, kube-apiserver and, if it runs, kube-controller-manager.
    pub fn process_ids(&self) -> Vec<u32> {
        self.servers.processes.iter().chain(&self.controller_manager).map(Process::id).collect()
    }

    fn with_crds(options: &Options) -> Self {
        let plane = Self::on(Arc::new(Servers::start(&options.flags())));
        plane.install_crds(&options.crds);
        plane
    }

    fn on(servers: Arc<Servers>) -> Self {
        let scratch = Scratch::new();
        scratch.write("ca.crt", &servers.certificates.authority);
        let (api, certificates) = (servers.api(), servers.certificates.clone());
        Self { controller_manager: None, loan: None, servers, api, certificates, scratch }
    }

    fn start_controller_manager(&mut self, options: &Options) {
        if options.controllers.is_empty() {
            return;
        }
        let mut command = command_in(&self.scratch, &Tool::controller_manager());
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
        self.controller_manager = Some(server);
    }
}
