//! Counts the objects of every kind, with one small request each.

use std::collections::BTreeMap;

use futures::{StreamExt, stream};

use crate::cluster::{Cluster, READS_AT_ONCE};
use crate::object::{Filter, Kind, Object, Query, known};
use crate::snapshot::{Coverage, Snapshot};

/// A kind that cannot be counted is left out. One that the snapshot has whole needs no request.
pub(crate) async fn of_a_cluster(cluster: &Cluster, snapshot: &Snapshot) -> BTreeMap<Kind, usize> {
    let is_whole = |query: &Query| matches!(snapshot.coverage(query), Coverage::Complete);
    let places = match &snapshot.namespaces[..] {
        [] => vec![None],
        names => names.iter().map(|name| Some(name.as_str())).collect(),
    };
    // The second group of Events shows the same objects as the first.
    let stored = snapshot.catalog.resources().filter(|it| it.stored && it.kind.group() != "events.k8s.io");
    let lists = stored.flat_map(|resource| {
        places.iter().filter(|it| it.is_none() || resource.namespaced).map(move |place| (resource, *place))
    });
    let unlisted = lists.filter(|(resource, place)| !is_whole(&Query::new(&resource.kind, *place, Filter::All)));
    let cluster = &cluster.pacing_its_reads().impatient();
    let counting =
        stream::iter(unlisted).map(async |(resource, place)| (&resource.kind, cluster.census(resource, place).await));
    let objects = snapshot.ids().map(|id| snapshot.object(id));
    let is_of_a_whole_list = |object: &&Object| {
        is_whole(&Query::new(&object.kind, object.namespace().filter(|_| !snapshot.namespaces.is_empty()), Filter::All))
    };
    let mut counts = among(snapshot, objects.filter(is_of_a_whole_list));
    for (kind, census) in counting.buffer_unordered(READS_AT_ONCE).collect::<Vec<_>>().await {
        *counts.entry(kind.clone()).or_default() += census.ok().and_then(|census| census.objects).unwrap_or(0);
    }
    counts
}

/// Of those that are in the snapshot's scope.
pub fn among<'a>(snapshot: &Snapshot, objects: impl Iterator<Item = &'a Object>) -> BTreeMap<Kind, usize> {
    let mut counts = BTreeMap::new();
    for object in objects.filter(|object| snapshot.in_scope(object) && !object.kind.is(known::RELEASE)) {
        *counts.entry(object.kind.clone()).or_default() += 1;
    }
    counts
}
