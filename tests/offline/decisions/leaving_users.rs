//! A referrer that goes in the same plan does not hold what it refers to.

use serde_json::json;

use super::{FINISHED_PODS, every};
use crate::harness::*;

fn claim(name: &str) -> Object {
    object("PersistentVolumeClaim", name)
}

fn pinning(pod: Object, claim: &str) -> Object {
    pod.spec(json!({"nodeName": "n1", "volumes": [{"persistentVolumeClaim": {"claimName": claim}}]}))
}

fn claims() -> Policy {
    collect(&every("PersistentVolumeClaim", ""))
}

#[test]
fn a_claim_goes_with_the_last_pod_that_pins_it() {
    let old = pinning(pod("old").succeeded("2h"), "x");
    let new = pinning(pod("recent").succeeded("1m"), "x");
    let policy = claims().collect("pods", FINISHED_PODS);
    policy.plan([claim("x"), old.clone()]).is("x=TTLAfterCreation old=TTLAfterFinished");
    policy.plan([claim("x"), old, new]).deletes("old").field("x", "message", "it is in use by Pod/recent");
}

#[test]
fn a_user_that_goes_with_its_owner_or_by_a_threshold_does_not_hold_either() {
    let owner = job("owner").succeeded("2h");
    let user = pinning(pod("user").succeeded("2h"), "x").owned_by(&owner);
    let objects = [claim("x"), user, owner];
    claims()
        .collect("jobs", "match: {kinds: [Job]}, ttlAfterFinished: 1h")
        .plan(objects.clone())
        .deletes("x user owner");
    claims().collect("crowd", "match: {kinds: [Pod]}, threshold: {max: 0}").plan(objects).deletes("x user");
}

#[test]
fn a_chain_of_users_goes_whole_or_stays_from_its_first_keeper() {
    let clone_of =
        |name, source| claim(name).spec(json!({"dataSource": {"kind": "PersistentVolumeClaim", "name": source}}));
    claims().plan([claim("a"), clone_of("b", "a"), clone_of("c", "b")]).deletes("a b c");
    claims()
        .plan([claim("a"), clone_of("b", "a"), clone_of("c", "b").marked_keep(), clone_of("d", "c")])
        .is("a=InUse b=InUse c=MarkedKeep d=TTLAfterCreation");
}

#[test]
fn an_account_and_its_token_go_together_or_not_at_all() {
    let token = object("Secret", "token").annotation("kubernetes.io/service-account.name", "ci");
    let account = object("ServiceAccount", "ci");
    let policy = collect(&every("Secret, ServiceAccount", ""));
    policy.plan([account.clone(), token.clone()]).deletes("ci token");
    policy.plan([account.clone(), token.clone().created("1m")]).is("ci=InUse token=NotDue");
    policy.plan([account, token, pod("user").spec(json!({"serviceAccountName": "ci"}))]).is("ci=InUse token=InUse");
}

#[test]
fn an_owner_is_not_held_by_a_leaving_user_of_its_dependent() {
    let owner = job("owner").succeeded("2h");
    let cluster =
        |finished| [claim("x").owned_by(&owner), owner.clone(), pinning(pod("user").succeeded(finished), "x")];
    let policy = collect("match: {kinds: [Job, Pod]}, ttlAfterFinished: 1h");
    policy.plan(cluster("2h")).deletes("owner x user");
    policy.plan(cluster("1m")).is("owner=Cascade user=NotDue");
}

#[test]
fn another_guard_still_holds_what_its_user_has_left() {
    let tracked = claim("x").label("kapp.k14s.io/app", "1");
    claims()
        .collect("pods", FINISHED_PODS)
        .plan([tracked, pinning(pod("user").succeeded("2h"), "x")])
        .is("x=GitOps user=TTLAfterFinished");
}

#[test]
fn a_service_waits_until_the_pod_that_it_selects_has_stopped() {
    let service = object("Service", "web").spec(json!({"selector": {"app": "web"}}));
    collect(&every("Service, Pod", "ignoreGuards: [Active]"))
        .plan([service, pod("server").label("app", "web")])
        .is("web=InUse server=TTLAfterCreation");
}
