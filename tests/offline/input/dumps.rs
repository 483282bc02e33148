//! What `--from` takes.

use serde_json::{Value, json};

use super::{POLICY, encodings, pods};
use crate::harness::*;

const PLAN: &str = "plan -p p.yaml -o json --at 2026-03-01T12:00:00Z";

fn workspace() -> Workspace {
    Workspace::new().file("p.yaml", POLICY)
}

fn items() -> [Value; 3] {
    pods().map(|pod| pod.json)
}

fn list() -> Value {
    json!({"apiVersion": "v1", "items": items(), "kind": "List", "metadata": {"resourceVersion": ""}})
}

fn yaml(value: &Value) -> String {
    serde_yaml::to_string(value).unwrap()
}

#[track_caller]
fn means_the_same(dump: impl AsRef<[u8]>) {
    let workspace = workspace().file("dump", dump).cluster(pods());
    let plan = Plan::from(workspace.run(&format!("{PLAN} --from dump")));
    plan.is("old=TTLAfterFinished new=NotDue");
    assert_eq!(plan.0, workspace.plan("-p p.yaml").0);
}

#[track_caller]
fn refused(dump: impl AsRef<[u8]>, cause: &[&str]) {
    workspace().file("dump.txt", dump).run(&format!("{PLAN} --from dump.txt")).refuses(cause).says(&["dump.txt"]);
}

#[test]
fn a_list_may_be_yaml_or_json_however_it_was_saved() {
    for text in [yaml(&list()), format!("{:#}\n", list())] {
        encodings(&text).into_iter().for_each(means_the_same);
    }
}

#[test]
fn a_dump_may_be_several_documents_some_of_them_empty() {
    means_the_same(format!("---\n# none\n---\n{}---\n", items().map(|item| yaml(&item)).join("---\n")));
    means_the_same(items().map(|item| format!("{item}\n")).concat());
    means_the_same(items().map(|item| format!("{item}\n")).join("---\n"));
}

#[test]
fn the_items_of_a_raw_list_take_their_kind_from_it() {
    let bare = items().map(|item| json!({"metadata": item["metadata"], "status": item["status"]}));
    means_the_same(format!(r#"{{"kind": "PodList", "apiVersion": "v1", "items": {}}}"#, json!(bare)));
}

#[test]
fn several_files_and_standard_input_make_one_cluster() {
    let [old, new, other] = items();
    let workspace = workspace().file("a.json", old.to_string()).file("b.yaml", yaml(&new));
    let output =
        workspace.run_with_input(&format!("{PLAN} --from a.json --from - --from b.yaml"), yaml(&other).as_bytes());
    let plan = Plan::from(output);
    assert_eq!(plan.is("old=TTLAfterFinished new=NotDue").0["summary"]["scanned"], 3);
}

#[test]
fn an_object_that_is_in_two_dumps_counts_once() {
    let workspace = collect("match: {kinds: [Pod]}, threshold: {max: 3}").saved().cluster(pods());
    workspace
        .plan("-p policy.yaml --from cluster.json")
        .is("old=UnderThreshold new=UnderThreshold other=UnderThreshold");
}

#[test]
fn a_manifest_needs_no_uid_and_its_unquoted_labels_are_kept_as_typed() {
    let manifest = |name, value| {
        format!(
            "---\napiVersion: v1\nkind: ConfigMap\nmetadata: {{name: {name}, namespace: ns, creationTimestamp: 2026-01-01T00:00:00Z, labels: {{v: {value}}}}}\n"
        )
    };
    let dump =
        [("a", "True"), ("b", "007"), ("c", "true"), ("d", "7")].map(|(name, value)| manifest(name, value)).concat();
    let workspace = collect("match: {kinds: [ConfigMap], selector: 'v in (True,007)'}, ttlAfterCreation: 1h").saved();
    workspace.file("cluster.json", dump).plan("-p policy.yaml").deletes("a b");
}

#[test]
fn a_dump_that_is_cut_short_is_refused_and_not_taken_for_a_smaller_cluster() {
    let text = format!("{:#}", list());
    refused(&text[..text.len() / 2], &["cut short"]);
    refused(&text[..text.len() - 1], &["cut short"]);
    // kubectl writes `kind: List` after the items, so a YAML list that lacks it is incomplete.
    let text = yaml(&list());
    refused(&text[..text.rfind("- apiVersion").unwrap()], &["kind"]);
}

#[test]
fn what_is_not_a_dump_is_refused() {
    refused("", &["empty"]);
    refused("NAME   READY   STATUS\nold    0/1     Completed\n", &["kubectl get"]);
    refused("apiVersion: v1\nmetadata: {name: a}\n", &["kind"]);
    refused("apiVersion: v1\nkind: Pod\nmetadata: {namespace: a}\n", &["name"]);
    refused("apiVersion: v1\nkind: Pod\nmetadata:\n\tname: a\n", &["tab"]);
    workspace().run(&format!("{PLAN} --from missing.yaml")).refuses(&["missing.yaml"]);
}

#[test]
fn the_time_may_be_a_date_or_have_an_offset_and_nothing_else() {
    let workspace = workspace().cluster(pods());
    let at = |time| workspace.run(&format!("plan -p p.yaml -o json --from cluster.json --at {time}"));
    assert_eq!(Plan::from(at("2026-03-01T13:00:00+01:00")).0["at"], NOW);
    assert_eq!(Plan::from(at("2026-03-01")).0["at"], "2026-03-01T00:00:00Z");
    at("01/03/2026").refuses(&["--at", "01/03/2026"]);
}

#[test]
fn refuses_an_object_that_would_be_missed_as_an_owner() {
    let refused =
        |objects: Vec<Object>, cause| workspace().cluster(objects).on_cluster("plan -p p.yaml").refuses(&[cause]);
    refused(vec![pod("a").with("kind", "Pod.".into())], "is not a kind");
    refused(vec![pod("a").within("Data")], "is not the name of a namespace");
    let widget = |name| object("Widget.example.org", name);
    refused(vec![widget("a"), widget("b").with("metadata.namespace", Value::Null)], "it has no namespace");
}
