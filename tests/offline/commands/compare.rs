use crate::harness::*;

fn change() -> Workspace {
    let pods = [
        pod("now-goes").succeeded("2h"),
        pod("now-stays").failed("3d"),
        pod("always-goes").succeeded("9d"),
        pod("always-stays").failed("1m"),
    ];
    let old = collect("match: {kinds: [Pod]}, ttlAfterFinished: 2d")
        .collect("maps", "match: {kinds: [ConfigMap], names: ['*']}, ttlAfterCreation: 1d");
    collect("match: {kinds: [Pod]}, ttlAfterFinished: {succeeded: 1h, failed: 7d}")
        .saved()
        .file("old.yaml", old.yaml())
        .cluster(pods.into_iter().chain([object("ConfigMap", "no-longer-read")]))
}

#[test]
fn shows_only_what_is_newly_deleted_and_newly_kept() {
    for format in ["text", "markdown", "json", "yaml"] {
        change()
            .on_cluster(&format!("plan -p policy.yaml --compare old.yaml -o {format}"))
            .exits(0)
            .says(&["now-goes", "now-stays", "no-longer-read"])
            .never_says(&["always-goes", "always-stays"]);
    }
}

#[test]
fn shows_no_object_when_nothing_changes() {
    change().on_cluster("plan -p policy.yaml --compare policy.yaml").exits(0).never_says(&["now-", "always-"]);
}

#[test]
fn reads_standard_input_once_for_both_sides() {
    let workspace = change();
    let dump = std::fs::read(workspace.path("cluster.json")).unwrap();
    let piped = workspace.run_with_input(&format!("plan -p policy.yaml --compare old.yaml --from - --at {NOW}"), &dump);
    assert_eq!(piped.exits(0).stdout, workspace.on_cluster("plan -p policy.yaml --compare old.yaml").stdout);
}

#[test]
fn each_side_has_its_own_lifecycles() {
    let owner = object("Cluster.example.org", "db");
    let old = collect("match: {kinds: [Pod]}, ttlAfterFinished: 1h");
    let new = old.clone().lifecycle("kind: Cluster.example.org, standing: true");
    let workspace =
        new.saved().file("old.yaml", old.yaml()).cluster([pod("released").succeeded("2h").owned_by(&owner), owner]);
    workspace.on_cluster("plan -p policy.yaml --compare old.yaml").exits(0).says(&["released"]);
}

#[test]
fn refuses_old_policies_that_cannot_be_read() {
    change().on_cluster("plan -p policy.yaml --compare missing").refuses(&["missing"]);
}

#[test]
fn shows_a_change_of_unused_for_or_of_notice_on_objects_that_stay_for_now() {
    let rule = |keys: &str| collect(&format!("match: {{kinds: [ConfigMap], names: [idle]}}, {keys}"));
    for (keys, change, words) in [
        ("unusedFor: 7d, notice: 3d", "dueSooner", "Due sooner"),
        ("unusedFor: 30d, notice: 3d", "dueLater", "was due at 2026-03-15T12:00:00Z"),
        ("unusedFor: 14d, notice: 1d", "noticeChanged", "its notice was 3d"),
    ] {
        let workspace = rule(keys)
            .saved()
            .file("old.yaml", rule("unusedFor: 14d, notice: 3d").yaml())
            .cluster([object("ConfigMap", "idle")]);
        workspace.plan("-p policy.yaml --compare old.yaml").field("idle", "change", change);
        workspace.on_cluster("plan -p policy.yaml --compare old.yaml").exits(0).says(&[words, "1 rescheduled"]);
    }
}
