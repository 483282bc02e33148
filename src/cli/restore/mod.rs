//! `restore`.

mod args;
mod choosing;

use std::io::Write;

pub use self::args::Args;
use super::exit::{Exit, Failure};
use super::stopping::Stop;
use super::{flags, observing, terminal};
use crate::archive::Archive;
use crate::cluster::{Cluster, LoginError};
use crate::object::{Catalog, Origin, Span, Time};
use crate::observe;
use crate::printable::Printable;
use crate::report::{count, restoration, yaml};
use crate::restore::{Creator, Restoration, Terms};

/// Time enough to change the rule that took the object, or to mark the object.
const KEPT_FOR: Span = Span::days(7);
const RUNS_LISTED: usize = 20;

impl Args {
    pub async fn execute(self) -> Result<Exit, Failure> {
        let archive = self.keys.open(&self.archive)?;
        if self.list {
            return self.list(&archive).await;
        }
        if !self.dry_run && !self.yes && !terminal::can_ask() {
            return Err(Failure::bad_input(
                "there is no terminal to ask on; add --yes to restore, or --dry-run to look",
            ));
        }
        let stop = Stop::on_signal_or(None);
        let exit = match Cluster::connect(self.connection.login(), stop.token.clone()).await {
            Err(LoginError::NoCluster) if self.dry_run => self.print_with_no_cluster(&archive).await,
            cluster => self.restore(&archive, &cluster?, &stop).await,
        };
        Ok(stop.exit_or(exit.unwrap_or_else(terminal::report)))
    }

    async fn restore(&self, archive: &Archive, cluster: &Cluster, stop: &Stop) -> Result<Exit, Failure> {
        let catalog = cluster.discover().await.map_err(|error| observing::unreachable(cluster, &error))?;
        let origin = observe::origin(cluster, None).await;
        let planned =
            stop.token.run_until_cancelled(self.plan(archive, &catalog, &origin, cluster.time_for_a_stamp())).await;
        let mut restoration = planned.ok_or_else(|| Failure::partial("stopped before anything was created"))??;
        let creator = Creator { cluster, catalog: &catalog, stop: &stop.token };
        creator.check(&mut restoration).await;
        if self.dry_run {
            return print_manifests(&restoration);
        }
        terminal::print(|out| {
            writeln!(out, "{}", Printable(&origin.describe().unwrap_or_default()))?;
            restoration::write_plan(&restoration, out)
        })?;
        if let to_create @ 1.. = restoration.manifests().count() {
            let objects = count(to_create, "object", "objects");
            let place = origin.context.as_deref().unwrap_or("this cluster");
            let question = format!("\nCreate {objects} in {}?", Printable(place));
            if !self.yes && !terminal::ask(&question, &stop.token).await {
                return Ok(terminal::declined("Nothing was created."));
            }
            terminal::print(|out| writeln!(out))?;
        }
        creator.create(&mut restoration, |item| _ = terminal::print(|out| restoration::write_attempt(item, out))).await;
        terminal::print(|out| restoration::write_totals(&restoration, out))?;
        Ok(Exit::partial_if(restoration.not_restored() > 0))
    }

    async fn plan(
        &self,
        archive: &Archive,
        catalog: &Catalog,
        here: &Origin,
        now: Time,
    ) -> Result<Restoration, Failure> {
        let policies = flags::load(&self.policies)?;
        let terms = Terms {
            lifecycles: &policies.lifecycles,
            may_run_again: self.rerun,
            can_look_for_volumes: !here.is_unknown(),
            keep_until: now.saturating_plus(KEPT_FOR),
        };
        let mut selection = self.select(archive, catalog, here).await?;
        if let Some(locked) = selection.locked.take().filter(|_| !self.list) {
            return Err(Failure::bad_input(format!("{locked}; nothing was created")));
        }
        Ok(Restoration::of(selection, &terms))
    }

    async fn plan_with_no_cluster(&self, archive: &Archive) -> Result<Restoration, Failure> {
        self.plan(archive, &Catalog::default(), &Origin::default(), Time::from_timestamp(jiff::Timestamp::now())).await
    }

    async fn print_with_no_cluster(&self, archive: &Archive) -> Result<Exit, Failure> {
        let mut restoration = self.plan_with_no_cluster(archive).await?;
        terminal::caution(
            "with no cluster, kube-gc cannot tell which owners exist, so every ownerReference is dropped",
        );
        restoration.items.iter_mut().for_each(|item| item.keep_only_owners(|_| false));
        print_manifests(&restoration)
    }

    async fn list(&self, archive: &Archive) -> Result<Exit, Failure> {
        if self.filters.are_given() || !self.object.is_empty() {
            let restoration = self.plan_with_no_cluster(archive).await?;
            terminal::print(|out| {
                restoration::write_plan(&restoration, out).and_then(|()| restoration::write_totals(&restoration, out))
            })?;
            return Ok(Exit::partial_if(!restoration.damaged.is_empty()));
        }
        let ids = archive.run_ids().await.map_err(Failure::partial)?;
        let mut runs = Vec::new();
        for id in ids.iter().take(RUNS_LISTED) {
            runs.extend(archive.run(id).await.map_err(Failure::partial)?);
        }
        terminal::print(|out| restoration::write_runs(&runs, ids.len(), &self.filters.namespaces, out))
            .map(|()| Exit::Done)
    }
}

/// Standard output has only the manifests, so that it can be piped to kubectl.
fn print_manifests(restoration: &Restoration) -> Result<Exit, Failure> {
    _ = terminal::show(|out| {
        restoration::write_plan(restoration, out).and_then(|()| restoration::write_totals(restoration, out))
    });
    terminal::print_raw(|out| {
        restoration.manifests().try_for_each(|manifest| writeln!(out, "---").and_then(|()| yaml::write(manifest, out)))
    })?;
    Ok(Exit::partial_if(restoration.not_restored() > 0))
}
