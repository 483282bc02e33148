use super::{POLICY, edited, pods};
use crate::harness::*;

#[track_caller]
fn refused(file: impl AsRef<[u8]>, cause: &[&str]) {
    Workspace::new().file("p.yaml", file).cluster(pods()).on_cluster("plan -p p.yaml").refuses(cause);
}

#[track_caller]
fn each_refused(cases: &[(&str, &str)]) {
    for (rule, cause) in cases {
        refused_rule(&collect(rule), cause);
    }
}

/// The cause must be in the message itself, and not just in the source line that is quoted with it.
#[track_caller]
fn refused_rule(policy: &Policy, cause: &str) {
    let output = policy.saved().cluster([]).on_cluster("plan -p policy.yaml").refuses(&["policy.yaml:"]);
    let mut message = output.stderr.lines().filter(|line| !line.contains("- {") && !line.contains("namespaces: {"));
    assert!(message.any(|line| line.contains(cause)), "no {cause:?} in:\n{}", output.stderr);
}

#[test]
fn a_misspelt_key_is_refused_with_its_line_and_the_right_spelling() {
    refused(edited("ttlAfterFinished", "ttlAfterFinish"), &["p.yaml:11", "did you mean", "ttlAfterFinished"]);
    refused(edited("selector", "selecter"), &["p.yaml:10", "did you mean", "selector"]);
    refused(edited("collect", "colect"), &["p.yaml:6", "did you mean", "collect"]);
    refused(edited("36h", "{success: 1h}"), &["p.yaml:11", "succeeded"]);
}

#[test]
fn a_key_at_the_wrong_depth_is_refused() {
    refused(edited("        selector", "      selector"), &["p.yaml:10", "selector"]);
}

#[test]
fn another_sort_of_document_is_refused() {
    refused(edited("kube-gc/v1", "kube-gc/v2"), &["p.yaml:1", "kube-gc/v1"]);
    refused(edited("RetentionPolicy", "CleanupPolicy"), &["p.yaml:2", "RetentionPolicy"]);
    refused(edited("  name: p\n", "  labels: {a: b}\n"), &["p.yaml:", "name"]);
}

#[test]
fn an_ambiguous_or_negative_duration_is_refused_with_its_cause() {
    for (duration, cause) in [
        ("3600", "unit"),
        ("1M", "month"),
        ("-1h", "negative"),
        ("soon", "duration"),
        ("''", "duration"),
        ("99999999999999999999d", "duration"),
    ] {
        refused(edited("36h", duration), &["p.yaml:11", cause]);
    }
}

#[test]
fn a_selector_that_says_nothing_never_means_all() {
    for nothing in [
        "",
        "~",
        "null",
        "''",
        "' '",
        "{}",
        "{matchLabels: {}}",
        "{matchExpressions: []}",
        "{matchLabels: }",
        "# app=etl",
    ] {
        refused(edited("app=etl", nothing), &["p.yaml:10"]);
    }
    refused(edited("app=etl", "''"), &["empty", "out"]);
}

#[test]
fn a_selector_that_kubectl_would_refuse_is_refused() {
    for selector in ["app in (a", "app=a b", "=etl", "app=etl,", "app=etl*", "app>x"] {
        refused(edited("app=etl", selector), &["p.yaml:10", "selector"]);
    }
    refused(edited("app=etl", "{matchExpressions: [{key: a, operator: NotIn, values: []}]}"), &["p.yaml:10", "value"]);
}

#[test]
fn an_unquoted_negation_is_not_silently_read_as_a_yaml_tag() {
    refused(edited("app=etl", "!keep"), &["p.yaml:10", "quote"]);
    refused(edited("app=etl", "!keep app=etl"), &["p.yaml:10", "quote"]);
}

#[test]
fn a_key_with_no_value_is_refused() {
    for key in ["names", "excludeNames", "ownerKinds", "outcome", "where"] {
        refused(edited("selector: app=etl", &format!("{key}:")), &["p.yaml:10", "no value"]);
    }
    refused(edited(" 36h", ""), &["p.yaml:11", "no value"]);
    refused(format!("{POLICY}  namespaces:\n"), &["p.yaml:12", "no value"]);
    refused(format!("{POLICY}  preserve:\n"), &["p.yaml:12", "no value"]);
}

