//! Reads from a cluster.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::Arc;

use tokio::time::Instant;

use super::reader::{Answer, Learnt, Reader};
use super::{Breadth, Listed, Observation, Side, WhatToObserve, is_to_be_followed, repeats_a_list};
use crate::cluster::Cluster;
use crate::object::{Catalog, Kind, Query, Time};
use crate::plan::lean;
use crate::printable::Printable;
use crate::snapshot::{Entry, Narrowing, Read, ReadError, Snapshot};

/// Nothing can be deleted without the first lists. Later reads get this share of the time that is then left, so that
/// there is time to do the work whose reads are complete.
const SHARE_FOR_LATER_READS: f64 = 0.75;

/// A read that fails is recorded in the snapshot, and keeps what depends on it.
pub(crate) async fn from_cluster(cluster: &Cluster, catalog: &Catalog, what: WhatToObserve<'_>) -> Vec<Observation> {
    let now = what.at.time(cluster.now());
    let cluster = &cluster.pacing_its_reads();
    let narrowing = match what.breadth {
        Breadth::Whole => None,
        Breadth::Lean => scout(cluster, catalog, what, now).await,
        Breadth::Narrowed(narrowing) => Some(narrowing.clone()),
    };
    let mut sides = what.sides(catalog, now);
    let mut observations = Vec::new();
    let mut cut_off = None;
    let learnt = &Learnt::default();
    for side in &mut sides {
        side.snapshot.narrowing = narrowing.clone();
        side.snapshot.lead_of_stamps = cluster.time_for_a_stamp().since(cluster.now());
    }
    while !sides.is_empty() {
        while let Some(reads) = sides[0].next_reads() {
            read_in_stages(cluster, catalog, &reads, &mut sides, cut_off, learnt).await;
            let share = |end: Instant| end.saturating_duration_since(Instant::now()).mul_f64(SHARE_FOR_LATER_READS);
            cut_off = cut_off.or(what.run_ends_at.map(|end| Instant::now() + share(end)));
        }
        observations.push(sides.remove(0).finish());
    }
    observations
}

/// Finds the namespaces where something may go. What it reads is then dropped, so no verdict rests on it.
async fn scout(cluster: &Cluster, catalog: &Catalog, what: WhatToObserve<'_>, now: Time) -> Option<Arc<Narrowing>> {
    let mut sides = what.sides(catalog, now);
    let policies = sides.first()?.policies;
    loop {
        sides[0].snapshot.settle(policies);
        match lean::next(&sides[0].snapshot, policies) {
            lean::Next::Read(reads) => {
                read_in_stages(cluster, catalog, &reads, &mut sides, None, &Learnt::default()).await
            }
            lean::Next::Narrow(narrowing) => return Some(Arc::new(narrowing)),
            lean::Next::ReadEverything(cause) => {
                tracing::info!("--lean has to read everything, because {}", Printable(&cause.to_string()));
                return None;
            }
        }
    }
}

/// The reads are the first side's. What they find is also put aside for the others.
async fn read_in_stages(
    cluster: &Cluster,
    catalog: &Catalog,
    reads: &[Read],
    sides: &mut [Side<'_>],
    cut_off: Option<Instant>,
    learnt: &Learnt,
) {
    let namespaces_in_all = namespaces_in_all(&sides[0].snapshot);
    for stage in reads.chunk_by(|a, b| a.stage == b.stage) {
        let queries = stage.iter().map(|read| &read.query);
        let queries: Vec<_> = queries.filter(|query| !sides[0].spare.contains_key(query)).collect();
        let looked_at = stage.iter().filter(|read| read.is_a_look).map(|read| &read.query.kind);
        let only_looked_at = looked_at.filter(|kind| kind.is_custom() && !sides[0].policies.relies_on(kind)).collect();
        let only_searched = &only_searched(stage, sides);
        let reducers = RefCell::new(sides.iter_mut().map(|side| &mut side.reducer).collect());
        let mut answers =
            Reader { cluster, catalog, reducers, namespaces_in_all, cut_off, only_looked_at, only_searched, learnt }
                .read_all(&queries)
                .await;
        for read in stage {
            if let Some(answer) = answers.remove(&read.query) {
                put_aside(read, answer, only_searched.contains(&read.query.kind), sides);
            }
            let result = sides[0].spare.remove(&read.query).unwrap_or(Err("it was not read".to_owned().into()));
            sides[0].snapshot.record(read.clone(), result);
        }
    }
}

/// The kinds of which each read is a search of a list that every side already has.
fn only_searched<'r>(reads: &'r [Read], sides: &[Side]) -> BTreeSet<&'r Kind> {
    let is_a_repeat = |query: &&Query| sides.iter().all(|side| repeats_a_list(&side.snapshot, query));
    let (repeats, others): (Vec<_>, Vec<_>) = reads.iter().map(|read| &read.query).partition(is_a_repeat);
    let kinds = |queries: Vec<&'r Query>| BTreeSet::from_iter(queries.into_iter().map(|query| &query.kind));
    &kinds(repeats) - &kinds(others)
}

/// `None` under `-n`, where the role may allow no list of the cluster.
fn namespaces_in_all(snapshot: &Snapshot) -> Option<usize> {
    let when_scouted = snapshot.narrowing.as_ref().map(|narrowing| narrowing.namespaces_in_all);
    snapshot.namespaces.is_empty().then(|| when_scouted.unwrap_or_else(|| snapshot.namespaces_read()))
}

fn put_aside(read: &Read, answer: Result<Answer, ReadError>, is_only_searched: bool, sides: &mut [Side]) {
    let Read { query, is_a_look, .. } = read;
    let mut shares = vec![Vec::<Arc<Entry>>::new(); sides.len()];
    let outcome = answer.map(|Answer { entries, version, asked_at, is_long, is_from_the_whole_cluster }| {
        let is_followed =
            (is_only_searched || is_to_be_followed(read, entries.len())) && sides[0].snapshot.serves(&query.kind);
        entries.into_iter().zip((0..sides.len()).cycle()).for_each(|(entry, side)| shares[side].push(entry));
        if is_followed {
            sides[0].listed.push(Listed {
                query: query.clone(),
                version,
                asked_at,
                is_long,
                is_from_the_whole_cluster,
                is_a_look: *is_a_look,
            });
        }
    });
    for (side, share) in sides.iter_mut().zip(shares) {
        side.spare.insert(query.clone(), outcome.clone().map(|()| share));
    }
}
