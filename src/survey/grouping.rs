//! Whose an object is.

use std::fmt;
use std::str::FromStr;

use crate::plan::Plan;
use crate::policy::check_label_key;
use crate::snapshot::Id;

/// Neither a namespace nor a label's value can be one of these.
const CLUSTER_SCOPED: &str = "(cluster)";
const UNLABELLED: &str = "(none)";

#[derive(Clone)]
pub enum Grouping {
    ByNamespace,
    ByLabel(String),
}

impl Grouping {
    pub fn label(&self) -> Option<&str> {
        match self {
            Self::ByNamespace => None,
            Self::ByLabel(key) => Some(key),
        }
    }

    pub(super) fn group_of<'a>(&self, plan: &Plan<'a>, id: Id) -> &'a str {
        match self {
            Self::ByNamespace => plan.snapshot().object(id).home().unwrap_or(CLUSTER_SCOPED),
            Self::ByLabel(key) => plan.inherited_label(id, key).unwrap_or(UNLABELLED),
        }
    }
}

impl FromStr for Grouping {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.strip_prefix("label:") {
            Some(key) => check_label_key(key).map(|()| Self::ByLabel(key.to_owned())),
            None if text == "namespace" => Ok(Self::ByNamespace),
            None => Err("give namespace, or a label such as label:team".into()),
        }
    }
}

impl fmt::Display for Grouping {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::ByNamespace => f.write_str("namespace"),
            Self::ByLabel(key) => write!(f, "label:{key}"),
        }
    }
}
