//! A kind as a cluster has it, and a kind as a person spells it.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;
use std::sync::Arc;

use super::builtin_kinds::{BUILTIN_KINDS, BuiltinKind};

/// The group and name of the kinds that the code itself knows about.
pub mod known {
    pub type Known = (&'static str, &'static str);

    pub const POD: Known = ("", "Pod");
    pub const SERVICE: Known = ("", "Service");
    pub const SERVICE_ACCOUNT: Known = ("", "ServiceAccount");
    pub const SECRET: Known = ("", "Secret");
    pub const CONFIG_MAP: Known = ("", "ConfigMap");
    pub const CLAIM: Known = ("", "PersistentVolumeClaim");
    pub const VOLUME: Known = ("", "PersistentVolume");
    pub const ENDPOINTS: Known = ("", "Endpoints");
    pub const NAMESPACE: Known = ("", "Namespace");
    pub const NODE: Known = ("", "Node");
    pub const JOB: Known = ("batch", "Job");
    pub const CRON_JOB: Known = ("batch", "CronJob");
    pub const DEPLOYMENT: Known = ("apps", "Deployment");
    pub const CONTROLLER_REVISION: Known = ("apps", "ControllerRevision");
    pub const REPLICA_SET: Known = ("apps", "ReplicaSet");
    pub const STATEFUL_SET: Known = ("apps", "StatefulSet");
    pub const CRD: Known = ("apiextensions.k8s.io", "CustomResourceDefinition");

    /// The kinds that every plan lists, whatever its policies name.
    pub const ALWAYS_SEEN: [Known; 3] = [CLAIM, POD, JOB];
    /// Kubernetes fills these in with the Job's name and UID, unless they are set.
    pub const LABELS_OF_EVERY_JOB: [&str; 4] =
        ["job-name", "batch.kubernetes.io/job-name", "controller-uid", "batch.kubernetes.io/controller-uid"];
    /// No server has this kind. An object of it stands for all the records of one Helm release.
    pub const RELEASE: Known = ("helm.sh", "Release");
    /// The kinds in which Helm stores releases.
    pub const HELM_STORES: [Known; 2] = [CONFIG_MAP, SECRET];
}

/// Kinds compare by group and name, ignoring case as Kubernetes' own collector does.
#[derive(Clone)]
pub struct Kind(Arc<Inner>);

struct Inner {
    key: String,
    group: String,
    name: String,
    plural: String,
    builtin: Option<&'static BuiltinKind>,
}

impl Kind {
    /// A kind whose plural is guessed.
    pub fn new(group: &str, name: &str) -> Self {
        Self::with_plural(group, name, &plural_of(name))
    }

    pub fn with_plural(group: &str, name: &str, plural: &str) -> Self {
        let builtin =
            BUILTIN_KINDS.iter().find(|kind| kind.name.eq_ignore_ascii_case(name) && same_group(kind.group, group));
        Self(Arc::new(Inner {
            key: format!("{} {group}", name.to_lowercase()),
            group: group.to_owned(),
            name: builtin.map_or(name, |kind| kind.name).to_owned(),
            plural: plural.to_owned(),
            builtin,
        }))
    }

    pub fn of((group, name): known::Known) -> Self {
        Self::new(group, name)
    }

    pub fn from_api_version(api_version: &str, name: &str) -> Self {
        Self::new(api_version.split_once('/').map_or("", |(group, _)| group), name)
    }

    pub fn is(&self, (group, name): known::Known) -> bool {
        self.0.name == name && same_group(&self.0.group, group)
    }

    pub fn group(&self) -> &str {
        &self.0.group
    }

    pub fn name(&self) -> &str {
        &self.0.name
    }

    pub fn plural(&self) -> &str {
        &self.0.plural
    }

    /// As RBAC and kubectl name it: `pods`, `tfjobs.kubeflow.org`.
    pub fn resource_name(&self) -> String {
        qualified(self.plural(), self.group())
    }

