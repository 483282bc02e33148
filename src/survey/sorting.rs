//! Which category an object is in, by its verdict in a plan with no grace periods.

use super::Category;
use crate::object::{Kind, Object, RunState, Span, Time, known};
use crate::plan::guards::{GitOps, Undetermined};
use crate::plan::triggers::TimerKind;
use crate::plan::{Hold, Plan, Reason, Verdict};
use crate::snapshot::Id;

/// Well past any ordinary shutdown or finalizer.
const STUCK_AFTER: Span = Span::minutes(60);

pub enum Sorted<'p> {
    Garbage {
        category: Category,
        /// When it finished, or was to be gone, or else was created.
        since: Option<Time>,
    },
    /// It would be garbage, but for a mark, a preserve rule or a tool that manages it.
    KeptOnPurpose,
    /// It might be garbage.
    Undetermined,
    /// It is garbage unless this owner still needs it.
    UnderAnUnknownOwner(&'p Kind),
    NoGarbage,
}

pub fn sort<'p>(plan: &Plan<'p>, id: Id) -> Sorted<'p> {
    let snapshot = plan.snapshot();
    let object = plan.snapshot().object(id);
    if object.terminating {
        let since = object.marks().to_be_gone_by.filter(|time| time.plus(STUCK_AFTER).reached(snapshot.now));
        return since.map_or(Sorted::NoGarbage, |_| Sorted::Garbage { category: Category::StuckTerminating, since });
    }
    let Some(verdict) = plan.verdict(id) else { return Sorted::NoGarbage };
    if object.kind.is(known::POD)
        && object.state == RunState::Unfinished
        && let Some(run) = finished_run_above(plan, id)
    {
        // No built-in rule need take it, and only its being alive may hold it.
        let holds = if verdict.deletes() { Vec::new() } else { plan.holds(id, verdict.rule()) };
        let counts = |hold: &&Hold| !matches!(hold, Hold::Active(_)) && !is_only_for_what_was_not_read(plan, id, hold);
        return match holds.iter().find(counts) {
            None => Sorted::Garbage { category: Category::RunningUnderFinished, since: run.aged_since() },
            Some(hold) => held(plan, object, hold),
        };
    }
    match (goes(plan, id), verdict.hold()) {
        (true, _) => category_of_what_goes(plan, object, verdict).map_or(Sorted::NoGarbage, |category| {
            Sorted::Garbage { category, since: object.aged_since().or(object.created) }
        }),
        (false, Some(hold)) => held(plan, object, hold),
        (false, None) => Sorted::NoGarbage,
    }
}

/// The plan deletes it, or would for someone who may read more.
pub fn goes(plan: &Plan, id: Id) -> bool {
    let is_due = |verdict: &&Verdict| verdict.due().is_some();
    let hold = plan.verdict(id).filter(is_due).and_then(Verdict::hold);
    plan.deletes(id) || hold.is_some_and(|hold| is_only_for_what_was_not_read(plan, id, hold))
}

/// A finished pod is garbage even to a viewer who may not list the Secrets that it could own. A run must not delete it,
/// but a survey only counts. This is never so for what is garbage by being unused.
fn is_only_for_what_was_not_read(plan: &Plan, id: Id, hold: &Hold) -> bool {
    let object = plan.snapshot().object(id);
    matches!(hold, Hold::Undetermined(Undetermined(doubt)) if doubt.is_for_lack_of_a_read())
        && (object.kind.is(known::POD) || object.state.outcome().is_some())
        && !plan.is_itself_in_doubt(id)
}

fn finished_run_above<'p>(plan: &Plan<'p>, id: Id) -> Option<&'p Object> {
    plan.owners(id).next()?;
    let above = plan.with_all_above(id).into_iter().map(|id| plan.snapshot().object(id));
    above.filter(|object| object.state.outcome().is_some()).max_by_key(|run| run.aged_since())
}

/// What is neither a run nor due by a rule of its own is only a part of its owner.
fn category_of_what_goes(plan: &Plan, object: &Object, verdict: &Verdict) -> Option<Category> {
    let is = |kind| object.kind.is(kind);
    match verdict.reason() {
        _ if object.state.outcome().is_some() && is(known::POD) => Some(Category::FinishedPods),
        _ if object.state.outcome().is_some() => Some(Category::FinishedRuns),
        Reason::WithOwner | Reason::Due(TimerKind::AfterOwnerFinished) => None,
        _ if is(known::POD) => Some(Category::StuckPending),
        _ if is(known::RELEASE) || is(known::NAMESPACE) => Some(Category::IdleReleases),
        _ if object.marks().helm_record.is_some() => Some(Category::HelmHistory),
        _ if is(known::CONFIG_MAP) || is(known::SECRET) => Some(Category::UnusedConfig),
        Reason::Due(TimerKind::Orphaned) if is(known::CLAIM) => {
            let is_surplus = plan.policies().collect[verdict.rule()].trigger.counts_replicas();
            Some(if is_surplus { Category::SurplusClaims } else { Category::UninstalledClaims })
        }
        _ if is(known::CLAIM) => Some(Category::UnusedClaims),
        _ if is(known::VOLUME) => Some(Category::ReleasedVolumes),
        _ if is(known::REPLICA_SET) => Some(Category::OldReplicaSets),
        _ => None,
    }
}

fn held<'p>(plan: &Plan<'p>, object: &Object, hold: &Hold) -> Sorted<'p> {
    match hold {
        Hold::Undetermined(_) => Sorted::Undetermined,
        Hold::UnknownOwner(unknown) if object.state.outcome().is_some() => {
            Sorted::UnderAnUnknownOwner(&plan.snapshot().owner_ref(unknown.owner).kind)
        }
        Hold::MarkedKeep(_) | Hold::Preserved(_) | Hold::GitOps(GitOps { member: None })
            if object.state != RunState::NotARun =>
        {
            Sorted::KeptOnPurpose
        }
        _ => Sorted::NoGarbage,
    }
}
