//! The files of policies/: valid, tested, compiled in, and true to their schemas.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::harness::*;

pub fn policies() -> Vec<PathBuf> {
    [yaml_files("policies"), yaml_files("policies/optional")].concat()
}

fn read(file: &Path) -> Vec<Value> {
    documents(&fs::read_to_string(file).unwrap()).unwrap()
}

fn stem(file: &Path) -> &str {
    file.file_stem().unwrap().to_str().unwrap()
}

fn in_repository(arguments: &str) -> Output {
    Output::of(Workspace::new().kube_gc(arguments).current_dir(repository()))
}

#[test]
fn every_policy_test_passes() {
    let tests: Vec<_> = yaml_files("policies/tests").iter().flat_map(|file| read(file)).collect();
    let names: Vec<_> = tests.iter().map(|test| test["metadata"]["name"].as_str().unwrap()).collect();
    in_repository("test policies/tests").exits(0).says(&names);
}

#[test]
fn every_policy_has_a_test_that_names_it_and_expects_a_deletion() {
    let tests: Vec<_> = yaml_files("policies/tests").iter().flat_map(|file| read(file)).collect();
    for file in policies() {
        let path = format!("../{}", file.strip_prefix(repository().join("policies")).unwrap().display());
        let tested = tests.iter().map(|test| &test["spec"]).any(|spec| {
            spec["policies"].as_array().unwrap().contains(&path.as_str().into())
                && !spec["expect"]["delete"].as_array().unwrap().is_empty()
        });
        assert!(tested, "no test in policies/tests shows {path} deleting something");
    }
}

#[test]
fn all_the_policies_are_valid_together_without_a_warning() {
    in_repository("validate -p policies -p policies/optional").exits(0).never_says(&["warning:"]);
}

#[test]
fn every_policy_is_compiled_in_under_the_name_of_its_file() {
    for file in policies() {
        let name = stem(&file);
        assert_eq!(read(&file)[0]["metadata"]["name"], name);
        let workspace = Workspace::new().file("copy.yaml", fs::read(&file).unwrap()).cluster([]);
        assert_eq!(workspace.plan(&format!("-p builtin:{name}")).0, workspace.plan("-p copy.yaml").0);
    }
}

#[test]
fn the_default_set_is_the_files_at_the_top() {
    let workspace = Workspace::new().cluster([]);
    let each: String = yaml_files("policies").iter().map(|file| format!(" -p builtin:{}", stem(file))).collect();
    assert_eq!(workspace.plan("-p builtin:default").0, workspace.plan(&each).0);
    assert_eq!(workspace.plan("").0, workspace.plan(&each).0);
}

#[test]
fn every_optional_policy_says_what_it_risks_and_what_the_default_set_holds_back() {
    for file in yaml_files("policies/optional") {
        let text = fs::read_to_string(&file).unwrap();
        let (top, _) = text.split_once("\napiVersion:").unwrap();
        assert!(top.contains("# Risk:") && top.contains("# With the default set:"), "{}", file.display());
    }
}

#[test]
fn the_checked_in_schemas_are_current() {
    for name in ["policy", "test", "notifications"] {
        let path = format!("policies/schema/{name}.json");
        let printed = in_repository(&format!("schema {name}")).exits(0).stdout;
        let current = printed == fs::read_to_string(repository().join(&path)).unwrap();
        assert!(current, "run: cargo run -- schema {name} > {path}");
    }
}

#[test]
fn every_policy_and_test_points_editors_at_a_schema_that_accepts_it() {
    for (files, schema) in
        [(policies(), "policies/schema/policy.json"), (yaml_files("policies/tests"), "policies/schema/test.json")]
    {
        for file in files {
            let text = fs::read_to_string(&file).unwrap();
            let pointer = text.lines().next().unwrap().strip_prefix("# yaml-language-server: $schema=");
            let target = file.with_file_name(pointer.unwrap()).canonicalize().unwrap();
            assert_eq!(target, repository().join(schema).canonicalize().unwrap());
            for document in read(&file) {
                assert_eq!(conforms(&document, schema), Ok(()), "{}", file.display());
            }
        }
    }
}

#[test]
fn the_built_in_lifecycles_are_in_the_form_that_users_write() {
    let text = fs::read_to_string(repository().join("src/policy/lifecycles.yaml")).unwrap();
    let file = format!("{}  {}", policy("copy").yaml(), text.replace('\n', "\n  "));
    assert_eq!(conforms(&documents(&file).unwrap()[0], "policies/schema/policy.json"), Ok(()));
    Workspace::new().file("copy.yaml", file).run("validate -p copy.yaml").exits(0);
}

#[test]
fn the_schema_shows_an_editor_the_common_mistakes() {
    for (rule, cause) in [
        ("match: {kinds: [Pod]}, ttlAfterFinish: 1h", "ttlAfterFinish"),
        ("match: {selector: a=b}, ttlAfterFinished: 1h", "kinds"),
        ("match: {kinds: [Pod], outcome: done}, ttlAfterFinished: 1h", "outcome"),
        ("match: {kinds: [Pod]}, ttlAfterFinished: 3600", "ttlAfterFinished"),
    ] {
        let document = documents(&collect(rule).yaml()).unwrap().remove(0);
        let problem = conforms(&document, "policies/schema/policy.json").unwrap_err();
        assert!(problem.contains(cause), "{problem}");
    }
}
