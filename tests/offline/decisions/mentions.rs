//! The guard `Mentioned`.

use serde_json::{Value, json};

use super::every;
use crate::harness::*;

const GONE: &str = "x=TTLAfterCreation";

fn secrets() -> Policy {
    collect(&every("Secret", ""))
}

fn secret() -> Object {
    object("Secret", "x")
}

fn gadget(spec: Value) -> Object {
    object("Gadget.example.org", "user").spec(spec)
}

fn pod_with(container: Value) -> Object {
    pod("user").spec(json!({"containers": [container]}))
}

fn unused_since(object: Object, when: &str) -> Object {
    let stamp = format!("{}@{}", object.json["metadata"]["uid"].as_str().unwrap(), ago(when));
    object.annotation("kube-gc/unused-since", &stamp)
}

#[test]
fn keeps_each_kind_that_can_be_needed_by_name_and_gives_the_object_and_the_path() {
    let user = gadget(json!({"disks": [{"source": "x"}]}));
    for kind in ["ConfigMap", "Secret", "PersistentVolumeClaim", "ServiceAccount", "Service"] {
        collect(&every(kind, ""))
            .plan([object(kind, "x"), object(kind, "y"), user.clone()])
            .is("x=Mentioned y=TTLAfterCreation")
            .mentions("objects", "Gadget/user")
            .mentions("objects", "spec.disks[].source");
    }
    collect(&every("Deployment", "")).plan([object("Deployment", "x"), user]).is(GONE);
}

#[test]
fn in_a_custom_resource_only_a_whole_string_outside_metadata_and_status_counts() {
    for user in [
        gadget(json!("x")),
        gadget(json!({"ref": "ns/x"})),
        gadget(json!({"template": {"metadata": {"annotations": {"secret": "x"}}, "status": "x"}})),
        gadget(json!({})).with("data.deep", json!([[["x"]]])),
        gadget(json!({"ref": "x"})).with("metadata.namespace", Value::Null),
    ] {
        secrets().plan([secret(), user]).is("x=Mentioned");
    }
    for user in [
        gadget(json!({"ref": "x2", "text": "an x", "x": true})),
        gadget(json!({"ref": "other/x"})),
        gadget(json!({})).label("app", "x").status(json!({"secret": "x"})),
        object("ConfigMap", "user").with("data.ref", json!("x")),
    ] {
        secrets().plan([secret(), user]).is(GONE);
    }
}

#[test]
fn from_another_namespace_it_takes_the_namespace_too_and_holds_only_what_has_no_owner() {
    let owner = object("Deployment", "owner");
    let far = |spec| gadget(spec).within("far");
    for spec in [json!({"ref": "ns/x"}), json!({"ref": {"name": "x", "namespace": "ns"}})] {
        let workspace = secrets().saved().cluster([secret(), far(spec.clone())]);
        workspace.plan("-p policy.yaml").is("x=Mentioned").mentions("objects", "Gadget/far/user");
        workspace.plan("-p policy.yaml -n ns").is("x=Mentioned");
        secrets().plan([secret().owned_by(&owner), owner.clone(), far(spec)]).is(GONE);
    }
    secrets().plan([secret(), far(json!({"ref": "x"}))]).is(GONE);
    secrets().plan([secret(), far(json!({"ref": {"name": "x", "namespace": "far"}}))]).is(GONE);
}

#[test]
fn in_a_pod_spec_a_whole_word_of_a_command_an_argument_or_a_variable_counts() {
    let template = json!({"template": {"spec": {"initContainers": [{"args": ["x"]}]}}});
    for user in [
        pod_with(json!({"command": ["sh", "-c", "load x && serve"]})),
        pod_with(json!({"args": ["--secret=ns/x"]})),
        pod_with(json!({"env": [{"name": "URL", "value": "https://x.ns.svc:8443/"}]})),
        object("Deployment", "user").spec(template),
    ] {
        secrets().plan([secret(), user]).is("x=Mentioned");
    }
    for user in [
        pod_with(json!({"args": ["x-2", "my-x", "x_y", "box"]})),
        pod_with(json!({"name": "x", "image": "x", "env": [{"name": "x", "value": "1"}]})),
        pod_with(json!({"args": ["x"]})).within("far"),
    ] {
        secrets().plan([secret(), user]).is(GONE);
    }
}

