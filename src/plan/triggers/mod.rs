//! The triggers: when is an object due under a rule? Each timer has a file, and a line in the list below.
//!
//! A threshold depends on what else goes, so `solve/thresholds.rs` has it.

mod creation;
mod expiry_marks;
mod finished;
mod latest_time;
mod notice;
mod orphaned;
mod own_ttl;
mod owner_finished;
mod timing;
mod unused;

pub use self::expiry_marks::Mark;
pub(super) use self::expiry_marks::{held_back, own_timer};
pub use self::latest_time::Since;
pub(super) use self::latest_time::last_deploy_to_record;
pub(super) use self::notice::notice_state;
pub use self::orphaned::OrphanOf;
pub use self::own_ttl::OwnTtl;
pub(super) use self::owner_finished::{has_ended_long_enough, owners_beside};
pub use self::timing::{Awaited, Basis, Ending, Timer, Timing};
pub use self::unused::{Disuse, ShownBy};
pub(super) use self::unused::{Idleness, idleness, is_heeded_for_disuse, last_finish_to_record};

use super::facts::{Case, Facts};
use super::{Age, WhyKept};
use crate::object::Due;
use crate::policy::{CollectId, Trigger};
use crate::snapshot::{Doubt, Id};

/// From each line it makes a [`TimerKind`], a [`Start`], and the calls for the policy's `Trigger` of that name.
macro_rules! timers {
    ($($file:ident::$timer:ident = $released_name:literal,)*) => {
        $(pub use self::$file::$timer;)*

        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum TimerKind { $($timer,)* }

        /// What a timer counts from. `report` puts it into words.
        #[derive(Clone, Debug)]
        pub enum Start { $($timer($timer),)* }

        $(impl From<$timer> for Basis {
            fn from(start: $timer) -> Self { Self::From(Start::$timer(start)) }
        })*

        impl TimerKind {
            /// The reason of what it makes due.
            pub fn name(self) -> &'static str {
                match self { $(Self::$timer => $released_name,)* }
            }
        }

        impl Start {
            fn kind(&self) -> TimerKind {
                match self { $(Self::$timer(_) => TimerKind::$timer,)* }
            }
        }

        fn by_its_trigger(case: Case) -> Result<Timing, Doubt> {
            match &case.rule.trigger {
                $(Trigger::$timer(settings) => $timer::timing(case, settings),)*
                Trigger::Threshold(threshold) => match Age::of(case.object, threshold) {
                    Some(age) => Ok(Timing::Idle(WhyKept::UnderThreshold(age))),
                    None => finished::once_it_has(case, |finish| Timing::Idle(WhyKept::UnderThreshold(Age::Finished(finish)))),
                },
            }
        }

        fn special_prospect(case: Case, timing: &Timing) -> Option<Prospect> {
            match &case.rule.trigger {
                $(Trigger::$timer(settings) => $timer::prospect(case, settings, timing),)*
                Trigger::Threshold(_) => None,
            }
        }
    };
}

// Reports list the reasons in this order.
timers! {
    finished::AfterFinished = "TTLAfterFinished",
    owner_finished::AfterOwnerFinished = "TTLAfterOwnerFinished",
    creation::AfterCreation = "TTLAfterCreation",
    latest_time::After = "TTLAfter",
    unused::Unused = "Unused",
    orphaned::Orphaned = "Orphaned",
    expiry_marks::ExpiryMarks = "ExpiryMark",
}

/// A timer. Its value is what it counts from.
trait Timed {
    /// As the policy's `Trigger` has them.
    type Settings;

    fn timing(case: Case, settings: &Self::Settings) -> Result<Timing, Doubt>;

    /// Only for a timer that rests on other objects, and whose `timing` may therefore be wrong before those are read.
    fn prospect(_: Case, _: &Self::Settings, _: &Timing) -> Option<Prospect> {
        None
    }
}

/// For `--lean`: what a rule may make of an object, when little but the object itself has been read.
#[derive(PartialEq)]
pub(super) enum Prospect {
    /// The rule does not take it now. Whether the rule applies may be unknown.
    NotDue,
    /// The rule surely applies, and is not due. So it overrules those of no higher priority.
    Waits,
    MayBeDue,
    /// A full plan would report it as `Undetermined`, or might stamp it. That must not go unseen.
    InDoubt,
}

/// What each collect rule that matches the object makes of it.
pub(super) fn timings(facts: &Facts, id: Id) -> Vec<(CollectId, Timing)> {
    // Its unit is judged in its place. Without its newest record, Helm could no longer remove a release's members.
    let rules = facts.collect_rules(id).filter(|_| !facts.graph.members.stands_for_its_unit(id));
    rules
        .map(|(rule, doubt)| (rule.id, doubt.map_or_else(|| timing(facts.case(id, rule.id)), Timing::Unknown)))
        .collect()
}

pub(super) fn timing(case: Case) -> Timing {
    match by_its_trigger(case) {
        Ok(Timing::Applies(timer)) => {
            let due = case.shortened(timer.due);
            let marks_end = due.time().zip(case.rule.max_delay).map_or(Due::Never, |(due, delay)| due.plus(delay));
            let timer = Timer { due, marks_end, ..timer };
            if case.rule.defers_to_own_ttl { own_ttl::deferred(case, timer) } else { Timing::Applies(timer) }
        }
        Ok(timing) => timing,
        Err(doubt) => Timing::Unknown(doubt),
    }
}

pub(super) fn prospect(case: Case) -> Prospect {
    let timing = timing(case);
    special_prospect(case, &timing).unwrap_or(match timing {
        Timing::Idle(_) | Timing::Unlinked => Prospect::NotDue,
        // A run above that was not read can only put the time off.
        Timing::Applies(timer) if timer.due.reached(case.rule.notice_horizon(case.facts.now)) => Prospect::MayBeDue,
        Timing::Applies(_) => Prospect::Waits,
        Timing::Untimed(_) | Timing::Unknown(_) => Prospect::InDoubt,
    })
}

impl Prospect {
    fn may_be_due_if(is_possible: bool) -> Self {
        if is_possible { Self::MayBeDue } else { Self::NotDue }
    }
}

/// The rule's timer, if the rule has `maxDelay`, as far as an expiry mark holds it back.
pub(super) fn bounded_timer(case: Case) -> Option<Timer> {
    case.rule.max_delay?;
    let Timing::Applies(timer) = timing(case) else { return None };
    Some(held_back(case, &timer).ok().flatten().unwrap_or(timer))
}