#[test]
fn a_key_given_twice_is_refused() {
    refused(format!("{POLICY}      ttlAfterFinished: 1s\n"), &["p.yaml:12", "twice"]);
    refused(edited("app=etl", "{matchLabels: {a: b, a: c}}"), &["p.yaml:10", "twice"]);
}

#[test]
fn broken_yaml_is_refused_with_its_line() {
    refused(edited("        kinds", "\tkinds"), &["p.yaml:9", "tab"]);
    refused(edited("app=etl", "*nowhere"), &["p.yaml:10"]);
    refused(edited("36h", "a: b"), &["p.yaml:11"]);
}

#[test]
fn a_value_in_another_encoding_is_refused() {
    refused(
        [
            POLICY.as_bytes(),
            b"  preserve: [{name: k, match: {kinds: [Pod], where: '\"f\xfcr\" in object.metadata.annotations'}}]\n",
        ]
        .concat(),
        &["p.yaml", "UTF-8"],
    );
}

#[test]
fn a_kind_must_be_known_or_have_its_group() {
    each_refused(&[
        ("match: {selector: a=b}, ttlAfterCreation: 1h", "kinds"),
        ("match: {kinds: []}, ttlAfterFinished: 1h", "empty"),
        ("match: {kinds: ['*'], selector: a=b}, ttlAfterCreation: 1h", "wildcard"),
        ("match: {kinds: [Podd]}, ttlAfterFinished: 1h", "did you mean"),
        ("match: {kinds: [TFJob]}, ttlAfterFinished: 1h", "group"),
        ("match: {kinds: [Widget], selector: a=b}, ttlAfterCreation: 1h", "group"),
    ]);
}

#[test]
fn nodes_and_custom_resource_definitions_are_never_collected() {
    for kind in ["Node", "no", "CustomResourceDefinition", "crd", "customresourcedefinitions.apiextensions.k8s.io"] {
        refused_rule(&collect(&format!("match: {{kinds: [{kind}], selector: a=b}}, ttlAfterCreation: 1h")), "collect");
    }
}

#[test]
fn a_rule_has_exactly_one_trigger() {
    each_refused(&[
        ("match: {kinds: [Pod]}", "trigger"),
        ("match: {kinds: [Pod]}, expiryMarks: false", "expiryMarks"),
        ("match: {kinds: [Pod]}, ttlAfterFinished: 1h, threshold: {max: 5}", "trigger"),
        ("match: {kinds: [Pod]}, ttlAfterFinished: {}", "succeeded"),
        ("match: {kinds: [Pod], selector: a=b}, ttlAfterCreation: {failed: 1h}", "duration"),
    ]);
}

#[test]
fn a_rule_that_would_take_everything_of_a_kind_is_refused() {
    each_refused(&[
        ("match: {kinds: [Secret]}, ttlAfterCreation: 1h", "selector"),
        ("match: {kinds: [Secret], excludeNames: [a], ownerKinds: []}, ttlAfterCreation: 1h", "selector"),
        ("match: {kinds: [ClusterRole]}, expiryMarks: true", "selector"),
        ("match: {kinds: [Secret]}, owners: [{helmRelease: a}], orphaned: {minAge: 1h}", "selector"),
        ("match: {kinds: [Secret]}, owners: [{kinds: [Job], named: a}], ttlAfterOwnerFinished: 1h", "selector"),
        ("match: {kinds: [Secret], names: []}, ttlAfterCreation: 1h", "empty"),
    ]);
    let by_age = |kind| collect(&format!("match: {{kinds: [{kind}]}}, ttlAfterCreation: 1h"));
    refused_rule(&by_age("Secret").namespaces("exclude: [prod]"), "selector");
    refused_rule(&by_age("ClusterRole").namespaces("include: [ci]"), "selector");
    refused_rule(&by_age("Secret").namespaces("include: []"), "empty");
}

#[test]
fn a_finish_on_a_kind_with_no_lifecycle_is_refused_with_how_to_declare_one() {
    each_refused(&[
        ("match: {kinds: [Backup.example.org]}, ttlAfterFinished: 1h", "lifecycles"),
        ("match: {kinds: [Backup.example.org]}, threshold: {max: 5}", "lifecycles"),
        ("match: {kinds: [Backup.example.org], outcome: failed}, expiryMarks: true", "lifecycles"),
        ("match: {kinds: [Secret]}, owners: [{kinds: [Backup.example.org]}], ttlAfterOwnerFinished: 1h", "lifecycles"),
        ("match: {kinds: [Deployment]}, ttlAfterFinished: 1h", "finish"),
    ]);
}

