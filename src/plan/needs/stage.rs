//! The order of the first lists.
//!
//! Two lists are never made at one instant. So an object is listed before whatever may own, use or protect it: what
//! is created between the two lists is then seen as an owner with nothing below it, and never as an orphan.

use crate::object::{Kind, known};

/// Earlier stages are listed first. The lists of one stage are made side by side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ListStage {
    /// Claims, Services, ServiceAccounts and the like. Listed after pods, a new claim would lack its pod and look unused.
    Leaves,
    /// Helm can store a release here. Listed before the leaves, a fresh install's would lack their release.
    ConfigMaps,
    /// Helm usually stores a release here. Listed before ConfigMaps, a fresh install's would lack their release.
    Secrets,
    /// Listed before the stages above, a new pod would be missed, and what it mounts or owns would look abandoned.
    Pods,
    /// Listed before pods, a new Job would be missed, and its pod would look orphaned.
    Jobs,
    /// Workloads, CronJobs and custom kinds. Listed before Jobs, a new one's Jobs and pods would look orphaned.
    Controllers,
    /// Kinds in an `owners` entry. A label can tie any kind to them, so listed sooner, a new one could be missed.
    NamedOwners,
    /// Listed sooner, a new Namespace would be missed, and its keep mark would not protect what is in it.
    Namespaces,
}

impl ListStage {
    /// Pods and Jobs keep their place even as named owners, since controllers own them in turn.
    pub fn of(kind: &Kind, is_named_owner: bool) -> Self {
        match kind {
            _ if kind.is(known::NAMESPACE) => Self::Namespaces,
            _ if kind.is(known::POD) => Self::Pods,
            _ if kind.is(known::JOB) => Self::Jobs,
            _ if is_named_owner => Self::NamedOwners,
            _ if kind.is(known::CONFIG_MAP) => Self::ConfigMaps,
            _ if kind.is(known::SECRET) => Self::Secrets,
            _ if kind.is_custom() || kind.group() == "apps" || kind.is(known::CRON_JOB) => Self::Controllers,
            _ => Self::Leaves,
        }
    }
}
