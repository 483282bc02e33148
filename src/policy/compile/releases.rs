//! Checks the keys that concern Helm releases.

use super::Setting;
use crate::object::{KindName, known};
use crate::policy::Propagation;
use crate::policy::form::Field;
use crate::policy::members::Members;

impl Setting<'_, '_> {
    /// The kinds that may go with a release. Empty for a rule that takes no release.
    pub(super) fn members(
        &mut self,
        kinds: &[KindName],
        members: Field<Members>,
        propagation: &Field<Propagation>,
    ) -> Vec<KindName> {
        if !kinds.iter().any(|kind| kind.guess().is(known::RELEASE)) {
            if let Some(at) = members.at {
                self.notes
                    .add(at, "members is only for Helm releases; add Release.helm.sh to kinds, or remove the key");
            }
            return Vec::new();
        }
        if let Some(at) = propagation.at.filter(|_| propagation.value == Some(Propagation::Orphan)) {
            self.notes
                .add(at, "Orphan would leave a release's pods running with nothing to remove them; remove the key");
        }
        let Members(kinds) = members.value.unwrap_or_default();
        members.at.into_iter().for_each(|at| self.check_the_limit(&kinds, at));
        let takes_too_much = |name: &&KindName| {
            [known::NAMESPACE, known::CRD, known::NODE, known::RELEASE].into_iter().any(|kind| name.guess().is(kind))
        };
        for (name, at) in kinds.iter().filter(takes_too_much).zip(members.at.into_iter().cycle()) {
            self.notes
                .add(at, format!("{name} is refused as a member: too much goes with one; remove it from members"));
        }
        kinds
    }
}
