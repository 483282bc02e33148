//! The records here are made by hand, so that they can be wrong. tests/cluster has those that Helm writes.

use std::io::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use crate::harness::*;

fn releases(further: &str) -> Policy {
    collect(&format!(
        "match: {{kinds: [Release.helm.sh], names: ['*']}}, ttlAfter: {{ttl: 3d, latestOf: [lastDeploy]}}, {further}"
    ))
}

fn packed(bytes: &[u8]) -> String {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(bytes).unwrap();
    STANDARD.encode(gzip.finish().unwrap())
}

fn body(revision: u32, listed: &[&Object]) -> Value {
    let manifest: String = listed.iter().map(|object| format!("---\n# Source: x\n{}\n", object.json)).collect();
    json!({"name": "shop", "namespace": "ns", "version": revision, "info": {"status": "deployed"}, "manifest": manifest})
}

fn record_with(revision: u32, status: &str, body: &Value) -> Object {
    let labels = json!({"owner": "helm", "name": "shop", "version": revision.to_string(), "status": status});
    object("Secret", &format!("sh.helm.release.v1.shop.v{revision}"))
        .with("metadata.labels", labels)
        .with("data.release", STANDARD.encode(packed(body.to_string().as_bytes())).into())
}

fn record(listed: &[&Object]) -> Object {
    record_with(1, "deployed", &body(1, listed))
}

fn member(kind: &str, name: &str) -> Object {
    object(kind, name)
        .label("app.kubernetes.io/managed-by", "Helm")
        .annotation("meta.helm.sh/release-name", "shop")
        .annotation("meta.helm.sh/release-namespace", "ns")
}

/// A release of these members, among those other objects.
fn plan(policy: Policy, members: &[&Object], others: &[&Object]) -> Plan {
    policy.plan(members.iter().chain(others).map(|object| (*object).clone()).chain([record(members)]))
}

fn using_settings(object: Object, at: &str) -> Object {
    object.with(at, json!({"volumes": [{"name": "v", "configMap": {"name": "settings"}}]}))
}

#[test]
fn a_release_is_one_object_with_the_newest_revisions_members_and_times() {
    let old = member("ConfigMap", "old");
    let new = member("ConfigMap", "new");
    let objects = |when| {
        [
            record_with(9, "superseded", &body(9, &[&old])),
            record_with(10, "deployed", &body(10, &[&new])).created(when),
            old.clone(),
            new.clone(),
        ]
    };
    releases("").plan(objects("4d")).is("shop=TTLAfter new=WithOwner").field("shop", "apiVersion", "helm.sh/v1");
    releases("").plan(objects("1h")).is("shop=NotDue");
    collect("match: {kinds: [releases.helm.sh], names: [shop]}, ttlAfterCreation: 50d")
        .plan(objects("1h"))
        .deletes("shop new");
}

#[test]
fn neither_the_manifest_nor_the_annotations_alone_make_a_member() {
    let listed = [
        object("Secret", "unmarked"),
        member("Secret", "anothers").annotation("meta.helm.sh/release-name", "bank"),
        member("Secret", "namesakes").annotation("meta.helm.sh/release-namespace", "prod"),
        member("Secret", "unlabelled").label("app.kubernetes.io/managed-by", "me"),
    ];
    plan(releases(""), &listed.each_ref(), &[&member("Secret", "unlisted")]).is("shop=TTLAfter");
}

#[test]
fn a_member_that_may_not_go_holds_the_release_and_is_named() {
    for (stray, named) in [
        (member("PersistentVolumeClaim", "data"), "PersistentVolumeClaim/data, and PersistentVolumeClaim is not among"),
        (member("Backup.example.org", "nightly"), "Backup/nightly"),
        (member("ClusterRole", "reader"), "ClusterRole/reader"),
        (member("Secret", "far").within("kube-system"), "Secret/far in another namespace, kube-system"),
    ] {
        plan(releases(""), &[&stray, &member("Service", "web")], &[]).is("shop=Cascade").mentions("objects", named);
    }
    let claim = member("PersistentVolumeClaim", "data");
    let role = member("ClusterRole", "reader");
    plan(releases("members: [default, pvc, ClusterRole]"), &[&claim, &role, &member("Service", "web")], &[])
        .deletes("shop data reader web");
    plan(releases("members: [pvc]"), &[&claim, &member("Service", "web")], &[]).is("shop=Cascade");
}

#[test]
fn a_kept_member_stays_and_does_not_hold_a_config_map_that_it_mounts() {
    let kept = |object: Object| object.annotation("helm.sh/resource-policy", "keep");
    let user = kept(using_settings(member("Deployment", "user"), "spec.template.spec"));
    let claim = kept(member("PersistentVolumeClaim", "data"));
    let later = member("Secret", "kept-by-hand");
    let settings = member("ConfigMap", "settings");
    releases("")
        .plan([record(&[&user, &claim, &later, &settings]), user, claim, kept(later), settings])
        .is("shop=TTLAfter settings=WithOwner");
}

