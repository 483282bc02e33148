use serde_json::json;

use crate::harness::*;

const OLD_MAPS: &str = "match: {kinds: [ConfigMap], selector: '!other'}, ttlAfterCreation: 7d, notice: 2d";
const PODS: &str = "match: {kinds: [Pod]}, ttlAfterFinished: 1h, notice: 2d";
const JOBS: &str = "match: {kinds: [Job]}, ttlAfterFinished: 1h";

fn map(name: &str) -> Object {
    object("ConfigMap", name)
}

/// As a run left it so long ago, for a notice of two days on an overdue object.
fn noticed(object: Object, when: &str) -> Object {
    let uid = object.json["metadata"]["uid"].as_str().unwrap().to_owned();
    let at = ago(when);
    let end = at.parse::<jiff::Timestamp>().unwrap() + jiff::SignedDuration::from_hours(48);
    let object = object.annotation("kube-gc/noticed", &format!("{uid}@{at}")).label("kube-gc/notice", "pending");
    object.annotation("kube-gc/delete-after", &end.to_string())
}

fn mounting(pod: Object, map: &str) -> Object {
    pod.spec(json!({"volumes": [{"name": "v", "configMap": {"name": map}}]}))
}

#[test]
fn an_object_goes_only_when_it_is_due_and_its_stamp_is_old_enough() {
    let maps = [map("overdue"), noticed(map("waiting"), "47h 59m 59s"), noticed(map("warned"), "2d")];
    collect(OLD_MAPS)
        .plan(maps)
        .is("overdue=NoticePending waiting=NoticePending warned=TTLAfterCreation")
        .acts("overdue=stamp")
        .field("overdue", "dueAt", "2026-03-03T12:00:00Z")
        .field("waiting", "dueAt", "2026-03-01T12:00:01Z")
        .notices("");
}

#[test]
fn the_notice_begins_before_the_object_is_due_and_so_delays_nothing() {
    let early = noticed(map("early").created("6d"), "1d");
    collect(OLD_MAPS)
        .plan([map("young").created("4d 23h 59m 59s"), map("near").created("5d"), early])
        .is("young=NotDue near=NotDue early=NotDue")
        .acts("near=stamp")
        .field("near", "dueAt", "2026-03-03T12:00:00Z")
        .field("early", "deleteAfter", "2026-03-02T12:00:00Z");
}

#[test]
fn a_veto_a_later_time_or_a_lost_match_withdraws_the_notice_and_prevents_one() {
    let maps = |stamp: &dyn Fn(Object) -> Object| {
        let maps = [
            map("marked").marked_keep(),
            map("near-and-marked").created("6d").marked_keep(),
            map("mounted"),
            map("put-off").annotation("kube-gc/expires", "2026-04-01"),
            map("bad-mark").created("6d").annotation("kube-gc/ttl", "soon"),
            map("unmatched").label("other", "yes"),
        ];
        maps.map(stamp).into_iter().chain([mounting(pod("user"), "mounted")]).collect::<Vec<_>>()
    };
    collect(OLD_MAPS).plan(maps(&|map| map)).acts("");
    collect(OLD_MAPS).plan(maps(&|map| noticed(map, "3d"))).deletes("").acts(
        "marked=unstamp near-and-marked=unstamp mounted=unstamp put-off=unstamp bad-mark=unstamp unmatched=unstamp",
    );
}

#[test]
fn a_mark_that_runs_out_within_the_notice_moves_only_the_date() {
    let marked = noticed(map("a"), "3d").annotation("kube-gc/expires", "2026-03-02");
    collect(OLD_MAPS).plan([marked]).is("a=NotDue").acts("a=stamp").field("a", "deleteAfter", "2026-03-02T00:00:00Z");
}

#[test]
fn stamps_are_left_alone_where_no_rule_with_notice_reaches() {
    let objects = [
        noticed(map("elsewhere").within("other"), "1d"),
        noticed(pod("other-kind"), "1d"),
        noticed(map("leaving").terminating(), "1d"),
    ];
    collect(OLD_MAPS).namespaces("include: [ns]").plan(objects).acts("");
}

