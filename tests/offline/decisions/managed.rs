//! The guard `Managed`.

use super::every;
use crate::harness::*;

const MANAGED_BY: &str = "app.kubernetes.io/managed-by";
const PART_OF: &str = "app.kubernetes.io/part-of";
const KINDS: &str = "ConfigMap, PersistentVolumeClaim";

fn unused(further: &str) -> Policy {
    collect(&format!("match: {{kinds: [{KINDS}], names: ['*']}}, unusedFor: 7d, {further}"))
}

fn long_unused(kind: &str, name: &str) -> Object {
    object(kind, name).annotation("kube-gc/unused-since", &format!("uid-{kind}-{name}@{}", ago("30d")))
}

fn home() -> Object {
    long_unused("PersistentVolumeClaim", "x").label(MANAGED_BY, "kubespawner")
}

#[test]
fn what_a_program_calls_its_own_is_never_unused() {
    let map = || long_unused("ConfigMap", "x");
    let claim = || long_unused("PersistentVolumeClaim", "x");
    for (label, object) in [
        (MANAGED_BY, home()),
        (PART_OF, map().label(PART_OF, "argocd")),
        ("cnpg.io/cluster", claim().label("cnpg.io/cluster", "db")),
        ("hub.jupyter.org/username", claim().label("hub.jupyter.org/username", "ada")),
        (
            "app.kubernetes.io/name",
            map().label("app.kubernetes.io/name", "knative").label("app.kubernetes.io/component", "c"),
        ),
    ] {
        unused("").plan([object]).is("x=Managed").acts("x=unstamp").mentions("objects", label);
    }
}

#[test]
fn what_kustomize_left_behind_still_goes() {
    let generated = long_unused("ConfigMap", "app-2456789bcd").label(PART_OF, "shop");
    let labelled = long_unused("ConfigMap", "x").label(MANAGED_BY, "kustomize-v5.4.2");
    unused("").plan([generated, labelled]).is("app-2456789bcd=Unused x=Unused");
}

#[test]
fn what_helm_manages_is_in_use() {
    unused("ignoreGuards: [Managed]").plan([long_unused("ConfigMap", "x").label(MANAGED_BY, "Helm")]).is("x=InUse");
}

#[test]
fn it_can_be_lifted_and_holds_against_no_other_timer() {
    unused("ignoreGuards: [Managed]").plan([home()]).is("x=Unused");
    collect(&every(KINDS, "")).plan([home()]).is("x=TTLAfterCreation");
}