#[test]
fn a_kept_member_holds_a_secret_or_a_claim_that_it_mounts_and_whatever_it_mentions() {
    let kept = |kind, at, spec| member(kind, "user").annotation("helm.sh/resource-policy", "keep").with(at, spec);
    let mounting = |volume: Value| kept("Deployment", "spec.template.spec", json!({"volumes": [volume]}));
    for (user, kind) in [
        (mounting(json!({"secret": {"secretName": "x"}})), "Secret"),
        (mounting(json!({"persistentVolumeClaim": {"claimName": "x"}})), "PersistentVolumeClaim"),
        (kept("Machine.example.org", "spec.settings", json!("x")), "ConfigMap"),
    ] {
        let policy = releases("members: [default, PersistentVolumeClaim]");
        plan(policy, &[&user, &member(kind, "x")], &[]).is("shop=Cascade").mentions("objects", "/user");
    }
}

#[test]
fn its_own_pods_do_not_hold_it_but_a_mark_a_preserve_rule_or_an_outside_user_does() {
    let web = using_settings(member("Deployment", "web"), "spec.template.spec");
    let settings = member("ConfigMap", "settings");
    let replicas = object("ReplicaSet", "web-1").owned_by(&web);
    let own_pod = using_settings(pod("web-1-x").owned_by(&replicas), "spec");
    let members = [&web, &settings];
    plan(releases(""), &members, &[&replicas, &own_pod]).deletes("shop web settings web-1 web-1-x");

    plan(releases(""), &members, &[&replicas, &own_pod.clone().marked_keep()]).is("shop=Cascade");
    plan(releases("").preserve("k", "match: {kinds: [ConfigMap]}"), &members, &[]).is("shop=Cascade");
    plan(releases(""), &members, &[&using_settings(pod("stranger"), "spec")])
        .is("shop=Cascade")
        .mentions("objects", "in use by Pod/stranger");
    let ingress = object("Ingress.networking.k8s.io", "shared").spec(json!({"tls": [{"secretName": "tls"}]}));
    plan(releases(""), &[&member("Secret", "tls")], &[&ingress]).is("shop=Cascade");
    let selecting = member("Service", "front").spec(json!({"selector": {"app": "x"}}));
    plan(releases(""), &[&selecting], &[&pod("served").label("app", "x")]).is("shop=Cascade");
}

#[test]
fn what_is_left_of_a_deleted_member_does_not_hold_the_rest() {
    let web = member("Deployment", "web");
    let settings = member("ConfigMap", "settings");
    let replicas = using_settings(object("ReplicaSet", "web-1").owned_by(&web), "spec.template.spec");
    let own_pod = using_settings(pod("web-1-x").owned_by(&replicas), "spec");
    releases("").plan([record(&[&web, &settings]), settings, replicas, own_pod]).is("shop=TTLAfter settings=WithOwner");
}

#[test]
fn helm_at_work_another_tool_and_delete_hooks_hold_it() {
    for status in ["pending-install", "pending-upgrade", "pending-rollback", "uninstalling"] {
        let rule = collect("match: {kinds: [Release.helm.sh], names: [shop]}, ttlAfterCreation: 1h");
        rule.plan([record_with(1, status, &body(1, &[])).created("2h")]).is("shop=Active");
    }
    releases("").plan([record(&[]).written_by("helm-controller")]).is("shop=GitOps");
    plan(releases(""), &[&member("Service", "web").label("helm.toolkit.fluxcd.io/name", "shop")], &[])
        .is("shop=GitOps");
    releases("").plan([record(&[]).owned_by(&object("Operand.example.org", "x"))]).is("shop=UnknownOwner");
    for (event, reason) in [("pre-delete", "DeleteHooks"), ("post-delete", "DeleteHooks"), ("pre-install", "TTLAfter")]
    {
        let mut hooked = body(1, &[]);
        hooked["hooks"] = json!([{"events": ["test", event]}]);
        releases("").plan([record_with(1, "deployed", &hooked)]).is(&format!("shop={reason}"));
        releases("ignoreGuards: [DeleteHooks]").plan([record_with(1, "deployed", &hooked)]).deletes("shop");
    }
}

