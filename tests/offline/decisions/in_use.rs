use serde_json::{Value, json};

use super::every;
use crate::harness::*;

const KINDS: &str = "Secret, ConfigMap, PersistentVolumeClaim, ServiceAccount, Service";

fn usable() -> Policy {
    collect(&every(KINDS, ""))
}

/// Every way in which a pod's spec can refer to something called `x`, with the kind that it means.
fn references() -> Vec<(&'static str, Value)> {
    let x = json!({"name": "x"});
    let volume = |source: Value| json!({"volumes": [source]});
    let mut all = vec![
        ("Secret", json!({"imagePullSecrets": [x]})),
        ("Secret", volume(json!({"secret": {"secretName": "x", "optional": true}}))),
        ("Secret", volume(json!({"projected": {"sources": [{"secret": x}]}}))),
        ("Secret", volume(json!({"csi": {"nodePublishSecretRef": x}}))),
        ("Secret", volume(json!({"azureFile": {"secretName": "x"}}))),
        ("ConfigMap", volume(json!({"configMap": x}))),
        ("ConfigMap", volume(json!({"projected": {"sources": [{"configMap": x}]}}))),
        ("PersistentVolumeClaim", volume(json!({"persistentVolumeClaim": {"claimName": "x"}}))),
        ("ServiceAccount", json!({"serviceAccountName": "x"})),
        ("ServiceAccount", json!({"serviceAccount": "x"})),
    ];
    for driver in ["cephfs", "cinder", "flexVolume", "iscsi", "rbd", "scaleIO", "storageos"] {
        all.push(("Secret", volume(json!({driver: {"secretRef": x}}))));
    }
    for list in ["containers", "initContainers", "ephemeralContainers"] {
        for (kind, whole, key) in
            [("Secret", "secretRef", "secretKeyRef"), ("ConfigMap", "configMapRef", "configMapKeyRef")]
        {
            all.push((kind, json!({list: [{"name": "c", "envFrom": [{whole: x}]}]})));
            all.push((kind, json!({list: [{"name": "c", "env": [{"name": "V", "valueFrom": {key: x}}]}]})));
        }
    }
    all
}

fn pulls_x() -> Value {
    json!({"imagePullSecrets": [{"name": "x"}]})
}

#[test]
fn every_way_of_referring_to_an_object_holds_it_and_no_namesake() {
    for (kind, spec) in references() {
        let namesake = if kind == "Secret" { "ConfigMap" } else { "Secret" };
        let objects = [
            object(kind, "x"),
            object(namesake, "x").with("metadata.uid", json!("namesake")),
            object(kind, "y"),
            pod("user").spec(spec.clone()),
        ];
        let plan = usable().plan(objects);
        let held: Vec<_> = plan.list("objects").iter().filter(|o| o["reason"] == "InUse").map(|o| &o["kind"]).collect();
        assert_eq!(held, [kind], "{spec}");
        plan.deletes("x y");
    }
}

#[test]
fn a_pod_uses_the_claim_of_its_ephemeral_volume() {
    let user = pod("user").spec(json!({"volumes": [{"name": "tmp", "ephemeral": {}}]}));
    usable().plan([object("PersistentVolumeClaim", "user-tmp"), user]).is("user-tmp=InUse");
}

#[test]
fn only_a_pod_in_the_same_namespace_that_may_still_run_is_a_user() {
    let in_phase = |phase| pod("user").status(json!({"phase": phase}));
    for (user, expected) in [
        (in_phase("Pending"), "x=InUse"),
        (in_phase("Unknown"), "x=InUse"),
        (pod("user").terminating(), "x=InUse"),
        (in_phase("Succeeded"), "x=TTLAfterCreation"),
        (in_phase("Failed"), "x=TTLAfterCreation"),
        (pod("user").within("other"), "x=TTLAfterCreation"),
    ] {
        usable().plan([object("Secret", "x"), user.spec(pulls_x())]).is(expected);
    }
}

#[test]
fn a_terminating_pod_does_not_hold_its_service_account() {
    let user = pod("user").terminating().spec(json!({"serviceAccountName": "x"}));
    usable().plan([object("ServiceAccount", "x"), user]).is("x=TTLAfterCreation");
}

#[test]
fn the_template_of_a_workload_that_may_make_pods_is_a_user() {
    let template = json!({"replicas": 0, "template": {"spec": pulls_x()}});
    let cron = object("CronJob", "user").spec(json!({"suspend": true, "jobTemplate": {"spec": template}}));
    let others =
        ["Deployment", "StatefulSet", "DaemonSet", "Job"].map(|kind| object(kind, "user").spec(template.clone()));
    for user in others.into_iter().chain([cron]) {
        usable().plan([object("Secret", "x"), user]).is("x=InUse");
    }
    usable().plan([object("Secret", "x"), job("user").spec(template).succeeded("1m")]).deletes("x");
}

#[test]
fn a_stateful_set_holds_its_claims_whatever_its_replicas() {
    let set = object("StatefulSet", "db")
        .spec(json!({"replicas": 0, "volumeClaimTemplates": [{"metadata": {"name": "data"}}]}));
    let claims =
        ["data-db-0", "data-db-17", "data-web-0", "logs-db-0"].map(|name| object("PersistentVolumeClaim", name));
    usable()
        .plan(claims.into_iter().chain([set]))
        .is("data-db-0=InUse data-db-17=InUse data-web-0=TTLAfterCreation logs-db-0=TTLAfterCreation");
}

#[test]
fn a_service_is_in_use_while_it_selects_a_pod_that_may_still_run() {
    let selecting = |name, selector| object("Service", name).spec(json!({"selector": selector}));
    let objects = [
        selecting("live", json!({"app": "web"})),
        selecting("partly", json!({"app": "web", "tier": "1"})),
        selecting("done", json!({"app": "etl"})),
        selecting("far", json!({"app": "web"})).within("other"),
        selecting("none", json!({})),
        pod("web").label("app", "web").label("extra", "x"),
        pod("etl").label("app", "etl").succeeded("1m"),
    ];
    usable().plan(objects).deletes("partly done far none").field("live", "reason", "InUse");
}

#[test]
fn a_helm_release_record_is_in_use() {
    let record = |kind| {
        object(kind, kind)
            .label("owner", "helm")
            .label("name", "shop")
            .label("status", "superseded")
            .label("version", "1")
    };
    usable().plan([record("Secret"), record("ConfigMap")]).is("Secret=InUse ConfigMap=InUse");
}

#[test]
fn a_rule_may_ignore_that_an_object_is_in_use() {
    collect(&every(KINDS, "ignoreGuards: [InUse]"))
        .plan([object("Secret", "x"), pod("user").spec(pulls_x())])
        .deletes("x");
}
