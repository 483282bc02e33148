//! What was deleted. The runs' lists say so, and only the records of what they list are read.

use std::collections::HashSet;

use futures::{StreamExt, TryStreamExt, stream};
use jiff::{SignedDuration, Timestamp};

use super::runs::began_at;
use super::{Address, Archive, ArchiveError, DeletedObject, RECORDS_AT_ONCE, Record, RunRecord, Stored, VerdictRecord};
use crate::object::{Origin, Time};
use crate::policy::{RuleGlobs, Selector};

/// A run that began this long before a time has ended by then.
const LONGEST_RUN: SignedDuration = SignedDuration::from_hours(6);

/// What is empty or `None` lets everything through.
#[derive(Clone, Default)]
pub struct Filter {
    pub namespaces: Vec<String>,
    pub selector: Option<Selector>,
    pub rules: Vec<RuleGlobs>,
    pub run: Option<String>,
    pub since: Option<Time>,
    pub until: Option<Time>,
    /// Leaves out what is known to be from another.
    pub cluster: Origin,
}

pub struct Deletion {
    pub object: DeletedObject,
    /// The newest. `None` if its rule has `archive: false`, or the copy has expired.
    pub copy: Option<Stored>,
    pub at: Timestamp,
    pub run: Option<String>,
    /// Otherwise it was archived for deletion, and no list says whether that followed.
    pub is_confirmed: bool,
}

#[derive(Default)]
pub struct History {
    /// Newest first, and one for each object.
    pub deletions: Vec<Deletion>,
    /// Any of these may hide something that was asked for.
    pub damaged: Vec<ArchiveError>,
}

impl Deletion {
    pub fn verdict(&self) -> Option<&VerdictRecord> {
        self.copy.as_ref().map(|copy| &copy.record.verdict).or(self.object.verdict.as_ref())
    }
}

impl Filter {
    fn admits_place(&self, object: &DeletedObject) -> bool {
        self.namespaces.is_empty() || object.home().is_some_and(|home| self.namespaces.contains(home))
    }

    fn overlaps(&self, from: Timestamp, to: Timestamp) -> bool {
        self.since.is_none_or(|since| Time::from_timestamp(to) >= since)
            && self.until.is_none_or(|until| Time::from_timestamp(from) <= until)
    }

    fn admits(&self, deletion: &Deletion) -> bool {
        let is_by = |globs: &RuleGlobs| deletion.verdict().is_some_and(|it| globs.0.matches(&it.rule));
        self.admits_place(&deletion.object)
            && self.overlaps(deletion.at, deletion.at)
            && (self.rules.is_empty() || self.rules.iter().any(is_by))
            && self
                .selector
                .as_ref()
                .is_none_or(|it| deletion.copy.as_ref().is_some_and(|copy| it.matches(&copy.record)))
    }
}

impl Archive {
    pub async fn history(&self, filter: &Filter) -> Result<History, ArchiveError> {
        let ids = match &filter.run {
            Some(id) => vec![id.clone()],
            None => self.run_ids().await?,
        };
        let may_count = |id: &&String| {
            began_at(id).is_none_or(|began| filter.overlaps(began, began.saturating_add(LONGEST_RUN).unwrap_or(began)))
        };
        let mut history = History::default();
        let mut lacks_a_list = false;
        let mut runs = stream::iter(ids.iter().filter(may_count)).map(|id| self.run(id)).buffered(RECORDS_AT_ONCE);
        while let Some(run) = runs.next().await {
            match run {
                Ok(Some(run)) => self.add_what_it_lists(run, filter, &mut history).await?,
                Ok(None) => lacks_a_list = true,
                Err(error @ ArchiveError::Damaged { .. }) => {
                    lacks_a_list = true;
                    history.damaged.push(error);
                }
                Err(error) => return Err(error),
            }
        }
        let oldest_list = ids.last().and_then(|id| began_at(id));
        let reaches_further_back =
            filter.run.is_none() && oldest_list.is_none_or(|began| filter.since < Some(Time::from_timestamp(began)));
        if lacks_a_list || reaches_further_back {
            let listed = HashSet::from_iter(ids.iter().filter(|_| !lacks_a_list).map(String::as_str));
            self.add_what_no_list_has(&listed, filter, &mut history).await?;
        }
        let mut seen = HashSet::new();
        history.deletions.sort_by_key(|it| std::cmp::Reverse((it.is_confirmed, it.at)));
        history.deletions.retain(|it| seen.insert(it.object.uid.clone()) && filter.admits(it));
        history.deletions.sort_by_key(|it| std::cmp::Reverse(it.at));
        history.damaged.sort_by_cached_key(ToString::to_string);
        history.damaged.dedup_by_key(|error| error.to_string());
        Ok(history)
    }

