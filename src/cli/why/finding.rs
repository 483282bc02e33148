//! Finds the object that `why` is asked about: in the plan, or else by its name.

use crate::cli::exit::{Exit, Failure};
use crate::cli::observing::{Observed, Source};
use crate::cli::wanted::Wanted;
use crate::object::{Filter, Kind, Object, Presence, Query};
use crate::observe::Recheck;
use crate::plan::Plan;
use crate::report::story::{NextRun, PolicySources, Story};
use crate::snapshot::Id;

impl Wanted<'_> {
    fn means(&self, object: &Object, kinds: &[Kind]) -> bool {
        let placed = object
            .namespace()
            .is_none_or(|namespace| self.namespaces.is_empty() || self.namespaces.iter().any(|n| n == namespace));
        *object.name == *self.name && kinds.contains(&object.kind) && placed
    }

    /// Of several with one name it takes the one in the context's namespace, unless `has_no_home`.
    pub async fn find(
        &self,
        plan: &Plan<'_>,
        observed: &Observed,
        kinds: &[Kind],
        sources: &PolicySources,
        has_no_home: bool,
    ) -> Result<Option<Story>, Failure> {
        let snapshot = plan.snapshot();
        let home = match &observed.source {
            Source::Cluster(cluster) if !has_no_home => Some(cluster.default_namespace()),
            _ => None,
        };
        let next_run = if observed.origin.pause.holds() { NextRun::AfterThePause } else { NextRun::AsUsual };
        let ids: Vec<Id> = snapshot.ids().filter(|id| self.means(snapshot.object(*id), kinds)).collect();
        if let Some(id) = self.choose(ids, |id| snapshot.object(*id), home.as_deref())? {
            // A record that goes with its release has no verdict of its own.
            let id = plan.due_release_of(id).filter(|_| plan.verdict(id).is_none()).unwrap_or(id);
            return Ok(Some(Story::of(plan, id, &observed.first().focus, sources, next_run)));
        }
        let mut unread = Vec::new();
        match &observed.source {
            Source::Dump(entries) => {
                unread.extend(entries.iter().filter(|entry| self.means(&entry.object, kinds)).cloned())
            }
            Source::Cluster(cluster) => {
                let recheck = Recheck::new(cluster, snapshot, plan.policies());
                let places = self.places();
                for (kind, place) in kinds.iter().flat_map(|kind| places.iter().map(move |place| (kind, *place))) {
                    let query = Query::new(kind, place, Filter::Name(self.name.to_owned()));
                    let failed = |error| Failure::new(Exit::Partial, format!("cannot {query}: {error}"));
                    let found = match snapshot.catalog.presence(kind) {
                        Presence::Served(resource) => recheck.named(&resource, &query).await,
                        _ => recheck.read(&query).await.map(|listing| listing.items),
                    };
                    unread.extend(found.map_err(failed)?);
                }
            }
        }
        let object =
            self.choose(unread.iter().map(|entry| &entry.object).collect(), |object| *object, home.as_deref())?;
        if let Some(object) = object.filter(|object| !snapshot.in_scope(object)) {
            return Err(Failure::bad_input(format!("{object} is outside what -n covers; leave -n out")));
        }
        Ok(object.map(|object| Story::of_unread(plan, object, sources, next_run)))
    }

    fn places(&self) -> Vec<Option<&str>> {
        if self.namespaces.is_empty() {
            vec![None]
        } else {
            self.namespaces.iter().map(|namespace| Some(&**namespace)).collect()
        }
    }

    /// Of several with one name, the one in the namespace `home`.
    fn choose<'o, T>(
        &self,
        mut found: Vec<T>,
        object: impl Fn(&T) -> &'o Object,
        home: Option<&str>,
    ) -> Result<Option<T>, Failure> {
        let is_at_home = |item: &T| home.is_some() && object(item).namespace() == home;
        if found.iter().any(is_at_home) {
            found.retain(is_at_home);
        }
        if found.len() > 1 {
            let is_one_kind = found.iter().all(|item| object(item).kind == object(&found[0]).kind);
            let name = |it: &Object| match it.namespace() {
                _ if is_one_kind => it.label(),
                Some(namespace) => format!("{}/{namespace}/{}", it.kind, it.name),
                None => format!("{}/{}", it.kind, it.name),
            };
            let names: Vec<_> = found.iter().take(10).map(|item| name(object(item))).collect();
            return Err(Failure::bad_input(format!(
                "several objects have that name ({}); give one of these in full, or choose with -n",
                names.join(", ")
            )));
        }
        Ok(found.pop())
    }
}
