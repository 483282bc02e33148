//! One object of a generated cluster, as the facts that the oracle judges by.

use super::own_ttl::OwnTtl;
use super::references::Use;
use super::signs::Sign;
use fastrand::Rng;

pub const CLAIM: &str = "PersistentVolumeClaim";
pub const VOLUME: &str = "PersistentVolume";
/// A run whose lifecycle a policy declares, so that it has no built-in one.
pub const BACKUP: &str = "Backup";
/// A custom kind with no lifecycle, which rules and declared references may name.
pub const WIDGET: &str = "Widget";
/// A custom kind with no lifecycle, which no policy ever names.
pub const GADGET: &str = "Gadget";

pub const KINDS: [(&str, &str); 19] = [
    ("v1", "Pod"),
    ("batch/v1", "Job"),
    ("kubeflow.org/v1", "TFJob"),
    ("tekton.dev/v1", "TaskRun"),
    ("example.org/v1", BACKUP),
    ("v1", "Secret"),
    ("v1", "ConfigMap"),
    ("v1", CLAIM),
    ("v1", "Service"),
    ("v1", "ServiceAccount"),
    ("apps/v1", "ReplicaSet"),
    ("apps/v1", "Deployment"),
    ("batch/v1", "CronJob"),
    ("networking.k8s.io/v1", "Ingress"),
    ("rbac.authorization.k8s.io/v1", "RoleBinding"),
    ("example.org/v1", WIDGET),
    ("example.org/v1", GADGET),
    ("v1", VOLUME),
    ("v1", "Namespace"),
];
const RUNS_WITH_A_BUILT_IN_LIFECYCLE: [&str; 4] = ["Pod", "Job", "TFJob", "TaskRun"];
/// They never finish, and do not hold on to what has finished below them.
pub const STANDING: [&str; 3] = ["ReplicaSet", "Deployment", "CronJob"];

/// A kind with a made-up name, in a made-up group. No policy and no data of kube-gc's can have it.
pub fn stranger(rng: &mut Rng) -> &'static str {
    let letters: String = (0..6).map(|_| rng.lowercase()).collect();
    format!("X{letters}").leak()
}

pub fn api_version(kind: &str) -> String {
    let known = KINDS.iter().find(|(_, name)| *name == kind);
    known.map_or_else(|| format!("{}.test/v1", kind.to_lowercase()), |(version, _)| version.to_string())
}

/// No policy names it, and it has no lifecycle.
pub fn is_unheard_of(kind: &str) -> bool {
    kind == GADGET || KINDS.iter().all(|(_, name)| *name != kind)
}

pub fn is_run(kind: &str) -> bool {
    RUNS_WITH_A_BUILT_IN_LIFECYCLE.contains(&kind) || kind == BACKUP
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    Running,
    Succeeded,
    Failed,
}

#[derive(Clone, Debug)]
pub struct Thing {
    pub kind: &'static str,
    /// For a Namespace, its own name. Empty for a volume.
    pub namespace: &'static str,
    /// Unique in the cluster.
    pub name: String,
    /// False for one that is referred to and gone.
    pub exists: bool,
    pub owners: Vec<usize>,
    /// Only for runs.
    pub phase: Option<Phase>,
    /// Since it finished. It was created an hour before.
    pub hours: i64,
    /// It has finished, and its status does not say when.
    pub lacks_finish_time: bool,
    /// The value of its label `app`.
    pub app: u8,
    pub keep: bool,
    pub terminating: bool,
    pub orphan_finalizer: bool,
    /// For a pod: it has a node.
    pub scheduled: bool,
    pub sign: Option<Sign>,
    pub own_ttl: Option<OwnTtl>,
    pub uses: Option<Use>,
    pub stamp: Option<Stamp>,
}

/// The annotation `kube-gc/noticed`, with its label.
#[derive(Clone, Copy, Debug)]
pub struct Stamp {
    /// Its age. It is negative for one that is dated in the future.
    pub hours: i64,
    /// It has another object's UID.
    pub is_a_copy: bool,
}

impl Thing {
    pub fn plain(kind: &'static str, namespace: &'static str, name: &str) -> Self {
        Self {
            kind,
            namespace: if kind == VOLUME { "" } else { namespace },
            name: name.to_owned(),
            exists: true,
            owners: Vec::new(),
            phase: is_run(kind).then_some(Phase::Succeeded),
            hours: 40,
            lacks_finish_time: false,
            app: 0,
            keep: false,
            terminating: false,
            orphan_finalizer: false,
            scheduled: true,
            sign: None,
            own_ttl: None,
            uses: None,
            stamp: None,
        }
    }

    pub fn is_running(&self) -> bool {
        self.phase == Some(Phase::Running)
    }

    pub fn hours_since_creation(&self) -> i64 {
        self.hours + 1
    }
}
