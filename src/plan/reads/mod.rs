//! What has to be read before there can be verdicts.

mod further;

use super::needs::{Needs, could_go};
use super::{Plan, Waits};
use crate::object::Object;
use crate::policy::PolicySet;
use crate::snapshot::{Read, Snapshot};

/// The next reads, in the order in which to do them. Empty once the snapshot is ready to plan on.
pub fn next(snapshot: &Snapshot, policies: &PolicySet, waits: Waits) -> Vec<Read> {
    match Needs::of(policies).reads_before_a_plan(snapshot) {
        none if none.is_empty() && snapshot.ids().any(|id| could_go(snapshot, id)) => {
            Plan::assuming(waits.into(), snapshot, policies).further_reads(&|_| true)
        }
        reads => reads,
    }
}

/// The plan, or else the reads that it still needs for the objects that `matter`. Others may be left `Undetermined`.
pub fn plan_if_ready<'a>(
    snapshot: &'a Snapshot,
    policies: &'a PolicySet,
    matter: &dyn Fn(&Object) -> bool,
) -> Result<Plan<'a>, Vec<Read>> {
    let reads = Needs::of(policies).reads_before_a_plan(snapshot);
    if !reads.is_empty() {
        return Err(reads);
    }
    let plan = Plan::make(snapshot, policies);
    match plan.further_reads(matter) {
        none if none.is_empty() => Ok(plan),
        reads => Err(reads),
    }
}
