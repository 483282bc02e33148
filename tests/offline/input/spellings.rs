use super::{POLICY, edited, encodings, pods};
use crate::harness::*;

#[track_caller]
fn means_the_same(file: impl AsRef<[u8]>) {
    let workspace = Workspace::new().file("clean.yaml", POLICY).file("variant.yaml", file).cluster(pods());
    let variant = workspace.plan("-p variant.yaml");
    variant.is("old=TTLAfterFinished new=NotDue");
    assert_eq!(variant.0, workspace.plan("-p clean.yaml").0);
}

#[test]
fn a_byte_order_mark_crlf_and_utf_16_change_nothing() {
    encodings(POLICY).into_iter().for_each(means_the_same);
}

#[test]
fn empty_documents_and_document_markers_change_nothing() {
    means_the_same(format!("---\n# nothing\n---\n{POLICY}---\n"));
    means_the_same(format!("%YAML 1.2\n---\n{POLICY}...\n"));
}

#[test]
fn json_is_a_policy_too_even_when_tabs_indent_it() {
    let document = documents(POLICY).unwrap().remove(0);
    means_the_same(document.to_string());
    means_the_same(format!("{document:#}").replace("  ", "\t"));
}

#[test]
fn labels_annotations_and_a_description_change_nothing() {
    means_the_same(edited("  name: p\n", "  name: p\n  labels: {team: data}\n  annotations: {note: \"für später\"}\n"));
    let described = edited("name: r\n", "name: r\n      description: Why this rule is here.\n");
    Workspace::new().file("p.yaml", described).cluster(pods()).plan("-p p.yaml").deletes("old");
}

#[test]
fn a_duration_may_be_spelt_in_many_ways() {
    for spelling in ["36H", "1.5d", "36 hours", "1d12h", "1 day 12 hours", "2160m", "129600s", "'36h'", "\" 36h \""] {
        means_the_same(edited("36h", spelling));
    }
    collect("match: {kinds: [Pod]}, ttlAfterFinished: 2 weeks")
        .plan([pod("a").succeeded("14d"), pod("b").succeeded("13d")])
        .deletes("a");
}

#[test]
fn a_kind_may_be_a_plural_and_may_lack_its_brackets() {
    for spelling in ["[pods]", "Pod", "pods", "[Pod, pods]", "\n          - Pod"] {
        means_the_same(edited("[Pod]", spelling));
    }
}

#[test]
fn a_selector_may_have_spaces() {
    for spelling in ["app = etl", "' app == etl '", "app in ( etl , x ), ! y", "{matchLabels: {app: etl}}"] {
        means_the_same(edited("app=etl", spelling));
    }
}

#[test]
fn an_unquoted_label_value_is_kept_as_typed() {
    let values = ["True", "true", "007", "7", "1.10", "1.1", "1e3", "1000", "no", "0x1F"];
    let workspace = Workspace::new().cluster(values.map(|value| pod(value).succeeded("9d").label("v", value)));
    values.into_iter().fold(workspace, |mut workspace, value| {
        for selector in [
            format!("v={value}"),
            format!("{{matchLabels: {{v: {value}}}}}"),
            format!("{{matchExpressions: [{{key: v, operator: In, values: [{value}]}}]}}"),
        ] {
            workspace = workspace.file("p.yaml", edited("app=etl", &selector));
            workspace.plan("-p p.yaml").deletes(value);
        }
        workspace
    });
}

#[test]
fn an_unquoted_name_is_kept_as_typed() {
    collect("match: {kinds: [Pod], names: [007]}, ttlAfterFinished: 1h")
        .plan(["007", "7"].map(|name| pod(name).succeeded("2h")))
        .deletes("007");
}

#[test]
fn anchors_and_merge_keys_are_expanded_and_a_later_key_overrides() {
    let file = edited("    - name: r\n", "    - &first\n      name: r\n").replace("match:\n", "match: &etl\n")
        + "    - <<: *first\n      name: s\n      match: {<<: *etl, selector: '!app'}\n";
    Workspace::new()
        .file("p.yaml", file)
        .cluster(pods())
        .plan("-p p.yaml")
        .is("old=TTLAfterFinished new=NotDue other=TTLAfterFinished")
        .field("other", "rule", "p/s");
}
