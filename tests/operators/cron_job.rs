//! kube-gc as its CronJob runs it: over the whole cluster, with `--lean`, and with only the printed role.

use std::path::PathBuf;

use testbed::*;

const POLICIES: &str = "-p builtin:default -p builtin:idle-claims";

pub struct CronJob {
    kubeconfig: PathBuf,
}

impl CronJob {
    pub fn install(plane: &ControlPlane) -> Self {
        plane.namespace_named("kube-gc");
        let account = plane.service_account("kube-gc", "kube-gc");
        let manifests = kube_gc("rbac").succeeds().stdout;
        plane.kubectl().words("apply -f -").stdin(manifests).succeeds();
        plane.wait_until_allowed(&account, None, "delete", "persistentvolumeclaims");
        Self { kubeconfig: plane.kubeconfig_for(&account) }
    }

    #[track_caller]
    pub fn run(&self) -> Report {
        kube_gc("run --yes --lean -o json").kubeconfig(&self.kubeconfig).succeeds().report()
    }

    /// With the same role. A lean run says nothing of a namespace in which it has nothing to do.
    #[track_caller]
    pub fn plan(&self) -> Report {
        kube_gc("plan -o json").kubeconfig(&self.kubeconfig).succeeds().report()
    }
}

fn kube_gc(words: &str) -> Invocation {
    Invocation::new(env!("CARGO_BIN_EXE_kube-gc")).words(words).words(POLICIES)
}
