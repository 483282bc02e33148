//! The fields that a running API server describes.

use serde_json::Value;
use testbed::*;

use super::{Field, type_name};

pub fn fields(plane: &ControlPlane) -> Vec<Field> {
    let document = plane.api.get("/openapi/v2").success();
    let mut fields = Vec::new();
    for (path, definition) in document["definitions"].as_object().unwrap() {
        let owner = type_name(path, ".");
        for (name, schema) in definition["properties"].as_object().into_iter().flatten().filter(|_| owner != "any") {
            fields.push(Field { owner: owner.clone(), name: name.clone(), shape: shape(schema) });
        }
    }
    fields
}

fn shape(schema: &Value) -> String {
    match (schema["$ref"].as_str(), schema["type"].as_str()) {
        (Some(path), _) => type_name(path, "."),
        (_, Some("array")) => format!("[]{}", shape(&schema["items"])),
        (_, Some("object")) => format!("{{}}{}", shape(&schema["additionalProperties"])),
        (_, Some(_)) => String::new(),
        (None, None) => "any".into(),
    }
}
