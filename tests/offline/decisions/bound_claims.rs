//! What keeps a disk: a mark on its volume, and `spareBoundClaims`.

use serde_json::json;

use super::every;
use crate::harness::*;

fn bound_claim(name: &str) -> Object {
    object("PersistentVolumeClaim", name).spec(json!({"volumeName": "disk"})).status(json!({"phase": "Bound"}))
}

fn volume() -> Object {
    object("PersistentVolume", "disk").with("metadata.namespace", json!(null))
}

fn with_an_ephemeral_volume(pod: Object) -> Object {
    pod.spec(json!({"volumes": [{"name": "tmp", "ephemeral": {}}]}))
}

fn jobs() -> Policy {
    collect("match: {kinds: [Job]}, ttlAfterFinished: 1h")
}

fn by_default(objects: impl IntoIterator<Item = Object>) -> Plan {
    Workspace::new().cluster(objects).plan("-p builtin:default")
}

#[test]
fn a_keep_mark_on_a_volume_holds_its_claim_and_all_that_is_above_that() {
    let claims = collect(&every("PersistentVolumeClaim", ""));
    claims.plan([bound_claim("x"), volume()]).is("x=TTLAfterCreation");
    claims
        .plan([bound_claim("x"), volume().marked_keep()])
        .is("x=MarkedKeep")
        .mentions("objects", "PersistentVolume/disk");
    claims.plan([bound_claim("x"), volume().annotation("kube-gc/keep-until", "2026-01-01")]).is("x=TTLAfterCreation");

    let owner = job("owner").succeeded("2h");
    jobs().plan([bound_claim("x").owned_by(&owner), owner, volume().marked_keep()]).is("owner=Cascade");
    collect(&every("Namespace", "")).plan([namespace("ns"), bound_claim("x"), volume().marked_keep()]).is("ns=Cascade");
}

#[test]
fn the_default_set_leaves_a_job_that_owns_a_bound_claim_at_any_depth() {
    let owner = job("owner").succeeded("40d");
    let between = object("Gadget.example.org", "between").owned_by(&owner);
    for claim in [bound_claim("x").owned_by(&owner), bound_claim("x").owned_by(&between)] {
        by_default([owner.clone(), between.clone(), claim])
            .is("owner=Cascade")
            .mentions("objects", "PersistentVolumeClaim/x");
    }
}

#[test]
fn so_does_an_optional_policy_that_is_not_about_claims() {
    let scaler = object("ScaledJob.keda.sh", "scaler");
    let owner = job("owner").succeeded("40d").owned_by(&scaler);
    let plan = |objects: Vec<Object>| Workspace::new().cluster(objects).plan("-p builtin:keda");
    plan(vec![scaler.clone(), owner.clone()]).is("owner=TTLAfterFinished");
    plan(vec![scaler, bound_claim("x").owned_by(&owner), owner]).is("owner=Cascade");
}

#[test]
fn a_claim_with_no_disk_and_one_that_is_scratch_space_still_go() {
    let owner = job("owner").succeeded("40d");
    let pending = object("PersistentVolumeClaim", "x").status(json!({"phase": "Pending"}));
    by_default([pending.owned_by(&owner), owner.clone()]).deletes("owner x");

    let worker = with_an_ephemeral_volume(pod("worker").succeeded("40d").owned_by(&owner));
    by_default([bound_claim("worker-tmp").owned_by(&worker), worker, owner]).deletes("owner worker worker-tmp");

    let driver = pod("driver").label("spark-role", "driver").succeeded("40d");
    let on_demand = bound_claim("etl-exec-1-pvc-0").label("spark-app-selector", "spark-1").owned_by(&driver);
    by_default([on_demand, driver]).deletes("driver etl-exec-1-pvc-0");
}

#[test]
fn neither_a_pods_name_nor_sparks_label_makes_a_claim_scratch_space() {
    let worker = with_an_ephemeral_volume(pod("worker").succeeded("40d"));
    by_default([bound_claim("worker-checkpoints").owned_by(&worker), worker]).is("worker=Cascade");

    let driver = pod("driver").label("spark-role", "driver").succeeded("40d");
    let conf = object("ConfigMap", "conf").owned_by(&driver);
    let named = bound_claim("warehouse").label("spark-app-selector", "spark-1");
    by_default([named.clone().owned_by(&driver), driver.clone()]).is("driver=Cascade");
    by_default([named.owned_by(&conf), conf, driver]).deletes("");
}

#[test]
fn a_users_own_rule_for_jobs_decides_beside_the_default_set() {
    let owner = job("owner").succeeded("40d");
    let workspace = jobs().saved().cluster([bound_claim("x").owned_by(&owner), owner]);
    workspace.plan("-p builtin:default -p policy.yaml").deletes("owner x");
}
