//! The examples in the README and docs/ work.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use testbed::page;

use crate::harness::*;

const SPEC_KEYS: [&str; 5] = ["namespaces", "collect", "preserve", "lifecycles", "references"];

fn pages() -> Vec<PathBuf> {
    let docs = fs::read_dir(repository().join("docs")).unwrap();
    let mut pages: Vec<_> = docs.map(|entry| entry.unwrap().path()).collect();
    pages.retain(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.push(repository().join("README.md"));
    pages
}

fn check_policy(text: &str) -> Result<(), String> {
    let output = Workspace::new().file("policy.yaml", text).run("validate -p policy.yaml");
    if output.code != Some(0) || output.text().contains("warning:") {
        return Err(output.text());
    }
    documents(text)?.iter().try_for_each(|document| conforms(document, "policies/schema/policy.json"))
}

fn check_notifications(text: &str) -> Result<(), String> {
    let output = Workspace::new().file("notify.yaml", text).run("validate --notify notify.yaml");
    if output.code == Some(0) { Ok(()) } else { Err(output.text()) }
}

fn check_spec(name: &str, spec: &str) -> Result<(), String> {
    check_policy(&format!("{}  {}", policy(name).yaml(), spec.replace('\n', "\n  ")))
}

fn check_values(values: &Value) -> Result<(), String> {
    // Helm applies the schema after it has laid the values over the chart's own.
    let defaults = fs::read_to_string(repository().join("deploy/chart/values.yaml")).unwrap();
    let mut merged = documents(&defaults)?.remove(0);
    overlay(&mut merged, values);
    conforms(&merged, "deploy/chart/values.schema.json")?;
    let mut inline = values["policies"]["inline"].as_object().into_iter().flatten();
    inline.try_for_each(|(name, policy)| match policy {
        Value::String(file) => check_policy(file),
        spec => check_spec(name, &spec.to_string()),
    })
}

fn overlay(base: &mut Value, over: &Value) {
    match (base, over) {
        (Value::Object(base), Value::Object(over)) => {
            for (key, value) in over {
                overlay(base.entry(key).or_insert(Value::Null), value);
            }
        }
        (base, over) => *base = over.clone(),
    }
}

fn check_block(text: &str) -> Result<(), String> {
    let all = documents(text)?;
    let first = all.first().and_then(Value::as_object).ok_or("not a mapping")?;
    if text.starts_with("# values.yaml") {
        check_values(&all[0])
    } else if first.keys().all(|key| SPEC_KEYS.contains(&key.as_str())) {
        check_spec("example", text)
    } else if all[0]["kind"] == "RetentionPolicy" {
        check_policy(text)
    } else {
        all.iter().try_for_each(|document| match (document["apiVersion"].as_str(), document["kind"].as_str()) {
            (_, Some("PolicyTest")) => conforms(document, "policies/schema/test.json"),
            (_, Some("Notifications")) => {
                check_notifications(text).and_then(|()| conforms(document, "policies/schema/notifications.json"))
            }
            (Some(version), Some(_)) if !version.starts_with("kube-gc/") => Ok(()),
            _ => Err("neither a policy, part of a spec, a test, chart values nor a manifest".into()),
        })
    }
}

#[test]
fn every_yaml_block_is_valid() {
    let mut checked = 0;
    let mut problems = Vec::new();
    for path in pages() {
        for block in page::blocks(&path).iter().filter(|block| matches!(&*block.language, "yaml" | "yml")) {
            checked += 1;
            if let Err(problem) = check_block(&block.text) {
                problems.push(format!("{}:{}: {problem}", path.display(), block.line));
            }
        }
    }
    assert!(problems.is_empty(), "{}", problems.join("\n"));
    assert!(checked > 10, "found only {checked} blocks");
}

#[test]
fn the_check_of_a_block_finds_a_mistake_in_each_sort() {
    for (block, cause) in [
        ("collect: [{name: r, match: {kinds: [Pod]}, ttlAfterFinish: 1h}]", "ttlAfterFinish"),
        ("# values.yaml\nschedul: '* * * * *'", "schedul"),
        (
            "# values.yaml\npolicies: {inline: {p: {collect: [{name: r, match: {kinds: [Pud]}, ttlAfterFinished: 1h}]}}}",
            "Pud",
        ),
        ("apiVersion: kube-gc/v1\nkind: PolicyTest\nmetadata: {name: t}\nspec: {expct: {}}", "expct"),
        ("match: {kinds: [Pod]}", "neither"),
    ] {
        let problem = check_block(block).unwrap_err();
        assert!(problem.contains(cause), "{problem}");
    }
}

#[test]
fn the_review_page_works_as_far_as_it_needs_no_cluster() {
    let mut blocks = page::blocks(&repository().join("docs/review.md"));
    let cluster = blocks.iter().position(|block| block.section == "Review on a cluster");
    blocks.truncate(cluster.unwrap());
    let workspace = Workspace::new();
    let binary = Path::new(env!("CARGO_BIN_EXE_kube-gc"));
    page::follow(
        &blocks,
        &repository().join("examples/review"),
        &workspace.path(""),
        &[binary],
        &workspace.path("no-kubeconfig"),
    );
    workspace.run("test policies/tests").exits(0);
}

#[test]
fn the_workloads_page_covers_every_shipped_policy_and_lifecycle() {
    let read = |path| fs::read_to_string(repository().join(path)).unwrap();
    let page = read("docs/workloads.md");
    for file in crate::shipped::policies() {
        let link = format!("(../{})", file.strip_prefix(repository()).unwrap().display());
        assert!(page.contains(&link), "no {link}");
    }
    let built_in = documents(&read("src/policy/lifecycles.yaml")).unwrap().remove(0);
    for lifecycle in built_in["lifecycles"].as_array().unwrap() {
        let kind = lifecycle["kind"].as_str().unwrap();
        let short = kind.split('.').next().unwrap();
        assert!([kind, short].iter().any(|name| page.contains(&format!("`{name}`"))), "no {kind}");
    }
}
