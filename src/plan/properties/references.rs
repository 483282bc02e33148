//! The ways in which one object names another that it needs.

use serde_json::{Value, json};

use super::thing::{BACKUP, CLAIM, GADGET, Thing, VOLUME, WIDGET};

#[derive(Clone, Copy, Debug)]
pub struct Use {
    pub way: Way,
    pub target: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Way {
    MountsSecret,
    ReadsConfigMap,
    MountsClaim,
    RunsAs,
    WaitsForJob,
    ServesCertificate,
    RoutesTo,
    ListsSecret,
    IsTokenOf,
    GrantsTo,
    IsBoundTo,
    IsClonedFrom,
    AttachesWith,
    DeclaredByName,
    DeclaredWithNamespace,
    /// The last three are only mentions.
    NamesInAnArgument,
    NamesInAField,
    NamesFromAfar,
}

/// The `references` that a policy needs for the two declared ways.
pub const DECLARATIONS: &str = "references: [\
    {from: Widget.example.org, to: Secret, at: spec.secretName}, \
    {from: Widget.example.org, to: ConfigMap, at: 'spec.sources[].ref'}]";

const WITH_A_POD_SPEC: &[&str] = &["Pod", "Pod", "Pod", "Job", "Deployment", "ReplicaSet", "CronJob"];

impl Way {
    pub const ALL: [Self; 18] = [
        Self::MountsSecret,
        Self::ReadsConfigMap,
        Self::MountsClaim,
        Self::RunsAs,
        Self::WaitsForJob,
        Self::ServesCertificate,
        Self::RoutesTo,
        Self::ListsSecret,
        Self::IsTokenOf,
        Self::GrantsTo,
        Self::IsBoundTo,
        Self::IsClonedFrom,
        Self::AttachesWith,
        Self::DeclaredByName,
        Self::DeclaredWithNamespace,
        Self::NamesInAnArgument,
        Self::NamesInAField,
        Self::NamesFromAfar,
    ];

    /// The kinds that can refer in this way, and the kind that they refer to.
    pub fn kinds(self) -> (&'static [&'static str], &'static str) {
        match self {
            Self::MountsSecret => (WITH_A_POD_SPEC, "Secret"),
            Self::ReadsConfigMap => (WITH_A_POD_SPEC, "ConfigMap"),
            Self::MountsClaim => (WITH_A_POD_SPEC, CLAIM),
            Self::RunsAs => (WITH_A_POD_SPEC, "ServiceAccount"),
            Self::WaitsForJob => (WITH_A_POD_SPEC, "Job"),
            Self::ServesCertificate => (&["Ingress"], "Secret"),
            Self::RoutesTo => (&["Ingress"], "Service"),
            Self::ListsSecret => (&["ServiceAccount"], "Secret"),
            Self::IsTokenOf => (&["Secret"], "ServiceAccount"),
            Self::GrantsTo => (&["RoleBinding"], "ServiceAccount"),
            Self::IsBoundTo => (&[CLAIM], VOLUME),
            Self::IsClonedFrom => (&[CLAIM], CLAIM),
            Self::AttachesWith => (&[VOLUME], "Secret"),
            Self::DeclaredByName => (&[WIDGET], "Secret"),
            Self::DeclaredWithNamespace => (&[WIDGET], "ConfigMap"),
            Self::NamesInAnArgument => (WITH_A_POD_SPEC, "ConfigMap"),
            Self::NamesInAField => (&[GADGET, GADGET, BACKUP], CLAIM),
            Self::NamesFromAfar => (&[GADGET], "Secret"),
        }
    }

    pub fn is_in_a_pod_spec(self) -> bool {
        self.kinds().0 == WITH_A_POD_SPEC
    }

    pub fn is_declared(self) -> bool {
        matches!(self, Self::DeclaredByName | Self::DeclaredWithNamespace)
    }

    pub fn is_only_a_mention(self) -> bool {
        matches!(self, Self::NamesInAnArgument | Self::NamesInAField | Self::NamesFromAfar)
    }

    pub fn crosses_namespaces(self) -> bool {
        matches!(
            self,
            Self::GrantsTo | Self::IsBoundTo | Self::AttachesWith | Self::DeclaredWithNamespace | Self::NamesFromAfar
        )
    }

    /// The fields that say it: those of a pod's spec if that is where it is, or else those of the object.
    pub fn fields(self, Thing { name, namespace, .. }: &Thing) -> Value {
        match self {
            Self::MountsSecret => json!({"volumes": [{"name": "v", "secret": {"secretName": name}}]}),
            Self::ReadsConfigMap => {
                json!({"containers": [{"name": "c", "envFrom": [{"configMapRef": {"name": name}}]}]})
            }
            Self::MountsClaim => json!({"volumes": [{"name": "v", "persistentVolumeClaim": {"claimName": name}}]}),
            Self::RunsAs => json!({"serviceAccountName": name}),
            Self::WaitsForJob => {
                json!({"initContainers": [{"name": "wait", "env": [{"name": "JOBS", "value": format!("db,{name}")}]}]})
            }
            Self::ServesCertificate => json!({"spec": {"tls": [{"secretName": name}]}}),
            Self::RoutesTo => {
                json!({"spec": {"rules": [{"http": {"paths": [{"backend": {"service": {"name": name}}}]}}]}})
            }
            Self::ListsSecret => json!({"secrets": [{"name": name}]}),
            Self::IsTokenOf => json!({
                "type": "kubernetes.io/service-account-token",
                "metadata": {"annotations": {"kubernetes.io/service-account.name": name}},
            }),
            Self::GrantsTo => json!({"subjects": [{"kind": "ServiceAccount", "name": name, "namespace": namespace}]}),
            Self::IsBoundTo => json!({"spec": {"volumeName": name}}),
            Self::IsClonedFrom => json!({"spec": {"dataSource": {"kind": CLAIM, "name": name}}}),
            Self::AttachesWith => {
                json!({"spec": {"csi": {"nodeStageSecretRef": {"name": name, "namespace": namespace}}}})
            }
            Self::NamesInAnArgument => json!({"containers": [{"name": "c", "args": [format!("--settings={name}")]}]}),
            Self::NamesInAField => json!({"spec": {"disks": [{"source": name}]}}),
            Self::NamesFromAfar => json!({"spec": {"credentials": format!("{namespace}/{name}")}}),
            Self::DeclaredByName => json!({"spec": {"secretName": name}}),
            Self::DeclaredWithNamespace => {
                json!({"spec": {"sources": [{"ref": {"name": name, "namespace": namespace}}]}})
            }
        }
    }
}
