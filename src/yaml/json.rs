//! A manifest written in YAML, as the JSON that an API server would send.

use serde_json::Value as Json;

use super::{Node, Value};

/// Mappings whose values Kubernetes holds as strings, whatever they look like.
const TEXT_MAPS: [&str; 4] = ["labels", "annotations", "selector", "matchLabels"];
/// Fields that are strings wherever they are scalars.
const TEXT_FIELDS: [&str; 8] =
    ["name", "namespace", "uid", "resourceVersion", "status", "secretName", "claimName", "serviceAccountName"];

impl Node {
    pub fn to_json(&self) -> Json {
        self.convert("", "")
    }

    fn convert(&self, parent: &str, key: &str) -> Json {
        match &self.value {
            Value::Null if matches!(parent, "labels" | "annotations") => "".into(),
            Value::Null => Json::Null,
            Value::Scalar { text, quoted } if *quoted || TEXT_MAPS.contains(&parent) || TEXT_FIELDS.contains(&key) => {
                text.as_str().into()
            }
            Value::Scalar { text, .. } => match text.as_str() {
                "true" | "True" | "TRUE" => true.into(),
                "false" | "False" | "FALSE" => false.into(),
                _ => text.parse().map_or_else(|_| text.as_str().into(), Json::Number),
            },
            Value::List(nodes) => nodes.iter().map(|node| node.convert("", "")).collect(),
            Value::Map(entries) => entries.iter().map(|e| (e.key.clone(), e.node.convert(key, &e.key))).collect(),
        }
    }
}
