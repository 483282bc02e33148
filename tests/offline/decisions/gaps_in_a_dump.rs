//! A plan on a dump says what it could not see.

use serde_json::json;

use super::every;
use crate::harness::*;

fn kinds_not_checked(plan: &Plan) -> Vec<&str> {
    let remarks = plan.list("notices").iter().filter(|it| it["reason"] == "KindNotChecked");
    remarks.map(|it| it["kind"].as_str().unwrap()).collect()
}

#[test]
fn it_names_the_absent_kinds_that_could_keep_what_goes() {
    let secrets = collect(&every("Secret", ""));
    let alone = secrets.plan([object("Secret", "x")]);
    for kind in ["Pod", "Deployment.apps", "Ingress.networking.k8s.io", "Namespace"] {
        assert!(kinds_not_checked(&alone).contains(&kind), "{kind} in {}", alone.0);
    }
    assert!(!kinds_not_checked(&secrets.plan([object("Secret", "x"), pod("other")])).contains(&"Pod"));
}

#[test]
fn a_claim_rests_on_its_volume() {
    let claim = object("PersistentVolumeClaim", "x").spec(json!({"volumeName": "disk"}));
    let plan = collect(&every("PersistentVolumeClaim", "")).plan([claim]);
    assert!(kinds_not_checked(&plan).contains(&"PersistentVolume"), "{}", plan.0);
}

#[test]
fn it_says_when_nothing_shows_who_wrote_the_objects() {
    let says_so = |job: Object| {
        let plan = collect("match: {kinds: [Job]}, ttlAfterFinished: 1h").plan([job.succeeded("2h")]);
        plan.list("notices").iter().any(|it| it["reason"] == "NoManagedFields")
    };
    assert!(says_so(job("x")));
    assert!(!says_so(job("x").written_by("kubectl-create")));
}

#[test]
fn a_plan_that_takes_nothing_rests_on_nothing() {
    let plan = collect(&every("Secret", "")).plan([object("Secret", "x").created("1m")]);
    assert_eq!(plan.list("notices"), [json!(null); 0]);
}
