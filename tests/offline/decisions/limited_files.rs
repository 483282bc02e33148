//! `-p 'PATH:include=…'`.

use crate::harness::*;

const PODS: &str = "match: {kinds: [Pod]}, ttlAfterFinished: 1h";

fn with_a_team(file: &str) -> Workspace {
    let pods = ["ml", "web", "kube-system"].map(|name| pod(&format!("in-{name}")).within(name).succeeded("2d"));
    collect(PODS).saved().file("team/policy.yaml", file).cluster(pods)
}

#[test]
fn a_collect_rule_stops_at_the_limit_and_opens_no_system_namespace() {
    let workspace = with_a_team(&collect(PODS).namespaces("include: ['*', kube-system]").yaml());
    workspace.plan("-p team:include=ml").deletes("in-ml");
    workspace.plan("-p team:exclude=ml").deletes("in-web");
}

#[test]
fn a_preserve_rule_stops_at_the_limit() {
    let hoarding = policy("team").preserve("all", "match: {kinds: [Pod]}");
    with_a_team(&hoarding.yaml()).plan("-p policy.yaml -p team:include=ml").deletes("in-web");
}

#[test]
fn a_teams_mistake_stops_all_collection_in_its_namespaces_and_no_other() {
    let mistyped = policy("team").preserve("all", "mach: {kinds: [Pod]}").yaml();
    let cluster_wide =
        policy("team").collect("r", "match: {kinds: [PersistentVolume], selector: a}, ttlAfterCreation: 1h").yaml();
    for file in [&mistyped, &cluster_wide, "{"] {
        let workspace = with_a_team(file);
        let output = workspace.on_cluster("plan -o json -p policy.yaml -p team:include=ml").exits(1);
        let plan = Plan(serde_json::from_str(&output.stdout).unwrap());
        plan.deletes("in-web").mentions("warnings", "team/policy.yaml");
        workspace.run("validate -p policy.yaml -p team:include=ml").refuses(&["team/policy.yaml"]);
    }
}

#[test]
fn two_teams_may_give_their_policies_one_name() {
    let file = collect(PODS).yaml();
    with_a_team(&file)
        .file("other/policy.yaml", &file)
        .plan("-p team:include=ml -p other:include=web")
        .deletes("in-ml in-web");
}

#[test]
fn a_threshold_over_all_namespaces_makes_no_other_team_pay_for_what_a_file_keeps_or_calls_finished() {
    let platform = collect("match: {kinds: [Pod]}, ttlAfterFinished: 1d")
        .collect("most", "match: {kinds: [Pod]}, threshold: {max: 2}");
    let main_has_exited =
        serde_json::json!({"phase": "Running", "containerStatuses": [ended("main", 0, "1h"), running("proxy")]});
    let pods = || {
        let teams = [pod("m1").succeeded("2d"), pod("m2").succeeded("2d"), pod("m3").status(main_has_exited.clone())];
        let others = ["w1", "w2"].map(|name| pod(name).within("web").succeeded("5h"));
        teams.map(|pod| pod.within("ml").label("app", "a")).into_iter().chain(others)
    };
    let team = || policy("team");
    for (file, deleted) in [
        (team().preserve("all", "match: {kinds: [Pod]}"), ""),
        (team().preserve("faulty", "match: {kinds: [Pod], where: 'object.metadata.labels.lacking == \"a\"'}"), ""),
        (team().collect("later", "match: {kinds: [Pod]}, ttlAfterFinished: never"), ""),
        (team().collect("warned", "match: {kinds: [Pod]}, ttlAfterFinished: 1d, notice: 300d"), ""),
        (team().lifecycle("kind: Pod, selector: app=a, mainContainer: main"), "m1 m2"),
    ] {
        let workspace = platform.saved().file("team.yaml", file.yaml()).cluster(pods());
        let output = workspace.on_cluster("plan -o json -p policy.yaml -p team.yaml:include=ml");
        Plan(serde_json::from_str(&output.stdout).unwrap()).deletes(deleted);
    }
}

#[test]
fn nor_for_what_a_file_keeps_from_an_earlier_threshold() {
    let platform = collect("match: {kinds: [Pod]}, threshold: {max: 2, per: [namespace]}")
        .collect("most", "match: {kinds: [Pod]}, threshold: {max: 4}");
    let teams = ["m1", "m2", "m3", "m4", "m5"].map(|name| pod(name).within("ml").succeeded("1h"));
    let others = ["w1", "w2"].map(|name| pod(name).within("web").succeeded("5h"));
    let hoarding = policy("team").preserve("all", "match: {kinds: [Pod]}");
    let workspace = platform.saved().file("team.yaml", hoarding.yaml()).cluster(teams.into_iter().chain(others));

    workspace.plan("-p policy.yaml").deletes("m1 m2 m3");
    workspace.plan("-p policy.yaml -p team.yaml:include=ml").deletes("");
}

#[test]
fn nor_for_what_stays_because_a_file_keeps_its_user() {
    let platform = collect("match: {kinds: [Deployment], names: [user]}, ttlAfterCreation: 1d")
        .collect("most", "match: {kinds: [ConfigMap], names: ['report-*']}, threshold: {max: 2}");
    let volumes =
        serde_json::json!({"template": {"spec": {"volumes": [{"name": "v", "configMap": {"name": "report-a"}}]}}});
    let objects = [
        object("Deployment", "user").within("ml").created("9d").spec(volumes),
        object("ConfigMap", "report-a").within("ml").created("9d"),
        object("ConfigMap", "report-b").within("web").created("8d"),
        object("ConfigMap", "report-c").within("web").created("7d"),
    ];
    let hoarding = policy("team").preserve("all", "match: {kinds: [Deployment]}");
    let workspace = platform.saved().file("team.yaml", hoarding.yaml()).cluster(objects);

    workspace.plan("-p policy.yaml").deletes("report-a user");
    workspace.plan("-p policy.yaml -p team.yaml:include=ml").deletes("");
}