#[test]
fn finished_work_mentions_nothing_and_nor_does_an_unmarked_leftover_of_it() {
    let done = job("done").succeeded("1m");
    let busy = job("busy");
    let user = || gadget(json!({"ref": "x"}));
    secrets().plan([secret(), pod_with(json!({"args": ["x"]})).succeeded("1m")]).is(GONE);
    secrets().plan([secret(), user().owned_by(&done), done.clone()]).is(GONE);
    secrets().plan([secret(), user().owned_by(&done).marked_keep(), done.clone()]).is("x=Mentioned");
    secrets().plan([secret(), user().owned_by(&done).owned_by(&busy), done, busy]).is("x=Mentioned");
}

#[test]
fn what_goes_first_in_the_same_plan_mentions_nothing() {
    let policy = collect(&every("Secret, Gadget.example.org", ""));
    let user = gadget(json!({"ref": "x"}));
    policy.plan([secret(), user.clone()]).deletes("x user");
    policy.plan([secret(), user.marked_keep()]).is("x=Mentioned user=MarkedKeep");
}

#[test]
fn for_unused_for_a_mention_is_a_use_and_the_finish_of_the_mentioner_is_the_last_one() {
    let policy = collect("match: {kinds: [Secret], names: [x]}, unusedFor: 7d");
    let idle = || unused_since(secret(), "30d");
    let user = pod_with(json!({"args": ["x"]}));
    policy.plan([idle(), user.clone()]).is("x=Mentioned").acts("x=unstamp");
    policy.plan([idle(), user.clone().succeeded("2d")]).is("x=NotDue").field("x", "dueAt", "2026-03-06T12:00:00Z");
    policy.plan([idle(), user.succeeded("8d")]).is("x=Unused");
}

#[test]
fn a_mentioned_dependent_holds_its_owner() {
    let owner = job("owner").succeeded("2h");
    collect("match: {kinds: [Job]}, ttlAfterFinished: 1h")
        .plan([secret().owned_by(&owner), owner, gadget(json!({"ref": "x"}))])
        .is("owner=Cascade");
}

#[test]
fn only_its_own_name_in_ignore_guards_lifts_it() {
    let objects = [secret(), gadget(json!({"ref": "x"}))];
    collect(&every("Secret", "ignoreGuards: [Mentioned]")).plan(objects.clone()).is(GONE);
    collect(&every("Secret", "ignoreGuards: [InUse]")).plan(objects).is("x=Mentioned");
}

#[test]
fn what_no_mention_can_show_is_in_use() {
    for label in ["grafana_dashboard", "grafana_datasource", "argocd.argoproj.io/secret-type"] {
        secrets().plan([secret().label(label, "1")]).is("x=InUse").mentions("objects", label);
    }
    let gateway = object("Gateway.networking.istio.io", "user").within("far");
    secrets().plan([secret(), gateway.spec(json!({"servers": [{"tls": {"credentialName": "x"}}]}))]).is("x=InUse");
}

#[test]
fn a_spark_drivers_service_goes_although_the_ingress_that_the_driver_owns_leads_to_it() {
    let driver = pod("driver").label("spark-role", "driver").succeeded("1h");
    let other_work = job("publish").succeeded("1h");
    let ingress = |name, service| {
        object("Ingress.networking.k8s.io", name).spec(json!({"defaultBackend": {"service": {"name": service}}}))
    };
    let objects = [
        object("Service", "ui").owned_by(&driver),
        ingress("its-own", "ui").owned_by(&driver),
        object("Service", "shared").owned_by(&driver),
        ingress("foreign", "shared").owned_by(&other_work),
        other_work,
        driver,
    ];
    Workspace::new().cluster(objects).plan("-p builtin:default").deletes("ui").field("shared", "reason", "InUse");
}
