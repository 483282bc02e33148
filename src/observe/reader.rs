//! Does a batch of reads side by side, in the fewest requests that it can.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;
use std::sync::Arc;

use futures::{StreamExt, stream};
use tokio::sync::SetOnce;
use tokio::time::{Instant, timeout_at};

use crate::cluster::{ApiError, Census, Cluster, Listing, READS_AT_ONCE, Reduce, Shape};
use crate::moment::Moment;
use crate::object::wire::Item;
use crate::object::{Catalog, Filter, Kind, Presence, Query, Resource, Version};
use crate::snapshot::{Entry, ReadError, Reducer};

/// Counting a kind and then listing it takes two requests, so fewer namespaces than this are listed one by one.
const FEWEST_TO_MERGE: usize = 3;
/// A request costs the server about as much as sending this many whole objects, or the metadata of that many.
const WHOLE_OBJECTS_A_REQUEST: usize = 20;
const METADATA_A_REQUEST: usize = 100;

pub struct Reader<'a, 'p> {
    pub cluster: &'a Cluster,
    pub catalog: &'a Catalog,
    /// One for each set of policies.
    pub reducers: RefCell<Vec<&'a mut Reducer<'p>>>,
    /// How many namespaces the cluster has. `None` forbids a list of the cluster in place of those of some namespaces.
    pub namespaces_in_all: Option<usize>,
    /// A read that has not ended by then fails.
    pub cut_off: Option<Instant>,
    /// The custom kinds that no policy names. Their reads get one time-out, which their whole API group shares.
    pub only_looked_at: BTreeSet<&'a Kind>,
    /// The kinds that were listed before, and are now only searched. An object that mentions nothing is dropped.
    pub only_searched: &'a BTreeSet<&'a Kind>,
    pub learnt: &'a Learnt,
}

/// What earlier batches of one reading have shown.
#[derive(Default)]
pub struct Learnt {
    /// How many objects the cluster has of a kind that has any, if the server said.
    counts: RefCell<HashMap<Kind, Option<usize>>>,
    /// By API group. It is set once a read there has had no reply.
    silences: RefCell<HashMap<String, Rc<SetOnce<ApiError>>>>,
}

/// What one query found.
pub struct Answer {
    /// For each object, one entry from each reducer.
    pub entries: Vec<Arc<Entry>>,
    pub version: Version,
    pub asked_at: Moment,
    pub is_long: bool,
    pub is_from_the_whole_cluster: bool,
}

pub type Answers<'q> = HashMap<&'q Query, Result<Answer, ReadError>>;

/// What came of asking for the lists of several namespaces at once.
enum Merged {
    Listed(Answer),
    /// A list for each namespace is cheaper. Or the list of the cluster has failed, which one object in an unrelated
    /// namespace can cause, for example a Secret that cannot be decrypted.
    Apart,
}

