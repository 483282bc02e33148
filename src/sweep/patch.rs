//! What is particular to a patch: its request, its rehearsal, and the Event of a new notice.

use std::collections::BTreeMap;
use std::time::Instant;

use futures::{StreamExt, stream};

use super::ledger::{Fate, lane_of};
use super::shift::Shift;
use crate::cluster::{self, ApiError, Written};
use crate::object::Object;
use crate::plan::schedule::{Phase, Step};
use crate::plan::{Notice, Patch};
use crate::printable::Printable;

/// How the Events of new notices have fared.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Events {
    #[default]
    Working,
    OneHasFailed,
    Forbidden,
}

/// One attempt, on exactly this version. A patch that arrives twice fails its precondition the second time.
pub async fn send(shift: &Shift<'_>, patch: &Patch, version: &Object, is_dry_run: bool) -> Result<Written, ApiError> {
    let cluster = shift.sweep.cluster;
    let resource = &shift.facts.following.mirror().snapshot.resource(&version.kind);
    let (labels, annotations) = patch.labels_and_annotations(&version.uid, cluster.time_for_a_stamp());
    cluster.patch(cluster::Patch { resource, object: version, labels, annotations, is_dry_run }).await
}

/// Fails the new notices that the role does not allow. Without this, every run would send its message again about
/// objects that it then cannot stamp. It costs one dry run for each kind in each namespace.
pub async fn fail_those_not_permitted(shift: &Shift<'_>) {
    let tickets = Vec::from_iter(shift.ledger.borrow().to_do(Phase::NewNotices));
    let first = shift.ledger.borrow().first_schedule().clone();
    let notices = first.steps.iter().filter(|step| step.phase() == Phase::NewNotices && !tickets.is_empty());
    let one_of_each = BTreeMap::from_iter(notices.map(|step| (lane_of(step.target.object()), step)));
    let rehearse = async |(lane, step): (_, &Step)| {
        let permit = shift.sweep.stop.run_until_cancelled(shift.sweep.pacer.admit()).await?;
        let sent = Instant::now();
        let result = send(shift, step.patch()?, &step.target.object().stored(), true).await;
        permit.finish(sent.into(), result.as_ref().err());
        let error = result.err().filter(ApiError::lacks_permission)?;
        Some((lane, Fate::Failed.because(format!("{}: {error}", step.cannot()))))
    };
    let refusals = stream::iter(one_of_each).map(rehearse).buffer_unordered(shift.sweep.concurrency);
    let refusals: BTreeMap<_, _> = refusals.filter_map(std::future::ready).collect().await;
    shift.with_ledger(|ledger| {
        for ticket in tickets {
            if let Some(refusal) = refusals.get(&lane_of(ledger.first_step(ticket).target.object())) {
                ledger.finish(ticket, refusal.clone());
            }
        }
    });
}

pub async fn create_event(shift: &Shift<'_>, object: &Object, notice: Notice) {
    let cluster = shift.sweep.cluster;
    let event = (shift.sweep.event_of_notice)(object, notice.end_if_given_at(cluster.time_for_a_stamp()));
    let Some(event) = event.filter(|_| shift.events.get() != Events::Forbidden) else { return };
    let Err(error) = cluster.create_event(&event).await else { return };
    if shift.events.replace(if error.lacks_permission() { Events::Forbidden } else { Events::OneHasFailed })
        == Events::Working
    {
        let error = error.to_string().replace("kube-gc rbac", "kube-gc rbac --events");
        tracing::warn!("cannot create the Event for a notice: {}", Printable(&error));
    }
}
