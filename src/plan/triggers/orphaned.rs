//! `orphaned`: no owner of the object exists.

use super::{Prospect, Timed, Timing};
use crate::object::Time;
use crate::plan::facts::{Case, Ownership, doubt_about_owners};
use crate::plan::{LivingOwner, WhyKept};
use crate::policy::{Link, OrphanAge};
use crate::snapshot::{Cause, Doubt};

/// The timer counts from its creation.
#[derive(Clone, Debug)]
pub struct Orphaned {
    pub created: Time,
    pub of: OrphanOf,
}

#[derive(Clone, Copy, Debug)]
pub enum OrphanOf {
    AnOwner,
    ARelease,
    AReplica,
}

impl Timed for Orphaned {
    type Settings = OrphanAge;

    fn timing(case @ Case { facts, id, .. }: Case, settings: &OrphanAge) -> Result<Timing, Doubt> {
        let findings = settings.owners.iter().map(|entry| Some((entry, facts.links.find(case, entry)?)));
        let Some(findings) = findings.collect::<Option<Vec<_>>>() else { return Ok(Timing::Unlinked) };
        let by_link = findings.iter().find_map(|(entry, found)| {
            let owner = found.as_ref().ok()?.all().next()?;
            Some(match entry.link {
                Link::HelmRelease(_) | Link::HelmReleaseInLabel(_) => LivingOwner::HelmRelease(entry.id),
                _ => LivingOwner::Linked(owner),
            })
        });
        let mut references = facts.snapshot.owner_ids(id).zip(facts.graph.edges(id));
        let by_reference = references.find(|(_, edge)| !matches!(edge, Ownership::Absent | Ownership::Unread));
        if let Some(owner) = by_link.or(by_reference.map(|(owner, _)| LivingOwner::Referenced(owner))) {
            return Ok(Timing::Idle(WhyKept::OwnerExists(owner)));
        }
        for (entry, found) in findings {
            found?;
            if let Some(kind) = facts.links.suspect_kind(facts, entry) {
                return Err(Cause::OwnerKindNotServed(kind.clone()).into());
            }
        }
        doubt_about_owners(facts, id).map_or(Ok(()), Err)?;
        let created = case.object.created.ok_or(Cause::NoCreationTime)?;
        let of = match settings.owners.first().map(|entry| &entry.link) {
            Some(Link::HelmReleaseInLabel(_)) => OrphanOf::ARelease,
            Some(Link::Replica) => OrphanOf::AReplica,
            _ => OrphanOf::AnOwner,
        };
        Ok(Timing::due(created.plus(settings.min_age), Self { created, of }))
    }

    /// Unless an owner was seen, only its age can tell.
    fn prospect(case: Case, settings: &OrphanAge, timing: &Timing) -> Option<Prospect> {
        let horizon = case.rule.notice_horizon(case.facts.now);
        let is_old_enough = case.object.created.is_none_or(|created| created.plus(settings.min_age).reached(horizon));
        Some(Prospect::may_be_due_if(is_old_enough && !matches!(timing, Timing::Idle(_) | Timing::Unlinked)))
    }
}
