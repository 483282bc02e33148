//! Random clusters, in which anything may own anything.

use fastrand::Rng;
use serde_json::{Value, json};

pub const NOW: &str = "2026-03-01T12:00:00Z";
pub const NAMESPACES: [&str; 3] = ["a", "b", "kube-system"];
pub const KINDS: [(&str, &str); 12] = [
    ("v1", "Pod"),
    ("batch/v1", "Job"),
    ("kubeflow.org/v1", "TFJob"),
    ("tekton.dev/v1", "TaskRun"),
    ("v1", "Secret"),
    ("v1", "ConfigMap"),
    ("v1", "PersistentVolumeClaim"),
    ("v1", "Service"),
    ("apps/v1", "ReplicaSet"),
    ("apps/v1", "Deployment"),
    ("example.org/v1", "Widget"),
    ("v1", "Namespace"),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    Running,
    Succeeded,
    Failed,
}

#[derive(Clone, Debug)]
pub struct Thing {
    pub kind: &'static str,
    /// For a Namespace, its own name.
    pub namespace: &'static str,
    pub name: String,
    /// False for an owner that is referred to and gone.
    pub exists: bool,
    pub owners: Vec<usize>,
    /// Only for runs.
    pub phase: Option<Phase>,
    /// Since it finished. It was created an hour before.
    pub hours: i64,
    /// The value of its label `app`.
    pub app: u8,
    pub keep: bool,
    pub terminating: bool,
    pub tracked: bool,
    pub orphan_finalizer: bool,
    /// A Secret, ConfigMap or claim that it mounts, if it is a pod or has a template.
    pub mounts: Option<usize>,
}

pub fn generate(rng: &mut Rng) -> Vec<Thing> {
    let mut things: Vec<_> = NAMESPACES
        .iter()
        .map(|name| Thing { keep: rng.u8(..12) == 0, ..Thing::plain("Namespace", name, name) })
        .collect();
    for index in 0..rng.usize(5..40) {
        let kind = if rng.u8(..3) == 0 { "Pod" } else { KINDS[rng.usize(..KINDS.len() - 1)].1 };
        let namespace = NAMESPACES[[0, 0, 0, 0, 1, 1, 1, 2][rng.usize(..8)]];
        let plain = Thing::plain(kind, namespace, &format!("t{index}"));
        things.push(Thing {
            exists: rng.u8(..15) > 0,
            phase: plain
                .phase
                .map(|_| [Phase::Running, Phase::Succeeded, Phase::Succeeded, Phase::Failed][rng.usize(..4)]),
            hours: rng.i64(0..48),
            app: rng.u8(..4),
            keep: rng.u8(..15) == 0,
            terminating: rng.u8(..20) == 0,
            tracked: rng.u8(..15) == 0,
            orphan_finalizer: rng.u8(..25) == 0,
            ..plain
        });
    }
    for index in NAMESPACES.len()..things.len() {
        let neighbours: Vec<_> = (NAMESPACES.len()..things.len())
            .filter(|other| things[*other].namespace == things[index].namespace)
            .collect();
        let mut owners: Vec<_> =
            (0..[0, 0, 0, 1, 1, 2][rng.usize(..6)]).filter_map(|_| rng.choice(neighbours.clone())).collect();
        owners.dedup();
        let mountable = neighbours
            .into_iter()
            .filter(|other| ["Secret", "ConfigMap", "PersistentVolumeClaim"].contains(&things[*other].kind));
        things[index].mounts = rng.choice(mountable.collect::<Vec<_>>());
        things[index].owners = owners;
    }
    things
}

impl Thing {
    pub fn plain(kind: &'static str, namespace: &'static str, name: &str) -> Self {
        Self {
            kind,
            namespace,
            name: name.to_owned(),
            exists: true,
            owners: Vec::new(),
            phase: ["Pod", "Job", "TFJob", "TaskRun"].contains(&kind).then_some(Phase::Succeeded),
            hours: 40,
            app: 0,
            keep: false,
            terminating: false,
            tracked: false,
            orphan_finalizer: false,
            mounts: None,
        }
    }

    pub fn api_version(&self) -> &'static str {
        KINDS.iter().find(|(_, kind)| *kind == self.kind).unwrap().0
    }

    pub fn is_custom(&self) -> bool {
        self.api_version().contains('.')
    }

    pub fn to_json(&self, all: &[Thing]) -> Value {
        let ago =
            |hours| (NOW.parse::<jiff::Timestamp>().unwrap() - jiff::SignedDuration::from_hours(hours)).to_string();
        let reference = |owner: &Thing| json!({"apiVersion": owner.api_version(), "kind": owner.kind, "name": owner.name, "uid": owner.name});
        let mut labels = json!({"app": format!("app{}", self.app)});
        for (key, _) in
            [("kube-gc/keep", self.keep), ("argocd.argoproj.io/instance", self.tracked)].iter().filter(|(_, on)| *on)
        {
            labels[key] = "true".into();
        }
        let volume = self.mounts.map(|index| match (all[index].kind, &all[index].name) {
            ("Secret", name) => json!({"secret": {"secretName": name}}),
            ("ConfigMap", name) => json!({"configMap": {"name": name}}),
            (_, name) => json!({"persistentVolumeClaim": {"claimName": name}}),
        });
        let pod_spec = json!({"volumes": Vec::from_iter(volume)});
        let condition = |kind, status| json!({"conditions": [{"type": kind, "status": status, "lastTransitionTime": ago(self.hours)}]});
        json!({
            "metadata": {
                "name": self.name, "uid": self.name, "resourceVersion": "1", "labels": labels,
                "namespace": (self.kind != "Namespace").then_some(self.namespace),
                "creationTimestamp": ago(self.hours + 1),
                "deletionTimestamp": self.terminating.then_some(NOW),
                "finalizers": self.orphan_finalizer.then_some(["orphan"]),
                "ownerReferences": self.owners.iter().map(|owner| reference(&all[*owner])).collect::<Vec<_>>(),
            },
            "spec": match self.kind {
                "Pod" => pod_spec,
                "Service" => json!({"selector": {"app": format!("app{}", self.app)}}),
                _ => json!({"template": {"spec": pod_spec}}),
            },
            "status": match (self.kind, self.phase) {
                ("Pod", Some(phase)) => json!({"phase": format!("{phase:?}"), "startTime": ago(self.hours)}),
                (_, None | Some(Phase::Running)) => Value::Null,
                ("TaskRun", Some(Phase::Failed)) => condition("Succeeded", "False"),
                (_, Some(Phase::Failed)) => condition("Failed", "True"),
                ("Job", _) => condition("Complete", "True"),
                _ => condition("Succeeded", "True"),
            },
        })
    }
}
