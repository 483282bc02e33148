use serde_json::json;

use super::{FINISHED_PODS, every};
use crate::harness::*;

const IGNORE_ALL: &str = "ignoreGuards: [Active, ActiveOwner, UnknownOwner, InUse, GitOps]";

fn due(name: &str) -> Object {
    pod(name).succeeded("2h")
}

#[test]
fn any_keep_mark_but_false_keeps() {
    let pods = [
        due("yes").marked_keep(),
        due("label").label("kube-gc/keep", "ticket-7"),
        due("empty").annotation("kube-gc/keep", ""),
        due("no").annotation("kube-gc/keep", "no"),
        due("split").annotation("kube-gc/keep", "false").label("kube-gc/keep", "true"),
        due("false").annotation("kube-gc/keep", "false"),
    ];
    collect(FINISHED_PODS)
        .plan(pods)
        .is("yes=MarkedKeep label=MarkedKeep empty=MarkedKeep no=MarkedKeep split=MarkedKeep false=TTLAfterFinished");
}

#[test]
fn keep_until_keeps_while_it_is_ahead_or_unreadable() {
    let until = |name, time| due(name).annotation("kube-gc/keep-until", time);
    let pods = [
        until("ahead", "2026-03-01T12:00:01Z"),
        until("garbled", "next week"),
        until("past", "2026-03-01T11:59:59Z"),
        due("label").label("kube-gc/keep-until", "2026-03-02"),
    ];
    collect(FINISHED_PODS).plan(pods).is("ahead=MarkedKeep garbled=MarkedKeep label=MarkedKeep past=TTLAfterFinished");
}

#[test]
fn a_keep_mark_reaches_down_from_a_namespace_and_from_any_run_above() {
    let top = job("top").succeeded("2h").annotation("kube-gc/keep-until", "2027-01-01");
    let middle = due("middle").owned_by(&top);
    let objects = [
        namespace("held").label("kube-gc/keep", "true"),
        due("inside").within("held"),
        due("bottom").owned_by(&middle),
        middle,
        top,
    ];
    collect(FINISHED_PODS).plan(objects).is("inside=MarkedKeep middle=MarkedKeep bottom=MarkedKeep");
}

#[test]
fn the_marks_of_other_tools_keep_only_the_object_that_has_them() {
    let owner = job("owner").succeeded("2h").annotation("helm.sh/resource-policy", "keep");
    let objects = [
        due("helm").annotation("helm.sh/resource-policy", "keep"),
        due("janitor").annotation("janitor/ttl", "forever"),
        due("timed").annotation("janitor/ttl", "30d"),
        due("below").owned_by(&owner),
        namespace("ns").annotation("janitor/ttl", "forever"),
        owner,
    ];
    collect(FINISHED_PODS)
        .plan(objects)
        .is("helm=MarkedKeep janitor=MarkedKeep timed=TTLAfterFinished below=TTLAfterFinished");
}

#[test]
fn a_system_namespace_is_opened_only_by_its_literal_name() {
    let pods = ["kube-system", "kube-public", "kube-node-lease", "kube-flannel"].map(|name| due(name).within(name));
    collect(FINISHED_PODS).plan(pods.clone()).deletes("kube-flannel");
    collect(FINISHED_PODS).namespaces("include: ['kube-*', kube-public]").plan(pods).is("kube-system=SystemNamespace kube-node-lease=SystemNamespace kube-public=TTLAfterFinished kube-flannel=TTLAfterFinished");
}

#[test]
fn another_policy_cannot_open_a_system_namespace() {
    let other = policy("other")
        .namespaces("include: [kube-system]")
        .collect("jobs", "match: {kinds: [Job]}, ttlAfterFinished: 1h");
    let workspace =
        collect(FINISHED_PODS).saved().file("other.yaml", other.yaml()).cluster([due("a").within("kube-system")]);
    workspace.plan("-p policy.yaml -p other.yaml").is("a=SystemNamespace");
}

#[test]
fn a_system_namespace_is_itself_kept() {
    collect(&every("Namespace", IGNORE_ALL)).plan([namespace("kube-system")]).is("kube-system=SystemNamespace");
}

#[test]
fn an_unfinished_run_is_kept_unless_the_rule_ignores_that() {
    let runs = [
        pod("running"),
        pod("pending").status(json!({"phase": "Pending"})),
        job("job"),
        object("TFJob.kubeflow.org", "new"),
    ];
    let kinds = "Pod, Job, TFJob.kubeflow.org";
    collect(&every(kinds, "")).plan(runs.clone()).is("running=Active pending=Active job=Active new=Active");
    collect(&every(kinds, "ignoreGuards: [Active]")).plan(runs).deletes("running pending job new");
}

