//! What is below an owner counts, whatever its kind.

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
fn other_kinds_are_read_only_when_an_owner_would_go() {
    let reads_it = |objects: Vec<Object>| jobs().plan(objects).list("kindsRead").contains(&json!("RayCluster.ray.io"));
    let mut objects = chain(&["RayCluster.ray.io"], pod("leaf").succeeded("2h"));
    assert!(reads_it(objects.clone()));
    objects[0] = job("top").succeeded("1m");
    assert!(!reads_it(objects));
}

#[test]
fn a_mark_or_a_preserve_rule_on_any_kind_holds_the_owner() {
    for kind in ["VolumeSnapshot.snapshot.storage.k8s.io", "ServiceAccount", "Lease.coordination.k8s.io"] {
        let below = |leaf| chain(&["Gadget.example.org"], leaf);
        jobs().plan(below(object(kind, "leaf"))).is("top=TTLAfterFinished between=WithOwner leaf=WithOwner");
        jobs().plan(below(object(kind, "leaf").marked_keep())).is("top=Cascade");
        let preserving = jobs().preserve("leaves", &format!("match: {{kinds: [{kind}]}}"));
        preserving.plan(below(object(kind, "leaf"))).is("top=Cascade");
    }
}

#[test]
fn a_kind_that_needs_no_look_is_read_once_it_is_seen_to_own_something() {
    let endpoint = "CiliumEndpoint.cilium.io";
    jobs().plan(chain(&[], object(endpoint, "leaf"))).is("top=TTLAfterFinished");
    jobs().plan(chain(&[endpoint], pod("leaf"))).is("top=Cascade");
}

#[test]
fn an_owner_in_no_namespace_is_held_from_any_even_under_a_namespace_flag() {
    let owner = object("ClusterRole", "top");
    let leaf = object("Gadget.example.org", "leaf").within("far").owned_by(&owner).marked_keep();
    let workspace = collect("match: {kinds: [ClusterRole], names: [top]}, ttlAfterCreation: 1h").saved();
    let workspace = workspace.cluster([owner, leaf, namespace("ns")]);
    workspace.plan("-p policy.yaml").is("top=Cascade");
    workspace.plan("-p policy.yaml -n ns").deletes("");
}

#[test]
fn a_glob_that_cannot_be_read_is_refused() {
    let workspace = jobs().saved().cluster([job("top").succeeded("2h")]);
    workspace.on_cluster("plan -p policy.yaml --tolerate-unread [a").refuses(&["--tolerate-unread", "[a"]);
}
