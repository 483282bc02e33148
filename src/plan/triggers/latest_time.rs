//! `ttlAfter`: the latest of the times that a rule names.

use super::{Prospect, Timed, Timing};
use crate::object::{Object, Time, deploys, known};
use crate::plan::WhyKept;
use crate::plan::facts::{Case, Facts};
use crate::policy::{LatestTtl, TimeSource};
use crate::snapshot::{Cause, Consequence, Doubt, Id};

#[derive(Clone, Debug)]
pub struct After(pub Box<Since>);

/// The latest of the times that a `ttlAfter` names.
#[derive(Clone, Debug)]
pub struct Since {
    pub time: Time,
    /// As the rule writes it.
    pub source: String,
    /// For the `lastDeploy` of a Namespace, the object in it that shows the deploy.
    pub sign: Option<Id>,
}

impl Timed for After {
    type Settings = LatestTtl;

    fn timing(Case { facts, object, rule, .. }: Case, settings: &LatestTtl) -> Result<Timing, Doubt> {
        let mut latest = None::<Since>;
        for (index, source) in settings.latest_of.iter().enumerate() {
            let found = match source {
                TimeSource::Creation => object.created.map(|time| (time, None)),
                TimeSource::LastDeploy => last_deploy(facts, object)?,
                _ => match object.idle_facts().times.iter().find(|it| (it.rule, it.source) == (rule.id.index(), index))
                {
                    Some(found) => Some((found.time.ok_or_else(|| Cause::UnreadableTime(source.to_string()))?, None)),
                    None => None,
                },
            };
            if let Some((time, sign)) = found.filter(|(time, _)| latest.as_ref().is_none_or(|it| *time > it.time)) {
                latest = Some(Since { time, source: source.to_string(), sign });
            }
        }
        let Some(mut latest) = latest else { return Ok(Timing::Idle(WhyKept::NoTime)) };
        // A time that was copied along with a manifest says nothing of the copy.
        if let Some(created) = object.created.filter(|created| *created > latest.time) {
            latest = Since { time: created, source: TimeSource::Creation.to_string(), sign: None };
        }
        Ok(Timing::due(settings.ttl.after(latest.time), Self(Box::new(latest))))
    }

    /// Scouting does not look into a Namespace, and no deploy is earlier than its creation.
    fn prospect(case: Case, settings: &LatestTtl, timing: &Timing) -> Option<Prospect> {
        let horizon = case.rule.notice_horizon(case.facts.now);
        let is_old_enough = case.object.created.is_none_or(|created| settings.ttl.after(created).reached(horizon));
        matches!(timing, Timing::Unknown(doubt) if doubt.is_for_lack_of_a_read())
            .then(|| Prospect::may_be_due_if(is_old_enough))
    }
}

/// With the object that shows it, if that is another.
fn last_deploy(facts: &Facts, object: &Object) -> Result<Option<(Time, Option<Id>)>, Doubt> {
    if let Some(release) = object.release() {
        return Ok(release.last_deploy.map(|time| (time, None)));
    }
    let snapshot = facts.snapshot;
    let lists = facts.needs.lists_of_deploys(snapshot, &object.name);
    let unknown = |doubt: Doubt| doubt.so(Consequence::LastDeployUnknown);
    lists.iter().try_for_each(|list| snapshot.certain_of(list)).map_err(unknown)?;
    let mut latest = object.created.map(|time| (time, None));
    for id in snapshot.inside(&object.name) {
        if snapshot.entry(id).is_malformed() && lists.iter().any(|list| list.kind == snapshot.object(id).kind) {
            return Err(unknown(Doubt::from(Cause::Malformed).so(Consequence::DependentCannotBeJudged(id))));
        }
        latest = latest.max(deploy_shown_by(snapshot.object(id)).map(|time| (time, Some(id))));
    }
    Ok(latest)
}

/// A pod or a Job that has an owner was started by that owner, and not by a deploy.
fn deploy_shown_by(object: &Object) -> Option<Time> {
    let is_a_bare_run = (object.kind.is(known::POD) || object.kind.is(known::JOB)) && object.owners.is_empty();
    let is_a_sign = is_a_bare_run || deploys::is_a_workload(&object.kind) || object.marks().helm_record.is_some();
    object.created.filter(|_| is_a_sign).max(object.idle_facts().last_rollout)
}