#[test]
fn an_unfinished_run_anywhere_above_keeps_what_has_finished() {
    let top = object("Workflow.argoproj.io", "top");
    let middle = job("middle").succeeded("2h").owned_by(&top);
    let objects = [due("a").owned_by(&middle), middle, top];
    collect(FINISHED_PODS).plan(objects.clone()).is("a=ActiveOwner");
    collect(&format!("{FINISHED_PODS}, ignoreGuards: [Active]")).plan(objects.clone()).is("a=ActiveOwner");
    collect(&format!("{FINISHED_PODS}, ignoreGuards: [ActiveOwner]")).plan(objects).deletes("a");
}

#[test]
fn an_owner_of_an_unknown_kind_anywhere_above_keeps_what_has_finished() {
    // It is not in the dump: a reference to such a kind is not followed, and its owner is taken to exist.
    let middle = job("middle").succeeded("2h").owned_by(&object("Backup.example.org", "top"));
    let objects = [due("a").owned_by(&middle), due("b").owned_by(&object("ConfigMap", "map")), middle];
    collect(FINISHED_PODS).plan(objects.clone()).is("a=UnknownOwner b=UnknownOwner");
    collect(&format!("{FINISHED_PODS}, ignoreGuards: [UnknownOwner]")).plan(objects).deletes("a b");
}

#[test]
fn a_run_that_is_gone_or_replaced_holds_nothing() {
    let objects = [
        due("a").owned_by(&job("gone")),
        due("b").owned_by(&job("again")),
        job("again").with("metadata.uid", json!("new")),
    ];
    collect(FINISHED_PODS).plan(objects).deletes("a b");
}

#[test]
fn what_gitops_would_create_again_is_kept_unless_it_has_an_owner() {
    let pods = [
        due("a").annotation("argocd.argoproj.io/tracking-id", "x"),
        due("b").label("argocd.argoproj.io/instance", "x"),
        due("c").label("kustomize.toolkit.fluxcd.io/name", "x"),
        due("d").label("helm.toolkit.fluxcd.io/name", "x"),
        due("owned").label("argocd.argoproj.io/instance", "x").owned_by(&object("ReplicaSet", "set")),
    ];
    collect(FINISHED_PODS).plan(pods.clone()).is("a=GitOps b=GitOps c=GitOps d=GitOps owned=TTLAfterFinished");
    collect(&format!("{FINISHED_PODS}, ignoreGuards: [GitOps]")).plan(pods).deletes("a b c d owned");
}

#[test]
fn the_first_guard_that_holds_is_the_reason() {
    let live = job("live");
    let unknown = |name| due(name).owned_by(&object("Backup.example.org", "backup"));
    let system = |name| pod(name).within("kube-system");
    let objects = [
        system("p1").marked_keep().terminating(),
        system("p2").marked_keep(),
        system("p3"),
        system("4"),
        pod("5").owned_by(&live),
        unknown("6").owned_by(&live),
        object("Secret", "7").label("owner", "helm").owned_by(&object("Backup.example.org", "backup")),
        object("Secret", "8").label("argocd.argoproj.io/instance", "x"),
        job("user").spec(json!({"template": {"spec": {"imagePullSecrets": [{"name": "7"}, {"name": "8"}]}}})),
        live,
    ];
    collect(&every("Pod, Secret", "")).preserve("keep", "match: {kinds: [Pod], names: ['p?']}").plan(objects).is(
        "p1=Terminating p2=MarkedKeep p3=Preserved 4=SystemNamespace 5=Active 6=ActiveOwner 7=UnknownOwner 8=InUse",
    );
}

#[test]
fn ignoring_every_guard_that_may_be_ignored_leaves_the_others() {
    let pods = [
        due("going").terminating(),
        due("marked").marked_keep(),
        due("preserved"),
        due("system").within("kube-system"),
    ];
    collect(&every("Pod", IGNORE_ALL))
        .preserve("keep", "match: {kinds: [Pod], names: [preserved]}")
        .plan(pods)
        .is("going=Terminating marked=MarkedKeep preserved=Preserved system=SystemNamespace");
}

#[test]
fn a_guard_is_the_reason_only_for_what_would_otherwise_go() {
    collect(FINISHED_PODS)
        .plan([pod("early").succeeded("1m").marked_keep(), pod("live").marked_keep()])
        .is("early=NotDue live=NotFinished");
}

#[test]
fn guards_hold_against_a_threshold_too() {
    let live = job("live");
    let objects =
        [due("worker").owned_by(&live), due("system").within("kube-system"), pod("new").succeeded("1h"), live];
    collect("match: {kinds: [Pod]}, threshold: {max: 1}")
        .plan(objects)
        .is("worker=ActiveOwner system=SystemNamespace new=OverThreshold");
}
