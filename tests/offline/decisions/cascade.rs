use serde_json::json;

use super::every;
use crate::harness::*;

fn jobs(further: &str) -> Policy {
    collect(&format!("match: {{kinds: [Job]}}, ttlAfterFinished: 1h, {further}"))
}

fn top() -> Object {
    job("top").succeeded("2h")
}

/// `top` owns the finished pod `middle`, which owns `bottom`.
fn tree(bottom: Object) -> Vec<Object> {
    let middle = pod("middle").succeeded("2h").owned_by(&top());
    vec![bottom.owned_by(&middle), middle, top()]
}

fn claim() -> Object {
    object("PersistentVolumeClaim", "claim")
}

fn mounting_claim(pod: Object) -> Object {
    pod.spec(json!({"volumes": [{"name": "v", "persistentVolumeClaim": {"claimName": "claim"}}]}))
}

#[test]
fn all_that_is_below_goes_with_its_owner() {
    jobs("").plan(tree(claim())).is("top=TTLAfterFinished middle=WithOwner claim=WithOwner");
}

#[test]
fn a_dependent_that_is_itself_due_has_its_own_reason() {
    jobs("")
        .collect("pods", super::FINISHED_PODS)
        .plan(tree(claim()))
        .is("top=TTLAfterFinished middle=TTLAfterFinished claim=WithOwner");
}

#[test]
fn a_dependent_goes_only_when_all_its_owners_do() {
    let staying = job("staying").succeeded("1m");
    let going = job("going").succeeded("2h");
    let of = |name, other: &Object| pod(name).succeeded("2h").owned_by(&top()).owned_by(other);
    jobs("")
        .plan([
            of("shared", &staying),
            of("both", &going),
            of("standing", &object("ReplicaSet", "set")),
            top(),
            staying,
            going,
        ])
        .deletes("top going both");
}

#[test]
fn a_timer_on_a_dependent_does_not_hold_its_owner() {
    jobs("")
        .collect("pods", "match: {kinds: [Pod]}, ttlAfterFinished: never")
        .plan(tree(claim()))
        .is("top=TTLAfterFinished middle=WithOwner claim=WithOwner");
}

#[test]
fn a_keep_mark_anywhere_below_holds_the_owner_whatever_is_ignored() {
    jobs("ignoreGuards: [Active, InUse]")
        .plan(tree(claim().marked_keep()))
        .is("top=Cascade")
        .mentions("objects", "claim");
}

#[test]
fn a_preserved_object_anywhere_below_holds_the_owner() {
    for further in ["", "yieldsToThreshold: true"] {
        jobs("")
            .preserve("keep", &format!("match: {{kinds: [ConfigMap]}}, {further}"))
            .plan(tree(object("ConfigMap", "map")))
            .is("top=Cascade");
    }
}

#[test]
fn a_preserve_rule_that_cannot_be_evaluated_below_holds_the_owner() {
    jobs("")
        .preserve("keep", "match: {kinds: [Pod], where: object.spec.priority > 0}")
        .plan(tree(claim()))
        .deletes("")
        .warns("Undetermined");
}

#[test]
fn an_unfinished_run_below_holds_the_owner_unless_active_is_ignored() {
    jobs("").plan(tree(pod("live"))).is("top=Cascade");
    jobs("ignoreGuards: [InUse]").plan(tree(pod("live"))).is("top=Cascade");
    jobs("ignoreGuards: [Active]").plan(tree(pod("live"))).is("top=TTLAfterFinished middle=WithOwner live=WithOwner");
}

#[test]
fn a_claim_below_that_an_outsider_uses_holds_the_owner_unless_in_use_is_ignored() {
    let mut objects = tree(claim());
    objects.push(mounting_claim(pod("outsider")));
    jobs("ignoreGuards: [Active]").plan(objects.clone()).is("top=Cascade");
    jobs("ignoreGuards: [InUse]").plan(objects).deletes("top middle claim");
}

#[test]
fn a_claim_used_only_from_below_does_not_hold_the_owner() {
    let mut objects = tree(claim());
    objects.push(mounting_claim(pod("insider")).owned_by(&top()));
    jobs("ignoreGuards: [Active]").plan(objects).deletes("top middle claim insider");
}

#[test]
fn orphaning_takes_nothing_below_and_is_held_by_nothing_below() {
    jobs("propagationPolicy: Orphan").plan(tree(pod("live").marked_keep())).is("top=TTLAfterFinished");
    jobs("propagationPolicy: Foreground").plan(tree(pod("live"))).is("top=Cascade");
}

