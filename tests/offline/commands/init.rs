use std::collections::BTreeSet;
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
fn a_run_that_owns_its_workspace_gets_a_notice_and_a_recycle_bin() {
    let status = json!({"conditions": [condition("Succeeded", "True", "40d")], "completionTime": ago("40d")});
    let run = object("PipelineRun.tekton.dev", "build").status(status);
    let claim = object("PersistentVolumeClaim", "workspace").status(json!({"phase": "Bound"})).owned_by(&run);
    let workspace = Workspace::new().cluster([run, claim]);
    workspace.plan("-p builtin:tekton").deletes("build workspace");

    let init = workspace.run("init gc --image example.org/gc:1 -p builtin:tekton").exits(0);
    init.says(&["tekton/runs: 3d of notice, and the disk stays in the recycle bin for 7d"]);
    workspace.plan("-p gc/policies").deletes("").acts("build=stamp");
}

#[test]
fn a_rule_of_the_users_is_named_unless_it_spares_claims() {
    let rule = "match: {kinds: [Job]}, ttlAfterFinished: 1d";
    let own = policy("own").collect("bold", rule).collect("careful", &format!("{rule}, spareBoundClaims: true"));
    let init = own.saved().run("init gc --image example.org/gc:1 -p policy.yaml").exits(0);
    init.says(&["own/bold: takes along any claim that its objects own"]).never_says(&["own/careful"]);
}

/// Every other built-in rule has `spareBoundClaims`.
#[test]
fn these_are_all_the_built_in_rules_that_can_destroy_data() {
    let optional = yaml_files("policies/optional").into_iter();
    let flags = String::from_iter(optional.map(|file| format!(" -p builtin:{}", file.file_stem().unwrap().display())));
    let workspace = Workspace::new();
    let said = workspace
        .run(&format!("init gc --image example.org/gc:1{flags}"))
        .exits(0)
        .never_says(&["NO ", "takes along"])
        .stdout;
    let named =
        said.lines().filter(|line| line.contains(" of notice")).filter_map(|line| line.trim().split(':').next());
    let expected = "argo-workflows/workflows expiry-marks/objects expiry-marks/workloads idle-claims/idle \
        idle-previews/namespaces idle-previews/releases katib/from-volume other-cleaners/namespaces other-cleaners/objects \
        other-cleaners/workloads preview-namespaces/expired released-volumes/released scaled-down-claims/surplus tekton/runs \
        uninstalled-claims/uninstalled uninstalled-claims/uninstalled-older-chart unused-claims/scratch \
        unused-claims/spark-finished unused-claims/spark-orphaned volcano/jobs-with-claims";
    assert_eq!(BTreeSet::from_iter(named), BTreeSet::from_iter(expected.split(' ')));
    workspace.run("validate -p gc/policies").exits(0);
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
