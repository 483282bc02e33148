//! What a plan takes for granted. The default is nothing, and any other plan answers a question: "what if?"

use crate::object::Time;
use crate::policy::{CollectId, Ignorable, PreserveId};
use crate::snapshot::Id;

#[derive(Clone, Default)]
pub struct Assumptions {
    pub waits: Waits,
    pub amendment: Option<Amendment>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Waits {
    #[default]
    AsTheyAre,
    /// For the forecast. Each rule with `notice` looks that far ahead, and needs no stamp.
    NoticesAreOver,
    /// For a survey. So is every wait after a finish or for disuse, and the `for` of every preserve rule.
    AllAreOver,
}

/// A change that a user could make, for `why` to say what else it would take.
#[derive(Clone)]
pub enum Amendment {
    /// The guard is added to the rule's `ignoreGuards`.
    Ignore {
        rule: CollectId,
        guard: Ignorable,
    },
    /// The rule's policy names the system namespace in `namespaces.include`.
    Include {
        rule: CollectId,
        namespace: String,
    },
    /// The rule's TTLs are cut, so that what it would make due by this time is due now.
    Shorten {
        rule: CollectId,
        due_by: Time,
    },
    DropPreserve(PreserveId),
    /// These objects lose their keep marks.
    Unmark(Vec<Id>),
}

impl From<Waits> for Assumptions {
    fn from(waits: Waits) -> Self {
        Self { waits, amendment: None }
    }
}
