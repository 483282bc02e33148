//! The signs of tools that would create a run again.

use serde_json::json;

use super::every;
use crate::harness::*;

const INSTANCE: &str = "app.kubernetes.io/instance";
const MANAGED_BY: &str = "app.kubernetes.io/managed-by";

fn jobs() -> Policy {
    collect("match: {kinds: [Job]}, ttlAfterFinished: 1h")
}

fn done() -> Object {
    job("x").succeeded("2h")
}

#[test]
fn each_tool_is_known_by_its_sign_and_named() {
    for (tool, job) in [
        ("Argo CD", done().label(INSTANCE, "shop").written_by("argocd-controller")),
        ("Argo CD", done().label(INSTANCE, "shop").written_by("argocd-application-controller")),
        ("Config Sync", done().annotation("configmanagement.gke.io/managed", "enabled")),
        ("Karmada", done().annotation("work.karmada.io/name", "x")),
        ("kapp", done().label("kapp.k14s.io/app", "1")),
        ("Crossplane", done().written_by("provider-kubernetes/migrate")),
        ("Crossplane", done().written_by("crossplane-kubernetes-provider")),
        ("kro", done().label("kro.run/owned", "true")),
        ("Sveltos", done().annotation("projectsveltos.io/hash", "sha256:1")),
        ("Sveltos", done().annotation("projectsveltos.io/owner-kind", "ClusterProfile")),
        ("OpenChoreo", done().label("openchoreo.dev/managed-by", "release-controller")),
        ("Pulumi", done().written_by("pulumi-kubernetes-1a2b")),
        ("Pulumi", done().label(MANAGED_BY, "pulumi")),
        ("Fleet", done().annotation("objectset.rio.cattle.io/id", "default-shop")),
        ("Terraform", done().written_by("HashiCorp")),
        ("Terraform", done().written_by("Terraform")),
        ("Helm", done().label(MANAGED_BY, "Helm").label(INSTANCE, "shop")),
    ] {
        jobs().plan([job]).is("x=GitOps").field("x", "message", &format!("{tool} would create it again"));
    }
}

#[test]
fn half_a_sign_holds_nothing() {
    for job in [
        done().label(INSTANCE, "shop").written_by("kubectl-create"),
        done().written_by("argocd-controller"),
        done().annotation("configmanagement.gke.io/managed", "disabled"),
        done().label(MANAGED_BY, "Helm").annotation("helm.sh/hook", "test"),
        done().written_by("Terraform").owned_by(&object("CronJob", "nightly")),
    ] {
        jobs().plan([job]).is("x=TTLAfterFinished");
    }
}

#[test]
fn the_instance_label_alone_holds_when_nothing_says_who_wrote_it() {
    jobs().plan([done().label(INSTANCE, "shop")]).is("x=GitOps").mentions("objects", "without managedFields");
}

#[test]
fn helm_would_create_any_run_again_and_the_guard_holds_no_other_kind() {
    let kinds = ["Pod", "PyTorchJob.kubeflow.org", "Backup.example.org", "ConfigMap"];
    collect(&every(&kinds.join(", "), "ignoreGuards: [Active]"))
        .lifecycle("kind: Backup.example.org, succeeded: {condition: Complete}")
        .plan(kinds.map(|kind| object(kind, &kind[..3]).label(MANAGED_BY, "Helm")))
        .is("Pod=GitOps PyT=GitOps Bac=GitOps Con=TTLAfterCreation");
}

#[test]
fn a_tekton_run_is_helms_only_if_helm_wrote_it() {
    let run = |name, writer| object("PipelineRun.tekton.dev", name).label(MANAGED_BY, "Helm").written_by(writer);
    collect(&every("PipelineRun.tekton.dev", "ignoreGuards: [Active]"))
        .plan([run("in-the-chart", "helm"), run("inherited", "tkn")])
        .is("in-the-chart=GitOps inherited=TTLAfterCreation");
}

#[test]
fn a_tracked_hook_is_held_without_the_claim_that_it_would_run_again() {
    for annotation in ["argocd.argoproj.io/hook", "helm.sh/hook"] {
        let hook = done().annotation("argocd.argoproj.io/tracking-id", "x").annotation(annotation, "PreSync");
        let message =
            "it is a hook that Argo CD tracks, so kube-gc leaves it to Argo CD. Deleting it would not run it again";
        jobs().plan([hook]).is("x=GitOps").field("x", "message", message);
    }
}

#[test]
fn a_job_that_any_program_but_kubectl_applied_is_declared_state() {
    let applied_by =
        |manager: &str| done().with("metadata.managedFields", json!([{"manager": manager, "operation": "Apply"}]));
    jobs().plan([applied_by("new-tool")]).is("x=GitOps").mentions("objects", "new-tool");
    for job in [
        applied_by("kubectl"),
        applied_by("helm").annotation("helm.sh/hook", "test"),
        applied_by("new-tool").owned_by(&object("CronJob", "nightly")),
        done().written_by("new-tool"),
        done().with(
            "metadata.managedFields",
            json!([{"manager": "new-tool", "operation": "Apply", "subresource": "status"}]),
        ),
    ] {
        jobs().plan([job]).is("x=TTLAfterFinished");
    }
}

#[test]
fn a_sign_that_a_tekton_run_may_have_inherited_counts_only_if_its_tool_wrote_the_run() {
    let run = |name| object("PipelineRun.tekton.dev", name).annotation("argocd.argoproj.io/tracking-id", "ci:Pipeline");
    collect(&every("PipelineRun.tekton.dev", "ignoreGuards: [Active]"))
        .plan([run("synced").written_by("argocd-controller"), run("inherited").written_by("tkn"), run("unknown")])
        .is("synced=GitOps inherited=TTLAfterCreation unknown=GitOps");
}
