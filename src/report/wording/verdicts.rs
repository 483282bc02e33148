//! Why an object goes or stays.

use super::{doubts, holds, timers};
use crate::object::storage::RetainedDisk;
use crate::object::{Span, Time};
use crate::plan::schedule::Topic;
use crate::plan::{Age, Decision, LivingOwner, Notice, Plan, Verdict, WhyDeleted, WhyKept};
use crate::policy::Link;
use crate::snapshot::Id;

/// For an object that has no verdict.
pub const NO_RULE: &str = "no collect rule matches it";

pub fn no_verdict(plan: &Plan, id: Id) -> String {
    let object = plan.snapshot().object(id);
    match (plan.judged_in_its_place(id), object.stamps().in_the_bin.as_ref()) {
        (Some((release, _)), _) => {
            format!("it is the newest record of {}, and goes only with that", plan.snapshot().object(release).short())
        }
        _ if plan.frees_its_disk(id) => {
            "its time in the recycle bin is over, so its reclaim policy goes back to Delete".into()
        }
        (_, Some(_)) if plan.patch(id).is_some() => {
            "it has a claim again, so its reclaim policy goes back to Delete".into()
        }
        (_, Some(_)) => holds::in_the_bin(object),
        _ => NO_RULE.into(),
    }
}

/// The wording for a schedule.
pub fn of(plan: &Plan, topic: Topic) -> String {
    match topic {
        Topic::Verdict(id, it) => verdict(plan, id, it),
        Topic::Doubt(doubt) => doubts::doubt(plan, doubt),
    }
}

/// The verdict is on the object `id`. It can be from another plan of the same snapshot and policies.
pub fn verdict(plan: &Plan, id: Id, verdict: &Verdict) -> String {
    decision(plan, id, verdict.decision(), verdict.due())
}

pub fn decision(plan: &Plan, id: Id, decision: &Decision, due: Option<Time>) -> String {
    if plan.frees_its_disk(id) {
        return no_verdict(plan, id);
    }
    let (why, will_go) = match decision {
        Decision::Delete(why) => (why_deleted(plan, why), true),
        Decision::Keep(why) => (why_kept(plan, id, why, due), due.is_some() && !matches!(why, WhyKept::Held(_))),
    };
    let why = match plan.bound_on_marks(id).filter(|bound| bound.cuts_a_mark_short) {
        Some(bound) => {
            let tense = if bound.ends > plan.snapshot().now { "runs out" } else { "ran out" };
            format!(
                "{why}; the mark that delays it {tense} at {}, by the maxDelay of {}",
                bound.ends,
                plan.policies().collect[bound.rule].name
            )
        }
        None => why,
    };
    if let Some(kept) = plan.volume_to_keep(id) {
        return format!("{why}; its volume is kept for {}", kept.period);
    }
    match &plan.snapshot().object(id).idle_facts().retained_disk {
        Some(RetainedDisk { name, size }) if will_go && plan.snapshot().object(id).stamps().in_the_bin.is_none() => {
            let size = size.as_ref().map(|size| format!("{size} ")).unwrap_or_default();
            let name = name.as_ref().map(|name| format!(" {name}")).unwrap_or_default();
            format!("{why}; its policy is Retain, so deleting it does not free the {size}disk{name}")
        }
        _ => why,
    }
}

fn why_deleted(plan: &Plan, why: &WhyDeleted) -> String {
    let snapshot = plan.snapshot();
    match why {
        WhyDeleted::Due(basis) => timers::basis(plan, basis),
        WhyDeleted::OverThreshold(excess) => {
            let age = age(excess.age, snapshot.now);
            format!("it {age}, and is among the oldest of {}; the threshold keeps {}", excess.count, excess.target)
        }
        WhyDeleted::WithOwner(owner) | WhyDeleted::WithRelease(owner) => {
            format!("it goes with {}", snapshot.object(*owner).short())
        }
    }
}

pub fn why_kept(plan: &Plan, id: Id, why: &WhyKept, due: Option<Time>) -> String {
    let now = plan.snapshot().now;
    // The verdict may be that of another rule, or from another plan.
    let notice = || plan.notice(id).filter(|notice| Some(notice.ends) == due);
    match why {
        WhyKept::Held(hold) => holds::hold(plan, id, hold),
        WhyKept::NoticePending(basis) => {
            let state = notice().map_or("it must get its notice first".into(), |notice| on_notice(&notice, now));
            format!("{}; {state}", timers::basis(plan, basis))
        }
        WhyKept::NotDue(basis) if let Some(notice) = notice() => {
            format!("{}; {}", timers::basis(plan, basis), on_notice(&notice, now))
        }
        WhyKept::NotDue(basis) if let Some(hold) = due.and_then(|due| plan.lasting_hold(id, due)) => {
            format!(
                "{}; it is not due, and would stay if it were: {}",
                timers::basis(plan, basis),
                holds::hold(plan, id, &hold)
            )
        }
        WhyKept::NotDue(basis) => match due {
            Some(due) => format!("{}; it is due in {}", timers::basis(plan, basis), due.since(now)),
            None => format!("{}; it will never be due", timers::basis(plan, basis)),
        },
        WhyKept::TooYoung(youth) => {
            format!(
                "it {}; the threshold takes nothing younger than its minAge of {}",
                age(youth.age, now),
                youth.min_age
            )
        }
        WhyKept::NotFinished(awaited) => timers::awaited(plan, *awaited),
        WhyKept::OwnerExists(owner) => format!("{} still exists", living_owner(plan, *owner)),
        WhyKept::UnderThreshold(it) => {
            format!("it {}; the threshold is met without deleting it", age(*it, now))
        }
        WhyKept::NoTtlForOutcome(ending) => {
            format!("{}; the rule has no TTL for that outcome", timers::ending(plan, ending))
        }
        WhyKept::NoTime => "it has none of the times that the rule counts from".into(),
        WhyKept::NoExpiryMark => "it has no expiry mark".into(),
    }
}

fn on_notice(notice: &Notice, now: Time) -> String {
    let left = notice.ends.since(now);
    match notice.given {
        None => format!("it goes {left} after it gets its notice"),
        // A fresh stamp is rounded up, and clocks differ a little.
        Some(given) if given.since(now) > Span::minutes(5) => {
            format!("its notice is dated {given}, so it goes in {left}")
        }
        Some(given) => format!("it got its notice {} ago, and goes in {left}", now.since(given)),
    }
}

fn living_owner(plan: &Plan, owner: LivingOwner) -> String {
    match owner {
        LivingOwner::HelmRelease(entry) => match plan.policies().owner_entries().nth(entry).map(|entry| &entry.link) {
            Some(Link::HelmRelease(place)) => format!("the Helm release {place}"),
            _ => "its Helm release".into(),
        },
        LivingOwner::Linked(owner) => format!("its owner {}", plan.snapshot().object(owner)),
        LivingOwner::Referenced(owner) => format!("its owner {}", plan.snapshot().owner_ref(owner)),
    }
}

fn age(age: Age, now: Time) -> String {
    match age {
        Age::Finished(finish) => finish.describe(now),
        Age::Created(time) => format!("was created {} ago", now.since(time)),
    }
}
