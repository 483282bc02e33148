use serde_json::json;

use crate::harness::*;

fn rule(limits: &str) -> String {
    format!("match: {{kinds: [Pod]}}, threshold: {{{limits}}}")
}

fn at_most(limits: &str) -> Policy {
    collect(&rule(limits))
}

/// A pod named after how long ago it finished.
fn done(when: &str) -> Object {
    pod(when).succeeded(when)
}

fn four() -> [Object; 4] {
    ["1h", "2h", "3h", "4h"].map(done)
}

#[test]
fn takes_those_that_finished_longest_ago_whenever_they_were_created() {
    at_most("max: 2")
        .plan([done("1h"), done("2h"), done("3h").created("4h"), done("4h").created("5h"), pod("live")])
        .is("1h=UnderThreshold 2h=UnderThreshold 3h=OverThreshold 4h=OverThreshold live=NotFinished")
        .warns("");
}

#[test]
fn takes_nothing_at_exactly_max() {
    at_most("max: 4").plan(four()).deletes("");
}

#[test]
fn takes_a_hundred_of_12600() {
    let pods = (1..=12_600).map(|minutes| done(&format!("{minutes}m")));
    let oldest: Vec<_> = (12_501..=12_600).map(|minutes| format!("{minutes}m")).collect();
    at_most("max: 12500").plan(pods).deletes(&oldest.join(" "));
}

#[test]
fn headroom_is_kept_free_even_below_max() {
    let plan = at_most("max: 5, headroom: 2").plan(four());
    plan.deletes("4h");
    assert_eq!(plan.0["thresholds"], json!([{"rule": "p/r", "max": 5, "target": 3, "before": 4, "after": 3}]));
}

#[test]
fn ties_go_by_namespace_and_then_by_name() {
    let tied = |name, namespace| pod(name).within(namespace).succeeded("1h");
    at_most("max: 2").plan([tied("a", "y"), tied("d", "x"), tied("c", "x"), tied("b", "x")]).deletes("b c");
}

#[test]
fn counts_what_is_vetoed_and_takes_the_next_instead() {
    at_most("max: 2")
        .plan([done("1h"), done("2h"), done("3h"), done("4h").marked_keep()])
        .is("1h=UnderThreshold 2h=OverThreshold 3h=OverThreshold 4h=MarkedKeep");
}

#[test]
fn does_not_count_what_is_already_terminating() {
    at_most("max: 2").plan([done("1h").terminating(), done("2h"), done("3h")]).deletes("");
}

#[test]
fn does_not_count_what_a_timer_already_removes() {
    at_most("max: 2")
        .collect("ttl", "match: {kinds: [Pod], names: [1h]}, ttlAfterFinished: 1m")
        .plan(four())
        .is("1h=TTLAfterFinished 2h=UnderThreshold 3h=UnderThreshold 4h=OverThreshold");
}

#[test]
fn does_not_count_what_goes_with_an_owner() {
    let owner = job("job").succeeded("1h");
    at_most("max: 2")
        .collect("jobs", "match: {kinds: [Job]}, ttlAfterFinished: 1m")
        .plan([done("1h").owned_by(&owner), done("2h"), done("3h"), owner])
        .deletes("job 1h");
}

#[test]
fn what_goes_with_a_taken_object_lowers_the_count() {
    let driver = done("4h");
    at_most("max: 2")
        .plan([done("1h").owned_by(&driver), done("2h"), done("3h"), driver])
        .is("4h=OverThreshold 1h=WithOwner 2h=UnderThreshold 3h=UnderThreshold");
}

#[test]
fn overrides_timers_never_included() {
    at_most("max: 3")
        .collect("ttl", "match: {kinds: [Pod]}, ttlAfterFinished: never, priority: 9")
        .plan(four())
        .is("1h=NotDue 2h=NotDue 3h=NotDue 4h=OverThreshold")
        .field("4h", "rule", "p/r");
}

