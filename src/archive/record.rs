//! `record.json`: what an object was, why it went, and what became of each of its logs.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::object::{Kind, LabelSource, Origin};

#[derive(Clone, Serialize, Deserialize)]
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
    /// The run that wrote the copy. A later one may have done the delete. Version 0.1.0 wrote neither this nor `cluster`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cluster: Option<Origin>,
    /// The UID of the Helm release that it went with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub release: Option<String>,
    /// The public keys that can open its other files. Only with these does a Secret have its data, and a release its records.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub encrypted_to: Vec<String>,
    /// For a claim: its volume went into the recycle bin.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub volume_kept: bool,
    /// A threshold took it by the time of its creation.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub never_finishes: bool,
    /// The container that `kubectl logs` would choose.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default_container: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub logs: Vec<LogRecord>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub enum Format {
    #[default]
    #[serde(rename = "kube-gc/v1")]
    V1,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct VerdictRecord {
    pub reason: String,
    pub rule: String,
    pub message: String,
}

/// Has either a `file` or the reason why the log is `missing`.
#[derive(Clone, Serialize, Deserialize)]
pub struct LogRecord {
    pub container: String,
    pub previous: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub missing: Option<String>,
}

impl Record {
    pub fn is_encrypted(&self) -> bool {
        !self.encrypted_to.is_empty()
    }

    /// Its plural is guessed.
    pub fn kind(&self) -> Kind {
        Kind::from_api_version(&self.api_version, &self.kind)
    }

    /// `Kind/namespace/name`, or `Kind/name` for a cluster-scoped object.
    pub fn object(&self) -> String {
        [Some(&*self.kind), self.namespace.as_deref(), Some(&self.name)]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join("/")
    }
}

impl LabelSource for Record {
    fn label(&self, key: &str) -> Option<&str> {
        self.labels.get(key).map(String::as_str)
    }
}
