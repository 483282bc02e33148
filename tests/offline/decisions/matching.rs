mod secrets;

use serde_json::json;

use crate::harness::*;

#[track_caller]
fn matching(keys: &str, objects: impl IntoIterator<Item = Object>) -> Plan {
    collect(&format!("match: {{{keys}}}, ttlAfterFinished: 1h")).plan(objects)
}

fn done(name: &str) -> Object {
    pod(name).succeeded("2h")
}

fn labelled() -> [Object; 4] {
    [
        done("web").label("app", "web").label("tier", "1"),
        done("db").label("app", "db").label("tier", "3"),
        done("blank").label("app", ""),
        done("bare"),
    ]
}

#[test]
fn a_kind_may_be_spelt_as_kubectl_spells_it() {
    for kind in ["Pod", "pod", "pods", "po"] {
        matching(&format!("kinds: [{kind}]"), [done("a"), job("j").succeeded("2h")]).is("a=TTLAfterFinished");
    }
    for kind in ["Job", "jobs", "Job.batch", "jobs.batch"] {
        matching(&format!("kinds: [{kind}]"), [done("a"), job("j").succeeded("2h")]).is("j=TTLAfterFinished");
    }
}

#[test]
fn a_custom_kind_is_matched_only_in_its_own_group() {
    for kind in ["TFJob.kubeflow.org", "tfjobs.kubeflow.org"] {
        let status = json!({"conditions": [condition("Succeeded", "True", "2h")]});
        let objects = [
            object("TFJob.kubeflow.org", "ours").status(status.clone()),
            object("TFJob.example.org", "theirs").status(status),
        ];
        matching(&format!("kinds: [{kind}]"), objects).is("ours=TTLAfterFinished");
    }
}

#[test]
fn a_custom_kind_called_job_is_not_a_job() {
    let volcano = object("Job.batch.volcano.sh", "volcano").succeeded("2h");
    matching("kinds: [Job]", [volcano, job("plain").succeeded("2h")]).is("plain=TTLAfterFinished");
}

#[test]
fn a_selector_has_every_operator_that_kubectl_has() {
    for (selector, expected) in [
        ("app=web", "web"),
        ("app==web", "web"),
        ("app=", "blank"),
        ("app!=web", "db blank bare"),
        ("app", "web db blank"),
        ("!app", "bare"),
        ("app in (web,db)", "web db"),
        ("app notin (web,db)", "blank bare"),
        ("tier>1", "db"),
        ("tier<3", "web"),
        ("app,app!=db,tier", "web"),
    ] {
        matching(&format!("kinds: [Pod], selector: '{selector}'"), labelled()).deletes(expected);
    }
}

#[test]
fn a_selector_may_be_written_as_in_a_manifest() {
    for (selector, expected) in [
        ("matchLabels: {app: web}", "web"),
        ("matchExpressions: [{key: app, operator: In, values: [web, db]}]", "web db"),
        ("matchExpressions: [{key: app, operator: NotIn, values: [web]}]", "db blank bare"),
        ("matchExpressions: [{key: tier, operator: Exists}]", "web db"),
        ("matchExpressions: [{key: app, operator: DoesNotExist}]", "bare"),
        ("matchLabels: {app: web}, matchExpressions: [{key: tier, operator: DoesNotExist}]", ""),
    ] {
        matching(&format!("kinds: [Pod], selector: {{{selector}}}"), labelled()).deletes(expected);
    }
}

#[test]
fn a_glob_covers_the_whole_name_and_an_exclusion_wins() {
    let pods = ["ci-1", "ci-22", "ci-keep", "my-ci-1", "x1", "x12"].map(done);
    matching("kinds: [Pod], names: ['ci-*', 'x?'], excludeNames: ['*-keep']", pods).deletes("ci-1 ci-22 x1");
}

#[test]
fn owner_kinds_asks_for_one_such_owner_or_for_none_at_all() {
    let set = object("ReplicaSet", "set");
    let cron = object("CronJob", "cron");
    let objects = [
        done("of-set").owned_by(&set),
        done("of-cron").owned_by(&cron),
        done("of-both").owned_by(&cron).owned_by(&set),
        done("bare"),
        set,
        cron,
    ];
    matching("kinds: [Pod], ownerKinds: [ReplicaSet]", objects.clone()).deletes("of-set of-both");
    matching("kinds: [Pod], ownerKinds: []", objects).deletes("bare");
}

#[test]
fn the_outcome_failed_includes_evicted() {
    for (outcome, expected) in [("succeeded", "s"), ("failed", "f e"), ("evicted", "e")] {
        let pods = [done("s"), pod("f").failed("2h"), pod("e").evicted("2h"), pod("r")];
        matching(&format!("kinds: [Pod], outcome: {outcome}"), pods).deletes(expected);
    }
}

