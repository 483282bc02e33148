use super::messy_cluster::{claim, finished_tf_job, large_pod};
use super::{findings, survey};
use crate::harness::*;

fn done(name: &str, namespace: &str) -> Object {
    pod(name).succeeded("9d").within(namespace)
}

#[test]
fn groups_come_by_their_share_of_objects_and_resources() {
    let train = finished_tf_job("train", "1h").within("ml");
    let objects = [
        done("a", "ci"),
        done("b", "ci"),
        done("c", "ci"),
        claim("idle", "1Ti").within("data"),
        large_pod("ps").within("ml").owned_by(&train),
        train,
    ];
    let expected = ["ml/FinishedRuns=1", "ml/RunningUnderFinished=1", "data/UnusedClaims=1", "ci/FinishedPods=3"];
    assert_eq!(findings(&survey(objects, "")), expected);
}

#[test]
fn a_label_is_the_object_s_own_or_else_its_owner_s_or_else_its_namespace_s() {
    let etl = job("etl").succeeded("9d").label("team", "of-the-owner");
    let objects = [
        namespace("ns").label("team", "of-the-namespace"),
        done("labelled", "ns").label("team", "own").owned_by(&etl),
        done("owned", "ns").owned_by(&etl),
        done("bare", "ns"),
        done("elsewhere", "other"),
        etl,
    ];
    let expected = [
        "of-the-owner/FinishedPods=1",
        "of-the-owner/FinishedRuns=1",
        "(none)/FinishedPods=1",
        "of-the-namespace/FinishedPods=1",
        "own/FinishedPods=1",
    ];
    assert_eq!(findings(&survey(objects, "--by label:team")), expected);
}

#[test]
fn a_label_s_command_names_the_namespaces_that_have_it() {
    let objects = [done("a", "one").label("team", "x"), done("b", "two").label("team", "x"), done("c", "three")];
    let command = format!("kube-gc plan -p builtin:default -n one -n two --at {NOW} --from cluster.json");
    assert_eq!(survey(objects, "--by label:team")["findings"][0]["command"], command);
}

#[test]
fn with_n_other_namespaces_are_left_out() {
    let survey = survey([done("a", "one"), done("b", "two"), claim("idle", "1Gi").within("two")], "-n one");
    assert_eq!(findings(&survey), ["one/FinishedPods=1"]);
    assert_eq!(survey["terminatedPods"]["count"], 1);
}

#[test]
fn any_other_grouping_is_refused() {
    let workspace = Workspace::new().cluster([]);
    workspace.on_cluster("survey --by team").refuses(&["namespace", "label:team"]);
    workspace.on_cluster("survey --by label:").refuses(&["not a label key"]);
}
