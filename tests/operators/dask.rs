//! Dask's real operator, and what a kubelet would do to its clusters' pods.

use std::fs;

use serde_json::{Value, json};
use testbed::*;

use crate::source_file;

const CRDS: &str = "dask_kubernetes/operator/deployment/helm/dask-kubernetes-operator/crds";

pub struct Dask<'a> {
    ns: &'a TestNamespace<'a>,
    process: Process,
    _home: Scratch,
}

impl<'a> Dask<'a> {
    /// Those of the Helm chart in the operator's package.
    pub fn crds(python: &Python) -> Vec<Value> {
        let files = fs::read_dir(python.installed(CRDS)).unwrap();
        files.map(|file| serde_yaml::from_slice(&fs::read(file.unwrap().path()).unwrap()).unwrap()).collect()
    }

    /// Returns at once. The operator also handles what was created before it was up.
    pub fn start(python: &Python, ns: &'a TestNamespace<'a>) -> Self {
        let home = Scratch::new();
        // A copy, as Python writes its bytecode beside the file.
        let login = home.write("kopf_login.py", fs::read(source_file("kopf_login.py")).unwrap());
        let mut command = python.module("kopf", ns.plane, &home);
        command.args(["run", "--all-namespaces", "--standalone", "-m", "dask_kubernetes.operator.controller"]);
        // With an identity given, kopf does not ask DNS for one.
        command.arg(login).env("POD_ID", "dask-operator");
        Self { ns, process: Process::server(&mut command, &home.join("log")), _home: home }
    }

    /// Creates a DaskCluster whose workers, and nothing else, mount the claim. Returns once all its pods run.
    #[track_caller]
    pub fn create_cluster(&mut self, name: &str, workers: usize, claim: &str) {
        let ns = self.ns;
        let plane = self.ns.plane;
        ns.create(cluster(name, workers, claim));
        let pods = || {
            let pods = plane.list("Pod", Some(&ns.name)).into_iter();
            Vec::from_iter(pods.filter(|pod| pod["metadata"]["labels"]["dask.org/cluster-name"] == name))
        };
        // The operator gives the worker group its owner in a later step.
        let is_adopted = |group: Value| group["metadata"]["ownerReferences"].is_array();
        self.process.wait_until_ready(&format!("the DaskCluster {name}"), || {
            plane.get("DaskWorkerGroup", &ns.name, &format!("{name}-default")).is_some_and(is_adopted)
                && pods().len() == 1 + workers
        });
        for pod in pods() {
            plane.patch_status(&pod, pod.clone().running()["status"].take());
        }
    }
}

fn cluster(name: &str, workers: usize, claim: &str) -> Value {
    object("kubernetes.dask.org/v1", "DaskCluster", name).with(json!({"spec": {
        "scheduler": {
            "spec": {"containers": [{"name": "scheduler", "image": "example"}]},
            "service": {
                "type": "ClusterIP",
                "selector": {"dask.org/cluster-name": name, "dask.org/component": "scheduler"},
                "ports": [{"name": "tcp-comm", "protocol": "TCP", "port": 8786}],
            },
        },
        "worker": {
            "replicas": workers,
            "spec": {
                "containers": [{"name": "worker", "image": "example"}],
                "volumes": [{"name": "data", "persistentVolumeClaim": {"claimName": claim}}],
            },
        },
    }}))
}