impl Reader<'_, '_> {
    /// Every query gets an answer. They are started in their order, so that if time runs out the first are whole.
    pub async fn read_all<'q>(&self, queries: &[&'q Query]) -> Answers<'q> {
        let mut answers = Answers::new();
        let merging = stream::iter(self.mergeable(queries)).map(async |alike| {
            let merged = self.in_time(self.read_merged(&alike)).await.unwrap_or(Merged::Apart);
            (alike, merged)
        });
        for (alike, merged) in merging.buffer_unordered(READS_AT_ONCE).collect::<Vec<_>>().await {
            if let Merged::Listed(answer) = merged {
                answers.extend(shares(&alike, answer));
            }
        }
        let rest = Vec::from_iter(queries.iter().copied().filter(|query| !answers.contains_key(query)));
        let reading = stream::iter(rest).map(async |query| (query, self.in_time(self.read(query, |_| true)).await));
        answers.extend(reading.buffer_unordered(READS_AT_ONCE).collect::<Vec<_>>().await);
        answers
    }

    /// The sets of lists that differ only in their namespace.
    fn mergeable<'q>(&self, queries: &[&'q Query]) -> Vec<Vec<&'q Query>> {
        let mut alike = BTreeMap::<_, Vec<_>>::new();
        for &query in queries.iter().filter(|query| query.namespace.is_some() && self.namespaces_in_all.is_some()) {
            if let Filter::All | Filter::Mentions(_) | Filter::Selected(_) = query.filter {
                alike.entry((&query.kind, &query.filter)).or_default().push(query);
            }
        }
        let mut sets: Vec<_> = alike.into_values().filter(|set| set.len() >= FEWEST_TO_MERGE).collect();
        sets.iter_mut().for_each(|set| set.sort_unstable());
        sets
    }

    /// `alike` is sorted by namespace.
    async fn read_merged(&self, alike: &[&Query]) -> Result<Merged, ReadError> {
        let everywhere = Query { namespace: None, ..alike[0].clone() };
        let Presence::Served(resource) = self.catalog.presence(&everywhere.kind) else { return Ok(Merged::Apart) };
        let asked_at = Moment::now();
        let counted = self.learnt.counts.borrow().get(&resource.kind).copied();
        let objects = match counted {
            Some(objects) => objects,
            None => match self.cluster.census(&resource, None).await.map_err(read_error)? {
                Census { objects: Some(0), version } => {
                    let entries = Vec::new();
                    return Ok(Merged::Listed(Answer {
                        entries,
                        version,
                        asked_at,
                        is_long: false,
                        is_from_the_whole_cluster: true,
                    }));
                }
                Census { objects, .. } => objects,
            },
        };
        let in_all = self.namespaces_in_all.unwrap_or_default();
        if !one_list_is_cheaper(objects, alike.len(), in_all, self.shape(&everywhere, &resource)) {
            return Ok(Merged::Apart);
        }
        let is_wanted = |namespace: &str| place_among(alike, Some(namespace)).is_some();
        self.read(&everywhere, is_wanted).await.map(Merged::Listed)
    }

    /// An object in a namespace that is not wanted is dropped before it is reduced.
    async fn read(&self, query: &Query, is_wanted: impl Fn(&str) -> bool) -> Result<Answer, ReadError> {
        let asked_at = Moment::now();
        let listing = match self.catalog.presence(&query.kind) {
            Presence::NotServed => Ok(Listing::unversioned(Vec::new())),
            Presence::Unknown(cause) => Err(cause.into()),
            Presence::Served(resource) => {
                let reduce = |item: &Item, entries: &mut Vec<_>| {
                    let mut reducers = self.reducers.borrow_mut();
                    let has_news = || reducers.iter().any(|it| it.mentions(query, &resource, item).is_some());
                    if item.namespace().is_none_or(&is_wanted)
                        && (!self.only_searched.contains(&query.kind) || has_news())
                    {
                        for reducer in reducers.iter_mut() {
                            entries.push(Arc::new(reducer.answer(query, &resource, item)?));
                        }
                    }
                    Ok(())
                };
                self.send(&resource, query, reduce).await.map_err(read_error)
            }
        };
        tracing::debug!(ok = listing.is_ok(), "{query}");
        let Listing { items, version, is_long, in_all } = listing?;
        if query.filter == Filter::First && !items.is_empty() {
            self.learnt.counts.borrow_mut().insert(query.kind.clone(), in_all);
        }
        Ok(Answer { entries: items, version, asked_at, is_long, is_from_the_whole_cluster: query.namespace.is_none() })
    }

    async fn send<T>(
        &self,
        resource: &Resource,
        query: &Query,
        reduce: impl Reduce<T>,
    ) -> Result<Listing<T>, ApiError> {
        let shape = self.shape(query, resource);
        if !self.only_looked_at.contains(&query.kind) {
            return self.cluster.read(resource, query, shape, reduce).await;
        }
        let silence = self.learnt.silences.borrow_mut().entry(query.kind.group().to_owned()).or_default().clone();
        let cluster = self.cluster.impatient();
        let result = tokio::select! {
            biased;
            error = silence.wait() => Err(error.clone()),
            result = cluster.read(resource, query, shape, reduce) => result,
        };
        if let Err(error @ (ApiError::Lost(_) | ApiError::Refused { code: 504, .. })) = &result {
            _ = silence.set(error.clone());
        }
        result
    }

    fn shape(&self, query: &Query, resource: &Resource) -> Shape {
        shape_for(query, self.reducers.borrow_mut().iter_mut().any(|reducer| reducer.needs_body(&resource.kind)))
    }

    async fn in_time<T>(&self, read: impl Future<Output = Result<T, ReadError>>) -> Result<T, ReadError> {
        match self.cut_off {
            None => read.await,
            Some(cut_off) if Instant::now() >= cut_off => Err(ReadError::OutOfTime),
            Some(cut_off) => timeout_at(cut_off, read).await.unwrap_or(Err(ReadError::OutOfTime)),
        }
    }
}