    pub fn is_custom(&self) -> bool {
        self.0.builtin.is_none()
    }

    /// Whether it is a custom kind with the name of one of Kubernetes' own, as `Job.batch.example.org` is.
    pub fn has_a_builtin_namesake(&self) -> bool {
        self.is_custom() && BUILTIN_KINDS.iter().any(|kind| kind.name == self.name())
    }

    /// For people: its name, with its group where the name alone would mean another kind.
    pub fn label(&self) -> String {
        if self.has_a_builtin_namesake() { self.to_string() } else { self.name().to_owned() }
    }

    /// Whether it lives in namespaces, where that is known without a cluster.
    pub fn namespaced(&self) -> Option<bool> {
        self.0.builtin.map(|kind| kind.namespaced).or(self.is(known::RELEASE).then_some(true))
    }
}

impl PartialEq for Kind {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Kind {}

impl Hash for Kind {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.key.hash(state);
    }
}

impl Ord for Kind {
    fn cmp(&self, other: &Self) -> Ordering {
        if Arc::ptr_eq(&self.0, &other.0) { Ordering::Equal } else { self.0.key.cmp(&other.0.key) }
    }
}

impl PartialOrd for Kind {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&qualified(self.name(), self.group()))
    }
}

impl fmt::Debug for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A kind as it was written: `Pod`, `po`, `TFJob.kubeflow.org` or `tfjobs.kubeflow.org`.
#[derive(Clone, Debug, PartialEq)]
pub struct KindName(Kind);

#[derive(Debug, PartialEq)]
pub enum KindNameError {
    /// Not one of Kubernetes' own kinds, and given without a group.
    NeedsGroup,
    Malformed,
}

impl KindName {
    pub fn of(kind: known::Known) -> Self {
        Self(Kind::of(kind))
    }

    pub fn names(&self, kind: &Kind) -> bool {
        let spelt = |word: &str| word.eq_ignore_ascii_case(self.0.name());
        is_group(self.0.group(), kind.group())
            && (spelt(kind.name())
                || spelt(kind.plural())
                || (kind.is_custom() && is_plural_of(self.0.name(), kind.name())))
    }

    /// Whether two spellings mean one kind, as far as can be told without a cluster.
    pub fn same(&self, other: &Self) -> bool {
        self.same_as_kind(&other.0)
    }

    /// Like [`Self::names`], for a kind that may itself be only a guess from a plural.
    pub fn same_as_kind(&self, kind: &Kind) -> bool {
        self.names(kind) || (is_group(kind.group(), self.0.group()) && KindName(kind.clone()).names(&self.0))
    }

    /// The best guess at the kind. It is exact for Kubernetes' own kinds.
    pub fn guess(&self) -> &Kind {
        &self.0
    }

    /// Whether the plural in [`Self::guess`] was made up by rule.
    pub fn plural_is_guessed(&self) -> bool {
        self.0.is_custom() && self.0.name() != self.0.plural()
    }
}

impl FromStr for KindName {
    type Err = KindNameError;

    fn from_str(text: &str) -> Result<Self, KindNameError> {
        let text = text.trim();
        let lower = text.to_lowercase();
        let part = |part: &str| !part.is_empty() && part.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'-');
        if !lower.split('.').all(part) {
            return Err(KindNameError::Malformed);
        }
        let (word, group) = lower.split_once('.').map_or((&*lower, None), |(word, group)| (word, Some(group)));
        let builtin =
            BUILTIN_KINDS.iter().filter(|kind| group.is_none_or(|group| is_group(group, kind.group))).find(|kind| {
                kind.name.eq_ignore_ascii_case(word)
                    || is_plural_of(word, kind.name)
                    || kind.short_names.split(' ').any(|short| short == word)
            });
        match (builtin, group, text.split('.').next()) {
            (Some(kind), ..) => Ok(Self(Kind::new(kind.group, kind.name))),
            (None, Some("helm.sh"), _) if matches!(word, "release" | "releases") => Ok(Self::of(known::RELEASE)),
            // A custom group always has a dot: `Pod.v1` and `Jbo.batch` are mistakes.
            (None, Some(group), Some(spelt)) if group.contains('.') => {
                let is_plural = spelt == word && word.ends_with('s');
                Ok(Self(if is_plural { Kind::with_plural(group, word, word) } else { Kind::new(group, spelt) }))
            }
            _ => Err(KindNameError::NeedsGroup),
        }
    }
}

