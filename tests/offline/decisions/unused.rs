use serde_json::json;

use crate::harness::*;

fn unused(kinds: &str, further: &str) -> Policy {
    collect(&format!("match: {{kinds: [{kinds}], names: ['*']}}, unusedFor: 7d, {further}"))
}

fn stamped(object: Object, when: &str) -> Object {
    let stamp = format!("{}@{}", object.json["metadata"]["uid"].as_str().unwrap(), ago(when));
    object.annotation("kube-gc/unused-since", &stamp)
}

fn long_unused(kind: &str, name: &str) -> Object {
    stamped(object(kind, name), "30d")
}

fn mounting(pod: Object, map: &str) -> Object {
    pod.spec(json!({"volumes": [{"name": "v", "configMap": {"name": map}}]}))
}

#[test]
fn counts_from_the_stamp_and_never_from_creation() {
    let maps = [
        object("ConfigMap", "first-seen"),
        stamped(object("ConfigMap", "week"), "7d"),
        stamped(object("ConfigMap", "days"), "6d"),
    ];
    unused("ConfigMap", "")
        .plan(maps)
        .is("first-seen=NotDue week=Unused days=NotDue")
        .acts("first-seen=stamp")
        .field("first-seen", "dueAt", "2026-03-08T12:00:00Z")
        .field("week", "unusedSince", &ago("7d"))
        .field("week", "message", "unused for 7d");
}

#[test]
fn a_copied_garbled_or_impossible_stamp_counts_as_none() {
    let with = |name, stamp: &str| object("ConfigMap", name).annotation("kube-gc/unused-since", stamp);
    let maps = [
        with("copied", &format!("other@{}", ago("30d"))),
        with("garbled", "long"),
        stamped(object("ConfigMap", "before-creation"), "101d"),
    ];
    unused("ConfigMap", "").plan(maps).deletes("").acts("copied=stamp garbled=stamp before-creation=stamp");
}

#[test]
fn a_use_removes_the_stamp_and_the_notice_together() {
    let noticed = long_unused("ConfigMap", "noticed")
        .annotation("kube-gc/noticed", &format!("uid-ConfigMap-noticed@{}", ago("9d")));
    let objects = [noticed, object("ConfigMap", "plain"), mounting(pod("a"), "noticed"), mounting(pod("b"), "plain")];
    unused("ConfigMap", "notice: 1d").plan(objects).is("noticed=InUse plain=InUse").acts("noticed=unstamp");
}

#[test]
fn a_user_that_goes_in_the_same_plan_is_still_a_use() {
    let user = object("Deployment", "web").with("spec.template", mounting(pod("x"), "settings").json);
    let policy =
        unused("ConfigMap", "").collect("old", "match: {kinds: [Deployment], names: [web]}, ttlAfterCreation: 1h");
    policy
        .plan([long_unused("ConfigMap", "settings"), user])
        .is("web=TTLAfterCreation settings=InUse")
        .acts("settings=unstamp");
}

#[test]
fn a_finished_pod_moves_the_time_and_the_stamp_so_that_its_deletion_loses_nothing() {
    let objects = [
        long_unused("ConfigMap", "lately"),
        long_unused("ConfigMap", "before-the-stamp"),
        mounting(pod("a").succeeded("1d"), "lately"),
        mounting(pod("b").succeeded("31d"), "before-the-stamp"),
    ];
    unused("ConfigMap", "").plan(objects).is("lately=NotDue before-the-stamp=Unused").acts("lately=stamp").field(
        "lately",
        "unusedSince",
        &ago("1d"),
    );
}

#[test]
fn what_has_an_owner_or_a_manager_is_never_unused_whatever_guards_are_ignored() {
    let map = |name| long_unused("ConfigMap", name);
    let objects = [
        map("owned").owned_by(&object("Deployment", "gone")),
        map("helm").label("app.kubernetes.io/managed-by", "Helm"),
        map("adopted").annotation("meta.helm.sh/release-name", "shop"),
        map("hook").annotation("helm.sh/hook", "pre-install"),
        map("record").label("owner", "helm"),
        map("argo").annotation("argocd.argoproj.io/tracking-id", "x"),
        map("flux").label("kustomize.toolkit.fluxcd.io/name", "x"),
        map("terraform").written_by("Terraform"),
        map("kube-root-ca.crt"),
        map("free"),
    ];
    unused("ConfigMap", "ignoreGuards: [GitOps, UnknownOwner, ActiveOwner]").plan(objects).deletes("free").field(
        "helm",
        "message",
        "Helm manages it, so it never counts as unused",
    );
}