#[test]
fn only_the_deciding_rules_notice_counts() {
    let sooner = "match: {kinds: [ConfigMap], names: [urgent]}, ttlAfterCreation: 1d, priority: 1";
    let lower = "match: {kinds: [ConfigMap], names: [plain]}, ttlAfterCreation: 1d, priority: -1";
    let policy = collect(OLD_MAPS).collect("sooner", sooner).collect("lower", lower);
    policy.plan([map("urgent"), map("plain")]).is("urgent=TTLAfterCreation plain=NoticePending").acts("plain=stamp");
}

#[test]
fn a_threshold_takes_an_object_without_its_notice() {
    let policy = collect(PODS).collect("cap", "match: {kinds: [Pod]}, threshold: {max: 1}");
    policy
        .plan([pod("old").succeeded("9d"), pod("new").succeeded("8d")])
        .is("old=OverThreshold new=NoticePending")
        .acts("new=stamp");
}

#[test]
fn a_pending_dependent_holds_its_owner_against_every_trigger_and_one_that_is_not_due_does_not() {
    let held = job("held").succeeded("9d");
    let free = job("free").succeeded("9d");
    let pods = [pod("pending").succeeded("9d").owned_by(&held), pod("recent").succeeded("1m").owned_by(&free)];
    for rule in [JOBS, "match: {kinds: [Job]}, threshold: {max: 0}"] {
        let plan = collect(PODS).collect("jobs", rule).plan(pods.iter().chain([&held, &free]).cloned());
        plan.deletes("free recent").field("held", "reason", "Cascade").acts("pending=stamp");
    }
    let orphaning = format!("{JOBS}, propagationPolicy: Orphan");
    collect(PODS).collect("jobs", &orphaning).plan([held, pods[0].clone()]).is("held=Cascade pending=NoticePending");
}

#[test]
fn a_dependent_that_may_be_pending_holds_its_owner_too() {
    let owner = job("owner").succeeded("9d");
    let unjudgeable = "match: {kinds: [Pod], where: object.status.nothing == 1}, ttlAfterFinished: 1h, notice: 2d";
    collect(unjudgeable).collect("jobs", JOBS).plan([pod("a").succeeded("9d").owned_by(&owner), owner]).deletes("");
}

#[test]
fn a_pending_object_holds_the_owner_that_its_rule_finds_by_a_label() {
    let rule = "match: {kinds: [ConfigMap]}, owners: [{kinds: [Job], sameLabels: [app]}], ttlAfterOwnerFinished: 1h, notice: 2d";
    let owner = job("owner").succeeded("9d").label("app", "a");
    let dependent = map("conf").label("app", "a");
    let policy = collect(rule).collect("jobs", JOBS);
    policy.plan([owner.clone(), dependent.clone()]).is("owner=Cascade conf=NoticePending");
    policy.plan([owner, noticed(dependent, "2d")]).deletes("owner conf");
}

#[test]
fn what_only_others_on_notice_hold_is_warned_with_them_and_still_waits_for_them() {
    let claims = OLD_MAPS.replace("ConfigMap", "PersistentVolumeClaim");
    let policy = collect(&claims).collect("pods", PODS).collect("jobs", &format!("{JOBS}, notice: 2d"));
    let owner = job("owner").succeeded("9d");
    let spec = json!({"nodeName": "node", "volumes": [{"name": "v", "persistentVolumeClaim": {"claimName": "data"}}]});
    let user = pod("user").spec(spec).succeeded("9d").owned_by(&owner);
    let claim = object("PersistentVolumeClaim", "data");
    policy.plan([owner.clone(), user.clone(), claim.clone()]).acts("owner=stamp user=stamp data=stamp");
    let others = || [noticed(owner.clone(), "2d"), noticed(claim.clone(), "2d")].into_iter();
    policy
        .plan(others().chain([noticed(user.clone(), "1d")]))
        .is("owner=Cascade user=NoticePending data=InUse")
        .acts("");
    policy.plan(others().chain([noticed(user.clone(), "2d")])).deletes("owner user data");
}

