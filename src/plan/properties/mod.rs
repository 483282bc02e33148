//! Properties of the planner over random clusters and policies. A failure names its seed.

mod claims;
mod cluster;
mod oracle;
mod rules;

use std::collections::{BTreeMap, HashSet};

use self::cluster::{KINDS, NOW, Thing};
use super::{Deletion, Plan, Reason, reads};
use crate::object::{Catalog, Kind, Query, Resource};
use crate::policy;
use crate::snapshot::{Reducer, Snapshot};

/// By name, which is unique in a generated cluster: the reason, the rule and the message.
type Verdicts = BTreeMap<String, (Reason, String, String)>;

/// Plans as on a live cluster, in which the reads that `fails` picks are refused.
fn verdicts(things: &[Thing], order: &[usize], policies: &[String], fails: impl Fn(&Query) -> bool) -> Verdicts {
    let policies = policy::from_texts(policies);
    let (mut catalog, now) = (Catalog::default(), NOW.parse().unwrap());
    let templated = policies.references.all.iter().map(|reference| reference.from.guess().clone());
    for kind in KINDS.iter().map(|(api_version, name)| Kind::from_api_version(api_version, name)).chain(templated) {
        catalog.offer(Resource::assumed(&kind));
    }
    let mut reducer = Reducer::new(&policies, &catalog, now);
    let mut reduce = |thing: &Thing| {
        let resource = Resource::assumed(&Kind::from_api_version(thing.api_version(), thing.kind));
        reducer.item(&resource, &thing.to_json(things).to_string()).unwrap()
    };
    let entries: Vec<_> =
        order.iter().map(|index| &things[*index]).filter(|thing| thing.exists).map(&mut reduce).collect();
    assert!(entries.iter().all(|entry| entry.damage().is_none()));
    let mut snapshot = Snapshot::new(now, catalog, &[]);
    while let reads @ [_, ..] = &reads::next(&snapshot, &policies)[..] {
        for read in reads {
            let query = &read.query;
            let found = entries.iter().filter(|entry| query.finds(&entry.object)).cloned().collect();
            snapshot.record(read.clone(), if fails(query) { Err("refused".to_owned().into()) } else { Ok(found) });
        }
        snapshot.settle(&policies);
    }
    let plan = Plan::make(&snapshot, &policies);
    let deletions = plan.deletions();
    let requested: Vec<_> = deletions.iter().map(|deletion| deletion.id).collect();
    assert_dependents_come_first(&plan, &deletions);
    let followers = plan.followers(requested.iter().copied());
    let mut carried_out: Vec<_> =
        requested.into_iter().chain(followers).filter(|id| !snapshot.object(*id).terminating).collect();
    carried_out.sort();
    assert_eq!(
        carried_out,
        snapshot.ids().filter(|id| plan.deletes(*id)).collect::<Vec<_>>(),
        "the requests do not add up to the plan"
    );
    let row = |(id, verdict): (_, &super::Verdict)| {
        (
            snapshot.object(id).name.to_string(),
            (verdict.reason, policies.collect[verdict.rule].name.clone(), verdict.message.to_string()),
        )
    };
    plan.verdicts().map(row).collect()
}

/// Inside a cycle there is no such order.
fn assert_dependents_come_first(plan: &Plan, deletions: &[Deletion]) {
    let in_the_queue = deletions.chunk_by(|a, b| a.cycle.is_some() && a.cycle == b.cycle).collect::<Vec<_>>();
    let mut by_wave = in_the_queue.clone();
    by_wave.sort_by_key(|group| (group[0].wave.0, std::cmp::Reverse(group[0].id)));
    for groups in [in_the_queue, by_wave] {
        let mut above_a_later_one = HashSet::new();
        for group in groups.into_iter().rev() {
            let mut pending: Vec<_> = group.iter().map(|deletion| deletion.id).collect();
            assert!(!pending.iter().any(|id| above_a_later_one.contains(id)), "an owner is ahead of its dependent");
            while let Some(id) = pending.pop() {
                pending.extend(plan.waiting_for(id).filter(|owner| above_a_later_one.insert(*owner)));
            }
        }
    }
}