#[test]
fn the_referrers_of_an_object_with_no_owner_are_read_before_it_is_stamped() {
    let ingress = object("Ingress.networking.k8s.io", "web").spec(json!({"tls": [{"secretName": "served"}]}));
    let overruling = unused("Secret", "")
        .collect("marked", "match: {kinds: [Secret], names: ['*']}, ttlAfterCreation: 1h, priority: 1");
    let objects = || [long_unused("Secret", "served").marked_keep(), ingress.clone()];
    unused("Secret", "").plan(objects()).is("served=InUse").acts("served=unstamp");
    overruling.plan(objects()).is("served=MarkedKeep").acts("served=unstamp");
}

#[test]
fn a_service_with_no_selector_cannot_be_judged_unused() {
    let selecting = long_unused("Service", "idle").spec(json!({"selector": {"app": "gone"}}));
    unused("Service", "").plan([selecting, long_unused("Service", "external")]).is("idle=Unused external=InUse");
}

#[test]
fn a_claims_own_condition_stands_in_for_the_stamp() {
    let claim = |name, status, when| {
        object("PersistentVolumeClaim", name).status(json!({"conditions": [condition("Unused", status, when)]}))
    };
    let claims = [
        claim("idle", "True", "8d"),
        stamped(claim("between-two-runs", "True", "1d"), "30d"),
        claim("busy", "False", "30d"),
    ];
    unused("PersistentVolumeClaim", "").plan(claims).is("idle=Unused between-two-runs=NotDue busy=InUse").acts("");
}

#[test]
fn a_retained_volume_is_reported_with_the_disk_that_stays() {
    let volume = |name, policy| {
        object("PersistentVolume", name)
            .spec(json!({"capacity": {"storage": "2Ti"}, "persistentVolumeReclaimPolicy": policy, "csi": {"volumeHandle": "vol-1"}}))
            .status(json!({"phase": "Released", "lastPhaseTransitionTime": ago("8d")}))
    };
    unused("PersistentVolume", "")
        .plan([volume("retained", "Retain"), volume("plain", "Delete")])
        .field(
            "retained",
            "message",
            "unused for 8d; its policy is Retain, so deleting it does not free the 2Ti disk vol-1",
        )
        .field("plain", "message", "unused for 8d");
}

#[test]
fn the_stamp_goes_when_the_rule_stops_matching_and_none_is_written_in_a_system_namespace() {
    let policy = collect("match: {kinds: [ConfigMap], selector: scratch}, unusedFor: 7d");
    let objects = [
        long_unused("ConfigMap", "relabelled"),
        object("ConfigMap", "system").label("scratch", "y").within("kube-system"),
    ];
    policy.plan(objects).deletes("").acts("relabelled=unstamp");
}

#[test]
fn validate_warns_of_a_rule_with_no_notice_and_refuses_an_unsafe_one() {
    let validate = |policy: Policy| policy.saved().run("validate -p policy.yaml");
    validate(unused("Secret", "")).exits(0).says(&["p/r has unusedFor and no notice"]);
    validate(unused("Secret", "notice: 1d")).exits(0).never_says(&["warning"]);
    validate(unused("Secret", "ignoreGuards: [InUse]")).refuses(&["remove InUse from ignoreGuards"]);
    validate(collect("match: {kinds: [Secret]}, unusedFor: 7d")).refuses(&["unusedFor would take every object"]);
    for kind in ["Deployment", "Job", "Namespace", "Issuer.example.org"] {
        validate(unused(kind, "")).refuses(&["cannot tell what uses"]);
    }
    validate(
        unused("Issuer.example.org", "").reference("from: Cert.example.org, to: Issuer.example.org, at: spec.issuer"),
    )
    .exits(0);
}

#[test]
fn every_place_where_kustomize_writes_a_generated_name_is_a_use() {
    let nginx = |key| format!("nginx.ingress.kubernetes.io/{key}");
    let ingress = object("Ingress.networking.k8s.io", "web")
        .annotation(&nginx("auth-secret"), "basic")
        .annotation(&nginx("fastcgi-params-configmap"), "params");
    let far = object("Ingress.networking.k8s.io", "far").within("edge").annotation(&nginx("auth-tls-secret"), "ns/ca");
    let role = object("Role.rbac.authorization.k8s.io", "reader")
        .with("rules", json!([{"resourceNames": ["read-by-a-program"]}]));
    let maps = ["params", "read-by-a-program"].map(|name| long_unused("ConfigMap", name));
    let secrets = ["basic", "ca", "free"].map(|name| long_unused("Secret", name));
    let cluster =
        unused("ConfigMap, Secret", "").saved().cluster([ingress, far, role].into_iter().chain(maps).chain(secrets));
    cluster.plan("-p policy.yaml").deletes("free");
    cluster.plan("-p policy.yaml -n ns").deletes("free");
}
