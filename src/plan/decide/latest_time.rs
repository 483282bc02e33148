//! `ttlAfter`: the latest of the times that a rule names.

use super::basis::{Basis, Since};
use super::timing::Timing;
use super::verdict::WhyKept;
use super::world::World;
use crate::object::{Object, Time, Ttl, deploys, known};
use crate::policy::TimeSource;
use crate::snapshot::{Cause, Consequence, Doubt, Id};

pub fn timing(world: &World, id: Id, rule: usize, ttl: Ttl, sources: &[TimeSource]) -> Result<Timing, Doubt> {
    let object = world.object(id);
    let mut latest = None::<Since>;
    for (index, source) in sources.iter().enumerate() {
        let found = match source {
            TimeSource::Creation => object.created.map(|time| (time, None)),
            TimeSource::LastDeploy => last_deploy(world, object)?,
            _ => match object.idle_facts().times.iter().find(|it| (it.rule, it.source) == (rule, index)) {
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
    Ok(Timing::due(ttl.after(latest.time), Basis::Since(Box::new(latest))))
}

/// With the object that shows it, if that is another.
fn last_deploy(world: &World, object: &Object) -> Result<Option<(Time, Option<Id>)>, Doubt> {
    if let Some(release) = object.release() {
        return Ok(release.last_deploy.map(|time| (time, None)));
    }
    let snapshot = world.snapshot;
    let lists = world.needs.lists_of_deploys(snapshot, &object.name);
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