impl fmt::Display for KindName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.0.is_custom() { self.0.fmt(f) } else { f.write_str(self.0.name()) }
    }
}

/// kubectl also takes `jobs.v1.batch`. A real group may start with a version too, so both readings count.
fn is_group(spelt: &str, group: &str) -> bool {
    let starts_with_a_version = matches!(spelt.as_bytes(), [b'v', b'0'..=b'9', ..]);
    same_group(spelt, group) || (starts_with_a_version && spelt.split_once('.').is_some_and(|(_, rest)| rest == group))
}

/// The core group is empty, and glibc takes far longer to compare two empty strings than any others.
fn same_group(one: &str, other: &str) -> bool {
    if one.is_empty() { other.is_empty() } else { one == other }
}

fn qualified(name: &str, group: &str) -> String {
    if group.is_empty() { name.to_owned() } else { format!("{name}.{group}") }
}

/// In any case. A plural keeps all but the last letter of its name, which rules out most words without making it.
fn is_plural_of(word: &str, name: &str) -> bool {
    let stem = name.bytes().take(name.len().saturating_sub(1));
    word.bytes().zip(stem).all(|(one, other)| one.eq_ignore_ascii_case(&other))
        && word.eq_ignore_ascii_case(&plural_of(name))
}

fn plural_of(name: &str) -> String {
    let lower = name.to_lowercase();
    match lower.strip_suffix('y') {
        _ if lower == "endpoints" => lower,
        Some(stem) if !stem.ends_with(['a', 'e', 'i', 'o', 'u']) => format!("{stem}ies"),
        _ if ["s", "x", "ch", "sh"].iter().any(|end| lower.ends_with(end)) => format!("{lower}es"),
        _ => format!("{lower}s"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn name(text: &str) -> KindName {
        text.parse().unwrap()
    }

    #[test]
    fn reads_kinds_as_kubectl_spells_them() {
        for text in ["Pod", "pod", "pods", "po", "PODS"] {
            assert!(name(text).guess().is(known::POD), "{text}");
        }
        assert!(name("jobs.v1.batch").guess().is(known::JOB));
        assert!(name("tfjobs.v1.kubeflow.org").names(&Kind::new("kubeflow.org", "TFJob")));
        assert!(name("TFJob.kubeflow.org").same(&name("tfjobs.v1.kubeflow.org")));
        assert!(name("jobs.batch").guess().is(known::JOB));
        assert_eq!(name("netpol").guess().resource_name(), "networkpolicies.networking.k8s.io");
    }

    #[test]
    fn a_custom_kind_never_means_the_builtin_of_its_name() {
        assert!(!name("Job.batch.volcano.sh").names(&Kind::of(known::JOB)));
        assert!(!name("Job").names(&Kind::new("batch.volcano.sh", "Job")));
        assert!(name("tfjobs.kubeflow.org").same(&name("TFJob.kubeflow.org")));
    }

    #[test]
    fn refuses_a_custom_kind_without_its_group() {
        for text in ["TFJob", "Pod.v1", "Jbo.batch"] {
            assert_eq!(text.parse::<KindName>(), Err(KindNameError::NeedsGroup), "{text}");
        }
        for text in ["*", "", "batch/Job", "Pod, Job"] {
            assert_eq!(text.parse::<KindName>(), Err(KindNameError::Malformed), "{text}");
        }
    }
}
