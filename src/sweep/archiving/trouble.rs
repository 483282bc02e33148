//! Why something could not be stored.

use crate::archive::ArchiveError;
use crate::cluster::ApiError;
use crate::object::Object;

#[derive(Clone)]
pub enum Unarchived {
    /// The object no longer has the facts that were judged. The mirror has the new ones.
    Changed,
    Failed(String),
    Stopped,
}

pub enum Trouble {
    Rehearsal(Unarchived),
    /// With the part that was being read.
    Cluster(String, ApiError),
    Store(ArchiveError),
    Changed,
}

impl From<ArchiveError> for Trouble {
    fn from(error: ArchiveError) -> Self {
        Self::Store(error)
    }
}

impl Trouble {
    pub fn explain(self, object: &Object) -> Unarchived {
        let name = object.short();
        match self {
            Self::Rehearsal(outcome) => outcome,
            Self::Cluster(_, ApiError::Stopped) => Unarchived::Stopped,
            Self::Cluster(part, error) => {
                let error = error.to_string().replace("kube-gc rbac", "kube-gc rbac --archive");
                Unarchived::Failed(format!("cannot archive {part} of {name}: {error}"))
            }
            Self::Store(error) => Unarchived::Failed(format!("cannot archive {name}: {error}")),
            Self::Changed => Unarchived::Changed,
        }
    }
}
