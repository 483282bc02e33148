//! What `--from` takes.

use std::os::unix::fs::symlink;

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

/// `pods()`, each in a file of its own.
fn in_three_files() -> Workspace {
    let [old, new, other] = items();
    let workspace = workspace().file("dump/old.json", old.to_string()).file("dump/a/new.YAML", yaml(&new));
    workspace.file("dump/a/b/other.yml", yaml(&other)).file("dump/a/old/logs.txt", "==== START logs for container ")
}

#[track_caller]
fn reads_all_three(output: Output) {
    assert_eq!(Plan::from(output).is("old=TTLAfterFinished new=NotDue").0["summary"]["scanned"], 3);
}

#[test]
fn a_folder_gives_its_files_at_any_depth_and_one_flag_takes_several_paths() {
    for paths in ["dump", "dump/a dump/old.json", "dump/old.json dump/a/b dump/a/new.YAML dump/a/old", "dump dump/a"] {
        let output = in_three_files().run(&format!("{PLAN} --from {paths}"));
        assert_eq!(output.stderr, "", "{paths}");
        reads_all_three(output);
    }
}

#[test]
fn a_warning_names_each_file_of_a_folder_that_is_not_read() {
    let unread = ["dump/.hidden.json", "dump/a/jobs.txt", "dump/kustomization.yaml", "dump/pods.json.gz"];
    let workspace = unread.iter().fold(in_three_files(), |workspace, name| workspace.file(name, "not a dump"));
    let output = workspace.run(&format!("{PLAN} --from dump")).says(&unread).says(&["count as gone"]);
    reads_all_three(output.never_says(&["logs.txt"]));
}

#[test]
fn links_in_a_folder_are_followed_but_not_in_a_circle() {
    let workspace = in_three_files();
    std::fs::rename(workspace.path("dump/a"), workspace.path("elsewhere")).unwrap();
    symlink("../elsewhere", workspace.path("dump/a")).unwrap();
    symlink("../dump", workspace.path("elsewhere/back")).unwrap();
    reads_all_three(workspace.run(&format!("{PLAN} --from dump")));

    symlink("nowhere", workspace.path("dump/jobs.json")).unwrap();
    workspace.run(&format!("{PLAN} --from dump")).refuses(&["dump/jobs.json", "cannot read"]);
}

#[test]
fn a_folder_with_a_bad_file_or_with_no_dump_is_refused() {
    let plan = |workspace: Workspace, paths| workspace.run(&format!("{PLAN} --from {paths}"));
    plan(in_three_files().file("dump/a/jobs.json", ""), "dump").refuses(&["dump/a/jobs.json", "empty"]);
    plan(in_three_files().file("other/jobs.txt", ""), "dump other").refuses(&["other: found no dump"]);
    plan(in_three_files(), "dump/a/old").refuses(&["dump/a/old: found no dump"]);
}

#[test]
fn a_policy_tests_objects_may_be_a_folder() {
    let test = format!(
        "{{apiVersion: kube-gc/v1, kind: PolicyTest, metadata: {{name: t}}, spec: {{policies: [p.yaml], objects: [dump], \
         at: {NOW}, expect: {{delete: [Pod/ns/old], keep: {{Pod/ns/new: NotDue, Pod/ns/other: NoRule}}}}}}}}"
    );
    in_three_files().file("t.yaml", test).run("test t.yaml").exits(0).says(&["1 passed"]);
}

#[test]
fn why_tells_its_object_from_the_paths_wherever_it_stands() {
    // A path that is spelt like the object must not be taken for one.
    let workspace = in_three_files().file("pod/old", "not a dump");
    let why = |words| workspace.run(&format!("why -p p.yaml --at {NOW} {words}"));
    let expected = why("pod/old --from dump").exits(0).says(&["TTLAfterFinished"]).stdout;
    for words in [
        "--from dump pod/old",
        "--from dump pod old",
        "--from dump pod/ns/old",
        "--from dump po ns/old",
        "--from dump pod/ns old",
        "--from=dump pod/old",
        "--from dump -- pod old",
        "pod --from dump old",
        "--from dump pod -n ns old",
        "--from dump/a pod/old --from dump/old.json",
        "--from dump/a pod --from dump/old.json old",
        "--from dump/a dump/old.json pod/old",
        "--from dump/a dump/old.json pod old",
        "--from dump/a dump pod/old",
        "--from dump/a dump/old.json -n ns pod/old",
        "pod/old --from dump/a dump/old.json",
        "pod old --from dump/a dump/old.json",
    ] {
        assert_eq!(why(words).exits(0).stdout, expected, "{words}");
    }
    why("--from dump").refuses(&["KIND/NAME"]);
    why("--from dump typo.json pod/old").refuses(&["typo.json: cannot read"]);
    why("pod/old --from dump typo").refuses(&["typo: cannot read"]);
}

#[test]
fn log_lines_after_more_than_a_megabyte_of_json_are_named_as_the_cause() {
    let padded = pod("padded").with("metadata.annotations", json!({"padding": "x".repeat(2 << 20)})).json;
    let stream = format!("{padded:#}\n==== START logs for container main of pod ns/padded ====\n");
    refused(stream, &["log lines", "--output-directory"]);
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

#[test]
fn a_support_bundles_list_is_whole_and_what_is_no_list_of_objects_is_named() {
    let mut bundled = list();
    bundled["metadata"]["continue"] = json!("null");
    means_the_same(yaml(&bundled));
    bundled["metadata"]["continue"] = json!("eyJ2Ijo");
    let status = json!({"apiVersion": "v1", "kind": "Status", "message": "pods is forbidden"});
    let table = json!({"apiVersion": "meta.k8s.io/v1", "kind": "Table", "rows": []});
    for (dump, cause) in [(bundled, "metadata.continue"), (status, "pods is forbidden"), (table, "a Table")] {
        workspace().file("dump", dump.to_string()).run(&format!("{PLAN} --from dump")).refuses(&[cause]);
    }
}