#[test]
fn a_pending_dependent_holds_its_owner_although_its_user_goes_too_and_only_until_its_notice_ends() {
    let owner = job("owner").succeeded("9d");
    let spec = json!({"nodeName": "node", "volumes": [{"name": "v", "persistentVolumeClaim": {"claimName": "data"}}]});
    let user = pod("user").spec(spec).succeeded("9d").owned_by(&owner);
    let claim = object("PersistentVolumeClaim", "data").owned_by(&owner);
    let with_its_owner = collect(&OLD_MAPS.replace("ConfigMap", "PersistentVolumeClaim")).collect("jobs", JOBS);
    let by_its_own_rule = with_its_owner.clone().collect("pods", &PODS.replace(", notice: 2d", ""));
    for (policy, at_first) in [(with_its_owner, ""), (by_its_own_rule, "user")] {
        let plan = |claim| policy.plan([owner.clone(), user.clone(), claim]);
        plan(claim.clone()).deletes(at_first).acts("data=stamp");
        plan(noticed(claim.clone(), "1d")).deletes(at_first).acts("");
        plan(noticed(claim.clone(), "2d")).deletes("owner user data");
    }
}

#[test]
fn of_two_rules_that_are_otherwise_equal_the_one_with_notice_decides() {
    collect(OLD_MAPS).collect("a-first", &OLD_MAPS.replace(", notice: 2d", "")).plan([map("a")]).is("a=NoticePending");
}

#[test]
fn excluding_a_namespace_withdraws_its_notices() {
    collect(OLD_MAPS).namespaces("exclude: [ns]").plan([noticed(map("a"), "1d")]).acts("a=unstamp");
}

#[test]
fn a_namespace_that_is_not_yet_due_is_looked_into_before_it_is_warned() {
    let rule = "match: {kinds: [Namespace], names: ['pr-*']}, ttlAfterCreation: 7d, notice: 2d";
    let objects =
        [namespace("pr-1").created("6d"), namespace("pr-2").created("6d"), map("a").within("pr-2").marked_keep()];
    collect(rule).plan(objects).acts("pr-1=stamp");
}

#[test]
fn compare_shows_what_a_new_rule_with_notice_will_take() {
    let workspace = collect(OLD_MAPS)
        .saved()
        .file("old.yaml", collect(JOBS).yaml())
        .cluster([map("a"), map("young").created("1d")]);
    let plan = workspace.plan("-p policy.yaml --compare old.yaml");
    plan.is("a=NoticePending").field("a", "change", "newlyNoticed");
    workspace.plan("-p old.yaml --compare policy.yaml").field("a", "change", "newlyKept");
    workspace
        .on_cluster("plan -p policy.yaml --compare old.yaml")
        .says(&["Newly on notice (1)", "0 newly deleted, 1 newly on notice"]);
}

#[test]
fn plan_and_why_say_when_it_goes_and_how_to_keep_it() {
    let workspace = collect(OLD_MAPS).saved().cluster([
        map("new"),
        noticed(map("warned"), "1d"),
        noticed(map("kept").marked_keep(), "1d"),
    ]);
    let plan = workspace.on_cluster("plan -p policy.yaml");
    plan.says(&["On notice (2)", "Notices to withdraw (1)", "Notices: 1 to give, 1 running, 1 to withdraw."]);
    let why = |name: &str| workspace.on_cluster(&format!("why cm/{name} -p policy.yaml")).exits(0);
    why("warned").says(&[
        "NoticePending",
        "given at 2026-02-28T12:00:00Z",
        "at 2026-03-02T12:00:00Z",
        "kubectl annotate -n ns configmaps/warned",
    ]);
    why("new").says(&["not given yet", "at 2026-03-03T12:00:00Z"]);
    why("kept").says(&["MarkedKeep", "the next run withdraws it"]).never_says(&["would still stay"]);
}

