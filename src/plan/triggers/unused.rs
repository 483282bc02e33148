//! `unusedFor`. Here a missed user is a wrong deletion, so whatever may be a use counts as one.

use super::{Prospect, Timed, Timing};
use crate::object::storage::RecordedUse;
use crate::object::{Span, Time, known};
use crate::plan::facts::{By, Case, Facts};
use crate::plan::guards::{InUse, Managed, Mentioned, is_always_in_use, keep_mark};
use crate::plan::{Hold, WhyKept};
use crate::policy::{Ignorable, Trigger};
use crate::snapshot::{Cause, Doubt, Id};

#[derive(Clone, Debug)]
pub struct Unused(pub Box<Disuse>);

pub enum Idleness {
    Used(Hold),
    Unused(Disuse),
    Unknown(Doubt),
}

/// Since when an object is unused.
#[derive(Clone, Copy, Debug)]
pub struct Disuse {
    pub since: Time,
    pub shown_by: ShownBy,
}

/// What shows that the object has been unused for no longer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ShownBy {
    /// It has no stamp yet, so the time is now.
    FirstSeen,
    /// Its stamp has lapsed, so the time is now.
    Lapsed,
    Stamp,
    /// Kubernetes' own record, or the object's creation if that is later.
    Recorded,
    /// The finish of this run, which used it.
    Finish(Id),
}

impl Timed for Unused {
    type Settings = Span;

    fn timing(case: Case, period: &Span) -> Result<Timing, Doubt> {
        match idleness(case.facts, case.id) {
            Some(Idleness::Used(hold)) => Ok(Timing::Idle(WhyKept::Held(hold))),
            Some(Idleness::Unused(disuse)) => Ok(Timing::due(disuse.since.plus(*period), Self(Box::new(disuse)))),
            Some(Idleness::Unknown(doubt)) => Err(doubt),
            None => Ok(Timing::Unlinked),
        }
    }

    /// Its stamp may have to be written, whenever it is due.
    fn prospect(_: Case, _: &Span, timing: &Timing) -> Option<Prospect> {
        (!matches!(timing, Timing::Idle(_) | Timing::Unlinked)).then_some(Prospect::InDoubt)
    }
}

/// `None` unless a rule with `unusedFor` matches the object, or might.
pub fn idleness(facts: &Facts, id: Id) -> Option<Idleness> {
    facts.collect_rules(id).any(|(rule, _)| rule.trigger.is_unused_for()).then(|| find_idleness(facts, id))
}

fn find_idleness(facts: &Facts, id: Id) -> Idleness {
    let users = &facts.users;
    if facts.snapshot.entry(id).is_malformed() {
        return Idleness::Unknown(Cause::Malformed.into());
    }
    if let Some(used) = first_use(facts, id) {
        return Idleness::Used(used.into());
    }
    if let Some(doubt) = users.doubts.get(&id) {
        return Idleness::Unknown(doubt.clone());
    }
    if facts.object(id).idle_facts().claimed_by.is_some() && is_heeded_for_disuse(facts, id, Ignorable::Managed) {
        return Idleness::Used(Managed.into());
    }
    let mut past_users = users.past(id).to_vec();
    if is_heeded_for_disuse(facts, id, Ignorable::Mentioned) {
        let past = users.mentioners.past.get(&id).map_or(&[][..], Vec::as_slice);
        if let Some(user) = users.of(id, By::Mention).first().or(ended_at_an_unknown_time(facts, past)) {
            return Idleness::Used(Mentioned(*user).into());
        }
        if let Some(doubt) = users.mentioners.doubts.get(&id) {
            return Idleness::Unknown(doubt.clone());
        }
        past_users.extend(past);
    }
    Idleness::Unused(unused_since(facts, &past_users, id))
}

/// An object has one stamp for all rules. So a guard is lifted only if each rule with `unusedFor` for it lifts it.
pub fn is_heeded_for_disuse(facts: &Facts, id: Id, guard: Ignorable) -> bool {
    facts.collect_rules(id).any(|(rule, _)| rule.trigger.is_unused_for() && facts.case(id, rule.id).heeds(guard))
}