#[test]
fn a_record_that_is_corrupt_endless_or_at_odds_with_itself_deletes_nothing_and_is_never_quoted() {
    let web = member("Service", "web");
    let with_data = |data: String| record(&[&web]).with("data.release", STANDARD.encode(data).into());
    let with = |key: &str, value: Value| {
        let mut body = body(1, &[&web]);
        body[key] = value;
        record_with(1, "deployed", &body)
    };
    let whole = packed(body(1, &[&web]).to_string().as_bytes());
    let laughs: String = (1..40).map(|n| format!("k{n}: &a{n} [*a{0}, *a{0}]\n", n - 1)).collect();
    for (record, flaw) in [
        (with_data("hunter2".into()), "is not what Helm writes"),
        (with_data(whole[..whole.len() - 8].into()), "is not what Helm writes"),
        (with_data(packed(&vec![b' '; 40 << 20])), "limit of 32 MiB"),
        (record(&[&web]).with("data", Value::Null), "is not what Helm writes"),
        (with("version", "hunter2".into()), "is not what Helm writes"),
        (with("manifest", "a: [hunter2".into()), "not valid YAML"),
        (with("manifest", format!("k0: &a0 hunter2\n{laughs}").into()), "not valid YAML"),
        (with("manifest", "kind: Secret\ndata: hunter2".into()), "lacks an apiVersion"),
        (with("name", "bank".into()), "does not agree"),
        (with("namespace", "prod".into()), "does not agree"),
        (with("info", json!({"status": "pending-upgrade"})), "does not agree"),
        (record(&[&web]).label("status", "uninstalled"), "does not agree"),
        (record(&[&web]).label("version", "7"), "do not agree with that name"),
        (record(&[&web]).label("status", "gone"), "no status that Helm writes"),
    ] {
        let plan = releases("").plan([record, web.clone()]);
        plan.is("shop=Undetermined").mentions("objects", flaw);
        assert!(!plan.0.to_string().contains("hunter2"));
    }
}

#[test]
fn a_body_is_left_alone_while_something_else_keeps_the_release() {
    let corrupt = || record(&[]).with("data.release", "!".into());
    releases("").plan([corrupt().created("1h")]).is("shop=NotDue").warns("");
    releases("").plan([corrupt().marked_keep()]).is("shop=MarkedKeep").warns("");
}

#[test]
fn a_release_in_config_maps_goes_too_and_an_uninstalled_one_has_only_its_records() {
    let web = member("Service", "web");
    let in_a_map = record(&[])
        .with("kind", "ConfigMap".into())
        .with("data.release", packed(body(1, &[&web]).to_string().as_bytes()).into());
    releases("").plan([in_a_map, web.clone()]).deletes("shop web");
    let mut uninstalled = body(1, &[&web, &member("ClusterRole", "gone")]);
    uninstalled["info"]["status"] = "uninstalled".into();
    releases("").plan([record_with(1, "uninstalled", &uninstalled), web]).deletes("shop");
}

#[test]
fn a_rule_for_secrets_neither_takes_the_newest_record_nor_withdraws_its_notice() {
    let noticed = record(&[])
        .label("status", "failed")
        .annotation("kube-gc/noticed", &format!("uid-Secret-sh.helm.release.v1.shop.v1@{}", ago("1h")));
    let secrets = "match: {kinds: [Secret], names: ['*']}, ttlAfterCreation: 1h, ignoreGuards: [InUse], notice: 1m";
    releases("notice: 1d").collect("secrets", secrets).plan([noticed]).is("shop=NoticePending").acts("shop=stamp");
}

#[test]
fn a_namespace_that_goes_takes_a_release_but_not_its_cluster_scoped_members() {
    let role = member("ClusterRole", "reader");
    let web = member("Service", "web");
    let namespaces = "match: {kinds: [Namespace], names: [ns]}, ttlAfterCreation: 1h, ignoreGuards: [InUse]";
    let stray = member("Backup.example.org", "nightly");
    let policy = || releases("members: [default, ClusterRole]").collect("n", namespaces);
    plan(policy(), &[&role, &web, &stray], &[&namespace("ns")]).deletes("ns shop web nightly");
    plan(policy(), &[&role, &web], &[&namespace("ns")]).deletes("ns shop web reader");
    plan(policy().preserve("k", "match: {kinds: [Release.helm.sh]}"), &[&web], &[&namespace("ns")])
        .is("ns=Cascade shop=Preserved");
}

#[test]
fn keys_that_do_not_suit_a_release_are_refused() {
    let validate = |policy: Policy| policy.saved().run("validate -p policy.yaml");
    validate(releases("members: [Namespace]")).refuses(&["Namespace is refused as a member"]);
    validate(releases("propagationPolicy: Orphan")).refuses(&["Orphan would leave"]);
    validate(collect("match: {kinds: [Pod]}, ttlAfterFinished: 1h, members: [Pod]"))
        .refuses(&["members is only for Helm releases"]);
}

#[test]
fn last_keeps_the_highest_revisions_of_a_restored_history() {
    let restored = [(10, "9d"), (11, "8d"), (8, "7d"), (9, "6d")];
    let records = restored.map(|(revision, when)| record_with(revision, "superseded", &Value::Null).created(when));
    collect("match: {kinds: [Secret], selector: owner=helm}, ttlAfterCreation: 1d, ignoreGuards: [InUse]")
        .preserve("newest", "match: {kinds: [Secret]}, last: {count: 1, per: ['label:name']}")
        .plan(records)
        .deletes("sh.helm.release.v1.shop.v8 sh.helm.release.v1.shop.v10");
}
