//! What a tool would create again.

use super::{Check, Deletion, Pin};
use crate::plan::facts::helm::Manifest;
use crate::policy::Ignorable;
use crate::snapshot::Id;

#[derive(Clone, Copy, Debug)]
pub struct GitOps {
    /// The member of the Helm release that the tool manages. `None` if it manages the object itself.
    pub member: Option<Id>,
}

impl Check for GitOps {
    const IGNORABLE_AS: Option<Ignorable> = Some(Ignorable::GitOps);
    const PINS: &[Pin] = &[];

    fn check(deletion: &Deletion) -> impl IntoIterator<Item = Self> {
        match deletion.object.marks().tracking {
            Some(_) => Some(Self { member: None }),
            None => Manifest::of(deletion.case)
                .and_then(|it| it.member_of_another_tool())
                .map(|id| Self { member: Some(id) }),
        }
    }

    fn outlasts_further_reads(&self) -> bool {
        self.member.is_none()
    }
}
