//! What a run must write on an object, so that later runs know what this one has seen and announced.

use serde_json::{Value as Json, json};

use super::Notice;
use crate::object::Time;
use crate::object::stamps::{self, Stamps, StayInTheBin};
use crate::plan::Plan;
use crate::plan::facts::is_a_bare_run;
use crate::plan::triggers::{self, Disuse, Idleness, ShownBy};
use crate::policy::{CollectId, PolicySet};
use crate::snapshot::Id;

/// All that a run changes in one object's stamps. It is never the default.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Patch {
    pub notice: Option<Stamping>,
    pub unused: Option<UnusedStamping>,
    pub last_deploy: Option<Time>,
    /// A volume gets the reclaim policy `Delete` back. A patch with this has nothing else.
    pub leaves_the_bin: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stamping {
    Give(Notice),
    /// The notice goes on from its stamp, but its label is missing, or its date is missing or too early.
    Mend(Notice),
    Withdraw,
}

/// A rule in it is the one whose policy the stamp names.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum UnusedStamping {
    /// With the time at which it is written.
    Start(CollectId),
    /// A run has used it since its stamp. That run will be deleted some day, and its finish must not be forgotten.
    MoveTo(CollectId, Time),
    Remove,
}

impl Patch {
    pub fn only_removes(&self) -> bool {
        matches!(
            (self.notice, self.unused, self.last_deploy),
            (None | Some(Stamping::Withdraw), None | Some(UnusedStamping::Remove), None)
        )
    }

    /// It records something that was seen, and can only keep the object longer. So it stands whatever changes afterwards.
    pub fn only_records(&self) -> bool {
        !self.leaves_the_bin
            && matches!(self.notice, None | Some(Stamping::Withdraw))
            && !matches!((self.notice, self.unused), (None, Some(UnusedStamping::Start(_))))
    }

    pub fn new_notice(&self) -> Option<Notice> {
        if let Some(Stamping::Give(notice)) = self.notice { Some(notice) } else { None }
    }

    /// Whether somebody else has meanwhile written what this would write, or something that must not be overwritten.
    pub fn is_overtaken(&self, then: &Stamps, now: &Stamps) -> bool {
        let unused = self.unused.is_some_and(|stamping| match stamping {
            UnusedStamping::Start(_) => now.unused_since != then.unused_since,
            UnusedStamping::MoveTo(_, time) => {
                now.unused_since != then.unused_since && now.unused_since.is_none_or(|it| it >= time)
            }
            UnusedStamping::Remove => false,
        });
        unused
            || (self.leaves_the_bin && now.in_the_bin != then.in_the_bin)
            || (self.notice.is_some() && (now.noticed, now.delete_after) != (then.noticed, then.delete_after))
            || (self.last_deploy.is_some()
                && now.last_deploy != then.last_deploy
                && now.last_deploy >= self.last_deploy)
    }

    /// What to write at this time. A null removes its key. A run that has targets gives a notice only once they have been told.
    pub fn as_a_merge_patch(&self, policies: &PolicySet, uid: &str, now: Time) -> Json {
        if self.leaves_the_bin {
            return StayInTheBin::patch_to_end();
        }
        let stamp = |time| Json::from(stamps::text(uid, time));
        let policy = |rule: CollectId| Json::from(policies.collect[rule].policy());
        let mut labels = json!({});
        let mut annotations = json!({});
        let mut set = |keys: &[&str], values: &[Json]| {
            keys.iter()
                .enumerate()
                .for_each(|(place, key)| annotations[key] = values.get(place).cloned().unwrap_or_default())
        };
        let of_a_notice =
            &[stamps::DELETE_AFTER, stamps::NOTICED, stamps::NOTICED_BY, stamps::NOBODY_TOLD, stamps::MARK_RUNS_OUT];
        match self.notice {
            Some(Stamping::Give(notice)) => {
                let is_nobody_told = json!(policies.recipients.is_empty().then_some("true"));
                set(
                    of_a_notice,
                    &[
                        json!(notice.end_if_given_at(now)),
                        stamp(now),
                        policy(notice.rule),
                        is_nobody_told,
                        json!(notice.overrules_a_mark.then_some("true")),
                    ],
                );
            }
            Some(Stamping::Mend(notice)) => set(&[stamps::DELETE_AFTER], &[json!(notice.ends)]),
            Some(Stamping::Withdraw) => set(of_a_notice, &[]),
            None => {}
        }
        let of_disuse = &[stamps::UNUSED_SINCE, stamps::UNUSED_BY];
        match self.unused {
            Some(UnusedStamping::Start(rule)) => set(of_disuse, &[stamp(now), policy(rule)]),
            Some(UnusedStamping::MoveTo(rule, time)) => set(of_disuse, &[stamp(time), policy(rule)]),
            Some(UnusedStamping::Remove) => set(of_disuse, &[]),
            None => {}
        }
        self.last_deploy.into_iter().for_each(|time| set(&[stamps::LAST_DEPLOY], &[stamp(time)]));
        if let Some(stamping) = self.notice {
            labels[stamps::NOTICE_LABEL] = json!((stamping != Stamping::Withdraw).then_some(stamps::PENDING));
        }
        json!({"metadata": {"labels": labels, "annotations": annotations}})
    }
}

