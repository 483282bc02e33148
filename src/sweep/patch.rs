//! What is particular to a patch: its request, and the Event of a new notice.

use super::shift::Shift;
use crate::cluster::{self, ApiError, Written};
use crate::moment::Deadline;
use crate::object::Object;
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
pub(crate) async fn send(
    shift: &Shift<'_>,
    patch: &Patch,
    version: &Object,
    is_dry_run: bool,
    send_by: Option<Deadline>,
) -> Result<Written, ApiError> {
    let cluster = shift.sweep.cluster;
    let resource = &shift.facts.following.mirror().snapshot.resource(&version.kind);
    let change = patch.as_a_merge_patch(shift.sweep.policies, &version.uid, cluster.time_for_a_stamp());
    cluster.patch(cluster::Patch { send_by, ..cluster::Patch::of(resource, version, change, is_dry_run) }).await
}

pub(crate) async fn create_event(shift: &Shift<'_>, object: &Object, notice: Notice) {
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
