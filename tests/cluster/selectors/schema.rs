//! The table from which `validate` knows the fields of Kubernetes' kinds has all that Kubernetes has.
//! With `KUBE_GC_UPDATE_SCHEMA=1`, this test adds what is missing before it compares.
//!
//! Nothing is ever taken out, since a policy may be meant for an older cluster.

mod open_api;
mod rust_types;

use std::collections::BTreeSet;
use std::{env, fs};

use testbed::*;

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/policy/lint/schema.txt");
const UPDATE: &str = "KUBE_GC_UPDATE_SCHEMA=1 cargo test --test cluster selectors::schema";
const FORMAT: &str = "\
# The types of Kubernetes' API, one to a line, each with every field that it has in any version.
# A field is NAME for a single value, or NAME:TYPE. []TYPE is a list, and {}TYPE a map with any keys.
# A field whose type differs between versions is given once for each.
# A type that has no line here, such as `any`, may hold anything.
";

/// One field of a type, in the table's notation.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Field {
    owner: String,
    name: String,
    shape: String,
}

fn read_table() -> BTreeSet<Field> {
    let mut table = BTreeSet::new();
    for line in fs::read_to_string(FILE).unwrap().lines().filter(|line| !line.starts_with('#')) {
        let (owner, fields) = line.split_once(' ').unwrap();
        for field in fields.split(' ') {
            let (name, shape) = field.split_once(':').unwrap_or((field, ""));
            table.insert(Field { owner: owner.into(), name: name.into(), shape: shape.into() });
        }
    }
    table
}

fn write_table(table: &[&Field]) {
    let mut text = format!("{FORMAT}# Written by: {UPDATE}\n");
    for fields in table.chunk_by(|a, b| a.owner == b.owner) {
        text += &fields[0].owner;
        for Field { name, shape, .. } in fields {
            text += &if shape.is_empty() { format!(" {name}") } else { format!(" {name}:{shape}") };
        }
        text += "\n";
    }
    fs::write(FILE, text).unwrap();
}

/// `core.Pod`, from a path that ends in `core`, a version and `Pod`.
fn type_name(path: &str, separator: &str) -> String {
    match path.rsplit(separator).collect::<Vec<_>>()[..] {
        [name, version, package, ..] if version.starts_with('v') => format!("{package}.{name}"),
        _ => "any".into(),
    }
}

#[test]
fn the_table_has_every_field_of_the_server_and_of_the_newer_versions_in_k8s_openapi() {
    // A private plane, as the shared one serves custom kinds, and no alpha or beta versions.
    let api_server_flags =
        vec!["--runtime-config=api/all=true".into(), "--feature-gates=AllAlpha=true,AllBeta=true".into()];
    let plane = ControlPlane::start(Options { api_server_flags, ..Options::without_controllers() });
    let mut fields = BTreeSet::new();
    for source in [open_api::fields(&plane), rust_types::fields()] {
        assert!(source.iter().any(|field| field.owner == "core.PodStatus" && field.name == "phase"));
        // No rule matches a list.
        fields.extend(source.into_iter().filter(|field| !field.owner.ends_with("List")));
    }

    if env::var_os("KUBE_GC_UPDATE_SCHEMA").is_some() {
        write_table(&read_table().union(&fields).collect::<Vec<_>>());
    }

    let table = read_table();
    let missing: Vec<_> = fields.difference(&table).map(|field| format!("{}.{}", field.owner, field.name)).collect();
    assert!(missing.is_empty(), "{FILE} lacks {missing:?}; run {UPDATE}");
}
