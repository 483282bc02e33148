mod expressions;

use crate::harness::*;

fn validate(policy: &Policy) -> Output {
    policy.saved().run("validate -p policy.yaml")
}

#[test]
fn accepts_a_good_policy_without_a_warning() {
    validate(&collect("match: {kinds: [Pod]}, ttlAfterFinished: 1h")).exits(0).never_says(&["warning:", "error"]);
}

#[test]
fn reports_every_mistake_of_every_file_with_its_source_line() {
    let first = collect("match: {kinds: [Podd]}, ttlAfterFinished: 3600")
        .collect("fine", "match: {kinds: [Pod]}, ttlAfterFinished: 1h")
        .collect("guards", "match: {kinds: [Pod]}, ttlAfterFinished: 1h, ignoreGuards: [ActiveOwnr]");
    let second = policy("q").preserve("keep", "match: {kinds: [Pod], outcom: failed}");
    first
        .saved()
        .file("second.yaml", second.yaml())
        .run("validate -p policy.yaml -p second.yaml")
        .exits(2)
        .says(&["policy.yaml:6", "did you mean \"Pod\"", "unit", "{kinds: [Podd]}"])
        .says(&["policy.yaml:8", "did you mean \"ActiveOwner\""])
        .says(&["second.yaml:6", "did you mean \"outcome\""])
        .never_says(&["policy.yaml:7"]);
}

#[test]
fn counts_lines_from_the_top_of_the_file_in_a_later_document() {
    let good = policy("good").collect("r", "match: {kinds: [Pod]}, ttlAfterFinished: 1h").yaml();
    let bad = collect("match: {kinds: [Pod]}, ttlAfterFinished: 1M").yaml();
    let file = format!("\u{feff}{good}---\n{bad}").replace('\n', "\r\n");
    Workspace::new().file("two.yaml", file).run("validate -p two.yaml").exits(2).says(&["two.yaml:13"]);
}

#[test]
fn warns_of_a_rule_that_can_never_fire() {
    let pods = |keys| collect(&format!("match: {{kinds: [Pod], {keys}}}, ttlAfterFinished: {{succeeded: 1h}}"));
    let unwarned: Vec<_> = [
        pods("outcome: failed"),
        pods("excludeNames: ['prod-.*']"),
        pods("excludeNames: ['Prod-*']"),
        collect("match: {kinds: [Job]}, ttlAfterFinished: {evicted: 1h}"),
        collect("match: {kinds: [Namespace], names: [kube-system]}, ttlAfterCreation: 1h"),
        collect("match: {kinds: [Secret], where: '!has(object.data)'}, ttlAfterCreation: 1h"),
        pods("selector: 'app=a,app=b'"),
        pods("selector: 'app,!app'"),
        pods("names: [a], excludeNames: ['*']"),
        pods("").namespaces("include: [ci], exclude: ['c*']"),
        pods("").preserve("all", "match: {kinds: [Pod]}"),
        pods("").collect("stronger", "match: {kinds: [Pod]}, ttlAfterFinished: 7d, priority: 1"),
        pods("").collect("later", "match: {kinds: [Pod]}, ttlAfterFinished: 7d"),
        collect("match: {kinds: [Secret], ownerKinds: []}, owners: [{kinds: [Pod]}], ttlAfterOwnerFinished: 1h"),
    ]
    .iter()
    .filter(|policy| {
        let text = validate(policy).exits(0).text();
        !(text.contains("warning") && text.contains("p/r"))
    })
    .map(Policy::yaml)
    .collect();
    assert!(unwarned.is_empty(), "{}", unwarned.join("---\n"));
}

#[test]
fn does_not_warn_of_a_rule_that_is_only_partly_shadowed() {
    let policy = collect("match: {kinds: [Pod]}, ttlAfterFinished: 1h")
        .collect("some", "match: {kinds: [Pod], selector: app=a}, ttlAfterFinished: never, priority: 1")
        .collect("failures", "match: {kinds: [Pod]}, ttlAfterFinished: {failed: 7d}")
        .preserve("recent", "match: {kinds: [Pod]}, for: 2h");
    validate(&policy).exits(0).never_says(&["warning:"]);
}

#[test]
fn refuses_a_literal_that_would_fail_on_every_object() {
    let with = |expression| {
        validate(&collect(&format!("match: {{kinds: [Pod], where: '{expression}'}}, ttlAfterFinished: 1h")))
    };
    with(r#"now > timestamp("2026-01-01")"#).refuses(&["is not a time"]);
    with(r#"object.metadata.name.matches("(")"#).refuses(&["regex"]);
    with(r#"object.metadata.name.matches("^a") && now > timestamp("2026-01-01T00:00:00Z")"#).exits(0);
}

#[test]
fn refuses_an_exclusion_that_no_namespace_can_match() {
    let policy = collect("match: {kinds: [Pod]}, ttlAfterFinished: 1h").namespaces("exclude: [team_a]");
    validate(&policy).refuses(&["team_a", "can match no namespace"]);
}

#[test]
fn plan_warns_of_an_emptied_file_in_a_folder() {
    let policy = collect("match: {kinds: [Pod]}, ttlAfterFinished: 1h").yaml();
    let workspace = Workspace::new().file("all/a.yaml", policy).file("all/keep.yaml", "").cluster([pod("busy")]);
    workspace.on_cluster("plan -p all").exits(0).says(&["warning:", "keep.yaml", "holds no policy"]);
}
