//! Which objects are on notice or unused, and what a run must write on each so that the next run knows.

use serde_json::{Value as Json, json};

use crate::object::stamps::{self, DELETE_AFTER, NOTICE_LABEL, NOTICED, PENDING, UNUSED_SINCE};
use crate::object::{Span, Time};
use crate::plan::facts::Warned;
use crate::plan::triggers::{self, Disuse, Evidence, Idleness};
use crate::plan::{Decision, Plan, Reason, Timing};
use crate::policy::CollectId;
use crate::snapshot::Id;

/// All that a run changes in one object's stamps. It has at least one of the two.
#[derive(Clone, Copy, Debug)]
pub struct Patch {
    pub notice: Option<Stamping>,
    pub unused: Option<UnusedStamping>,
}

/// An object that the plan keeps, and that will go once it is due and its notice has run out.
#[derive(Clone, Copy, Debug)]
pub struct Notice {
    pub rule: CollectId,
    pub period: Span,
    /// The time of its stamp. `None` until a run gives the notice.
    pub given: Option<Time>,
    /// When it goes, if a notice that has not been given is given now.
    pub ends: Time,
}

#[derive(Clone, Copy, Debug)]
pub enum Stamping {
    Give(Notice),
    /// The notice goes on from its stamp, but the label or the date for people is missing or wrong.
    Mend(Notice),
    Withdraw,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum UnusedStamping {
    /// With the time at which it is written.
    Start,
    /// A run has used it since its stamp. That run will be deleted some day, and its finish must not be forgotten.
    MoveTo(Time),
    Remove,
}

impl Patch {
    /// Such a patch can only ever keep an object longer.
    pub fn only_removes(&self) -> bool {
        matches!((self.notice, self.unused), (None | Some(Stamping::Withdraw), None | Some(UnusedStamping::Remove)))
    }

    /// The labels and the annotations to self. A null removes its key.
    pub fn labels_and_annotations(&self, uid: &str, now: Time) -> (Json, Json) {
        let stamp = |time| stamps::text(uid, time);
        let (labels, mut annotations) = match self.notice {
            Some(Stamping::Give(notice) | Stamping::Mend(notice)) => {
                let given = notice.given.unwrap_or(now);
                (
                    json!({NOTICE_LABEL: PENDING}),
                    json!({NOTICED: stamp(given), DELETE_AFTER: notice.end_if_given_at(given)}),
                )
            }
            Some(Stamping::Withdraw) => (json!({NOTICE_LABEL: null}), json!({NOTICED: null, DELETE_AFTER: null})),
            None => (json!({}), json!({})),
        };
        if let Some(unused) = self.unused {
            annotations[UNUSED_SINCE] = match unused {
                UnusedStamping::Start => stamp(now).into(),
                UnusedStamping::MoveTo(time) => stamp(time).into(),
                UnusedStamping::Remove => Json::Null,
            };
        }
        (labels, annotations)
    }

    pub fn new_notice(&self) -> Option<Notice> {
        if let Some(Stamping::Give(notice)) = self.notice { Some(notice) } else { None }
    }
}

impl Notice {
    /// When the object goes if it is stamped at this later time.
    pub fn end_if_given_at(&self, time: Time) -> Time {
        self.ends.max(time.saturating_plus(self.period))
    }
}

impl Plan<'_> {
    pub fn notice(&self, id: Id) -> Option<Notice> {
        let verdict = self.verdict(id).filter(|verdict| !verdict.deletes())?;
        // The forecast leaves out thresholds, so it lacks an object whose user goes by one.
        let is_pending = verdict.reason() == Reason::NoticePending;
        let by_its_verdict = verdict.due().filter(|_| is_pending).map(|due| Warned { rule: verdict.rule(), due });
        let Warned { rule, due } = self.facts.forecast.warned.get(&id).copied().or(by_its_verdict)?;
        Some(Notice {
            rule,
            period: self.policies().collect[rule].notice?,
            given: self.facts.object(id).stamps().noticed,
            ends: self.facts.case(id, rule).end_of_notice()?.max(due),
        })
    }

    /// What its timer says when the notice ends. It says why the object goes.
    pub fn decision_after(&self, id: Id, notice: &Notice) -> Option<(Decision, Option<Time>)> {
        self.timings(id).into_iter().find_map(|(rule, timing)| match timing {
            Timing::Applies(timer) if rule == notice.rule => Some((timer.decision(notice.ends), timer.due.time())),
            _ => None,
        })
    }

    /// `None` unless a rule with `unusedFor` matches the object, and nothing uses it.
    pub fn disuse(&self, id: Id) -> Option<Disuse> {
        if let Idleness::Unused(disuse) = triggers::idleness(&self.facts, id)? { Some(disuse) } else { None }
    }

    pub fn patch(&self, id: Id) -> Option<Patch> {
        let members = &self.facts.graph.members;
        // A release's notice is on its newest record, and one object gets one patch in a run.
        let unit = members.release_of(id).filter(|_| members.stands_for_its_unit(id));
        if !self.snapshot().in_scope(self.facts.object(id)) || unit.is_some_and(|unit| self.patch(unit).is_some()) {
            return None;
        }
        let patch = Patch { notice: self.stamping(id).filter(|_| unit.is_none()), unused: self.unused_stamping(id) };
        (patch.notice.is_some() || patch.unused.is_some()).then_some(patch)
    }

    fn stamping(&self, id: Id) -> Option<Stamping> {
        let object = self.facts.object(id);

        let stamps = object.stamps();
        match self.notice(id) {
            Some(notice) if notice.given.is_none() => Some(Stamping::Give(notice)),
            Some(notice) => {
                (!stamps.has_notice_label || stamps.delete_after != Some(notice.ends)).then_some(Stamping::Mend(notice))
            }
            None => {
                let is_leaving = self.solution.removal.goes(id) || object.terminating;
                let is_judged = !self.facts.forecast.unsettled.contains(&id);
                let is_withdrawn = self.policies().may_have_given_notice(object) && is_judged && !is_leaving;
                is_withdrawn.then_some(Stamping::Withdraw)
            }
        }
    }

    /// A read that failed neither writes a stamp nor removes one.
    fn unused_stamping(&self, id: Id) -> Option<UnusedStamping> {
        let object = self.facts.object(id);
        let stamping = match triggers::idleness(&self.facts, id) {
            Some(Idleness::Unknown(_)) => return None,
            Some(Idleness::Unused(_)) if !self.may_take_as_unused(id) => return None,
            Some(Idleness::Unused(unused)) => match unused.evidence {
                Evidence::FirstSeen => UnusedStamping::Start,
                Evidence::Finish(_) => UnusedStamping::MoveTo(unused.since),
                Evidence::Stamp | Evidence::Recorded => return None,
            },
            // While no rule matches it, nobody would see it being used.
            Some(Idleness::Used(_)) | None if self.policies().may_have_found_unused(object) => UnusedStamping::Remove,
            Some(Idleness::Used(_)) | None => return None,
        };
        (!self.deletes(id) && !object.terminating).then_some(stamping)
    }

    /// Nothing is written on an object that only might match, or in a system namespace that no policy names.
    fn may_take_as_unused(&self, id: Id) -> bool {
        let is_barred =
            |rule| self.facts.object(id).home().is_some_and(|home| self.facts.case(id, rule).is_barred_from(home));
        self.facts
            .collect_rules(id)
            .any(|(rule, doubt)| rule.trigger.is_unused_for() && doubt.is_none() && !is_barred(rule.id))
    }
}
