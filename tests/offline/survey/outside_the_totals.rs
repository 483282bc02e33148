//! What the survey shows beside the garbage.

use serde_json::json;

use super::*;

#[test]
fn what_marks_hold_is_shown_by_group_and_is_no_garbage() {
    let done = |name| pod(name).within("ml").succeeded("9d");
    let soon = done("soon").annotation("kube-gc/keep-until", "2026-03-10");
    let survey = survey([done("marked").marked_keep(), soon], "");
    let [kept] = items(&survey, "kept") else { panic!("{survey}") };
    assert_eq!((&kept["group"], &kept["objects"]), (&json!("ml"), &json!(1)));
    assert_eq!(survey["totals"]["objects"], 0);
}

#[test]
fn the_kinds_with_the_most_objects_come_first() {
    let maps = ["a", "b", "c"].map(|name| object("ConfigMap", name));
    let survey = survey(maps.into_iter().chain([pod("p")]), "");
    assert_eq!(
        items(&survey, "largestKinds")[..2],
        [json!({"kind": "ConfigMap", "objects": 3}), json!({"kind": "Pod", "objects": 1})]
    );
}