#[test]
fn owners_must_suit_the_trigger() {
    let with = |rest| format!("match: {{kinds: [Secret], names: [a]}}, {rest}");
    for (rest, cause) in [
        ("ttlAfterOwnerFinished: 1h", "owners"),
        ("orphaned: {minAge: 1h}", "owners"),
        ("owners: [], orphaned: {minAge: 1h}", "owners"),
        ("owners: [{kinds: [Pod]}], ttlAfterCreation: 1h", "owners"),
        ("owners: [{kinds: [Pod]}], orphaned: {minAge: 1h}", "ownerReferences"),
        ("owners: [{helmRelease: a}], ttlAfterOwnerFinished: 1h", "orphaned"),
        ("owners: [{helmRelease: a}], orphaned: {}", "minAge"),
        ("owners: [{kinds: [Pod], sameLabels: []}], orphaned: {minAge: 1h}", "empty"),
        ("owners: [{kinds: [Pod], named: a, nameInLabel: b}], orphaned: {minAge: 1h}", "one"),
        ("owners: [{named: a}], orphaned: {minAge: 1h}", "kinds"),
    ] {
        refused_rule(&collect(&with(rest)), cause);
    }
}

#[test]
fn a_value_outside_its_range_is_refused() {
    let with = |rest| collect(&format!("match: {{kinds: [Pod]}}, {rest}"));
    for (rest, cause) in [
        ("threshold: {max: 5, headroom: 5}", "headroom"),
        ("threshold: {max: -1}", "negative"),
        ("threshold: {headroom: 1}", "max"),
        ("threshold: {max: 5, per: [node]}", "label:"),
        ("ttlAfterFinished: 1h, priority: high", "number"),
        ("ttlAfterFinished: 1h, propagationPolicy: Cascade", "Background"),
        ("ttlAfterFinished: 1h, archive: perhaps", "false"),
    ] {
        refused_rule(&with(rest), cause);
    }
    refused_rule(&collect("match: {kinds: [Pod], names: ['[a']}, ttlAfterFinished: 1h"), "glob");
}

#[test]
fn only_five_guards_may_be_ignored() {
    for guard in ["Terminating", "MarkedKeep", "Preserved", "SystemNamespace", "Cascade", "Undetermined"] {
        refused_rule(
            &collect(&format!("match: {{kinds: [Pod]}}, ttlAfterFinished: 1h, ignoreGuards: [{guard}]")),
            guard,
        );
    }
}

#[test]
fn an_expression_that_cannot_compile_is_refused_with_its_position() {
    refused(edited("selector: app=etl", "where: object.kind == == 1"), &["p.yaml:10", "16"]);
    refused(edited("selector: app=etl", "where: objekt.kind == 'Pod'"), &["p.yaml:10", "did you mean \"object\""]);
    refused(edited("selector: app=etl", "where: object.kind.beginsWith('P')"), &["p.yaml:10", "function"]);
}

#[test]
fn two_rules_may_not_share_a_name() {
    let rule = "match: {kinds: [Pod]}, ttlAfterFinished: 1h";
    refused_rule(&collect(rule).collect("r", rule), "already has a rule");
    refused_rule(&collect(rule).preserve("r", "match: {kinds: [Pod]}"), "already has a rule");
}

#[test]
fn a_lifecycle_must_be_of_one_form_and_alone_for_its_kind() {
    let with = |lifecycle| collect("match: {kinds: [Pod]}, ttlAfterFinished: 1h").lifecycle(lifecycle);
    refused_rule(&with("kind: A.example.org"), "standing");
    refused_rule(&with("kind: A.example.org, standing: true, succeeded: {condition: Ok}"), "standing");
    refused_rule(&with("kind: A.example.org, mainContainer: main"), "Pod");
    refused_rule(
        &with("kind: A.example.org, standing: true").lifecycle("kind: A.example.org, succeeded: {condition: Ok}"),
        "A.example.org",
    );
    with("kind: A.example.org, standing: true").lifecycle("kind: A.example.org, standing: true").plan([]).is("");
}
