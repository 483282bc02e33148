use serde_json::json;

use crate::harness::*;

fn after(kinds: &str, sources: &str) -> Policy {
    collect(&format!(
        "match: {{kinds: [{kinds}], names: ['*']}}, ttlAfter: {{ttl: 3d, latestOf: [{sources}]}}, ignoreGuards: [Active, InUse]"
    ))
}

#[test]
fn counts_from_the_latest_source_that_is_present_and_names_it() {
    let backup = |name| object("Backup.example.org", name);
    let objects = [
        backup("field").status(json!({"endedAt": ago("4d")})),
        backup("condition").status(json!({"endedAt": ago("9d"), "conditions": [condition("Ready", "True", "1d")]})),
        backup("not-true").status(json!({"conditions": [condition("Ready", "False", "9d")]})),
        backup("annotation").annotation("seen", &ago("5d")).label("day", "2026-01-01"),
        backup("label").label("day", "2026-02-28"),
        backup("copied").annotation("seen", &ago("5d")).created("1h"),
        backup("garbled").annotation("seen", "last week").status(json!({"endedAt": ago("9d")})),
    ];
    after("Backup.example.org", "status.endedAt, 'condition:Ready', 'annotation:seen', 'label:day'")
        .plan(objects)
        .is("field=TTLAfter condition=NotDue not-true=NoRule annotation=TTLAfter label=NotDue copied=NotDue garbled=Undetermined")
        .field("annotation", "message", "its annotation:seen was 5d ago");
}

/// Whether this object, in a Namespace of 100 days, shows a deploy within the last three.
fn is_a_deploy(object: Object) -> bool {
    let plan = after("Namespace", "lastDeploy").plan([namespace("ns"), object]);
    match plan.list("objects").iter().find(|it| it["kind"] == "Namespace").unwrap()["reason"].as_str().unwrap() {
        "NotDue" => true,
        "TTLAfter" => false,
        other => panic!("{other}"),
    }
}

fn written(object: Object, field: &str, subresource: &str) -> Object {
    let by = |when, field: &str, subresource| json!({"manager": "m", "time": ago(when), "subresource": subresource, "fieldsV1": {"f:spec": {field: {}}}});
    object.with("metadata.managedFields", json!([by("100d", "f:template", ""), by("1h", field, subresource)]))
}

fn progressing(reason: &str) -> Object {
    let condition = json!({"type": "Progressing", "status": "True", "reason": reason, "lastUpdateTime": ago("1h")});
    object("Deployment", "web").status(json!({"replicas": 2, "updatedReplicas": 2, "conditions": [condition]}))
}

#[test]
fn a_revision_a_new_workload_a_rollout_and_a_rollback_are_deploys() {
    let deployment = object("Deployment", "web");
    for sign in [
        object("Secret", "sh.helm.release.v1.web.v2").label("owner", "helm").created("1h"),
        object("CronJob", "new").created("1h"),
        job("migrate").created("1h"),
        object("ReplicaSet", "web-2").owned_by(&deployment).created("1h"),
        written(deployment.clone(), "f:template", ""),
        progressing("NewReplicaSetAvailable"),
        written(object("ControllerRevision.apps", "db-1").owned_by(&object("StatefulSet", "db")), "f:revision", ""),
    ] {
        assert!(is_a_deploy(sign.clone()), "{}", sign.json);
    }
}

#[test]
fn scaling_a_restarted_pod_and_a_cron_jobs_job_are_no_deploys() {
    let deployment = object("Deployment", "web");
    let replicas = object("ReplicaSet", "web-1");
    for other in [
        written(deployment.clone(), "f:replicas", "scale"),
        written(deployment.clone(), "f:replicas", ""),
        written(progressing("ReplicaSetUpdated"), "f:replicas", "scale"),
        written(replicas.clone().owned_by(&deployment), "f:template", ""),
        pod("web-1-x").owned_by(&replicas).created("1h"),
        job("nightly-1").owned_by(&object("CronJob", "nightly")).created("1h"),
        object("Secret", "rotated").created("1h"),
    ] {
        assert!(!is_a_deploy(other.clone()), "{}", other.json);
    }
}

#[test]
fn a_source_that_cannot_apply_is_refused() {
    let validate = |policy: Policy| policy.saved().run("validate -p policy.yaml");
    validate(after("Deployment", "lastDeploy")).refuses(&["only a Namespace and a Release.helm.sh have a lastDeploy"]);
    validate(after("Namespace", "lastdeploy")).refuses(&["has no time at lastdeploy"]);
    validate(after("Secret", "data.at")).refuses(&["reads only the metadata"]);
    validate(collect("match: {kinds: [Pod]}, ttlAfter: {ttl: 1h, latestOf: creation}"))
        .refuses(&["ttlAfter would take every object"]);
}

#[test]
fn a_time_may_be_in_seconds_or_milliseconds_since_the_epoch_and_a_count_is_no_time() {
    let second = |when| ago(when).parse::<jiff::Timestamp>().unwrap().as_second();
    let backup = |name, time| object("Backup.example.org", name).status(json!({"endedAt": time}));
    let objects = [
        backup("seconds", json!(second("4d"))),
        backup("text", json!(second("4d").to_string())),
        backup("milliseconds", json!(second("1d") * 1000)),
        backup("count", json!(42)),
    ];
    after("Backup.example.org", "status.endedAt")
        .plan(objects)
        .is("seconds=TTLAfter text=TTLAfter milliseconds=NotDue count=Undetermined");
}