#[test]
fn skips_what_finished_less_than_min_age_ago() {
    at_most("max: 1").plan(["1m", "299s", "5m"].map(done)).deletes("5m").warns("OverThreshold");
    at_most("max: 1, minAge: 3h").plan(four()).deletes("3h 4h").field("4h", "dueAt", &ago("1h"));
}

#[test]
fn an_undetermined_object_in_the_way_never_costs_a_newer_one() {
    at_most("max: 2")
        .preserve("keep", "match: {kinds: [Pod], names: [4h], where: object.spec.priority > 0}")
        .plan(four())
        .is("1h=UnderThreshold 2h=UnderThreshold 3h=OverThreshold 4h=Undetermined");
}

#[test]
fn what_yields_goes_after_all_the_others() {
    let yielding =
        |max| at_most(max).preserve("keep", "match: {kinds: [Pod], names: [3h, 4h]}, yieldsToThreshold: true");
    yielding("max: 2").plan(four()).deletes("1h 2h");
    yielding("max: 1").plan(four()).deletes("1h 2h 4h");
}

#[test]
fn one_preserve_rule_that_does_not_yield_is_enough() {
    at_most("max: 1")
        .preserve("soft", "match: {kinds: [Pod]}, yieldsToThreshold: true")
        .preserve("hard", "match: {kinds: [Pod], names: [4h]}")
        .plan(four())
        .deletes("1h 2h 3h");
}

#[test]
fn does_not_take_an_owner_over_a_dependent_that_must_stay() {
    let driver = done("4h");
    at_most("max: 2").plan([done("3h"), done("1h").owned_by(&driver).marked_keep(), driver]).deletes("3h");
}

#[test]
fn warns_and_says_what_holds_it_above_max() {
    at_most("max: 1")
        .plan([done("1h"), done("2h").marked_keep(), done("3h").marked_keep()])
        .deletes("1h")
        .warns("OverThreshold")
        .mentions("warnings", "MarkedKeep");
}

#[test]
fn does_not_warn_when_only_the_headroom_is_out_of_reach() {
    at_most("max: 2, headroom: 1").plan([done("1h").marked_keep(), done("2h").marked_keep()]).deletes("").warns("");
}

#[test]
fn counts_each_group_by_itself() {
    let pods = [
        done("1h").label("app", "x"),
        done("2h").label("app", "x"),
        done("3h").label("app", "x").within("other"),
        done("4h"),
        done("5h"),
    ];
    at_most("max: 1, per: [namespace]").plan(pods.clone()).deletes("2h 4h 5h");
    at_most("max: 1, per: ['label:app']").plan(pods).deletes("2h");
}

#[test]
fn thresholds_with_groups_apply_first() {
    policy("p")
        .collect("a-total", &rule("max: 2"))
        .collect("z-each", &rule("max: 1, per: [namespace]"))
        .plan([done("1h"), done("2h"), done("3h").within("other")])
        .deletes("2h")
        .field("2h", "rule", "p/z-each");
}

#[test]
fn other_thresholds_apply_in_the_order_of_their_names() {
    policy("p")
        .collect("b", &rule("max: 2"))
        .collect("a", &rule("max: 3"))
        .plan(four())
        .deletes("3h 4h")
        .field("4h", "rule", "p/a")
        .field("3h", "rule", "p/b");
}

#[test]
fn the_default_set_gives_up_the_pods_of_a_training_job_and_last_of_all_a_driver() {
    let training =
        object("TFJob.kubeflow.org", "mnist").status(json!({"conditions": [condition("Succeeded", "True", "2d")]}));
    let driver = |name| pod(name).label("spark-role", "driver").label("spark-app-name", "etl");
    let mut objects = vec![
        pod("worker").succeeded("2d").owned_by(&training),
        driver("driver").succeeded("3d"),
        driver("oldest-driver").succeeded("4d"),
        driver("failure").failed("5d"),
        training,
    ];
    // Two more than the 10,000 that the default threshold leaves.
    objects.extend((0..9_998).map(|n| pod(&format!("kept-{n}")).succeeded("1h").marked_keep()));
    Workspace::new().cluster(objects).plan("").deletes("worker oldest-driver");
}