    /// The latest run on that cluster that deleted something, or may have.
    pub async fn last_run(&self, cluster: &Origin) -> Result<Option<String>, ArchiveError> {
        for id in self.run_ids().await? {
            let filter = Filter { run: Some(id), cluster: cluster.clone(), ..Filter::default() };
            let history = self.history(&filter).await?;
            if !history.deletions.is_empty() || !history.damaged.is_empty() {
                return Ok(filter.run);
            }
        }
        Ok(None)
    }

    async fn add_what_it_lists(
        &self,
        run: RunRecord,
        filter: &Filter,
        history: &mut History,
    ) -> Result<(), ArchiveError> {
        let is_earlier = !run.unfinished && filter.since > Some(Time::from_timestamp(run.ended_at));
        if is_earlier || run.cluster.is_surely_not(&filter.cluster) {
            return Ok(());
        }
        let search = async |object: DeletedObject| {
            let address =
                Address { namespace: object.namespace.as_deref(), kind: &object.kind(), name: Some(&object.name) };
            let found = self.find(&address, |record| record.uid == object.uid).await?;
            Ok::<_, ArchiveError>((object, found))
        };
        let objects = run.objects.into_iter().filter(|object| filter.admits_place(object));
        let mut searches = stream::iter(objects).map(search).buffered(RECORDS_AT_ONCE);
        while let Some((object, found)) = searches.try_next().await? {
            let copy = found.records.into_iter().next();
            // What was to be archived first, and has no copy, was not deleted.
            let is_to_be_shown =
                copy.is_some() || (found.damaged.is_empty() && (!run.unfinished || object.verdict.is_some()));
            history.damaged.extend(found.damaged);
            let own_copy = copy.as_ref().filter(|copy| copy.record.run.as_ref() == Some(&run.run));
            let at = own_copy.map_or(run.ended_at, |copy| copy.record.archived_at);
            history.deletions.extend(is_to_be_shown.then(|| Deletion {
                object,
                copy,
                at,
                run: Some(run.run.clone()),
                is_confirmed: !run.unfinished,
            }));
        }
        Ok(())
    }

    /// It reads every record of the namespaces. Old archives have no lists, and a tenant may not be allowed to read them.
    async fn add_what_no_list_has(
        &self,
        listed: &HashSet<&str>,
        filter: &Filter,
        history: &mut History,
    ) -> Result<(), ArchiveError> {
        let is_everywhere = filter.namespaces.is_empty();
        let places = if is_everywhere { self.namespaces().await? } else { filter.namespaces.clone() };
        let wanted = |record: &Record| {
            record.run.as_deref().is_none_or(|run| !listed.contains(run))
                && (filter.run.is_none() || record.run == filter.run)
                && !record.cluster.as_ref().is_some_and(|there| there.is_surely_not(&filter.cluster))
        };
        for place in places.iter().map(|name| Some(name.as_str())).chain(is_everywhere.then_some(None)) {
            let found = self.find_in(place, wanted).await?;
            history.damaged.extend(found.damaged);
            history.deletions.extend(found.records.into_iter().map(|copy| Deletion {
                object: DeletedObject::of_record(&copy.record),
                at: copy.record.archived_at,
                run: copy.record.run.clone(),
                copy: Some(copy),
                is_confirmed: false,
            }));
        }
        Ok(())
    }
}
