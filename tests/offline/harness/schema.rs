use serde::Deserialize;
use serde_json::Value;

use super::repository;

/// The documents of a YAML file, as an editor's own parser would read them.
pub fn documents(text: &str) -> Result<Vec<Value>, String> {
    let documents = serde_yaml::Deserializer::from_str(text).map(|document| {
        let mut value = serde_yaml::Value::deserialize(document)?;
        value.apply_merge()?;
        Value::deserialize(value)
    });
    documents.collect::<Result<_, _>>().map_err(|error| error.to_string())
}

/// Checks a document against one of the repository's JSON Schemas.
pub fn conforms(document: &Value, schema: &str) -> Result<(), String> {
    let mut schemas = boon::Schemas::new();
    let path = repository().join(schema);
    let index = boon::Compiler::new().compile(path.to_str().unwrap(), &mut schemas).unwrap();
    schemas.validate(document, index).map_err(|error| format!("{error:#}"))
}
