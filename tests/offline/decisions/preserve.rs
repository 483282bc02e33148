use super::{FINISHED_PODS, every};
use crate::harness::*;

fn preserving(limits: &str) -> Policy {
    collect(FINISHED_PODS).preserve("keep", &format!("match: {{kinds: [Pod]}}, {limits}"))
}

fn done(name: &str, hours: u32) -> Object {
    pod(name).succeeded(&format!("{hours}h"))
}

#[test]
fn a_preserve_rule_beats_any_priority() {
    collect(&format!("{FINISHED_PODS}, priority: 1000"))
        .preserve("keep", "match: {kinds: [Pod], selector: keep}")
        .plan([done("a", 999).label("keep", "x"), done("b", 999)])
        .is("a=Preserved b=TTLAfterFinished")
        .mentions("objects", "p/keep");
}

#[test]
fn preserved_is_the_reason_only_for_what_would_otherwise_go() {
    preserving("")
        .plan([done("due", 2), done("early", 0), pod("live")])
        .is("due=Preserved early=NotDue live=NotFinished");
}

#[test]
fn for_counts_from_the_finish() {
    preserving("for: 5h").plan([done("inside", 4), done("edge", 5)]).is("inside=Preserved edge=TTLAfterFinished");
}

#[test]
fn last_keeps_those_that_finished_most_recently() {
    preserving("last: {count: 2}")
        .plan([done("a", 2), done("b", 4).created("5h"), done("c", 3).within("other")])
        .deletes("b");
}

#[test]
fn with_both_limits_both_must_hold() {
    preserving("for: 5h, last: {count: 1, per: [namespace]}")
        .plan([done("both", 2), done("recent", 3), done("newest", 6).within("other")])
        .deletes("recent newest");
}

#[test]
fn a_group_per_label_is_within_one_namespace_and_the_unlabelled_stand_alone() {
    let of = |name, hours, app| done(name, hours).label("app", app);
    let pods = [
        of("x1", 2, "x"),
        of("x2", 3, "x"),
        of("y", 4, "y"),
        of("far", 5, "x").within("other"),
        done("bare1", 6),
        done("bare2", 7),
    ];
    preserving("last: {count: 1, per: ['label:app']}").plan(pods).deletes("x2");
}

#[test]
fn a_group_per_owner_leaves_the_ownerless_alone() {
    let x = object("ReplicaSet", "x");
    let y = object("ReplicaSet", "y");
    let pods = [
        done("x1", 2).owned_by(&x),
        done("x2", 3).owned_by(&x),
        done("y1", 4).owned_by(&y),
        done("bare1", 5),
        done("bare2", 6),
    ];
    preserving("last: {count: 1, per: [owner]}").plan(pods).deletes("x2");
}

#[test]
fn a_group_per_outcome_spans_namespaces_unless_both_are_asked_for() {
    let pods = [done("s1", 2), done("s2", 3).within("other"), pod("f1").failed("4h"), pod("f2").failed("5h")];
    preserving("last: {count: 1, per: [outcome]}").plan(pods.clone()).deletes("s2 f2");
    preserving("last: {count: 1, per: [outcome, namespace]}").plan(pods).deletes("f2");
}

#[test]
fn kinds_that_never_finish_go_by_creation() {
    let maps = ["2h", "3h", "9h"].map(|age| object("ConfigMap", age).created(age));
    let keeping =
        |limit| collect(&every("ConfigMap", "")).preserve("keep", &format!("match: {{kinds: [ConfigMap]}}, {limit}"));
    keeping("for: 5h").plan(maps.clone()).deletes("9h");
    keeping("last: {count: 1}").plan(maps).deletes("3h 9h");
}

#[test]
fn an_unfinished_run_is_always_kept_and_takes_no_place() {
    collect(&every("Pod", "ignoreGuards: [Active]"))
        .preserve("keep", "match: {kinds: [Pod]}, for: 5h, last: {count: 1}")
        .plan([pod("old"), pod("new").created("2h"), done("last", 3), done("earlier", 4)])
        .is("old=Preserved new=Preserved last=Preserved earlier=TTLAfterCreation");
}

#[test]
fn a_terminating_object_takes_no_place() {
    preserving("last: {count: 1}")
        .plan([done("going", 2).terminating(), done("next", 3)])
        .is("going=Terminating next=Preserved");
}

#[test]
fn yielding_to_a_threshold_is_not_yielding_to_a_timer() {
    preserving("yieldsToThreshold: true").plan([done("a", 9)]).is("a=Preserved");
}

#[test]
fn preserving_an_owner_does_not_preserve_its_dependents() {
    let owner = job("owner").succeeded("2h");
    collect(FINISHED_PODS)
        .preserve("keep", "match: {kinds: [Job]}")
        .plan([done("a", 2).owned_by(&owner), owner])
        .is("a=TTLAfterFinished");
}

#[test]
fn a_preserve_rule_that_cannot_be_evaluated_keeps_the_object() {
    collect(FINISHED_PODS)
        .preserve("keep", "match: {kinds: [Pod], where: object.spec.priority > 0}")
        .plan([done("a", 2)])
        .is("a=Undetermined")
        .warns("Undetermined");
}

#[test]
fn an_object_that_may_not_match_pushes_no_other_out_of_last() {
    let sure = done("sure", 3).spec(serde_json::json!({"priority": 1}));
    collect(FINISHED_PODS)
        .preserve("keep", "match: {kinds: [Pod], where: object.spec.priority > 0}, last: {count: 1}")
        .plan([done("unsure", 2), sure])
        .deletes("");
}

#[test]
fn a_where_on_what_a_secret_does_not_show_cannot_lift_the_veto() {
    collect("match: {kinds: [Secret], names: ['*']}, ttlAfterCreation: 1d")
        .preserve("tls", "match: {kinds: [Secret], where: 'has(object.type)'}")
        .plan([object("Secret", "tls").with("type", "kubernetes.io/tls".into())])
        .is("tls=Undetermined");
}

#[test]
fn a_kind_may_be_spelt_with_its_version_as_in_kubectl() {
    collect("match: {kinds: [Job]}, ttlAfterFinished: 1h")
        .preserve("all", "match: {kinds: [jobs.v1.batch]}")
        .plan([job("done").succeeded("2h")])
        .is("done=Preserved");
}

#[test]
fn equal_times_order_by_name_with_numbers_as_numbers() {
    let names = ["app.v2", "app.v9", "app.v010", "app.v11", "app.v100000000000000000000000"];
    collect(&super::every("ConfigMap", ""))
        .preserve("newest", "match: {kinds: [ConfigMap]}, last: {count: 3}")
        .plan(names.map(|name| object("ConfigMap", name)))
        .deletes("app.v2 app.v9");
}

#[test]
fn a_rule_that_yields_to_the_owner_holds_only_the_object_itself() {
    let owner = job("owner").succeeded("2h");
    let objects = || [owner.clone(), pod("below").succeeded("2h").owned_by(&owner), pod("alone").succeeded("2h")];
    let yielding = collect("match: {kinds: [Pod, Job]}, ttlAfterFinished: 1h")
        .preserve("a", "match: {kinds: [Pod]}, yieldsToOwner: true");
    yielding.plan(objects()).is("owner=TTLAfterFinished below=WithOwner alone=Preserved");
    yielding
        .preserve("b", "match: {kinds: [Pod], names: [below]}")
        .plan(objects())
        .is("owner=Cascade below=Preserved alone=Preserved");
}
