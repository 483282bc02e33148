//! What tools leave on the objects that they manage.

use serde_json::{Value, json};

use super::thing::Thing;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sign {
    ArgoCd,
    OldArgoCd,
    /// The label of old Argo CD, on an object with no managedFields to tell who set it.
    UnattributedInstanceLabel,
    /// The same label, set by somebody else.
    InnocentInstanceLabel,
    Flux,
    ConfigSync,
    Karmada,
    Kapp,
    Terraform,
    Helm,
}

impl Sign {
    pub const ALL: [Self; 10] = [
        Self::ArgoCd,
        Self::OldArgoCd,
        Self::UnattributedInstanceLabel,
        Self::InnocentInstanceLabel,
        Self::Flux,
        Self::ConfigSync,
        Self::Karmada,
        Self::Kapp,
        Self::Terraform,
        Self::Helm,
    ];

    /// A controller may copy its own signs to what it owns, and no tool creates that again.
    pub fn holds(self, thing: &Thing) -> bool {
        thing.owners.is_empty()
            && match self {
                Self::InnocentInstanceLabel => false,
                Self::Helm => thing.phase.is_some(),
                _ => true,
            }
    }

    pub fn metadata(self) -> Value {
        let instance = json!({"app.kubernetes.io/instance": "shop"});
        let managed_by = |manager| json!([{"manager": manager, "operation": "Update"}]);
        match self {
            Self::ArgoCd => json!({"labels": {"argocd.argoproj.io/instance": "shop"}}),
            Self::OldArgoCd => json!({"labels": instance, "managedFields": managed_by("argocd-controller")}),
            Self::UnattributedInstanceLabel => json!({"labels": instance}),
            Self::InnocentInstanceLabel => json!({"labels": instance, "managedFields": managed_by("kubectl-create")}),
            Self::Flux => json!({"labels": {"kustomize.toolkit.fluxcd.io/name": "shop"}}),
            Self::ConfigSync => json!({"annotations": {"configmanagement.gke.io/managed": "enabled"}}),
            Self::Karmada => json!({"annotations": {"work.karmada.io/name": "shop"}}),
            Self::Kapp => json!({"labels": {"kapp.k14s.io/app": "1"}}),
            Self::Terraform => json!({"managedFields": managed_by("HashiCorp")}),
            Self::Helm => json!({
                "labels": {"app.kubernetes.io/managed-by": "Helm"},
                "annotations": {"meta.helm.sh/release-name": "shop", "meta.helm.sh/release-namespace": "a"},
            }),
        }
    }
}
