//! `survey`, on dumps.

mod categories;
mod commands;
mod formats;
mod groups;
mod messy_cluster;
mod outside_the_totals;

use serde_json::Value;

use crate::harness::*;

#[track_caller]
fn survey(objects: impl IntoIterator<Item = Object>, flags: &str) -> Value {
    let output = Workspace::new().cluster(objects).on_cluster(&format!("survey -o json {flags}"));
    serde_json::from_str(&output.exits(0).stdout).unwrap()
}

fn items<'a>(survey: &'a Value, key: &str) -> &'a [Value] {
    survey[key].as_array().unwrap()
}

/// Every finding in its order, as `group/Category=objects`.
fn findings(survey: &Value) -> Vec<String> {
    let words = |it: &Value| format!("{}/{}={}", it["group"], it["category"], it["objects"]).replace('"', "");
    items(survey, "findings").iter().map(words).collect()
}

fn notes(survey: &Value) -> Vec<&str> {
    items(survey, "notes").iter().map(|note| note["reason"].as_str().unwrap()).collect()
}
