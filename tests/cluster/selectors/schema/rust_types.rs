//! The fields in the k8s-openapi crate, which is generated from the OpenAPI of Kubernetes' latest releases.
//! They include some that are newer than the test server. A build has only one of them, so this reads the source.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use super::{Field, type_name};

pub fn fields() -> Vec<Field> {
    let mut fields = Vec::new();
    collect(&source_folder(), &mut fields);
    fields
}

fn source_folder() -> PathBuf {
    let output = Command::new(env!("CARGO"))
        .args(["metadata", "--frozen", "--format-version=1", "--filter-platform=host-tuple"])
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let package = metadata["packages"].as_array().unwrap().iter().find(|package| package["name"] == "k8s-openapi");
    Path::new(package.unwrap()["manifest_path"].as_str().unwrap()).with_file_name("src")
}

fn collect(path: &Path, fields: &mut Vec<Field>) {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().for_each(|entry| collect(&entry.unwrap().path(), fields));
    }
    let source = fs::read_to_string(path).unwrap();
    let Some(definition) = source.lines().next().and_then(|line| line.strip_prefix("// Generated from definition "))
    else {
        return;
    };
    let owner = type_name(definition, ".");
    if owner == "any" || !source.contains("\npub struct ") {
        return;
    }
    // Its deserializer has `"jsonName" => Field::Key_rust_name,` for each field.
    let keys = source.lines().filter_map(|line| line.trim().strip_suffix(',')?.split_once(" => Field::Key_"));
    for (name, rust_name) in keys {
        let declaration = format!("    pub {rust_name}: ");
        let rust_type = source.lines().find_map(|line| line.strip_prefix(&declaration)?.strip_suffix(','));
        let name = name.trim_matches('"');
        let shape = match rust_type {
            Some(rust_type) => shape(rust_type),
            // The crate makes these constants.
            None if matches!(name, "apiVersion" | "kind") => String::new(),
            None => panic!("{} does not declare {rust_name}", path.display()),
        };
        fields.push(Field { owner: owner.clone(), name: name.to_owned(), shape });
    }
}

fn shape(rust_type: &str) -> String {
    match rust_type.strip_suffix('>').and_then(|generic| generic.split_once('<')) {
        Some(("Option" | "std::boxed::Box", inner)) => shape(inner),
        Some(("std::vec::Vec", item)) => format!("[]{}", shape(item)),
        Some(("std::collections::BTreeMap", entry)) => format!("{{}}{}", shape(entry.split_once(", ").unwrap().1)),
        Some(_) => "any".into(),
        None if rust_type.starts_with("crate::") && rust_type != "crate::ByteString" => type_name(rust_type, "::"),
        None => String::new(),
    }
}
