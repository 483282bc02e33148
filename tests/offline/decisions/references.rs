//! The references that a policy declares.

use serde_json::{Value, json};

use super::every;
use crate::harness::*;

/// A mention would hold much the same, and hide a reference that does not work.
fn declaring(at: &str) -> Policy {
    collect(&every("Secret", "ignoreGuards: [Mentioned]"))
        .reference(&format!("from: Site.example.org, to: Secret, at: {at}"))
}

fn cluster(spec: Value) -> [Object; 3] {
    [object("Secret", "x"), object("Secret", "y"), object("Site.example.org", "site").spec(spec)]
}

#[test]
fn a_path_leads_to_a_name_or_to_a_map_with_one() {
    for (at, spec) in [
        ("spec.secretName", json!({"secretName": "x"})),
        (".spec.secretName", json!({"secretName": "ns/x"})),
        ("spec.ref", json!({"ref": {"name": "x"}})),
        ("spec.ref", json!({"ref": {"name": "x", "namespace": "ns", "kind": "Secret"}})),
        ("'spec.hosts[].refs[]'", json!({"hosts": [{}, {"refs": null}, {"refs": [{"name": "x"}]}]})),
        ("'spec.hosts[].secret'", json!({"hosts": {"main": {"secret": "x"}}})),
        ("spec.hosts.secrets", json!({"hosts": [{"secrets": ["x"]}]})),
        ("[spec.one, spec.two]", json!({"two": "x"})),
        ("[spec.ref, spec.ref.inner]", json!({"ref": {"inner": "x"}})),
        ("'spec.{one,two}'", json!({"two": "x"})),
        (r#"'spec.by["example.org/secret"]'"#, json!({"by": {"example.org/secret": "x"}})),
    ] {
        declaring(at).plan(cluster(spec)).is("x=InUse y=TTLAfterCreation").mentions("objects", "in use by Site/site");
    }
}

#[test]
fn a_map_that_names_another_kind_or_namespace_holds_nothing_here() {
    for reference in [json!({"name": "x", "kind": "ConfigMap"}), json!({"name": "x", "namespace": "other"})] {
        declaring("spec.ref").plan(cluster(json!({"ref": reference}))).deletes("x y");
    }
}

#[test]
fn a_referrer_in_another_namespace_or_in_none_is_found_under_a_namespace_flag() {
    let site = object("Site.example.org", "site");
    for site in [
        site.clone().within("other").spec(json!({"ref": {"name": "x", "namespace": "ns"}})),
        site.with("metadata.namespace", Value::Null).spec(json!({"ref": "x"})),
    ] {
        declaring("spec.ref").saved().cluster([object("Secret", "x"), site]).plan("-p policy.yaml -n ns").is("x=InUse");
    }
}

#[test]
fn a_declared_reference_serves_every_policy_and_holds_an_owned_object_and_its_owner() {
    let owner = job("owner").succeeded("2h");
    let elsewhere =
        policy("other").namespaces("include: [other]").reference("from: sites.example.org, to: Secret, at: spec.name");
    collect(&every("Secret, Job", ""))
        .saved()
        .file("other.yaml", elsewhere.yaml())
        .cluster([
            object("Secret", "x").owned_by(&owner),
            owner,
            object("Site.example.org", "s").spec(json!({"name": "x"})),
        ])
        .plan("-p policy.yaml -p other.yaml")
        .is("x=InUse owner=Cascade");
}

#[test]
fn any_kind_can_be_referred_to() {
    collect(&every("Theme.example.org", ""))
        .reference("from: ConfigMap, to: Theme.example.org, at: data.theme")
        .plan([
            object("Theme.example.org", "dark"),
            object("Theme.example.org", "light"),
            object("ConfigMap", "settings").with("data", json!({"theme": "dark"})),
        ])
        .is("dark=InUse light=TTLAfterCreation");
}

#[test]
fn a_path_that_runs_into_a_plain_value_proves_nothing_unused() {
    declaring("spec.secret.name")
        .plan(cluster(json!({"secret": "x"})))
        .is("x=Undetermined y=Undetermined")
        .mentions("warnings", "Site/site has a single value where a path under references expects a map");
}

#[test]
fn a_path_that_finds_nothing_in_any_referrer_gets_a_notice() {
    declaring("spec.secretNmae").plan(cluster(json!({"secretName": "x"}))).notices("IdleReference");
    declaring("spec.secretName").plan(cluster(json!({"secretName": "x"}))).notices("");
}

#[test]
fn a_faulty_reference_is_refused_with_its_cause() {
    let deep = format!("from: Pod, to: Secret, at: a{}", ".a".repeat(32));
    let wide = format!("from: Pod, to: Secret, at: 'a{}'", ".{a,b}".repeat(9));
    for (reference, cause) in [
        ("from: Site.example.org, to: Secret", "the key \"at\" is missing"),
        ("from: Site, to: Secret, at: spec.name", "needs its group"),
        ("from: Pod, to: Secret, at: 'spec.volumes[0].name'", "is not a path"),
        ("from: Pod, to: Secret, at: 'spec..name'", "is not a path"),
        ("from: Pod, to: Secret, at: []", "the list is empty"),
        ("from: Secret, to: Secret, at: data.name", "must start with metadata"),
        (&deep, "the limit of 32 steps"),
        (&wide, "the limit of 256 paths"),
    ] {
        policy("p").reference(reference).saved().run("validate -p policy.yaml").exits(2).says(&[cause]);
    }
}

#[test]
fn a_role_with_no_wildcard_grants_a_list_of_each_declared_referrer() {
    let role = declaring("spec.name").saved().run("rbac -p policy.yaml --tolerate-unread *");
    role.exits(0).says(&["references declared by p", "[sites]"]);
}
