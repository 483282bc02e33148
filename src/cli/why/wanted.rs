//! Finds the object that `why` is asked about: in the plan, by its name, or in an archive.

use crate::archive::{Address, Archive, Stored};
use crate::cli::exit::{Exit, Failure};
use crate::cli::observing::{Observed, Source};
use crate::object::{Catalog, Filter, Kind, KindName, Object, Query};
use crate::observe::Recheck;
use crate::plan::Plan;
use crate::report::story::{PolicySources, Story};
use crate::snapshot::Id;

pub struct Wanted<'a> {
    pub kind: &'a str,
    /// Empty is any.
    pub namespaces: Vec<String>,
    pub name: &'a str,
}

impl Wanted<'_> {
    /// As in kubectl, a custom kind needs no group when the cluster is at hand.
    pub fn kinds(&self, catalog: &Catalog) -> Result<Vec<Kind>, Failure> {
        if let Ok(name) = self.kind.parse::<KindName>() {
            return Ok(vec![catalog.kind_named(&name)]);
        }
        let spelt = catalog.resources().filter(|resource| {
            let mut names = [resource.kind.name(), resource.kind.plural()]
                .into_iter()
                .chain(resource.short_names.iter().map(String::as_str));
            names.any(|name| name.eq_ignore_ascii_case(self.kind))
        });
        let kinds: Vec<_> = spelt.map(|resource| resource.kind.clone()).collect();
        let unknown = || {
            Failure::bad_input(format!(
                "there is no kind {:?} here; write it like pod or TFJob.kubeflow.org",
                self.kind
            ))
        };
        (!kinds.is_empty()).then_some(kinds).ok_or_else(unknown)
    }

    fn means(&self, object: &Object, kinds: &[Kind]) -> bool {
        let placed = object
            .namespace()
            .is_none_or(|namespace| self.namespaces.is_empty() || self.namespaces.iter().any(|n| n == namespace));
        *object.name == *self.name && kinds.contains(&object.kind) && placed
    }

    pub async fn find(
        &self,
        plan: &Plan<'_>,
        observed: &Observed,
        kinds: &[Kind],
        sources: &PolicySources,
    ) -> Result<Option<Story>, Failure> {
        let snapshot = plan.snapshot();
        let ids: Vec<Id> = snapshot.ids().filter(|id| self.means(snapshot.object(*id), kinds)).collect();
        if let Some(id) = self.choose(ids, |id| snapshot.object(*id), observed)? {
            return Ok(Some(Story::of(plan, id, &observed.first().focus, sources)));
        }
        let mut unread = Vec::new();
        match &observed.source {
            Source::Dump(entries) => {
                unread.extend(entries.iter().filter(|entry| self.means(&entry.object, kinds)).cloned())
            }
            Source::Cluster(cluster) => {
                let (recheck, places) = (Recheck::new(cluster, snapshot, plan.policies()), self.places());
                for (kind, place) in kinds.iter().flat_map(|kind| places.iter().map(move |place| (kind, *place))) {
                    let query = Query::new(kind, place, Filter::Name(self.name.to_owned()));
                    let failed = |error| Failure::new(Exit::Partial, format!("cannot {query}: {error}"));
                    unread.extend(recheck.read(&query).await.map_err(failed)?.items);
                }
            }
        }
        let object = self.choose(unread.iter().map(|entry| &entry.object).collect(), |object| *object, observed)?;
        if let Some(object) = object.filter(|object| !snapshot.in_scope(object)) {
            return Err(Failure::bad_input(format!("{object} is outside what -n covers; leave -n out")));
        }
        Ok(object.map(|object| Story::of_unread(plan, object, sources)))
    }

    fn places(&self) -> Vec<Option<&str>> {
        if self.namespaces.is_empty() {
            vec![None]
        } else {
            self.namespaces.iter().map(|namespace| Some(&**namespace)).collect()
        }
    }

    /// Of several with one name, the one in the context's namespace.
    fn choose<'o, T>(
        &self,
        mut found: Vec<T>,
        object: impl Fn(&T) -> &'o Object,
        observed: &Observed,
    ) -> Result<Option<T>, Failure> {
        if let Source::Cluster(cluster) = &observed.source {
            let is_at_home = |item: &T| object(item).namespace() == Some(&cluster.default_namespace());
            if found.iter().any(is_at_home) {
                found.retain(is_at_home);
            }
        }
        if found.len() > 1 {
            let names: Vec<_> = found.iter().take(10).map(|item| object(item).to_string()).collect();
            return Err(Failure::bad_input(format!(
                "several objects have that name ({}); choose one with -n",
                names.join(", ")
            )));
        }
        Ok(found.pop())
    }
}

/// "Where did it go?" A record is written before the delete, so only a cluster can say that it went.
pub async fn archived(
    archive: Option<&Archive>,
    wanted: &Wanted<'_>,
    kinds: &[Kind],
    known_gone: bool,
) -> Result<Option<Story>, Failure> {
    let Some(archive) = archive else { return Ok(None) };
    let failed = |error| Failure::new(Exit::Partial, error);
    let namespaces = if wanted.namespaces.is_empty() {
        archive.namespaces().await.map_err(failed)?
    } else {
        wanted.namespaces.clone()
    };
    let (mut found, mut damaged) = (Vec::new(), Vec::new());
    for namespace in namespaces.iter().map(|namespace| Some(&**namespace)).chain([None]) {
        for kind in kinds {
            let address = Address { namespace, kind, name: Some(wanted.name) };
            let here = archive.find(&address, |_| true).await.map_err(failed)?;
            found.extend(here.records);
            damaged.extend(here.damaged);
        }
    }
    // It may be the latest, and then an earlier record would tell the wrong story.
    if let Some(error) = damaged.pop() {
        return Err(failed(error));
    }
    found.sort_by_key(|stored: &Stored| std::cmp::Reverse(stored.record.archived_at));
    Ok(Story::of_archived(&found, known_gone))
}
