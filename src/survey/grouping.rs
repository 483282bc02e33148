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

    /// An object without the label has that of an owner, or else that of its Namespace.
    pub(super) fn group_of<'a>(&self, plan: &Plan<'a>, id: Id) -> &'a str {
        let snapshot = plan.snapshot();
        let home = plan.snapshot().object(id).home();
        let Some(key) = self.label() else { return home.unwrap_or(CLUSTER_SCOPED) };
        let label = |id| snapshot.object(id).labels.get(key).filter(|value| !value.is_empty());
        let of_an_owner = || plan.owners(id).chain(plan.with_all_above(id)).find_map(label);
        let of_its_namespace = || label(snapshot.namespace(home?).ok()??);
        label(id).or_else(of_an_owner).or_else(of_its_namespace).unwrap_or(UNLABELLED)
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