impl Plan<'_> {
    pub fn patch(&self, id: Id) -> Option<Patch> {
        let object = self.facts.object(id);
        if self.leaves_the_bin(id) {
            return Some(Patch { leaves_the_bin: true, ..Patch::default() });
        }
        let members = &self.facts.graph.members;
        // A release's notice is on its newest record, and the release's patch is the one for that.
        let unit = members.release_of(id).filter(|_| members.stands_for_its_unit(id));
        let is_leaving = self.solution.removal.goes(id) || object.terminating;
        if is_leaving || !self.snapshot().in_scope(object) || unit.is_some_and(|unit| self.patch(unit).is_some()) {
            return None;
        }
        let patch = Patch {
            notice: self.stamping(id).filter(|_| unit.is_none()),
            unused: self.unused_stamping(id),
            last_deploy: self.deploy_to_record(id).map(|(time, _)| time),
            leaves_the_bin: false,
        };
        (patch != Patch::default()).then_some(patch)
    }

    /// What shows the facts that the object's patch records. None of it may be deleted before that is written.
    pub(in crate::plan) fn evidence_for(&self, id: Id, patch: &Patch) -> Vec<Id> {
        let records_a_use = matches!(patch.unused, Some(UnusedStamping::MoveTo(..) | UnusedStamping::Remove));
        let users = records_a_use.then(|| self.facts.witnesses_of_a_use(id)).into_iter().flatten();
        users.chain(patch.last_deploy.and_then(|_| self.deploy_to_record(id)).map(|(_, sign)| sign)).collect()
    }

    /// A run leaves the notices of policies that it has not loaded.
    fn stamping(&self, id: Id) -> Option<Stamping> {
        let object = self.facts.object(id);
        let stamps = object.stamps();
        match self.notice(id) {
            Some(notice) if notice.given.is_none() => Some(Stamping::Give(notice)),
            Some(notice) => {
                let is_its_own =
                    notice.period.is_some() && self.policies().has_loaded(&stamps.noticed_by, object.home());
                (is_its_own && (!stamps.has_notice_label || stamps.delete_after < Some(notice.ends)))
                    .then_some(Stamping::Mend(notice))
            }
            None => {
                let is_judged = !self.facts.forecast.unsettled.contains(&id);
                (is_judged && self.policies().may_have_given_notice(object)).then_some(Stamping::Withdraw)
            }
        }
    }

    /// After a read has failed, a stamp is neither started nor removed.
    fn unused_stamping(&self, id: Id) -> Option<UnusedStamping> {
        let object = self.facts.object(id);
        let rules = || self.facts.collect_rules(id).filter(|(rule, _)| rule.trigger.is_unused_for());
        let move_to = |time| Some(UnusedStamping::MoveTo(rules().next()?.0.id, time));
        // No first stamp is written on an object that only might match, or in a system namespace that no policy names.
        let is_barred = |rule| object.home().is_some_and(|home| self.facts.case(id, rule).is_barred_from(home));
        let taker = || rules().find(|(rule, doubt)| doubt.is_none() && !is_barred(rule.id)).map(|(rule, _)| rule.id);
        match triggers::idleness(&self.facts, id) {
            Some(Idleness::Unknown(_)) => move_to(triggers::last_finish_to_record(&self.facts, id)?),
            Some(Idleness::Unused(Disuse { since, shown_by })) => match shown_by {
                ShownBy::FirstSeen | ShownBy::Lapsed => taker().map(UnusedStamping::Start),
                ShownBy::Finish(_) if object.stamps().unused_since.is_some() || taker().is_some() => move_to(since),
                ShownBy::Finish(_) | ShownBy::Stamp | ShownBy::Recorded => None,
            },
            // Whoever sees a use ends the disuse, whichever policy has noted that.
            Some(Idleness::Used(_)) => object.stamps().unused_since.map(|_| UnusedStamping::Remove),
            // While no rule matches it, nobody would see it being used.
            None => self.policies().may_have_found_unused(object).then_some(UnusedStamping::Remove),
        }
    }

    /// Most signs of a deploy last, and need no stamp. A Job or a pod does not, nor does what this plan deletes. Once there is
    /// a stamp it is kept up to date, as other installations hold on to what is later.
    fn deploy_to_record(&self, id: Id) -> Option<(Time, Id)> {
        let is_stamped = self.facts.object(id).stamps().last_deploy.is_some();
        let is_needed =
            |sign: Id| is_stamped || is_a_bare_run(self.facts.object(sign)) || self.solution.removal.goes(sign);
        triggers::last_deploy_to_record(&self.facts, id).filter(|(_, sign)| is_needed(*sign))
    }
}
