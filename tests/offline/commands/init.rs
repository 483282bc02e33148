use std::fs;

use serde_json::json;

use crate::harness::*;

#[test]
fn the_folder_passes_validate_and_test_and_a_destructive_policy_is_named() {
    let workspace = Workspace::new();
    workspace.run("init gc --image example.org/gc:1 -p builtin:idle-claims").exits(0).says(&["idle-claims", "notice"]);
    workspace.run("validate -p gc/policies").exits(0).never_says(&["warning:"]);
    workspace.run("test gc/policies/tests").exits(0);
    let copy = fs::read_to_string(workspace.path("gc/policies/idle-claims.yaml")).unwrap();
    assert!(copy.contains("notice: 7d") && copy.contains("keepVolumeFor: 7d"), "{copy}");
}

#[test]
fn a_survey_adds_the_policies_of_its_findings() {
    let claim = object("PersistentVolumeClaim", "idle").status(json!({"phase": "Bound"}));
    let workspace = Workspace::new().cluster([claim, pod("done").succeeded("2d")]);
    let survey = workspace.on_cluster("survey -o json").exits(0).stdout;
    let workspace = workspace.file("survey.json", survey);
    workspace.run("init gc --survey survey.json --image example.org/gc:1").exits(0);
    assert!(workspace.path("gc/policies/idle-claims.yaml").exists());
    assert!(!workspace.path("gc/policies/idle-previews.yaml").exists());
}

#[test]
fn bad_input_writes_nothing() {
    let workspace = Workspace::new().file("taken/README.md", "mine").file("plan.json", r#"{"kind": "Plan"}"#);
    workspace.run("init taken --image example.org/gc:1").refuses(&["README.md"]);
    workspace.run("init gc --image example.org/gc:1 --survey plan.json").refuses(&["plan.json"]);
    workspace.run("init gc --image a\"${{x}}").refuses(&["image"]);
    assert_eq!(fs::read_dir(workspace.path("taken")).unwrap().count(), 1);
    assert!(!workspace.path("gc").exists());
}

#[test]
fn the_binary_works_under_the_name_that_krews_manifest_gives_it() {
    let workspace = Workspace::new().file("dist/kube-gc-linux-amd64.tar.gz", "");
    let mut script = workspace.command(repository().join("deploy/krew-manifest"));
    script.env("PATH", "/usr/bin:/bin").args(["v0.2.0", "https://example.org/kube-gc", "dist"]);
    let manifest = documents(&Output::of(&mut script).exits(0).stdout).unwrap().remove(0);
    let platform = &manifest["spec"]["platforms"][0];
    assert_eq!(platform["selector"]["matchLabels"], json!({"os": "linux", "arch": "amd64"}));
    assert_eq!(platform["sha256"], "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855");

    let plugin = workspace.path(&format!("kubectl-{}", manifest["metadata"]["name"].as_str().unwrap()));
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_kube-gc"), &plugin).unwrap();
    Output::of(workspace.command(plugin).args(["validate", "-p", "builtin:default"])).exits(0);
}
