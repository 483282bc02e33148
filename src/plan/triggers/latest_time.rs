//! `ttlAfter`: the latest of the times that a rule names.

use super::{Prospect, Timed, Timing};
use crate::object::{Object, Time, deploys, known};
use crate::plan::WhyKept;
use crate::plan::facts::{Case, Facts, is_a_bare_run};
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

    /// Scouting does not look into a Namespace, and its last deploy may have to be recorded, whenever it is due.
    fn prospect(case: Case, _: &LatestTtl, _: &Timing) -> Option<Prospect> {
        (case.rule.times_deploys() && case.object.kind.is(known::NAMESPACE)).then_some(Prospect::InDoubt)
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
    let recorded = facts.believed(object.stamps().last_deploy);
    Ok(if recorded > latest.map(|(time, _)| time) { recorded.map(|time| (time, None)) } else { latest })
}

/// For a Namespace that a rule times by it: its last deploy and the object that shows this, if its stamp does not.
pub fn last_deploy_to_record(facts: &Facts, id: Id) -> Option<(Time, Id)> {
    let namespace = facts.object(id);
    facts.collect_rules(id).find(|(rule, _)| rule.times_deploys() && namespace.kind.is(known::NAMESPACE))?;
    let signs =
        facts.snapshot.inside(&namespace.name).filter_map(|sign| Some((deploy_shown_by(facts.object(sign))?, sign)));
    let known = facts.believed(namespace.stamps().last_deploy).max(namespace.created);
    signs.filter(|(time, _)| facts.believed(Some(*time)) > known).max()
}

fn deploy_shown_by(object: &Object) -> Option<Time> {
    let is_a_sign =
        is_a_bare_run(object) || deploys::is_a_workload(&object.kind) || object.marks().helm_record.is_some();
    object.created.filter(|_| is_a_sign).max(object.idle_facts().last_rollout)
}
