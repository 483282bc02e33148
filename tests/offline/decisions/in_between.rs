//! The cascade check, through kinds that have no lifecycle.

use serde_json::json;

use crate::harness::*;

fn jobs() -> Policy {
    collect("match: {kinds: [Job]}, ttlAfterFinished: 1h")
}

/// `Job/top` owns one object of each kind in turn, and the last of them owns `leaf`.
fn chain(kinds: &[&str], leaf: Object) -> Vec<Object> {
    let mut chain = vec![job("top").succeeded("2h")];
    for link in kinds.iter().map(|kind| object(kind, "between")).chain([leaf]) {
        chain.push(link.owned_by(chain.last().unwrap()));
    }
    chain
}

#[test]
fn what_must_stay_holds_an_owner_through_any_kinds_at_any_depth() {
    let paths: [&[&str]; 3] = [
        &["RayCluster.ray.io"],
        &["ConfigMap"],
        &["RayJob.ray.io", "Deployment", "RayCluster.ray.io", "Secret", "Group.example.org"],
    ];
    for kinds in paths {
        for leaf in [pod("leaf"), pod("leaf").succeeded("2h").marked_keep()] {
            jobs().plan(chain(kinds, leaf)).is("top=Cascade").mentions("objects", "Pod/leaf would go with it");
        }
    }
}

#[test]
fn so_does_what_is_preserved_or_in_use() {
    let between = ["RayCluster.ray.io"];
    jobs()
        .preserve("pods", "match: {kinds: [Pod]}")
        .plan(chain(&between, pod("leaf").succeeded("2h")))
        .is("top=Cascade");
    let user = pod("user").spec(json!({"volumes": [{"persistentVolumeClaim": {"claimName": "leaf"}}]}));
    jobs().plan(chain(&between, object("PersistentVolumeClaim", "leaf")).into_iter().chain([user])).is("top=Cascade");
}

#[test]
fn an_owner_that_may_stop_running_pods_shows_all_that_goes_with_it() {
    collect("match: {kinds: [Job]}, ttlAfterFinished: 1h, ignoreGuards: [Active]")
        .plan(chain(&["RayCluster.ray.io"], pod("leaf")))
        .is("top=TTLAfterFinished between=WithOwner leaf=WithOwner");
}

#[test]
fn the_kind_is_read_only_when_something_must_stay_below_it_and_an_owner_would_go() {
    let reads_it = |objects: Vec<Object>| jobs().plan(objects).list("kindsRead").contains(&json!("RayCluster.ray.io"));
    let mut not_due = chain(&["RayCluster.ray.io"], pod("leaf"));
    assert!(reads_it(not_due.clone()));
    not_due[0] = job("top").succeeded("1m");
    assert!(!reads_it(not_due));
    assert!(!reads_it(chain(&["RayCluster.ray.io"], pod("leaf").succeeded("2h"))));
}
