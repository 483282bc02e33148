//! From the words on the command line to the copies that they mean.

use std::collections::BTreeSet;

use super::args::Args;
use crate::archive::{Archive, Stored};
use crate::cli::exit::Failure;
use crate::cli::terminal;
use crate::cli::wanted::Wanted;
use crate::object::{Catalog, Origin};
use crate::printable::Printable;
use crate::restore::{self, Selection};

const NAMESAKES_SHOWN: usize = 5;

impl Args {
    /// `here` is the cluster that it is restored into.
    pub(super) async fn select(
        &self,
        archive: &Archive,
        catalog: &Catalog,
        here: &Origin,
    ) -> Result<Selection, Failure> {
        if !self.object.is_empty() {
            return self.by_name(archive, catalog, here).await;
        }
        let filter = self.filters.resolve(archive, here).await?;
        let selection = restore::of_history(archive, &filter).await?;
        if selection.copies.is_empty() && selection.without_a_copy.is_empty() && selection.damaged.is_empty() {
            let run = filter.run.map(|id| format!(" from the run {id}")).unwrap_or_default();
            return Err(Failure::partial(format!(
                "the archive has nothing{run} that fits; \"kube-gc history\" shows what it has"
            )));
        }
        if selection.copies.iter().flat_map(|copy| &copy.record.cluster).any(|there| there.is_surely_not(here)) {
            terminal::caution("that run was on another cluster; choose that one with --context");
        }
        Ok(selection)
    }

    async fn by_name(&self, archive: &Archive, catalog: &Catalog, here: &Origin) -> Result<Selection, Failure> {
        let wanted = Wanted::parse(&self.object, &self.filters.namespaces)?;
        let mut copies = wanted.copies_in(archive, &wanted.kinds(catalog)?).await?;
        let chosen = copies.remove(self.choose(&wanted, &copies, here)?);
        Ok(restore::with_contents(archive, chosen, &copies).await?)
    }

    /// Gives a place in `copies`, which are newest first.
    fn choose(&self, wanted: &Wanted, copies: &[Stored], here: &Origin) -> Result<usize, Failure> {
        let is_meant = |Stored { record, .. }: &Stored| match &self.uid {
            Some(uid) => record.uid == *uid,
            None => !record.cluster.as_ref().is_some_and(|there| there.is_surely_not(here)),
        };
        let Some(latest) = copies.iter().position(is_meant) else {
            let hint = match (copies.first(), &self.uid) {
                (None, _) => "check its name, -n and --archive".to_owned(),
                (Some(copy), Some(_)) => format!("none has that UID, and the latest has {}", copy.record.uid),
                (Some(copy), None) => {
                    format!(
                        "the archive has a copy from another cluster; add --uid {} to restore that one",
                        copy.record.uid
                    )
                }
            };
            return Err(Failure::partial(format!("in the archive, {}; {hint}", wanted.was_not_found())));
        };
        let meant = || copies.iter().filter(|copy| is_meant(copy)).map(|copy| &copy.record);
        let objects: BTreeSet<_> = meant().map(|record| (record.object(), record.kind())).collect();
        if objects.len() > 1 {
            let names: Vec<_> = objects.into_iter().take(NAMESAKES_SHOWN).map(|(name, _)| name).collect();
            let names = names.join(", ");
            return Err(Failure::bad_input(format!(
                "several archived objects have that name ({names}); choose one with -n"
            )));
        }
        let mut earlier: Vec<_> =
            meant().map(|it| it.uid.as_str()).filter(|uid| *uid != copies[latest].record.uid).collect();
        earlier.dedup();
        if !earlier.is_empty() {
            let uids = earlier[..earlier.len().min(NAMESAKES_SHOWN)].join(", ");
            terminal::caution(&format!(
                "taking the latest of this name; --uid chooses an earlier one: {}",
                Printable(&uids)
            ));
        }
        Ok(latest)
    }
}
