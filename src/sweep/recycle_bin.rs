//! Puts a volume into the recycle bin, just before its claim goes.

use super::shift::Shift;
use super::terms::DryRun;
use crate::cluster::{ApiError, Backoff, Patch, Written};
use crate::object::stamps::StayInTheBin;
use crate::object::storage::ReclaimPolicy;
use crate::object::{Object, Span};
use crate::plan::is_for_the_bin;
use crate::plan::schedule::KeptVolume;

/// A stamp this young is that of an earlier attempt, and need not be written again.
const FRESH: Span = Span::minutes(1);
const MOST_CONFLICTS: usize = 3;

/// The volume is read anew each time, as another run may have taken it out. `Ok` means that the claim may go.
pub(crate) async fn keep(shift: &Shift<'_>, claim: &Object, kept: &KeptVolume) -> Result<(), ApiError> {
    let cluster = shift.sweep.cluster;
    let following = &shift.facts.following;
    let mut backoff = Backoff::default();
    let mut conflicts = 0;
    while conflicts < MOST_CONFLICTS {
        let Some(volume) = following.look_up(&kept.volume.object).await? else { return Ok(()) };
        if volume.is_malformed() {
            return Err(ApiError::Garbled("it is malformed".into()));
        }
        let volume = &volume.object;
        let since = cluster.time_for_a_stamp().max(volume.created.unwrap_or(cluster.now()));
        let is_retained =
            volume.idle_facts().volume.as_ref().is_some_and(|it| it.reclaim_policy == ReclaimPolicy::Retain);
        let is_fresh = volume
            .stamps()
            .in_the_bin
            .as_ref()
            .is_some_and(|it| since.since(it.since) < FRESH && it.until.since(it.since) >= kept.period);
        if !is_for_the_bin(volume, claim) || (is_retained && is_fresh) {
            return Ok(());
        }
        let stay = StayInTheBin {
            since,
            until: since.saturating_plus(kept.period),
            by: Some(shift.sweep.policies.collect[kept.rule].policy().into()),
        };
        let resource = following.mirror().snapshot.resource(&volume.kind);
        match cluster
            .patch(Patch::of(&resource, volume, stay.patch(&volume.uid), shift.sweep.dry_run != DryRun::None))
            .await
        {
            Ok(Written::Changed) => conflicts += 1,
            Ok(_) => return Ok(()),
            Err(error) => tokio::time::sleep(backoff.after(&error).ok_or(error)?).await,
        }
    }
    Err(ApiError::Lost("it keeps changing".into()))
}
