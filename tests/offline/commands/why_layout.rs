//! The order of `why`'s answer, what it leaves for `--all`, and its JSON.

use serde_json::{Value, json};

use crate::harness::*;

fn cluster() -> Workspace {
    let objects = [pod("recent").failed("10m"), pod("marked").failed("2h").marked_keep(), object("Secret", "key")];
    policy("p")
        .collect("pods", "match: {kinds: [Pod]}, ttlAfterFinished: 1h")
        .collect("drivers", "match: {kinds: [Pod, Secret], selector: role=driver}, ttlAfterCreation: 200d")
        .saved()
        .cluster(objects)
}

fn why(arguments: &str) -> Output {
    cluster().on_cluster(&format!("why {arguments} -p policy.yaml")).exits(0)
}

#[test]
fn it_leads_with_the_answer_then_when_and_then_what_to_do() {
    let story = why("pod/recent").stdout;
    let (headline, rest) = story.split_once("\n\n").unwrap();
    let titles: Vec<_> = rest.lines().filter_map(|line| line.split("  ").next()).filter(|it| !it.is_empty()).collect();
    assert_eq!(headline, "Pod/ns/recent stays (NotDue): it failed 10m ago; it is due in 50m");
    assert_eq!(titles, ["When", "What to do", "State", "Owners", "Rules", "Nearly", "Policies"]);
}

#[test]
fn what_the_headline_says_is_not_said_again() {
    for (name, message) in [("pod/recent", "it is due in 50m"), ("pod/marked", "it has kube-gc/keep")] {
        assert_eq!(why(name).stdout.matches(message).count(), 1, "{name}");
    }
}

#[test]
fn near_matches_are_shown_on_request_or_when_no_rule_matches() {
    let near = "p/drivers would match but for its selector (role=driver)";
    why("pod/recent").says(&["--all shows 1 rule that nearly matches"]).never_says(&["p/drivers"]);
    why("pod/recent --all").says(&[near]);
    why("secret/key").says(&["stays (NoRule)", near]);
}

#[test]
fn on_a_terminal_the_facts_give_way_so_that_the_answer_stays_on_the_screen() {
    let rule = |n| format!("match: {{kinds: [Pod], excludeNames: [other-{n}]}}, ttlAfterFinished: {n}d");
    let policy =
        (1..9).fold(policy("p"), |policy, n| policy.collect(&format!("a-rule-with-a-long-name-{n}"), &rule(n)));
    let workspace = policy.saved().cluster([pod("x").failed("10m")]);
    let shown = |flags| {
        on_a_screen(workspace.kube_gc(&format!("why pod/x -p policy.yaml --from cluster.json --at {NOW} {flags}")))
    };

    let usual = shown("");
    let all = shown("--all");
    assert!(usual.len() < ROWS && all.len() > ROWS, "{usual:#?} {all:#?}");
    assert!(usual[0].starts_with("Pod/ns/x stays") && usual.concat().contains("7 more)"), "{usual:#?}");
}

#[test]
fn json_has_the_plans_verdict_and_every_section() {
    let story: Value = serde_json::from_str(&why("pod/recent -o json").stdout).unwrap();
    for field in ["reason", "rule", "dueAt"] {
        cluster().plan("-p policy.yaml").field("recent", field, story[field].as_str().unwrap());
    }
    assert_eq!([&story["kind"], &story["answer"]], ["Explanation", "stays"]);
    assert_eq!(story["object"], json!({"kind": "Pod", "namespace": "ns", "name": "recent", "uid": "uid-Pod-recent"}));
    assert_eq!(story["when"], json!(["at 2026-03-01T12:50:00Z, in 50m"]));
    assert_eq!(story["rules"], json!(["p/pods decides: it failed 10m ago; it is due in 50m"]));
    assert_eq!(story["nearMatches"], json!(["p/drivers would match but for its selector (role=driver)"]));
    assert_eq!(documents(&why("pod/recent -o yaml").stdout).unwrap(), [story]);
}

#[test]
fn an_unknown_owner_is_answered_with_the_built_in_that_knows_its_kind_or_else_with_what_to_declare() {
    let mut cases = vec![("Widget.example.org".to_owned(), "Declare a lifecycle for Widget.example.org".to_owned())];
    for file in yaml_files("policies/optional") {
        let policy = documents(&std::fs::read_to_string(&file).unwrap()).unwrap().remove(0);
        let kinds =
            policy["spec"]["lifecycles"].as_array().into_iter().flatten().map(|it| it["kind"].as_str().unwrap());
        let remedy = format!("Load builtin:{}, or declare a lifecycle", file.file_stem().unwrap().display());
        cases.extend(kinds.filter(|kind| kind.contains('.')).map(|kind| (kind.to_owned(), remedy.clone())));
    }
    assert!(cases.len() > 1, "no optional policy declares a lifecycle");
    for (kind, remedy) in cases {
        let workspace = Workspace::new().cluster([pod("x").failed("30d").owned_by(&object(&kind, "owner"))]);
        for command in ["plan", "why pod/x"] {
            workspace.on_cluster(command).exits(0).says(&[
                "UnknownOwner",
                "cannot tell whether that has finished",
                &remedy,
            ]);
        }
    }
}
