//! Which cluster objects came from.

use serde::{Deserialize, Serialize};

/// A dump has at most an id.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Origin {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub context: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub server: Option<String>,
    /// The UID of `kube-system`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
}

impl Origin {
    pub fn describe(&self) -> Option<String> {
        let server = self.server.as_ref()?;
        Some(
            self.context
                .as_ref()
                .map_or(format!("In-cluster, at {server}"), |context| format!("Context {context}, at {server}")),
        )
    }

    /// False where either id is unknown.
    pub fn is_surely_not(&self, other: &Self) -> bool {
        self.id.as_ref().zip(other.id.as_ref()).is_some_and(|(ours, theirs)| ours != theirs)
    }

    pub fn is_unknown(&self) -> bool {
        self.server.is_none() && self.id.is_none()
    }
}
