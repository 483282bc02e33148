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
    #[serde(skip)]
    pub pause: Pause,
}

/// What `kube-system` says about whether runs may write.
#[derive(Clone, Default, PartialEq)]
pub enum Pause {
    #[default]
    None,
    /// With the mark, in words.
    Holds(String),
    /// This user may not read `kube-system`, and so is not paused.
    Hidden,
    /// With the cause for which the read failed. Nothing may be written until one works.
    Unknown(String),
}

impl Pause {
    pub fn holds(&self) -> bool {
        matches!(self, Self::Holds(_))
    }

    /// For the log, and for a report.
    pub fn describe(&self) -> Option<String> {
        match self {
            Self::None | Self::Unknown(_) => None,
            Self::Holds(mark) => Some(format!(
                "kube-gc is paused, so no run deletes, stamps or sends anything: the Namespace kube-system has {mark}"
            )),
            Self::Hidden => {
                Some("a pause on kube-system does not stop this user, who may not read that Namespace".into())
            }
        }
    }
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
