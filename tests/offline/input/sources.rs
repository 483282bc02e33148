//! What `-p` takes.

use std::os::unix::fs::symlink;

use super::{POLICY, edited};
use crate::harness::*;

fn named(name: &str) -> String {
    edited("name: p", &format!("name: {name}"))
}

#[track_caller]
fn loads(workspace: Workspace, arguments: &str, expected: &[&str]) {
    let plan = workspace.cluster([]).plan(arguments);
    let rules: Vec<_> = plan.list("rules").iter().map(|rule| &rule["name"]).collect();
    assert_eq!(rules, expected);
}

#[test]
fn a_folder_means_its_yaml_and_json_files_and_nothing_below() {
    let json = documents(&named("c")).unwrap()[0].to_string();
    let workspace = Workspace::new()
        .file("all/a.yaml", named("a"))
        .file("all/b.yml", named("b"))
        .file("all/c.json", json)
        .file("all/old.yaml.bak", named("backup"))
        .file("all/.draft.yaml", named("draft"))
        .file("all/kustomization.yaml", "resources: []")
        .file("all/below/d.yaml", named("below"))
        .file("all/folder.yaml/e.yaml", named("folder"));
    loads(workspace, "-p all", &["a/r", "b/r", "c/r"]);
}

#[test]
fn a_mounted_config_map_is_read_once_through_its_links() {
    let workspace = Workspace::new().file("mount/..2026_03_01/p.yaml", POLICY);
    symlink("..2026_03_01", workspace.path("mount/..data")).unwrap();
    symlink("..data/p.yaml", workspace.path("mount/p.yaml")).unwrap();
    loads(workspace, "-p mount", &["p/r"]);
}

#[test]
fn a_broken_link_is_an_error_since_it_may_be_the_preserve_rules() {
    let workspace = Workspace::new().file("all/p.yaml", POLICY).cluster([]);
    symlink("nowhere", workspace.path("all/keep.yaml")).unwrap();
    workspace.on_cluster("plan -p all").refuses(&["keep.yaml"]);
}

#[test]
fn a_file_may_hold_several_policies() {
    loads(
        Workspace::new().file("two.yaml", format!("{}---\n{}", named("a"), named("b"))),
        "--policy two.yaml",
        &["a/r", "b/r"],
    );
}

#[test]
fn an_optional_policy_may_be_named_with_its_folder() {
    loads(Workspace::new(), "-p builtin:optional/tekton", &["tekton/pods-that-never-started", "tekton/runs"]);
}

#[test]
fn the_same_policy_given_twice_is_loaded_once() {
    let workspace = Workspace::new().file("all/p.yaml", POLICY).file("copy.yaml", POLICY);
    loads(
        workspace,
        "-p all -p all/p.yaml -p copy.yaml -p builtin:tekton -p builtin:tekton",
        &["p/r", "tekton/pods-that-never-started", "tekton/runs"],
    );
}

#[test]
fn two_different_policies_may_not_share_a_name() {
    let workspace = Workspace::new().file("a.yaml", POLICY).file("b.yaml", edited("36h", "1h")).cluster([]);
    workspace.on_cluster("plan -p a.yaml -p b.yaml").refuses(&["a.yaml", "b.yaml"]);
}

#[test]
fn finding_no_policy_is_an_error_and_never_the_default_set() {
    let workspace = Workspace::new()
        .file("none/README.md", "")
        .file("empty.yaml", "# nothing\n")
        .file("p.yaml", POLICY)
        .cluster([]);
    for source in ["none", "empty.yaml", "missing.yaml"] {
        workspace.on_cluster(&format!("plan -p {source}")).refuses(&[source]);
        workspace.on_cluster(&format!("plan -p p.yaml -p {source}")).refuses(&[source]);
    }
}

#[test]
fn an_unknown_built_in_policy_is_refused_with_the_right_name() {
    Workspace::new().cluster([]).on_cluster("plan -p builtin:sprak").refuses(&["sprak", "spark"]);
}

#[test]
fn a_kube_janitor_rules_file_is_named_as_one_in_a_single_error() {
    let rules = "rules:\n- id: previews\n  resources: [namespaces]\n  jmespath: metadata.labels.preview\n  ttl: 3d\n";
    let workspace = Workspace::new().file("rules.yaml", rules).file("other.yaml", "rules:\n- {alert: Down}\n");
    let refused = workspace.run("validate -p rules.yaml");
    let refused = refused.refuses(&["rules.yaml:2", "kube-janitor rules file", "docs/other-cleaners.md"]);
    assert_eq!(refused.stderr.matches("error:").count(), 1);
    workspace.run("validate -p other.yaml").refuses(&["other.yaml"]).never_says(&["janitor"]);
}