#[test]
fn the_check_sees_through_the_standing_kinds_in_between() {
    let deployment = object("Deployment", "web");
    let set = object("ReplicaSet", "set").owned_by(&deployment);
    let objects = [pod("live").owned_by(&set), set, deployment];
    collect(&every("Deployment", "")).plan(objects.clone()).is("web=Cascade");
    collect(&every("Deployment", "ignoreGuards: [Active]")).plan(objects).deletes("web set live");
}

#[test]
fn the_check_sees_through_the_run_kinds_in_between() {
    let with = |kind, name, last| object(kind, name).status(json!({"conditions": [condition(last, "True", "2h")]}));
    let train = with("TrainJob.trainer.kubeflow.org", "train", "Complete");
    let set = with("JobSet.jobset.x-k8s.io", "set", "Completed").owned_by(&train);
    collect("match: {kinds: [TrainJob.trainer.kubeflow.org]}, ttlAfterFinished: 1h")
        .plan([job("live").owned_by(&set), set, train])
        .is("train=Cascade");
}

#[test]
fn a_cycle_of_owners_ends() {
    let a = job("a").succeeded("2h");
    let b = job("b").succeeded("2h");
    jobs("").plan([a.clone().owned_by(&b), b.clone().owned_by(&a)]).deletes("a b");
    jobs("").plan([a.clone().owned_by(&b), b.owned_by(&a).marked_keep()]).deletes("");
}

#[test]
fn a_namespace_is_held_by_a_mark_on_any_kind_inside_it() {
    let objects = [namespace("ns"), object("Widget.example.org", "widget").marked_keep(), namespace("empty")];
    collect(&every("Namespace", "ignoreGuards: [Active, InUse]")).plan(objects).is("ns=Cascade empty=TTLAfterCreation");
}

#[test]
fn a_namespace_is_held_by_what_runs_or_is_released_inside_it() {
    let record = object("Secret", "record")
        .label("owner", "helm")
        .label("name", "shop")
        .label("status", "deployed")
        .label("version", "1");
    for (inside, guard) in
        [(pod("live"), "Active"), (object("TFJob.kubeflow.org", "queued"), "Active"), (record, "InUse")]
    {
        let objects = [namespace("ns"), inside];
        collect(&every("Namespace", "")).plan(objects.clone()).is("ns=Cascade");
        collect(&every("Namespace", &format!("ignoreGuards: [{guard}]"))).plan(objects).field(
            "ns",
            "reason",
            "TTLAfterCreation",
        );
    }
}

#[test]
fn the_shipped_preview_policy_takes_a_running_helm_release() {
    let record = object("Secret", "record")
        .label("owner", "helm")
        .label("name", "shop")
        .label("status", "deployed")
        .label("version", "1");
    let objects =
        [namespace("pr-1").label("environment", "preview"), pod("live").within("pr-1"), record.within("pr-1")];
    Workspace::new().cluster(objects).plan("-p builtin:default -p builtin:preview-namespaces").field(
        "pr-1",
        "reason",
        "TTLAfterCreation",
    );
}

#[test]
fn a_user_that_a_second_owner_keeps_alive_is_not_below() {
    let policy = jobs("ignoreGuards: [Active]");
    let user = mounting_claim(pod("user")).owned_by(&top());
    policy.plan([top(), claim().owned_by(&top()), user.clone()]).deletes("top claim user");
    policy
        .plan([top(), job("live"), claim().owned_by(&top()), user.owned_by(&job("live"))])
        .is("top=Cascade live=NotFinished");
}

#[test]
fn a_cluster_scoped_owner_does_not_reach_into_a_system_namespace() {
    let role = object("ClusterRole", "role");
    let policy = collect("match: {kinds: [ClusterRole], names: [role]}, ttlAfterCreation: 1d");
    policy.plan([claim().owned_by(&role), role.clone()]).deletes("role claim");
    policy.plan([claim().within("kube-system").owned_by(&role), role]).is("role=Cascade");
}

#[test]
fn a_namespace_under_n_does_not_take_a_cluster_scoped_object_along() {
    let policy = collect("match: {kinds: [Namespace], names: [ns]}, ttlAfterCreation: 1d")
        .preserve("roles", "match: {kinds: [ClusterRole]}");
    let cluster = policy.saved().cluster([object("ClusterRole", "role").owned_by(&namespace("ns")), namespace("ns")]);
    cluster.plan("-p policy.yaml -n ns").is("ns=Cascade");
}

#[test]
fn a_dump_without_the_kinds_in_between_says_so() {
    let deployment = object("Deployment", "web");
    let replica = pod("replica").marked_keep().owned_by(&object("ReplicaSet", "web-1").owned_by(&deployment));
    let policy = collect("match: {kinds: [Deployment], names: [web]}, ttlAfterCreation: 1d");
    policy.plan([deployment, replica]).notices("KindNotInDump").mentions("notices", "ReplicaSet");
}