#[test]
fn a_policy_test_can_expect_exactly_what_is_on_notice() {
    let test = |notice: &str| {
        let spec = format!(
            "policies: [policy.yaml], objects: [cluster.json], at: '{NOW}', expect: {{notice: [{notice}], keep: {{ConfigMap/ns/a: NoticePending}}}}"
        );
        let test = format!("{{apiVersion: kube-gc/v1, kind: PolicyTest, metadata: {{name: t}}, spec: {{{spec}}}}}");
        collect(OLD_MAPS).saved().cluster([map("a"), map("b").created("1d")]).file("t.yaml", test).run("test t.yaml")
    };
    test("ConfigMap/ns/a").exits(0);
    test("ConfigMap/ns/b").exits(1).says(&["ConfigMap/ns/b: expected on notice", "ConfigMap/ns/a: expected no notice"]);
}

#[test]
fn rbac_grants_patch_only_for_the_kinds_of_a_rule_with_notice() {
    let workspace = collect(OLD_MAPS).collect("jobs", JOBS).saved();
    let patched = |flags: &str| {
        let role = documents(&workspace.run(&format!("rbac {flags}")).exits(0).stdout).unwrap().remove(0);
        let rules = role["rules"].as_array().unwrap().iter().filter(|rule| rule["verbs"].to_string().contains("patch"));
        rules.map(|rule| rule["resources"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(patched("-p policy.yaml"), [json!(["configmaps"])]);
    assert!(patched("-p policy.yaml --read-only").is_empty() && patched("-p builtin:default").is_empty());
}

#[test]
fn notice_is_refused_on_a_threshold_and_at_zero() {
    for (rule, cause) in
        [("threshold: {max: 1}, notice: 1d", "only for timers"), ("ttlAfterFinished: 1h, notice: 0s", "warns nobody")]
    {
        collect(&format!("match: {{kinds: [Pod]}}, {rule}")).saved().run("validate -p policy.yaml").refuses(&[cause]);
    }
}

#[test]
fn at_takes_a_time_from_now() {
    let an_hour_ago = jiff::Timestamp::now() - jiff::SignedDuration::from_hours(1);
    let young = map("a").with("metadata.creationTimestamp", json!(an_hour_ago));
    let workspace = collect(&OLD_MAPS.replace(", notice: 2d", "")).saved().cluster([young]);
    let plan = |at: &str| workspace.run(&format!("plan -o json -p policy.yaml --from cluster.json --at {at}"));
    Plan::from(plan("+6d")).deletes("");
    Plan::from(plan("+7d")).deletes("a");
    plan("+3").refuses(&["has no unit"]);
    plan("3d").refuses(&["+3d"]);
}

#[test]
fn a_plan_does_not_call_due_what_a_keep_mark_holds_for_good() {
    let rule = collect("match: {kinds: [ConfigMap], names: ['*']}, unusedFor: 14d");
    rule.saved()
        .cluster([map("kept").marked_keep()])
        .on_cluster("plan -p policy.yaml")
        .says(&["kube-gc/keep"])
        .never_says(&["due in"]);
    let brief = map("brief").annotation("kube-gc/keep-until", "2026-03-02");
    rule.saved().cluster([brief]).on_cluster("plan -p policy.yaml").says(&["due in 14d"]);
}

#[test]
fn a_date_holds_under_any_rule_unless_its_stamp_is_more_than_a_day_ahead() {
    let dated = |name, time: &str| {
        let stamp = format!("{}@{time}", map(name).json["metadata"]["uid"].as_str().unwrap());
        map(name).annotation("kube-gc/noticed", &stamp).annotation("kube-gc/delete-after", "2027-03-05T00:00:00Z")
    };
    collect("match: {kinds: [ConfigMap], names: ['*']}, ttlAfterCreation: 1d")
        .plan([
            dated("believed", "2026-03-02T12:00:00Z"),
            dated("ahead", "2026-03-02T12:00:01Z"),
            noticed(map("over"), "2d"),
        ])
        .is("believed=NoticePending ahead=TTLAfterCreation over=TTLAfterCreation")
        .acts("");
}
