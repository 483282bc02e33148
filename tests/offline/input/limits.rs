//! Past a limit, the refusal comes before the work that would exhaust memory or the stack.

use super::{POLICY, edited, pods};
use crate::harness::*;

#[track_caller]
fn refused(file: String, cause: &str) {
    let output = Workspace::new().file("p.yaml", file).run("validate -p p.yaml").exits(2).says(&["p.yaml", cause]);
    assert!(output.text().len() < 2_000, "the message repeats the input");
}

#[test]
fn a_thousand_rules_are_within_the_limits() {
    let rule = |n| format!("match: {{kinds: [Pod], names: [pod-{n}]}}, ttlAfterFinished: 1h");
    let many = (0..1_000).fold(policy("p"), |policy, n| policy.collect(&format!("r{n}"), &rule(n)));
    many.plan([pod("pod-999").succeeded("2h")]).is("pod-999=TTLAfterFinished");
}

#[test]
fn a_huge_policy_is_refused() {
    refused(format!("{POLICY}{}", "# padding\n".repeat(2_000_000)), "MiB");
}

#[test]
fn deep_nesting_is_refused() {
    refused(edited("[Pod]", &format!("{}Pod{}", "[".repeat(100_000), "]".repeat(100_000))), "nest");
    refused(edited("[Pod]", &format!("\n          {}Pod", "- ".repeat(100_000))), "nest");
}

#[test]
fn aliases_that_multiply_are_refused() {
    refused(format!("{POLICY}{}", multiplying_aliases()), "alias");
}

#[test]
fn a_long_expression_is_refused() {
    refused(edited("selector: app=etl", &format!("where: true{}", " && true".repeat(20_000))), "long");
}

#[test]
fn a_short_but_deeply_nested_expression_is_refused() {
    refused(edited("selector: app=etl", &format!("where: {}true{}", "(".repeat(900), ")".repeat(900))), "p.yaml:10");
}

#[test]
fn an_expression_of_fifty_terms_is_within_the_limits() {
    let file = edited(
        "selector: app=etl",
        &format!("where: {}object.metadata.name == 'old'", "object.kind == 'Job' || ".repeat(50)),
    );
    Workspace::new().file("p.yaml", file).cluster(pods()).plan("-p p.yaml").deletes("old");
}

#[test]
fn a_dump_that_nests_or_multiplies_without_end_is_refused() {
    let head = r#"{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}, "spec": "#;
    let deep = format!("{head}{}", "[".repeat(100_000));
    let multiplying = format!("apiVersion: v1\nkind: Pod\nmetadata: {{name: a}}\n{}", multiplying_aliases());
    for dump in [format!("# YAML\n{deep}"), deep, multiplying] {
        Workspace::new().file("dump.yaml", dump).run("plan --from dump.yaml").refuses(&["dump.yaml"]);
    }
}

/// Ten to the power of twelve values, in a few hundred bytes.
fn multiplying_aliases() -> String {
    let level = |n: u32| format!("a{n}: &a{n} [{}]\n", vec![format!("*a{}", n - 1); 10].join(", "));
    format!("a0: &a0 x\n{}", (1..=12).map(level).collect::<String>())
}

#[test]
fn macros_that_run_too_long_leave_the_object_undetermined() {
    let list = format!("{:?}", Vec::from_iter(0..200));
    let rule = |expression| collect(&format!("match: {{kinds: [Pod], where: '{expression}'}}, ttlAfterFinished: 1h"));
    let old = || [pod("old").succeeded("2h")];
    rule(format!("{list}.all(a, {list}.all(b, true))")).plan(old()).is("old=TTLAfterFinished");
    let endless = rule(format!("{list}.all(a, {list}.all(b, {list}.all(c, true)))"));
    endless.plan(old()).is("old=Undetermined").mentions("warnings", "100000 steps");
}
