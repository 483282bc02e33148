//! What a person reads: on a terminal of 80 columns, in the tables, and in the help.

use serde_json::json;

use crate::harness::*;

const FINISHED: &str = "match: {kinds: [Pod, Job]}, ttlAfterFinished: 1h";
const LONG_NAME: &str = "nightly-revenue-aggregation-by-region-29384756-exec-1-x7k2p-abc";

fn words(text: &str) -> Vec<&str> {
    text.split_whitespace().collect()
}

#[test]
fn a_terminal_gets_the_words_that_a_pipe_gets_and_no_line_is_too_wide() {
    let owner = object("Widget.example.org", "w");
    let objects = [pod(LONG_NAME).succeeded("2h"), pod("owned").failed("2h").owned_by(&owner), pod("new").failed("1m")];
    let workspace =
        collect(FINISHED).saved().cluster(objects).file("bad.yaml", collect(&format!("{FINISHED}, prio: 1")).yaml());
    let dump = format!("--from cluster.json --at {NOW}");
    for arguments in [
        format!("plan -p policy.yaml {dump}"),
        format!("why pod/owned --all -p policy.yaml {dump}"),
        format!("why pod/missing-and-with-a-long-name -n ns {dump}"),
        "validate -p bad.yaml".into(),
        "plan -n not_a_namespace".into(),
    ] {
        let piped = workspace.run(&arguments).text();
        let shown = on_a_screen(workspace.kube_gc(&arguments));
        assert!(piped.lines().any(|line| line.chars().count() > COLUMNS), "nothing to wrap in:\n{piped}");
        assert!(shown.iter().all(|line| line.chars().count() <= COLUMNS), "{shown:#?}");
        assert_eq!(words(&shown.join("\n")), words(&piped));
    }
}

#[test]
fn json_is_never_wrapped() {
    let workspace = collect(FINISHED).saved().cluster([pod(&LONG_NAME.repeat(2)).succeeded("2h")]);
    let arguments = format!("plan -p policy.yaml -o json --from cluster.json --at {NOW}");
    assert_eq!(on_a_screen(workspace.kube_gc(&arguments)).join("\n") + "\n", workspace.run(&arguments).stdout);
}

#[test]
fn a_long_value_is_cut_and_what_follows_it_is_kept() {
    let value = "lorem ipsum ".repeat(400);
    let marked = pod("x").succeeded("2h").annotation("kube-gc/keep-until", &value);
    let workspace = collect(FINISHED).saved().cluster([marked]);
    let workspace =
        workspace.file("bad.yaml", collect(&format!("match: {{kinds: [Pod]}}, ttlAfterFinished: {value}")).yaml());
    for (output, remedy) in [
        (workspace.on_cluster("plan -p policy.yaml"), "write it as 2026-03-01"),
        (workspace.on_cluster("why pod/x -p policy.yaml"), "write it as 2026-03-01"),
        (workspace.run("validate -p bad.yaml"), "write it like 90s"),
    ] {
        output.says(&[&format!("\"{}…\"", &value[..60]), remedy]).never_says(&[&value[..72]]);
    }
}

#[test]
fn the_caret_stays_under_a_mistake_at_the_end_of_a_long_line() {
    let workspace = collect(&format!("{FINISHED}, propagationPolicy: Background, oops: 1")).saved();
    let shown = on_a_screen(workspace.kube_gc("validate -p policy.yaml"));
    let [.., quote, caret] = &shown[..] else { panic!("{shown:#?}") };
    assert_eq!(quote.chars().skip(caret.find('^').unwrap()).collect::<String>(), "oops: 1}");
}

#[test]
fn two_kinds_with_one_name_are_told_apart() {
    let kinds = ["Job", "Job.batch.example.org", "Pool.a.example.org", "Pool.b.example.org", "Widget.example.org"];
    let objects = kinds.map(|kind| object(kind, "x").with("metadata.uid", json!(kind)).succeeded("2h"));
    let rule = format!("match: {{kinds: [{}], names: [x]}}, ttlAfterCreation: 1h", kinds.join(", "));
    let workspace = collect(&rule).saved().cluster(objects);

    let plan = workspace.on_cluster("plan -p policy.yaml").exits(0).stdout;
    let listed: Vec<_> = words(&plan).into_iter().filter_map(|word| word.strip_suffix("/x")).collect();
    assert_eq!(listed, ["Job", "Job.batch.example.org", "Pool.a.example.org", "Pool.b.example.org", "Widget"]);
    workspace.on_cluster("why job/x -p policy.yaml").says(&["Job/ns/x goes"]);
    workspace.on_cluster("why Job.batch.example.org/x -p policy.yaml").says(&["Job.batch.example.org/ns/x goes"]);
    workspace.on_cluster("why pool/x -p policy.yaml").refuses(&["Pool.a.example.org/ns/x, Pool.b.example.org/ns/x"]);
}

#[test]
fn why_names_the_other_kind_of_that_name_when_it_finds_nothing() {
    let workspace = Workspace::new().cluster([object("Job.batch.example.org", "x")]);
    workspace.on_cluster("why job/x").refuses(&["was not found", "write Job.batch.example.org/x"]);
}

#[test]
fn idle_rules_of_the_default_set_are_counted_and_ones_own_are_named() {
    let workspace = collect("match: {kinds: [Pod], names: [typo]}, ttlAfterFinished: 9d").saved().cluster([pod("x")]);
    let plan = |flags| workspace.on_cluster(&format!("plan -p builtin:default -p policy.yaml {flags}")).exits(0);
    plan("").says(&["matches nothing: p/r and ", "rules of the default set"]).never_says(&["spark/drivers"]);
    plan("--all").says(&["p/r", "spark/drivers"]).never_says(&["default set"]);
}

#[test]
fn the_help_for_n_says_what_it_does_in_each_command() {
    for (command, help) in [
        ("survey", "Survey only this namespace"),
        ("plan", "Plan only for this namespace"),
        ("run", "Delete only in this namespace"),
        ("why", "The namespace that the object is in"),
        ("restore", "Only what was in this namespace"),
        ("rbac", "Grant only what a run in this namespace needs"),
        ("logs", "The pod's namespace"),
    ] {
        let shown = words(&Workspace::new().run(&format!("{command} --help")).exits(0).stdout).join(" ");
        assert!(shown.contains(&format!("--namespace <NAMESPACE> {help}")), "{shown}");
    }
}

#[test]
fn all_namespaces_is_the_same_as_no_n_and_is_refused_beside_it() {
    let workspace = collect(FINISHED).saved().cluster([pod("a").failed("2h"), pod("b").within("other").failed("2h")]);
    workspace.plan("-p policy.yaml -A").deletes("a b");
    workspace.on_cluster("why pod/b -p policy.yaml --all-namespaces").exits(0).says(&["Pod/other/b goes"]);
    assert_eq!(workspace.run("rbac -A").exits(0).stdout, workspace.run("rbac").stdout);
    for command in ["plan", "run --yes -p policy.yaml", "why pod/a", "rbac", "restore pod/a --archive ."] {
        workspace.run(&format!("{command} -A -n ns")).refuses(&["--all-namespaces", "cannot be used with"]);
    }
}
