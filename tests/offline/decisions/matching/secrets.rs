//! `where` decides on a Secret only where what is hidden of it cannot change the result.

use serde_json::json;

use crate::harness::*;

const APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

fn secret(name: &str) -> Object {
    object("Secret", name).with("type", json!("kubernetes.io/tls")).with("data", json!({"k": "aHVudGVyMg=="}))
}

fn collecting(kinds: &str, expression: &str) -> Policy {
    collect(&format!("match: {{kinds: [{kinds}], where: '{expression}'}}, ttlAfterCreation: 1h"))
}

fn preserving(expression: &str) -> Policy {
    collect("match: {kinds: [Secret], names: ['*']}, ttlAfterCreation: 1h")
        .preserve("keep", &format!("match: {{kinds: [Secret], where: '{expression}'}}"))
}

#[test]
fn any_spelling_of_a_read_of_the_body_is_undetermined_in_both_sorts_of_rule() {
    for expression in [
        r#"object.type == "Opaque""#,
        r#"has(object.data)"#,
        r#"!has(object.data)"#,
        r#"object.?type.orValue("") == "Opaque""#,
        r#"object[?"data"].hasValue()"#,
        r#"object["type"] == "Opaque""#,
        r#"object[?("ty" + "pe")].hasValue()"#,
        r#""data" in object"#,
        r#"["data"].exists(key, key in object)"#,
        r#"size(object) == 3"#,
        r#"object.exists(key, key == "data")"#,
        r#"object == {}"#,
        r#"{} in [object]"#,
        r#"has(dyn(object).data)"#,
        r#"[object].exists(o, has(o.data))"#,
        r#"[object].filter(o, true).map(o, [o]).all(l, !has(l[0].data))"#,
        r#"has({"o": object}.o.data)"#,
        r#"has({"o": object}.?o.orValue({}).data)"#,
        r#"has((true ? object : {}).data)"#,
        r#"object.metadata.name == "s" && has(object.data)"#,
    ] {
        for policy in [collecting("Secret", expression), preserving(expression)] {
            policy.plan([secret("s")]).is("s=Undetermined").mentions("objects", "cannot read a Secret's type or data");
        }
    }
}

#[test]
fn a_where_that_the_body_cannot_change_decides() {
    for expression in [
        r#"object["metadata"]["name"] == "yes""#,
        r#"object["meta" + "data"].name == "yes""#,
        r#"object.?metadata.?labels.?team.orValue("") == "a""#,
        r#""metadata" in object && object != null && "team" in object.metadata.labels"#,
        r#"dyn(object).metadata.name == "yes""#,
        r#"[object].filter(o, o.metadata.name == "yes").size() == 1"#,
        r#"[{"type": "yes"}].exists(object, object.type == "yes") && object.metadata.name == "yes""#,
        r#"object.metadata.annotations.exists(k, k.startsWith("team/") && object.metadata.annotations[k] == "a")"#,
        r#"(has(object.data) || true) && object.metadata.name == "yes""#,
    ] {
        let yes = secret("yes").label("team", "a").annotation("team/name", "a");
        let secrets = [yes, secret("no")].map(|secret| secret.annotation(APPLIED, "{}"));
        collecting("Secret", expression).plan(secrets.clone()).is("yes=TTLAfterCreation").warns("");
        preserving(expression).plan(secrets).is("yes=Preserved no=TTLAfterCreation").warns("");
    }
}

#[test]
fn a_rule_for_two_kinds_may_read_the_body_of_the_other() {
    for expression in [
        r#"object.kind == "ConfigMap" && has(object.data)"#,
        r#"has(object.data) && object.kind == "ConfigMap""#,
        r#"object.kind == "Secret" ? false : size(object.?data.orValue({})) > 0"#,
    ] {
        let objects =
            [secret("s"), object("ConfigMap", "full").with("data", json!({"k": "v"})), object("ConfigMap", "c")];
        collecting("Secret, ConfigMap", expression).plan(objects).is("full=TTLAfterCreation").warns("");
    }
}

#[test]
fn a_read_of_a_copying_annotation_is_undetermined_for_the_secrets_that_have_one() {
    for expression in [
        r#"!(APPLIED in object.metadata.annotations)"#,
        r#"!object.metadata.annotations[?APPLIED].orValue("").contains("hunter2")"#,
        r#"!object.metadata.annotations.exists(k, object.metadata.annotations[k].contains("hunter2"))"#,
        r#"[object.metadata].all(m, !m.annotations[?(APPLIED + "")].hasValue())"#,
        r#"size(object.metadata.annotations) == 0"#,
        r#"object.metadata.annotations == {}"#,
    ] {
        collecting("Secret", &expression.replace("APPLIED", &format!("{APPLIED:?}")))
            .plan([secret("applied").annotation(APPLIED, "hunter2"), secret("plain")])
            .is("applied=Undetermined plain=TTLAfterCreation")
            .mentions("objects", "cannot read an annotation that copies a Secret's data");
    }
}

#[test]
fn a_secret_that_the_other_keys_leave_out_is_not_held() {
    collect("match: {kinds: [Secret], names: ['*']}, ttlAfterCreation: 1h")
        .preserve("keep", "match: {kinds: [Secret], names: [tls], where: has(object.type)}")
        .plan([secret("tls"), secret("other")])
        .is("tls=Undetermined other=TTLAfterCreation");
}
