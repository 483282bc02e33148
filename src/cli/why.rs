//! `why`.

use tokio_util::sync::CancellationToken;

use super::exit::{Exit, Failure};
use super::observing::{self, Observed, Source};
use super::{flags, terminal};
use crate::archive::{Address, Archive, Stored};
use crate::cluster::LoginError;
use crate::object::{Catalog, Filter, Kind, KindName, Object, Query};
use crate::observe::{Recheck, Survey};
use crate::plan::Plan;
use crate::policy::PolicySet;
use crate::report::story::Story;
use crate::snapshot::Id;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    word_order: flags::WordOrder,
    /// The object: KIND/NAME, KIND NAME or KIND/NAMESPACE/NAME
    #[arg(value_name = "KIND/NAME", required_unless_present = "from", num_args = 1..=2)]
    object: Vec<String>,
    #[command(flatten)]
    policies: flags::Policies,
    #[command(flatten)]
    namespaces: flags::Namespaces,
    #[command(flatten)]
    dump: flags::Dump,
    /// If the object is gone, look for it in this archive
    #[arg(long, value_name = "URL")]
    archive: Option<String>,
    #[command(flatten)]
    connection: flags::Connection,
}

struct Wanted<'a> {
    kind: &'a str,
    /// Empty is any.
    namespaces: Vec<String>,
    name: &'a str,
}

impl Args {
    pub async fn execute(mut self) -> Result<Exit, Failure> {
        self.word_order.reclaim_object(&mut self.object, &mut self.dump.from);
        let (wanted, policies) = (self.wanted()?, self.policies.or_default()?);
        let archive = self.archive.as_deref().map(Archive::open).transpose().map_err(Failure::bad_input)?;
        let observed = match self.observe(&policies, wanted.name).await {
            Err(failure) if failure.exit == Exit::Unreachable && archive.is_some() => {
                if failure.messages != [LoginError::NoCluster.to_string()] {
                    terminal::caution(&format!("{}; looking in the archive", failure.messages.join("; ")));
                }
                let kinds = wanted.kinds(&Catalog::default())?;
                return tell(archived(archive.as_ref(), &wanted, &kinds, false).await?.ok_or(failure)?, false);
            }
            observed => observed?,
        };
        let plan = Plan::make(&observed.first().snapshot, &policies);
        let kinds = wanted.kinds(&plan.snapshot().catalog)?;
        let story = match wanted.find(&plan, &observed, &kinds).await? {
            Some(story) => Some(story),
            None => archived(archive.as_ref(), &wanted, &kinds, true).await?,
        };
        let place =
            if wanted.namespaces.is_empty() { String::new() } else { format!(" in {}", wanted.namespaces.join(", ")) };
        let hint = if archive.is_some() {
            "it is not in the archive either"
        } else {
            "check its name and -n, or add --archive if it was deleted"
        };
        let missing = || Failure::bad_input(format!("{}/{} was not found{place}; {hint}", wanted.kind, wanted.name));
        tell(story.ok_or_else(missing)?, plan.snapshot().failures().next().is_some())
    }

    /// `-n` says where the object is. Thresholds and `last` may count across namespaces, so the
    /// whole cluster is read for them, unless the user may not.
    async fn observe(&self, policies: &PolicySet, name: &str) -> Result<Observed, Failure> {
        let (stop, names) = (CancellationToken::new(), &self.namespaces.names);
        let survey = Survey { policies: &[policies], namespaces: &[], at: self.dump.at, focus: Some(name) };
        if names.is_empty() || !self.dump.from.is_empty() || policies.looks_beyond_a_namespace() {
            let observed = observing::observe(&self.dump, &self.connection, survey, &stop).await?;
            if names.is_empty() || observed.first().snapshot.failures().next().is_none() {
                return Ok(observed.with_failures_logged());
            }
            terminal::caution("cannot read the whole cluster, so thresholds and last count only what -n covers");
        }
        let survey = Survey { namespaces: names, ..survey };
        Ok(observing::observe(&self.dump, &self.connection, survey, &stop).await?.with_failures_logged())
    }

    fn wanted(&self) -> Result<Wanted<'_>, Failure> {
        let parts: Vec<_> = self.object.iter().flat_map(|word| word.split('/')).collect();
        match parts[..] {
            _ if parts.contains(&"") => {}
            [kind, name] => return Ok(Wanted { kind, namespaces: self.namespaces.names.clone(), name }),
            [kind, namespace, name] => return Ok(Wanted { kind, namespaces: vec![namespace.to_owned()], name }),
            _ => {}
        }
        Err(Failure::bad_input("name the object as KIND/NAME, like pod/etl-driver"))
    }
}

fn tell(story: Story, partial: bool) -> Result<Exit, Failure> {
    terminal::print(|out| story.write(out)).map(|()| Exit::partial_if(partial))
}

impl Wanted<'_> {
    /// As in kubectl, a custom kind needs no group when the cluster is at hand.
    fn kinds(&self, catalog: &Catalog) -> Result<Vec<Kind>, Failure> {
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

    async fn find(&self, plan: &Plan<'_>, observed: &Observed, kinds: &[Kind]) -> Result<Option<Story>, Failure> {
        let snapshot = plan.snapshot();
        let ids: Vec<Id> = snapshot.ids().filter(|id| self.means(snapshot.object(*id), kinds)).collect();
        if let Some(id) = self.choose(ids, |id| snapshot.object(*id), observed)? {
            return Ok(Some(Story::of(plan, id, &observed.first().focus)));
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
                    unread.extend(recheck.read(&query).await.map_err(failed)?);
                }
            }
        }
        let object = self.choose(unread.iter().map(|entry| &entry.object).collect(), |object| *object, observed)?;
        if let Some(object) = object.filter(|object| !snapshot.in_scope(object)) {
            return Err(Failure::bad_input(format!("{object} is outside what -n covers; leave -n out")));
        }
        Ok(object.map(|object| Story::of_unread(plan, object)))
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
async fn archived(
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