#[test]
fn all_the_keys_of_a_match_must_hold() {
    let good = |name: &str| pod(name).failed("2h").label("app", "x").annotation("a", "b");
    let pods = [
        good("ci-all"),
        good("other-name"),
        good("ci-label").label("app", "y"),
        good("ci-outcome").succeeded("2h"),
        good("ci-owner").owned_by(&object("ReplicaSet", "set")),
        good("ci-where").annotation("a", "c"),
    ];
    let keys = "kinds: [Pod], names: ['ci-*'], selector: app=x, outcome: failed, ownerKinds: [], where: 'object.metadata.annotations.a == \"b\"'";
    matching(keys, pods).is("ci-all=TTLAfterFinished");
}

#[test]
fn where_sees_the_whole_object_and_the_time() {
    let pods =
        [done("a").spec(json!({"priority": 1})).created("8d"), done("b").spec(json!({"priority": 2})).created("6d")];
    for (expression, expected) in [
        ("object.spec.priority + 1 == 3", "b"),
        ("now - timestamp(object.metadata.creationTimestamp) > duration(\"7d\")", "a"),
        ("now - timestamp(object.metadata.creationTimestamp) > duration(\"1h7d\")", "a"),
        ("object.metadata.name.matches(\"^b$\") && object.kind == \"Pod\"", "b"),
    ] {
        matching(&format!("kinds: [Pod], where: '{expression}'"), pods.clone()).deletes(expected).warns("");
    }
}

#[test]
fn where_always_finds_labels_annotations_and_owner_references() {
    let empty =
        "size(object.metadata.labels) + size(object.metadata.annotations) + size(object.metadata.ownerReferences) == 0";
    matching(&format!("kinds: [Pod], where: '{empty}'"), [done("a")]).is("a=TTLAfterFinished");
}

#[test]
fn where_gives_the_same_answer_however_a_field_is_reached() {
    let with = |priority: i32| json!({"priority": priority, "containers": [{"name": format!("c{priority}")}]});
    for expression in [
        r#"object["spec"]["priority"] == 1"#,
        r#"object.?spec.?priority.orValue(0) == 1"#,
        r#"object[?"spec"].value().priority == 1"#,
        r#"object["sp" + "ec"]["prio" + "rity"] == 1"#,
        r#"object.?spec.orValue({}).containers[0].name == "c1""#,
        r#""priority" in object.spec && has(object.status) && dyn(object).spec.priority == 1"#,
        r#"size(object.spec) == 2 && object.spec.exists(key, object.spec[key] == 1)"#,
        r#"[object].map(o, o.spec).filter(s, s.priority == 1).size() == 1"#,
        r#"{"o": object}.o.spec.priority == 1"#,
        r#"(has(object.nothing) ? object.status : object.spec).priority == 1"#,
        r#"{"name": "c1"} in object.spec.containers"#,
        r#"{"priority": 1, "containers": [{"name": "c1"}]} in [object.spec]"#,
        r#"object.spec == {"priority": 1, "containers": [{"name": "c1"}]}"#,
        r#"[object.spec].exists(object, object.priority == 1)"#,
    ] {
        let pods = [done("a").spec(with(1)), done("b").spec(with(2))];
        matching(&format!("kinds: [Pod], where: '{expression}'"), pods).is("a=TTLAfterFinished");
    }
}

#[test]
fn a_where_that_fails_keeps_that_object_and_warns() {
    let pods = [done("fine").spec(json!({"priority": 1})), done("no-field")];
    matching("kinds: [Pod], where: object.spec.priority == 1", pods)
        .is("fine=TTLAfterFinished no-field=Undetermined")
        .warns("Undetermined");
}

#[test]
fn a_where_that_is_not_a_boolean_or_cannot_be_computed_is_unknown() {
    for expression in
        ["object.metadata.name", "1 / size(object.metadata.labels) == 1", "timestamp(object.metadata.name) < now"]
    {
        matching(&format!("kinds: [Pod], where: '{expression}'"), [done("a")]).is("a=Undetermined");
    }
}

#[test]
fn where_is_not_evaluated_for_what_the_other_keys_leave_out() {
    matching("kinds: [Pod], selector: app, where: object.spec.priority == 1", [done("a")]).is("").warns("");
}

#[test]
fn a_failed_where_keeps_an_object_that_a_weaker_rule_would_take() {
    collect(super::FINISHED_PODS)
        .collect("long", "match: {kinds: [Pod], where: object.spec.priority == 1}, ttlAfterFinished: 30d")
        .plan([done("a")])
        .is("a=Undetermined");
}
