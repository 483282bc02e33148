//! What a timer counts from, or waits for.

use crate::plan::Plan;
use crate::plan::triggers::*;
use crate::policy::TimeSource;
use crate::snapshot::Id;

pub fn basis(plan: &Plan, basis: &Basis) -> String {
    match basis {
        Basis::MarkRunsOut(timer) => self::basis(plan, timer),
        Basis::From(it) => start(plan, it),
        Basis::Waiting(it) => awaited(plan, *it),
        Basis::Deferred(deferral) => {
            let (timer, asked) = &**deferral;
            let asks = if asked.until.reached(plan.snapshot().now) { "has run out" } else { "asks to keep it longer" };
            format!("{}, and {} {asks}", self::basis(plan, timer), own_ttl(plan, asked))
        }
        Basis::HeldBackByMark(timer) => {
            format!("{}, but its expiry mark asks to keep it longer", self::basis(plan, timer))
        }
    }
}

fn start(plan: &Plan, start: &Start) -> String {
    let now = plan.snapshot().now;
    match start {
        Start::AfterFinished(AfterFinished::At(finish)) => ending(plan, &Ending::Own(*finish)),
        Start::AfterFinished(AfterFinished::Untimed(outcome)) => outcome.lacks_a_time(),
        Start::AfterOwnerFinished(AfterOwnerFinished(end)) => ending(plan, end),
        Start::AfterCreation(AfterCreation(created)) => format!("it was created {} ago", now.since(*created)),
        Start::After(After(latest)) => since(plan, latest),
        Start::Unused(Unused(disuse)) => unused(plan, disuse),
        Start::Orphaned(Orphaned { created, of }) => {
            let gone = match of {
                OrphanOf::AnOwner => "its owner no longer exists",
                OrphanOf::ARelease => "its Helm release is not installed",
                OrphanOf::AReplica => "its StatefulSet was scaled down",
            };
            format!("{gone}, and it was created {} ago", now.since(*created))
        }
        Start::ExpiryMarks(ExpiryMarks(mark)) => expiry_mark(plan, mark),
    }
}

fn expiry_mark(plan: &Plan, mark: &Mark) -> String {
    let now = plan.snapshot().now;
    match mark {
        Mark::Own(due) => match due.time().filter(|_| due.reached(now)) {
            Some(time) => format!("its expiry mark ran out {} ago", now.since(time)),
            None => "it has an expiry mark".into(),
        },
        Mark::Foreign(mark) => match mark.until.time().filter(|_| mark.until.reached(now)) {
            Some(time) => format!("{} ran out {} ago", own_ttl(plan, mark), now.since(time)),
            None => format!("it has {}", mark.field),
        },
    }
}

fn since(plan: &Plan, Since { time, source, sign }: &Since) -> String {
    let now = plan.snapshot().now;
    let when = if *time > now { format!("is {time}") } else { format!("was {} ago", now.since(*time)) };
    match sign.map(|id| plan.snapshot().object(id).short()) {
        Some(sign) => format!("its last deploy {when} ({source}, going by {sign})"),
        None if *source == TimeSource::LastDeploy.to_string() => format!("its last deploy {when} ({source})"),
        None => format!("its {source} {when}"),
    }
}

fn unused(plan: &Plan, Disuse { since, shown_by }: &Disuse) -> String {
    let period = plan.snapshot().now.since(*since);
    match shown_by {
        ShownBy::FirstSeen => "nothing uses it now".into(),
        ShownBy::Lapsed => "nothing uses it now; it was overdue for so long that its old stamp has lapsed".into(),
        ShownBy::Stamp | ShownBy::Recorded => format!("unused for {period}"),
        ShownBy::Finish(run) => {
            format!("unused for {period}, since {} finished", plan.snapshot().object(*run).short())
        }
    }
}

pub fn ending(plan: &Plan, ending: &Ending) -> String {
    let snapshot = plan.snapshot();
    match *ending {
        Ending::Own(finish) => format!("it {}", finish.describe(snapshot.now)),
        Ending::OwnUntimed(outcome) => outcome.lacks_a_time(),
        Ending::Owner(owner, finish) => {
            format!("its owner {} {}", snapshot.object(owner).short(), finish.describe(snapshot.now))
        }
        Ending::OwnerUntimed(owner) => owner_has_no_finish_time(plan, owner),
    }
}

pub fn awaited(plan: &Plan, awaited: Awaited) -> String {
    let snapshot = plan.snapshot();
    match awaited {
        Awaited::Itself => "it has not finished".into(),
        Awaited::ItselfForItsMark => "it has not finished, and its kube-gc/ttl counts from its finish".into(),
        Awaited::Owner(owner) => format!("its owner {} has not finished", snapshot.object(owner).short()),
        Awaited::OwnerThatNeverFinishes(owner) => format!("its owner {} never finishes", snapshot.owner_ref(owner)),
    }
}

pub fn owner_has_no_finish_time(plan: &Plan, owner: Id) -> String {
    format!("its owner {} has finished, but does not record when", plan.snapshot().object(owner).short())
}

/// `its janitor/ttl`, or `the janitor/ttl of Job/etl`.
pub fn own_ttl(plan: &Plan, own_ttl: &OwnTtl) -> String {
    field_of(plan, &own_ttl.field, own_ttl.run_above)
}

pub fn field_of(plan: &Plan, field: &str, run_above: Option<Id>) -> String {
    match run_above {
        Some(run) => format!("the {field} of {}", plan.snapshot().object(run).short()),
        None => format!("its {field}"),
    }
}