#[test]
fn a_failed_where_counts_as_taken_only_where_it_is_in_the_way() {
    let policy = collect("match: {kinds: [Pod]}, threshold: {max: 2}")
        .collect("broken", "match: {kinds: [Pod], selector: odd, where: object.spec.absent}, ttlAfterFinished: never");
    let pods = |odd| {
        ["a", "b", "c", "d"].into_iter().zip(["4h", "3h", "2h", "1h"]).map(move |(name, age)| {
            if name == odd { pod(name).succeeded(age).label("odd", "") } else { pod(name).succeeded(age) }
        })
    };
    policy.plan(pods("d")).is("a=OverThreshold b=OverThreshold c=UnderThreshold d=Undetermined");
    policy.plan(pods("a")).is("a=Undetermined b=OverThreshold c=UnderThreshold d=UnderThreshold");
}

fn in_namespace(namespace: &str, ages: &[&str]) -> Vec<Object> {
    ages.iter().map(|age| pod(&format!("{namespace}-{age}")).succeeded(age).within(namespace)).collect()
}

#[test]
fn fair_across_takes_the_oldest_of_whichever_namespace_has_the_most() {
    let pods = [in_namespace("flood", &["1h", "2h", "3h", "4h"]), in_namespace("quiet", &["8d", "9d"])].concat();
    at_most("max: 4").plan(pods.clone()).deletes("quiet-8d quiet-9d");
    at_most("max: 4, fairAcross: namespace").plan(pods.clone()).deletes("flood-3h flood-4h");
    at_most("max: 2, fairAcross: namespace").plan(pods).deletes("flood-2h flood-3h flood-4h quiet-9d");
}

#[test]
fn fair_across_moves_on_from_a_namespace_that_has_none_to_give() {
    let marked = in_namespace("flood", &["1h", "2h", "3h"]).into_iter().map(Object::marked_keep);
    let pods = marked.chain(in_namespace("quiet", &["8d", "9d"]));
    at_most("max: 4, fairAcross: namespace").plan(pods).deletes("quiet-9d");
}

#[test]
fn the_default_set_takes_a_flood_and_spares_the_quiet() {
    let flood = (0..9_000).map(|index| pod(&format!("flood-{index}")).succeeded("1h").within("flood"));
    let quiet =
        (0..2_000).map(|index| pod(&format!("quiet-{index}")).failed("5d").within(&format!("team-{}", index % 20)));
    let plan = Workspace::new().cluster(flood.chain(quiet)).plan("-p builtin:default");
    let going = Vec::from_iter(plan.list("objects").iter().filter(|it| it["verdict"] == "delete"));
    assert_eq!(going.len(), 1_000);
    assert!(going.iter().all(|it| it["namespace"] == "flood"));
}

#[test]
fn on_a_kind_that_never_finishes_it_keeps_the_newest() {
    let report =
        |name: &str, namespace, age| object("ConfigMap", name).label("report", "yes").within(namespace).created(age);
    let reports = [report("a1", "a", "1d"), report("a2", "a", "2d"), report("a3", "a", "3d"), report("b9", "b", "9d")];
    let rule = "match: {kinds: [ConfigMap], selector: report}, threshold: {max: 2, per: [namespace]}";
    collect(rule).plan(reports).deletes("a3");
    collect(rule).plan(["r8", "r9", "r10", "r11"].map(|name| report(name, "a", "1d"))).deletes("r8 r9");
    collect(&rule.replace(", selector: report", "")).saved().run("validate -p policy.yaml").refuses(&["selector"]);
}

#[test]
fn the_default_set_gives_airflow_an_hour_to_read_a_pod() {
    let task = |name, when| pod(name).label("dag_id", "etl").succeeded(when);
    let pods = [
        task("unread", "30m"),
        task("read", "30m").label("airflow_executor_done", "True"),
        task("forgotten", "2h"),
        pod("new").succeeded("1m"),
    ];
    let workspace = collect("match: {kinds: [Pod]}, threshold: {max: 1}").saved().cluster(pods);
    workspace.plan("-p policy.yaml -p builtin:default").deletes("read forgotten");
}
