use super::{FINISHED_PODS, every};
use crate::harness::*;

/// One finished pod in each namespace, named after it.
fn pods_in(namespaces: &str) -> Vec<Object> {
    let pods = namespaces.split(' ').map(|name| pod(name).within(name).succeeded("2h"));
    pods.collect()
}

#[test]
fn exclude_beats_include() {
    collect(FINISHED_PODS)
        .namespaces("include: ['ci-*'], exclude: [ci-prod]")
        .plan(pods_in("ci-a ci-prod web"))
        .is("ci-a=TTLAfterFinished");
}

#[test]
fn a_namespace_selector_reads_the_labels_of_the_namespace() {
    let mut objects = pods_in("dev prod undumped");
    objects.push(pod("labelled").within("prod").label("env", "dev").succeeded("2h"));
    objects.extend([namespace("dev").label("env", "dev"), namespace("prod").label("env", "prod")]);
    collect(FINISHED_PODS).namespaces("selector: env=dev").plan(objects.clone()).deletes("dev");
    collect(FINISHED_PODS).namespaces("selector: '!env'").plan(objects).deletes("undumped");
}

#[test]
fn a_scope_that_matches_no_namespace_matches_no_object() {
    for scope in ["include: [nowhere]", "selector: env=none", "exclude: ['*']"] {
        collect(FINISHED_PODS).namespaces(scope).plan(pods_in("a b")).is("");
    }
}

#[test]
fn a_namespace_is_inside_itself() {
    collect("match: {kinds: [Namespace]}, ttlAfterCreation: 1h")
        .namespaces("include: ['pr-*']")
        .plan([namespace("pr-1"), namespace("prod")])
        .is("pr-1=TTLAfterCreation");
}

#[test]
fn other_cluster_scoped_objects_are_outside_every_scope() {
    collect(&every("ClusterRole", ""))
        .namespaces("include: [ci]")
        .plan([object("ClusterRole", "role")])
        .is("role=TTLAfterCreation");
}

#[test]
fn a_scope_limits_the_preserve_rules_of_its_own_policy_only() {
    let keeper = policy("keeper").namespaces("include: [a]").preserve("all", "match: {kinds: [Pod]}");
    let workspace = collect(FINISHED_PODS).saved().file("keeper.yaml", keeper.yaml()).cluster(pods_in("a b"));
    workspace.plan("-p policy.yaml -p keeper.yaml").is("a=Preserved b=TTLAfterFinished");
}

#[test]
fn the_namespace_flag_narrows_a_policy_and_never_widens_it() {
    let workspace = collect(FINISHED_PODS).namespaces("exclude: [b]").saved().cluster(pods_in("a b c d"));
    workspace.plan("-p policy.yaml -n a --namespace b -n c").is("a=TTLAfterFinished c=TTLAfterFinished");
}

#[test]
fn the_namespace_flag_leaves_cluster_scoped_objects_alone() {
    let objects = [object("ClusterRole", "role"), object("ConfigMap", "map"), namespace("other")];
    let workspace = collect(&every("ClusterRole, ConfigMap, Namespace", "")).saved().cluster(objects);
    workspace.plan("-p policy.yaml -n ns").deletes("map");
}

#[test]
fn the_namespace_flag_narrows_what_a_threshold_counts() {
    let workspace = collect("match: {kinds: [Pod]}, threshold: {max: 2}").saved().cluster(pods_in("a b c d"));
    workspace.plan("-p policy.yaml -n c -n d").is("c=UnderThreshold d=UnderThreshold");
}

#[test]
fn the_namespace_flag_still_sees_the_marks_of_the_namespace() {
    let objects = [namespace("ns").marked_keep(), pod("a").succeeded("2h")];
    collect(FINISHED_PODS).saved().cluster(objects).plan("-p policy.yaml -n ns").is("a=MarkedKeep");
}

#[test]
fn the_namespace_flag_does_not_open_a_system_namespace() {
    let workspace = collect(FINISHED_PODS).saved().cluster(pods_in("kube-system"));
    workspace.plan("-p policy.yaml -n kube-system").is("kube-system=SystemNamespace");
}