fn ended_at_an_unknown_time<'r>(facts: &Facts, runs: &'r [Id]) -> Option<&'r Id> {
    runs.iter().find(|run| facts.object(**run).state.finish().is_none())
}

/// Unlike the guard `InUse`, it counts a user that goes in this plan: the time starts only once that has gone.
fn first_use(facts: &Facts, id: Id) -> Option<InUse> {
    let users = &facts.users;
    let object = facts.object(id);
    let ended_at_an_unknown_time = ended_at_an_unknown_time(facts, users.past(id));
    let user = users.of(id, By::Selector).first().or(users.of(id, By::Name).first()).or(ended_at_an_unknown_time);
    let uses = [
        is_always_in_use(object).then_some(InUse::Always),
        user.copied().map(InUse::By),
        (!object.owners.is_empty()).then_some(InUse::ByItsOwner),
        object.idle_facts().managed_by.is_some().then_some(InUse::ByItsManager),
        (object.idle_facts().recorded_use == Some(RecordedUse::InUse)).then_some(InUse::Recorded),
        (object.kind.is(known::SERVICE) && object.usage.selects.is_empty()).then_some(InUse::Unseen),
    ];
    uses.into_iter().flatten().next()
}

fn unused_since(facts: &Facts, past_users: &[Id], id: Id) -> Disuse {
    let object = facts.object(id);
    let stamped = facts.believed(object.stamps().unused_since).map(|since| Disuse { since, shown_by: ShownBy::Stamp });
    let recorded = match object.idle_facts().recorded_use {
        Some(RecordedUse::UnusedSince(time)) => Some(Disuse {
            since: object.created.map_or(time, |created| created.max(time)),
            shown_by: ShownBy::Recorded,
        }),
        _ => None,
    };
    if recorded.is_none() && stamped.is_some_and(|stamp| has_lapsed(facts, id, stamp.since)) {
        return Disuse { since: facts.now, shown_by: ShownBy::Lapsed };
    }
    if stamped.is_none() && recorded.is_none() {
        return Disuse { since: facts.now, shown_by: ShownBy::FirstSeen };
    }
    let finish =
        |&run: &Id| Some(Disuse { since: facts.object(run).state.finish()?.at, shown_by: ShownBy::Finish(run) });
    // Of equal times the last wins, so a stamp that is up to date is not written again.
    let all = past_users.iter().filter_map(finish).chain(stamped).chain(recorded);
    all.max_by_key(|unused| unused.since).unwrap_or(Disuse { since: facts.now, shown_by: ShownBy::FirstSeen })
}

/// What is kept on purpose is never overdue, so its stamp need not be written again.
fn has_lapsed(facts: &Facts, id: Id, since: Time) -> bool {
    let periods = facts.collect_rules(id).filter_map(|(rule, _)| match rule.trigger {
        Trigger::Unused(period) => Some((rule.priority, period, rule.notice, rule.max_delay)),
        _ => None,
    });
    let Some((_, period, notice, max_delay)) = periods.max() else { return false };
    let noticed = facts.believed(facts.object(id).stamps().noticed);
    let end_of_notice =
        noticed.zip(notice).map(|(given, notice)| given.saturating_plus(notice)).max(facts.announced_date(id));
    let was_to_go = since
        .saturating_plus(period)
        .saturating_plus(max_delay.unwrap_or(Span::ZERO))
        .max(end_of_notice.unwrap_or(since));
    facts.has_lapsed(was_to_go) && keep_mark(facts, id).is_none() && facts.preserved.by(id).is_none()
}

/// For an object whose use is in doubt: the latest finish of a run that was seen to use it, if its stamp is earlier.
pub fn last_finish_to_record(facts: &Facts, id: Id) -> Option<Time> {
    facts.object(id).stamps().unused_since?;
    facts.witnesses_of_a_use(id).filter_map(|run| Some(facts.object(run).state.finish()?.at)).max()
}
