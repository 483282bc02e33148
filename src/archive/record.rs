//! `record.json`: what an object was, why it went, and what became of each of its logs.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::object::LabelSource;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Record {
    pub format: Format,
    pub archived_at: Timestamp,
    pub api_version: String,
    pub kind: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
    pub name: String,
    pub uid: String,
    pub resource_version: String,
    pub labels: BTreeMap<String, String>,
    pub verdict: VerdictRecord,
    /// The container that `kubectl logs` would choose.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default_container: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub logs: Vec<LogRecord>,
}

#[derive(Default, Serialize, Deserialize)]
pub enum Format {
    #[default]
    #[serde(rename = "kube-gc/v1")]
    V1,
}

#[derive(Serialize, Deserialize)]
pub struct VerdictRecord {
    pub reason: String,
    pub rule: String,
    pub message: String,
}

/// Has either a `file` or the reason why the log is `missing`.
#[derive(Serialize, Deserialize)]
pub struct LogRecord {
    pub container: String,
    pub previous: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub missing: Option<String>,
}

impl LabelSource for Record {
    fn label(&self, key: &str) -> Option<&str> {
        self.labels.get(key).map(String::as_str)
    }
}