/// Whether one list of the cluster costs less than one for each of `wanted` namespaces. It takes the `objects` to be
/// spread evenly over all namespaces.
fn one_list_is_cheaper(objects: Option<usize>, wanted: usize, in_all: usize, shape: Shape) -> bool {
    let others = in_all.saturating_sub(wanted);
    let Some(objects) = objects else { return wanted >= others };
    let objects_a_request = if shape == Shape::Whole { WHOLE_OBJECTS_A_REQUEST } else { METADATA_A_REQUEST };
    // Long lists side by side each take their own buffers, which is not worth saving a tenth of the bytes.
    others * 10 <= wanted || objects.saturating_mul(others) / in_all.max(1) <= (wanted - 1) * objects_a_request
}

/// Deals the objects of one list of the cluster out to the lists that it stands for.
fn shares<'q>(alike: &[&'q Query], whole: Answer) -> impl Iterator<Item = (&'q Query, Result<Answer, ReadError>)> {
    let Answer { entries, version, asked_at, is_long, is_from_the_whole_cluster } = whole;
    let mut shares = vec![Vec::new(); alike.len()];
    for entry in entries {
        if let Some(place) = place_among(alike, entry.object.namespace()) {
            shares[place].push(entry);
        }
    }
    let answer =
        move |entries| Ok(Answer { entries, version: version.clone(), asked_at, is_long, is_from_the_whole_cluster });
    alike.iter().copied().zip(shares.into_iter().map(answer))
}

fn place_among(alike: &[&Query], namespace: Option<&str>) -> Option<usize> {
    alike.binary_search_by(|query| query.namespace.as_deref().cmp(&namespace)).ok()
}

/// A Helm record's body and a search for mentions need the whole object, whatever its kind needs.
pub(super) fn shape_for(query: &Query, kind_needs_body: bool) -> Shape {
    let needs_body = kind_needs_body || matches!(query.filter, Filter::Body(_) | Filter::Mentions(_));
    if needs_body { Shape::Whole } else { Shape::Metadata }
}

pub(super) fn read_error(error: ApiError) -> ReadError {
    if error.is_forbidden() { ReadError::Forbidden(error.to_string()) } else { error.to_string().into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_the_cluster_when_few_objects_would_be_read_in_vain() {
        assert!(one_list_is_cheaper(Some(40), 5, 500, Shape::Whole));
        assert!(one_list_is_cheaper(Some(50_000), 495, 500, Shape::Whole));
        assert!(one_list_is_cheaper(Some(150_000), 100, 104, Shape::Whole));
        assert!(!one_list_is_cheaper(Some(50_000), 5, 500, Shape::Whole));
        assert!(one_list_is_cheaper(Some(20_000), 200, 500, Shape::Metadata));
        assert!(!one_list_is_cheaper(Some(20_000), 200, 500, Shape::Whole));
    }

    #[test]
    fn with_no_count_lists_the_cluster_for_half_of_its_namespaces_or_more() {
        assert!(one_list_is_cheaper(None, 250, 500, Shape::Whole));
        assert!(!one_list_is_cheaper(None, 249, 500, Shape::Whole));
    }
}
