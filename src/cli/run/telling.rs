//! What a run tells others between its deletes and its new notices: the archive, and the targets of `--notify`.

use std::collections::BTreeMap;

use crate::cli::monitoring::{TIME_TO_REPORT, warn_if};
use crate::cli::terminal::screen;
use crate::notify::{News, Notifier};
use crate::plan::Plan;
use crate::plan::schedule::NewNotice;
use crate::printable::Printable;
use crate::report::count;
use crate::sweep::{DryRun, Sweep, Swept, Told};

pub struct Teller<'a> {
    pub sweep: &'a Sweep<'a>,
    pub plan: &'a Plan<'a>,
    pub notifier: Option<&'a Notifier>,
}

impl Teller<'_> {
    pub async fn tell(&self, swept: &Swept, notices: &[NewNotice]) -> Told {
        self.record_the_run(swept).await;
        let Some(notifier) = self.notifier else { return Told::default() };
        let news = News {
            plan: self.plan,
            run: self.sweep.run,
            archive: self.sweep.archive,
            swept,
            notices,
            now: self.sweep.cluster.time_for_a_stamp(),
        };
        let told = match self.sweep.dry_run {
            DryRun::None => notifier.tell(&news, self.sweep.stop).await,
            DryRun::Client | DryRun::Server => notifier.rehearse(&news),
        };

        let mut unwarned = BTreeMap::<_, usize>::new();
        told.obstacles.iter().flatten().for_each(|why| *unwarned.entry(why).or_default() += 1);
        // On a shared screen, the report lists these.
        for (why, objects) in unwarned.into_iter().filter(|_| !screen::is_shared()) {
            tracing::warn!("gave no notice on {}: {}", count(objects, "object", "objects"), Printable(why));
        }
        told
    }

    /// Without this list, `restore --run` still finds the copies that this run wrote.
    async fn record_the_run(&self, swept: &Swept) {
        let Some(archive) = self.sweep.archive else { return };
        let objects = self.plan.verdicts().map(|(id, _)| self.plan.snapshot().object(id));
        let deleted = objects.filter(|object| swept.outcomes.of(object).is_some_and(|outcome| outcome.fate.removed()));
        let recorded = match tokio::time::timeout(TIME_TO_REPORT, archive.record_run(self.sweep.run, deleted)).await {
            Ok(recorded) => recorded.map_err(|error| error.to_string()),
            Err(_) => Err("it takes too long".into()),
        };
        warn_if("store the list of what this run deleted", recorded);
    }
}
